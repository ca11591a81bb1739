-- Each post under the key by which a sample knows it: its text, and which copy of that text it is. A source's name,
-- a post's id and the time zone can all change, and the codes must outlast that.
WITH digests AS (
    SELECT source, day, post_id, posted_at, md5_number_lower(text) AS digest FROM {{ ref('raw_posts') }}
)
SELECT
    source, day, post_id, digest,
    xor(digest, (row_number() OVER (PARTITION BY digest ORDER BY posted_at, source, post_id) - 1)::UBIGINT) AS key
FROM digests
