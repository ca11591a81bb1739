-- The posts of each source and of some communities or groups by day and hour, in random groups that keep dependent posts together:
-- an author's, or those of ten minutes where the authors are unknown or too few to resample.
WITH posts AS (
    SELECT
        source, {{ condition('community') }} AS grouped, author, post_id, day, posted_at,
        {{ ref('is_bare_date') }} AS is_bare_date
    FROM {{ ref('tokens') }}
    WHERE {{ condition('members') }}
),

member_posts AS (
    SELECT 'source' AS kind, source AS member, * FROM posts WHERE list_contains({{ var('sources') }}::VARCHAR[], source)
    UNION ALL
    SELECT 'community', grouped, * FROM posts WHERE list_contains({{ var('communities') }}::VARCHAR[], grouped)
),

voices AS (
    SELECT
        kind,
        member,
        count(DISTINCT author) FILTER (day BETWEEN {{ var('first_day') }} AND {{ var('last_day') }}) >= 20 AS has_many_authors
    FROM member_posts
    GROUP BY kind, member
)

SELECT
    kind,
    member,
    day,
    if(is_bare_date, NULL, hour(timezone({{ var('timezone') }}, posted_at))) AS hour,
    (md5_number_lower(
        CASE
            WHEN has_many_authors AND author IS NOT NULL THEN author
            WHEN is_bare_date THEN post_id
            ELSE (epoch_us(posted_at) // 600000000)::VARCHAR
        END
    ) % {{ var('groups') }})::BIGINT AS group_number,
    count(*) AS posts
FROM member_posts
JOIN voices USING (kind, member)
GROUP BY ALL
