-- What `forgotten.toml` knows each row by. `known` has the rows that the study held before these came.
WITH held AS NOT MATERIALIZED (
    SELECT
        *,
        hash(source, file, version) AS part,
        hash(part, posted_at, author) AS moment,
        hash(part, epoch_us(posted_at) // 60000000, author, community, fields) AS content,
        hash(source, post_id) AS id,
        hash(id, fields) AS post
    FROM {{ condition('rows') }}
    WHERE coalesce(reason, '') NOT IN ('forgotten', 'filtered')
),

known AS (
    SELECT hash(source, post_id) AS id, hash(id, fields) AS post FROM {{ condition('known') }} WHERE reason IS NULL
),

-- Whether the ids that a file shares with the study mostly have the same texts there. Null if it shares none.
agreement AS (
    SELECT part, 2 * count(*) FILTER (post IN (SELECT post FROM known)) > count(*) AS ids_agree
    FROM held
    WHERE id IN (SELECT id FROM known)
    GROUP BY part
),

twins AS (
    SELECT content, count(*) AS twins FROM held GROUP BY content HAVING count(*) > 1
)

SELECT
    source, file, version, record, post_id, epoch_us(posted_at) AS time, author, community, fields,
    {{ ref('wording') }} AS wording,
    coalesce(twins, 1) AS twins,
    {{ ref('has_clock') }}
        AND moment NOT IN (SELECT moment FROM held GROUP BY moment HAVING count(*) > 1) AS has_own_time,
    post NOT IN (SELECT post FROM known) AS is_new,
    ids_agree
FROM held
LEFT JOIN agreement USING (part)
LEFT JOIN twins USING (content)
