-- The largest templates, and beside them the texts that were copied most, which need no template to count once.
-- `sample` has the ids of some of each one's texts.
WITH repeated AS (
    SELECT
        template,
        kind,
        count(*) AS texts,
        sum(copies) AS uses,
        min_by({'source': source, 'post_id': post_id, 'field': field}, text) AS first_use,
        min(text_id, {{ var('read') }}) FILTER (len(places) > 0) AS sample
    FROM {{ ref('template_texts') }}
    JOIN numbered_texts USING (text_id)
    WHERE template <= {{ var('most') }}
    GROUP BY template, kind
),

-- A shorter text, such as "thank you", is said anew each time, and as a phrase it would name other posts too.
copied AS (
    SELECT
        'copy' AS kind,
        1 AS texts,
        copies AS uses,
        {'source': source, 'post_id': post_id, 'field': field} AS first_use,
        [text_id] AS sample
    FROM numbered_texts
    ANTI JOIN {{ ref('template_texts') }} USING (text_id)
    WHERE copies > 1 AND length >= 4
    ORDER BY copies DESC, text
    LIMIT {{ var('most') }}
)

SELECT row_number() OVER (ORDER BY uses DESC, template, first_use) AS place, * EXCLUDE (first_use), first_use.*
FROM (FROM repeated UNION ALL BY NAME FROM copied)
ORDER BY place
LIMIT {{ var('most') }}
