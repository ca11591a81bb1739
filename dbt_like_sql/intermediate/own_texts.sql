-- Some posts' distinct texts, as `written` and less the wording that they repeat from a template.
-- `own_places` is null where they repeat none.
WITH texts AS MATERIALIZED (
    FROM {{ ref('distinct_texts') }}
),

placed AS (
    SELECT
        texts.*,
        words AS written,
        CASE WHEN fixed IS NOT NULL THEN
            flatten([range(gap[1] + 1, gap[2]) FOR gap IN list_zip([0] || fixed, fixed || [len(words) + 1])])
        END AS own_places
    FROM {{ ref('post_texts') }} AS uses
    JOIN (FROM texts LEFT JOIN {{ ref('fixed_places') }} USING (text_id)) AS texts
        ON uses.source = first_use.source AND uses.post_id = first_use.post_id AND uses.field = first_use.field
)

SELECT
    text_id, copies, author, first_use, written, own_places,
    coalesce(list_select(written, own_places), written) AS words
FROM placed
