-- Some posts' distinct texts. A text that several people posted belongs to the first of them.
-- The words are joined afterwards, by `first_use`: DuckDB holds many thousands of groups at once, however long.
SELECT
    text_id,
    count(*) AS copies,
    min({'at': posted_at, 'by': author}).by AS author,
    min({'at': posted_at, 'source': source, 'post_id': post_id, 'field': field, 'day': day}) AS first_use
FROM {{ ref('post_texts') }}
GROUP BY text_id
