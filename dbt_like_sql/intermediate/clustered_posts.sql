-- The counted posts, numbered from 0, each with the wording that it shares with its copies and its template's other uses.
WITH mostly_fixed AS (
    -- A template's first text has no places of its own.
    SELECT text_id, template
    FROM {{ ref('template_texts') }}
    WHERE kind = 'passage'
    QUALIFY 2 * coalesce(nullif(len(places), 0), max(len(places)) OVER (PARTITION BY template)) >= length
),

longest_fields AS (
    SELECT source, post_id, texts[list_position(lengths, list_max(lengths))] AS words
    FROM (SELECT source, post_id, texts, [len(words) FOR words IN texts] AS lengths FROM {{ ref('tokens') }})
),

templated AS (
    SELECT matched.text_id, min(template) AS template
    FROM longest_fields
    JOIN mostly_fixed ON mostly_fixed.text_id = md5_number_lower(array_to_string(words, ' '))
    JOIN {{ ref('query_matches') }} AS matched USING (source, post_id)
    GROUP BY matched.text_id
)

SELECT
    (row_number() OVER (ORDER BY source, day, post_id) - 1)::INTEGER AS row,
    source, day, post_id, author, community, variables,
    -- Platforms write these for the many people whose names are gone or were never given.
    if(
        NOT regexp_full_match(
            lower(trim(author)), '\[ ?(deleted|removed|unknown) ?\]|anonymous|deleted user|unknown|n/?a|nan|null|none|-|'
        ),
        hash(author),
        NULL
    ) AS author_id,
    coalesce(template::UBIGINT, text_id) AS wording_id
FROM {{ ref('query_matches') }}
LEFT JOIN templated USING (text_id)
ORDER BY row
