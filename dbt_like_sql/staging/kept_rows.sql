-- The one row that stands for each post.
SELECT
    source, coalesce(matched_rows.post_id, imported_rows.post_id) AS post_id, file, version, record, line, digest,
    is_garbled, timezone({{ var('timezone') }}, posted_at)::DATE AS day,
    posted_at, author, community, fields, language, url, is_repost, event, publisher, domain, category, concepts,
    variables
FROM {{ ref('imported_rows') }}
LEFT JOIN {{ ref('matched_rows') }} USING (source, file, version, record)
WHERE reason IS NULL AND (is_duplicate OR is_filtered) IS NOT true
