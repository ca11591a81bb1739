-- For each text in `texts` that repeats a template, the places of the words that still count.
-- Among those texts, the first of each template keeps its wording, so that it counts once in every slice.
WITH repeats AS (
    SELECT text_id, length, places
    FROM {{ ref('template_texts') }}
    SEMI JOIN texts USING (text_id)
    QUALIFY row_number() OVER (PARTITION BY template ORDER BY first_at, text_id) > 1
),

fixed AS (
    SELECT DISTINCT text_id, unnest(places) AS place, true AS is_fixed FROM repeats
)

SELECT text_id, coalesce(list_sort(list(place) FILTER (is_fixed IS NULL)), []) AS own_places
FROM (SELECT text_id, unnest(range(1, length + 1)) AS place FROM (SELECT DISTINCT text_id, length FROM repeats))
LEFT JOIN fixed USING (text_id, place)
GROUP BY text_id
