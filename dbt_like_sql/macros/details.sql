-- A digest of a whole row, to put rival rows in an order. Ids rest on it, so it may not change with DuckDB as `digest` may.
md5_number_lower(
    to_json([
        epoch_us(posted_at)::VARCHAR, author, community, language, url, is_repost::VARCHAR,
        event, publisher, domain, category, concepts
    ] || fields)
)
