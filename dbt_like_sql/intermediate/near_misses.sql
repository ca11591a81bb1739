-- How much each post sounds like a measure's yeses. A word weighs by how much more often than others its posts are
-- yeses, and a rare word less. A text counts once in that, so that a template cannot decide it.
WITH texts AS (
    SELECT source, min(post_id) AS post_id, is_yes
    FROM (
        SELECT source, post_id, text_id,
            (source, post_id) IN (
                SELECT (source, post_id) FROM {{ ref('measure_posts') }} WHERE measure = {{ var('measure') }}
            ) AS is_yes
        FROM {{ ref('query_matches') }}
    )
    GROUP BY source, text_id, is_yes
),
uses AS (
    SELECT unnest(list_distinct(words)) AS word, is_yes FROM {{ ref('tokens') }} JOIN texts USING (source, post_id)
),
weights AS (
    -- In whole millionths, whose sums do not depend on the order.
    SELECT word, (
        1e6 * (count(*) FILTER (is_yes) - count(*) * (SELECT avg(is_yes::INTEGER) FROM texts)) / (count(*) + 20)
    )::BIGINT AS weight
    FROM uses GROUP BY word HAVING weight > 0
)
SELECT source, post_id, sum(weight) / sqrt(any_value(length) + 1) AS score
FROM (
    SELECT source, post_id, len(list_distinct(words)) AS length, unnest(list_distinct(words)) AS word
    FROM {{ ref('tokens') }}
) JOIN weights USING (word)
GROUP BY source, post_id
