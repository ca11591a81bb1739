-- Whether `posted_at` can tell posts apart. A bare date is a whole number of quarter hours in every zone.
epoch_us(posted_at) % (15 * 60000000) <> 0
