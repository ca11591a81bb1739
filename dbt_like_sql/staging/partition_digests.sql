-- One row a source and day with posts, with a digest that changes when those do.
SELECT source, day, sum(hash(xor(hash(post_id), digest)))::VARCHAR AS digest, count(*) AS posts
FROM {{ ref('kept_rows') }}
GROUP BY source, day
