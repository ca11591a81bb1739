-- The distinct texts of all posts, oldest first, each with the field in which it first stood.
SELECT joined, text_id, copies, author, first_use.at AS first_at, first_use.source, first_use.post_id, first_use.field
FROM {{ ref('distinct_texts') }}
ORDER BY first_at, text_id
