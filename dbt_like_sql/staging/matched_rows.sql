-- The matches, and the rows that the source's `communities` leave out though they were read before it said so.
SELECT
    source, file, version, record, coalesce(matches.post_id, unwanted.post_id) AS post_id,
    unwanted.post_id IS NULL AND is_duplicate AS is_duplicate,
    unwanted.post_id IS NOT NULL AS is_filtered,
    CASE WHEN unwanted.post_id IS NULL THEN kept_id END AS kept_id
FROM {{ ref('matches') }} AS matches
FULL JOIN (
    SELECT source, file, version, record, post_id
    FROM {{ ref('imported_rows') }}
    WHERE reason IS NULL AND {{ condition('unwanted') }}
) AS unwanted USING (source, file, version, record)
