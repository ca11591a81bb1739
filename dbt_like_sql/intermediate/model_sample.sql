-- The largest of the nested samples of `posts` (see model_posts) that has at most `most` distinct texts.
WITH readable AS (
    FROM posts WHERE {{ condition('known') }} AND digest IS NOT NULL
),

-- A text is in a sample as long as one of its posts is.
depths AS (
    SELECT max(depth) AS depth FROM readable GROUP BY digest
),

chosen AS (
    SELECT coalesce((SELECT depth + 1 FROM depths ORDER BY depth DESC LIMIT 1 OFFSET {{ var('most') }}), 0) AS least_depth
)

SELECT
    (SELECT count(*) FROM posts) AS posts,
    (SELECT count(*) FROM posts WHERE NOT {{ condition('known') }}) AS other_language,
    (SELECT count(*) FROM posts WHERE {{ condition('known') }} AND digest IS NULL) AS without_text,
    1::BIGINT << least_depth AS one_in,
    (SELECT count(*) FROM readable WHERE depth >= least_depth) AS judged,
    (SELECT count(*) FROM depths WHERE depth >= least_depth) AS texts
FROM chosen
