-- What `forgotten.toml` knows each row by. A time or a text that other rows of its file share picks out none of them.
WITH held AS NOT MATERIALIZED (
    SELECT
        *,
        hash(source, file, version, posted_at, author) AS moment,
        hash(source, file, version, epoch_us(posted_at) // 60000000, author, community, fields) AS content
    FROM {{ condition('rows') }}
    WHERE coalesce(reason, '') NOT IN ('forgotten', 'filtered')
)

SELECT
    source, file, version, record, post_id, epoch_us(posted_at) AS time, author, community, fields,
    moment NOT IN (SELECT moment FROM held GROUP BY moment HAVING count(*) > 1) AS has_own_time,
    content NOT IN (SELECT content FROM held GROUP BY content HAVING count(*) > 1) AS has_own_text
FROM held
