-- One slice's distinct texts, as words between spaces. A text that several people posted belongs to the first of them.
WITH fields AS (
    SELECT unnest(texts) AS words, generate_subscripts(texts, 1) AS field, posted_at, author, source, post_id, day
    FROM {{ ref('tokens') }}
    WHERE {{ condition('members') }}
)

SELECT
    array_to_string(words, ' ') AS joined,
    md5_number_lower(joined) AS text_id,
    count(*) AS copies,
    min({'at': posted_at, 'by': author}).by AS author,
    min({'at': posted_at, 'source': source, 'post_id': post_id, 'field': field, 'day': day}) AS first_use
FROM fields
WHERE len(words) > 0
GROUP BY joined
