-- How much each post sounds like a measure's yeses. A word weighs by how much more often than others its posts are
-- yeses, and a rare word less. A text counts once in that, so that a template cannot decide it.
WITH yeses AS (
    SELECT source, post_id, true AS is_yes FROM {{ ref('measure_posts') }} WHERE measure = {{ var('measure') }}
),
posts AS MATERIALIZED (
    SELECT source, post_id, text_id, coalesce(is_yes, false) AS is_yes
    FROM {{ ref('query_matches') }} LEFT JOIN yeses USING (source, post_id)
),
uses AS MATERIALIZED (
    SELECT DISTINCT text_id, is_yes, unnest(list_transform(words, lambda word: hash(word))) AS word
    FROM {{ ref('tokens') }} JOIN posts USING (source, post_id)
),
overall AS (SELECT avg(is_yes::INTEGER) AS share FROM (SELECT DISTINCT text_id, is_yes FROM posts)),
weights AS (
    -- In whole millionths, whose sums do not depend on the order.
    SELECT word, greatest(1e6 * (yeses - texts * share) / (texts + 20), 0)::BIGINT AS weight
    FROM (SELECT word, count(*) AS texts, sum(is_yes::INTEGER) AS yeses FROM uses GROUP BY word), overall
),
scores AS (
    SELECT text_id, is_yes, sum(weight) / sqrt(count(*) + 1) AS score FROM uses JOIN weights USING (word) GROUP BY ALL
)
SELECT source, post_id, score FROM posts JOIN scores USING (text_id, is_yes)
