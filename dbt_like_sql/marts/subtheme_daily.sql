-- One row for each of one seed's subthemes and each day on which it was used.
SELECT seed, subtheme, day, count(*) AS posts
FROM (
    SELECT seed, day, unnest(subthemes) AS subtheme
    FROM {{ ref('domain_posts') }}
    WHERE seed = {{ var('seed') }} AND is_counted
)
GROUP BY seed, subtheme, day
