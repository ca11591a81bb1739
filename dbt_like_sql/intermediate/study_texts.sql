-- The distinct texts of all posts, as words between spaces, each with the field in which it first stood.
SELECT
    array_to_string(words, ' ') AS joined, len(words) AS length,
    texts.text_id, copies, texts.author, first_use.at AS first_at, source, post_id, field
FROM {{ ref('post_texts') }} AS uses
JOIN {{ ref('distinct_texts') }} AS texts
    ON uses.source = first_use.source AND uses.post_id = first_use.post_id AND uses.field = first_use.field
