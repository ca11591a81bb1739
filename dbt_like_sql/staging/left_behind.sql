-- The posts of the contents in `earlier_contents` that no other row stands for.
-- One without an id of its own is looked for among the new rows of its file, in case it was edited.
WITH earlier AS (
    SELECT
        source, file, version, record, imported_rows.post_id, posted_at, author, community, hash(fields) AS wording,
        coalesce(is_duplicate, false) AS is_duplicate,
        coalesce(matched_rows.post_id <> imported_rows.post_id, false) AS is_renamed,
        is_new AND (
            bool_or(is_renamed) OVER (PARTITION BY source, file, version)
            OR regexp_full_match(imported_rows.post_id, {{ var('made_id') }})
        ) AS is_in_doubt,
        count(*) OVER (PARTITION BY source, file, version) AS posts_before,
        count(*) OVER (PARTITION BY source, file, version, posted_at, author) = 1 AS has_own_time,
        posted_at = max(posted_at) OVER (PARTITION BY source, file, version) AS is_last
    FROM {{ ref('imported_rows') }}
    JOIN earlier_contents USING (source, file, version)
    LEFT JOIN {{ ref('matched_rows') }} USING (source, file, version, record)
    WHERE reason IS NULL
),

later AS (
    SELECT
        source, file, post_id, posted_at, author, community, hash(fields) AS wording,
        posted_at = min(posted_at) OVER (PARTITION BY source, file) AS is_first
    FROM {{ ref('imported_rows') }}
    SEMI JOIN (FROM earlier WHERE is_in_doubt AND NOT is_duplicate) USING (source, file)
    WHERE version = 1 AND reason IS NULL
),

added AS (
    FROM later ANTI JOIN earlier USING (source, file, posted_at, wording)
),

added_times AS (
    SELECT source, file, posted_at, author, community, count(*) AS rows_then, bool_or(is_first) AS is_first
    FROM added
    GROUP BY ALL
)

SELECT
    earlier.source, earlier.file, version, record, earlier.posted_at, posts_before,
    is_in_doubt AND rows_then IS NOT NULL AS has_time_again,
    is_in_doubt AND (
        hash(earlier.source, earlier.file, earlier.author, wording) IN (SELECT hash(source, file, author, wording) FROM added)
        OR hash(earlier.source, earlier.file, post_id, earlier.posted_at) IN (
            SELECT hash(source, file, post_id, posted_at) FROM added
        )
    ) AS has_text_or_id_again
FROM earlier
LEFT JOIN added_times
    ON (earlier.source, earlier.file, earlier.posted_at) = (added_times.source, added_times.file, added_times.posted_at)
    AND earlier.author IS NOT DISTINCT FROM added_times.author
    AND earlier.community IS NOT DISTINCT FROM added_times.community
WHERE NOT is_duplicate
    -- One row went and one came, at the very same time. A bare date is too rough, and so is the minute where windows meet.
    AND NOT coalesce(
        is_in_doubt AND has_own_time AND rows_then = 1 AND epoch_us(earlier.posted_at) % 900000000 <> 0
            AND NOT (is_last AND is_first AND earlier.author IS NULL),
        false
    )
