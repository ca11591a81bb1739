-- Each counted post, with a digest of what a classifier would read, and its place in the nested samples.
WITH texts AS (
    SELECT source, day, post_id, {{ ref('model_text') }} AS text FROM {{ ref('raw_posts') }}
),

digests AS (
    SELECT
        source, day, post_id,
        if(regexp_matches(regexp_replace(text, '@[\w.@-]+', '', 'g'), '[^\s\pC]'), md5_number(text), NULL) AS digest,
        md5_number_lower('model ' || post_id) AS draw
    FROM texts
)

SELECT
    source, day, post_id, language, digest,
    -- The zeros that end a random number. The sample of one in 2^k is the posts of depth k or more.
    bit_count(xor(draw, draw - 1)) - 1 AS depth
FROM digests
JOIN {{ ref('tokens') }} USING (source, day, post_id)
SEMI JOIN {{ ref('query_matches') }} USING (source, day, post_id)
