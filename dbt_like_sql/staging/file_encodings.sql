-- Each file's first post in each encoding, and the posts from which the reader took a sample of accents.
WITH posts AS NOT MATERIALIZED (
    SELECT source, file, version, record, encoding, accented
    FROM {{ ref('imported_rows') }}
    WHERE reason IS NULL AND encoding IS NOT NULL
),

firsts AS (
    SELECT source, file, min(version) AS version, arg_min(record, (version, record)) AS record
    FROM posts
    GROUP BY source, file, encoding
)

SELECT source, file, version, record, encoding, accented
FROM posts SEMI JOIN firsts USING (source, file, version, record)
UNION
SELECT source, file, version, record, encoding, accented FROM posts WHERE accented IS NOT NULL
