-- As `community_counts`, but by the day in UTC. A post at the study's midnight has only a date, and keeps it.
SELECT
    source,
    {{ condition('community') }} AS community,
    if(timezone({{ var('timezone') }}, posted_at) = day, day, timezone('UTC', posted_at)::DATE) AS day,
    count(*) FILTER ({{ condition('query') }}) AS posts,
    count(*) AS collected
FROM {{ ref('tokens') }}
GROUP BY 1, 2, 3
