-- Some posts' distinct texts, less the wording that they repeat from a template. One without other words is left out.
WITH texts AS MATERIALIZED (
    SELECT joined, text_id, copies, author FROM {{ ref('distinct_texts') }}
)

SELECT
    text_id,
    CASE
        WHEN own_places IS NULL THEN joined
        ELSE array_to_string(list_select(string_split(joined, ' '), own_places), ' ')
    END AS own,
    copies,
    author
FROM texts
LEFT JOIN {{ ref('own_words') }} USING (text_id)
WHERE own <> ''
