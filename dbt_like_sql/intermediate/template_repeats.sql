-- Of some posts' distinct texts, those that repeat a template, with the places of the words that still count.
WITH texts AS MATERIALIZED (
    SELECT joined, text_id FROM {{ ref('distinct_texts') }}
)

SELECT string_split(joined, ' ') AS texts, own_places
FROM texts
JOIN {{ ref('own_words') }} USING (text_id)
