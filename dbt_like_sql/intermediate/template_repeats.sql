-- Of some posts' distinct texts, those that repeat a template, with the places of the words that still count.
SELECT string_split(joined, ' ') AS texts, own_places
FROM {{ ref('own_texts') }}
WHERE own_places IS NOT NULL
