-- The posts of one seed's domain, which `members` lists.
SELECT
    {{ var('seed') }} AS seed,
    source,
    post_id,
    day,
    score,
    {{ condition('holds_seed') }} AS holds_seed,
    {{ condition('query') }} AS is_counted,
    subthemes
FROM members
JOIN {{ ref('tokens') }} USING (source, post_id)
