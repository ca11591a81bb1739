-- The duplicates among the earlier contents' rows that alone know a variable of their post, given the table `matches`.
-- A post that its file still holds is as that file now has it.
WITH twins AS (
    SELECT
        source, file, version, record, coalesce(kept_id, matches.post_id, stored.post_id) AS post,
        coalesce(matches.post_id, stored.post_id) AS own_id, own_id <> stored.post_id AS is_renamed,
        version > 1 AND is_duplicate IS true AS is_spare,
        json_keys({{ ref('row_variables') }}) AS names
    FROM {{ ref('imported_rows') }} AS stored
    LEFT JOIN matches USING (source, file, version, record)
    LEFT JOIN path_values USING (source, file)
    WHERE reason IS NULL AND (source, post) IN (SELECT (source, kept_id) FROM matches WHERE version > 1)
),

known AS (
    SELECT source, post, flatten(list(names)) AS known_names, list(file) AS files
    FROM twins WHERE NOT is_spare GROUP BY source, post
)

SELECT source, file, version, record, own_id, is_renamed
FROM twins JOIN known USING (source, post)
WHERE is_spare AND NOT list_has_all(known_names, names) AND NOT list_contains(files, file)
