-- One row a file, with each of its rows counted once.
WITH kept AS (
    SELECT source, file, count(*) AS kept
    FROM {{ ref('kept_rows') }}
    GROUP BY source, file
),

unwanted AS (
    SELECT source, file, count(*) AS unwanted
    FROM {{ ref('matched_rows') }}
    WHERE is_filtered
    GROUP BY source, file
),

reasons AS (
    SELECT
        source,
        file,
        sum(stands_for)::BIGINT AS rows_read,
        count(*) FILTER (reason IS NULL) AS good,
        count(*) FILTER (reason = 'placeholder') AS placeholder,
        count(*) FILTER (reason = 'no_text') AS no_text,
        count(*) FILTER (reason = 'bad_time') AS bad_time,
        count(*) FILTER (reason = 'malformed') AS malformed,
        count(*) FILTER (reason = 'forgotten') AS forgotten,
        count(*) FILTER (reason = 'not_a_post') AS not_a_post,
        coalesce(sum(stands_for) FILTER (reason = 'filtered'), 0)::BIGINT AS filtered
    FROM {{ ref('imported_rows') }}
    GROUP BY source, file
)

SELECT
    source, file, rows_read,
    coalesce(kept.kept, 0) AS kept,
    good - coalesce(kept.kept, 0) - coalesce(unwanted.unwanted, 0) AS duplicate,
    placeholder, no_text, bad_time, malformed, forgotten, not_a_post,
    filtered + coalesce(unwanted.unwanted, 0) AS filtered
FROM reasons
LEFT JOIN kept USING (source, file)
LEFT JOIN unwanted USING (source, file)
