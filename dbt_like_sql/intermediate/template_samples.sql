-- The words of the texts in the `sample` of each of the `largest` templates, with the places of the fixed ones from 0.
WITH sampled AS (
    SELECT place, template, unnest(sample) AS text_id FROM largest
)

SELECT place, words, coalesce([fixed - 1 FOR fixed IN places], range(length)) AS places
FROM (SELECT text_id, words, length FROM numbered_texts SEMI JOIN sampled USING (text_id))
JOIN (
    SELECT place, text_id, places FROM {{ ref('template_texts') }} RIGHT JOIN sampled USING (template, text_id)
) USING (text_id)
