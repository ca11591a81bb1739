-- The distinct texts among `uses`, which are rows of post_texts. One that several people posted belongs to the first.
-- The words stay out of the grouping, since DuckDB holds many thousands of groups at once, however long they are.
WITH grouped AS (
    SELECT
        text_id,
        count(*) AS copies,
        min({'at': posted_at, 'by': author}).by AS author,
        min({'at': posted_at, 'source': source, 'post_id': post_id, 'field': field}) AS first_use
    FROM uses
    GROUP BY text_id
)

SELECT text_id, joined, length, copies, grouped.author, posted_at AS first_at, day, source, post_id, field
FROM uses
JOIN grouped USING (text_id)
WHERE (source, post_id, field) = (first_use.source, first_use.post_id, first_use.field)
