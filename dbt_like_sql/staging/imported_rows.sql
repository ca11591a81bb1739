-- Some files' rows, each with the id that its post will have.
-- A post is identified by its id; failing that by its own URL; failing that by its content and its
-- occurrence among identical rows, so that the same file imported twice adds nothing.
WITH read_rows AS NOT MATERIALIZED (
    FROM {{ condition('rows') }}
),

without_id AS (
    SELECT
        file, member, record, posted_at, author, publisher, variables,
        {{ ref('details') }} AS details,
        -- An article that is cited for two events is a post about each.
        url || coalesce('#' || event, '') AS address,
        hash(fields) AS wording,
        -- Without what a later export may add or revise, such as the language.
        md5_number_lower(
            to_json([epoch_us(posted_at)::VARCHAR, author, community, url, publisher, domain] || fields)
        ) AS content
    FROM read_rows
    WHERE post_id IS NULL AND reason IS NULL
),

-- A URL that different posts carry is a link that they share, and identifies none of them.
own_urls AS (
    SELECT file, member, address
    FROM without_id
    GROUP BY file, member, address
    HAVING count(DISTINCT (author, publisher, posted_at, wording)) = 1
),

made_ids AS (
    SELECT
        without_id.file,
        record,
        coalesce(
            own_urls.address,
            printf('%016x-%d', content, row_number() OVER same_content)
        ) AS post_id
    FROM without_id
    LEFT JOIN own_urls
        ON (without_id.file, without_id.address) = (own_urls.file, own_urls.address)
        AND without_id.member IS NOT DISTINCT FROM own_urls.member
    WINDOW same_content AS (PARTITION BY without_id.file, without_id.member, content ORDER BY details, variables, record)
)

SELECT
    source, file, version, record, member, line, reason, detail, stands_for, is_garbled,
    coalesce(read_rows.post_id, made_ids.post_id) AS post_id,
    digest, posted_at, author, community, fields, language, url, is_repost,
    event, publisher, domain, category, concepts, encoding, accented, variables
FROM read_rows
LEFT JOIN made_ids USING (file, record)
