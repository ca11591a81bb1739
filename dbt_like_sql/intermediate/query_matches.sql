-- Each counted post of the partitions that are being built.
SELECT
    source, day, post_id, author, community, variables,
    -- The wording has no links, and no repost's opening. The handles and the bars between fields go here.
    md5_number_lower(trim(regexp_replace(wording, '(?: +(?:@[^ ]*|\|))+ *', ' ', 'g'))) AS text_id,
    {{ condition('matched') }} AS measures,
    wording
FROM {{ ref('tokens') }}
WHERE {{ condition('partitions') }} AND {{ condition('query') }}
