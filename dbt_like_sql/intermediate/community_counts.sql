-- One row a source, community and day with posts.
SELECT
    source,
    {{ condition('community') }} AS community,
    day,
    count(*) FILTER ({{ condition('query') }}) AS posts,
    count(*) AS collected,
    count(*) FILTER ({{ condition('followed') }}) AS followed
FROM {{ ref('tokens') }}
GROUP BY 1, 2, 3
