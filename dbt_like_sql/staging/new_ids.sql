-- For the files that were read again unchanged, each id that has become another.
SELECT source, earlier.post_id, min(later.post_id) AS new_id
FROM {{ condition('earlier') }} AS earlier
JOIN {{ condition('later') }} AS later USING (source, file, version, record)
WHERE earlier.post_id <> later.post_id
    -- A row that the reader used to pass over, or now does, shifts all that follow it.
    AND (earlier.posted_at = later.posted_at OR earlier.fields = later.fields)
    AND earlier.line IS NOT DISTINCT FROM later.line
GROUP BY source, earlier.post_id
