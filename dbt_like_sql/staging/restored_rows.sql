-- The stored posts that no imported row accounts for, as rows again.
SELECT
    source, row_number() OVER (PARTITION BY source ORDER BY posted_at, post_id) AS record, 1 AS stands_for,
    false AS is_garbled, post_id,
    posted_at, author, community, fields, language, url, is_repost, event, publisher, domain, category, concepts,
    variables
FROM (SELECT DISTINCT ON (source, post_id) * FROM {{ condition('posts') }}) AS posts
WHERE hash(source, {{ ref('exported_id') }}, posted_at, fields) NOT IN (
    SELECT hash(source, {{ ref('exported_id') }}, posted_at, fields) FROM {{ ref('imported_rows') }} WHERE reason IS NULL
)
