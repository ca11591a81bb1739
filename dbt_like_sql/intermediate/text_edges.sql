-- For each text and side in `sides`, the text's words, and that edge of the field in which it first stood.
WITH edges AS (
    SELECT
        text, closes,
        if(closes, right(fields[field], {{ var('characters') }}), left(fields[field], {{ var('characters') }})) AS edge
    FROM (SELECT source, post_id, fields FROM {{ ref('raw_posts') }})
    JOIN (SELECT text, closes, source, post_id, field FROM numbered_texts JOIN sides USING (text)) USING (source, post_id)
)

SELECT text, closes, words, author, edge
FROM numbered_texts
JOIN edges USING (text)
