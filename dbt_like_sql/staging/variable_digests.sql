-- One row a source and day whose posts have variables, with a digest that changes when those do.
SELECT source, day, sum(hash(hash(post_id, variables)))::VARCHAR AS digest
FROM {{ ref('described_rows') }}
WHERE variables IS NOT NULL
GROUP BY source, day
