-- The posts whose words are stored, and for which no row is left.
SELECT DISTINCT source, post_id, day::VARCHAR AS day
FROM {{ condition('words') }} AS words
WHERE {{ condition('sources') }}
    AND hash(source, {{ ref('exported_id') }}, posted_at) NOT IN (
        SELECT hash(source, {{ ref('exported_id') }}, posted_at) FROM {{ ref('imported_rows') }} WHERE reason IS NULL
        UNION ALL
        SELECT hash(source, {{ ref('exported_id') }}, posted_at) FROM {{ condition('earlier') }} WHERE reason IS NULL
    )
ORDER BY day, source, post_id
