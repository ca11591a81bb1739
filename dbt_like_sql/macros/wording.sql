-- A digest of `fields`. Saving a copy can spoil accents, emoji and quote marks, so the plain letters stand for a text
-- that has enough of them. Ids and forgotten.toml rest on it.
md5_number_lower(
    CASE
        WHEN 2 * length(regexp_replace(array_to_string(fields, ' '), '[^A-Za-z0-9]+', '', 'g'))
            > greatest(length(array_to_string(fields, ' ')), 24)
        THEN lower(regexp_replace(array_to_string(fields, ' '), '[^A-Za-z0-9]+', '', 'g'))
        ELSE array_to_string(fields, ' ')
    END
)
