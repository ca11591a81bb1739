-- One row a source and day with posts.
SELECT source, day, count(*) AS posts FROM {{ ref('kept_rows') }} GROUP BY source, day
