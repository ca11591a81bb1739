-- The distinct texts of all posts, each with the field in which it first stood.
WITH uses AS MATERIALIZED (
    FROM {{ ref('post_texts') }}
)

SELECT joined, length, text_id, copies, author, first_at, source, post_id, field
FROM {{ ref('distinct_texts') }}
