-- As `community_counts`, but by the day in UTC.
SELECT
    source,
    community,
    timezone('UTC', posted_at)::DATE AS day,
    count(*) FILTER ({{ condition('query') }}) AS posts,
    count(*) AS collected
FROM {{ ref('tokens') }}
GROUP BY 1, 2, 3
