-- One row for each field of some posts that has words, with those between spaces.
SELECT
    source, post_id, field, day, posted_at, author,
    array_to_string(words, ' ') AS joined, len(words) AS length, md5_number_lower(joined) AS text_id
FROM (
    SELECT source, post_id, day, posted_at, author, unnest(texts) AS words, generate_subscripts(texts, 1) AS field
    FROM {{ ref('tokens') }}
    WHERE {{ condition('members') }}
)
WHERE len(words) > 0
