-- The one row that stands for each post, with the variables of all its rows. `path_values` has those of each file.
-- Where the rows disagree, the value is JSON's null: the post counts once, so any choice would favour a group.
WITH repeated AS (
    SELECT DISTINCT source, coalesce(kept_id, matched_rows.post_id, imported_rows.post_id) AS post_id,
        {{ ref('row_variables') }} AS variables
    FROM {{ ref('imported_rows') }}
    LEFT JOIN {{ ref('matched_rows') }} USING (source, file, version, record)
    LEFT JOIN path_values USING (source, file)
    WHERE {{ condition('has_variables') }} AND reason IS NULL AND is_filtered IS NOT true
        AND (source, coalesce(kept_id, matched_rows.post_id, imported_rows.post_id))
            IN (SELECT (source, kept_id) FROM {{ ref('matched_rows') }} WHERE is_duplicate)
),

stated AS (
    SELECT source, post_id, unnest(map_entries(variables::JSON::MAP(VARCHAR, VARCHAR)), recursive := true)
    FROM repeated
),

agreed AS (
    SELECT source, post_id, key, CASE WHEN min(lower(value)) = max(lower(value)) THEN min(value) END AS value
    FROM stated
    GROUP BY source, post_id, key
),

merged AS (
    SELECT source, post_id, to_json(map_from_entries(list_sort(list((key, value)))))::VARCHAR AS of_all_rows
    FROM agreed
    GROUP BY source, post_id
)

SELECT kept.* REPLACE (coalesce(of_all_rows, {{ ref('row_variables') }}) AS variables)
FROM {{ ref('kept_rows') }} AS kept
LEFT JOIN path_values USING (source, file)
LEFT JOIN merged USING (source, post_id)
