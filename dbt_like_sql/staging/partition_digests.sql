-- One row a source and day with posts, with a digest that changes when those do.
SELECT
    source, day, count(*) AS posts,
    (sum(hash(xor(hash(post_id), digest))) + sum(if(variables IS NULL, 0, hash(hash(post_id, variables)))))::VARCHAR AS digest
FROM {{ ref('described_rows') }}
GROUP BY source, day
