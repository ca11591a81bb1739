-- The posts of the partitions that are being built.
SELECT
    source, post_id, day, posted_at, author, community, fields, language, url, is_repost,
    event, publisher, domain, category, concepts, variables
FROM {{ ref('described_rows') }}
WHERE {{ condition('partitions') }}
