-- Some posts with the words that each was the first among them to bring, so copies and templates count once.
-- A word stands once for each text that holds it. The order is a random one that the posts alone decide.
-- The first step hides the table of its name, so that the models below do not each search all posts.
WITH tokens AS MATERIALIZED (
    FROM {{ ref('tokens') }} WHERE {{ condition('members') }}
),

texts AS MATERIALIZED (
    SELECT
        text_id, first_use, whole.author, string_split(joined, ' ') AS written,
        list_distinct(string_split(own, ' ')) AS words
    FROM {{ ref('distinct_texts') }} AS whole
    JOIN {{ ref('own_texts') }} USING (text_id)
),

labelled AS (
    SELECT word, count(*) AS texts
    FROM (
        SELECT unnest(list_distinct(list_select(written, places))) AS word
        FROM texts
        JOIN {{ ref('template_texts') }} USING (text_id)
        WHERE kind = 'label'
    )
    GROUP BY word
),

-- The posts of a series can also share a whole field, such as a standing subtitle, beside one that changes.
with_standing_field AS (
    SELECT source, post_id
    FROM (
        SELECT source, post_id, count(*) OVER (PARTITION BY field) AS copies
        FROM (SELECT source, post_id, unnest(texts) AS field FROM tokens)
        WHERE len(field) > 0
    )
    GROUP BY source, post_id
    HAVING max(copies) >= greatest(3, 2 * min(copies))
),

-- A word that stands mostly in a label belongs to it, also in the few variants that were not recognized.
label_words AS (
    SELECT coalesce(list(word), []) AS list
    FROM labelled
    JOIN (SELECT word, count(*) AS own FROM (SELECT unnest(words) AS word FROM texts) GROUP BY word) USING (word)
    WHERE texts >= own AND NOT list_contains({{ var('marks') }}, word)
)

SELECT
    list_sort(flatten(list(list_filter(words, lambda word: NOT list_contains(label_words.list, word))))) AS words,
    any_value(first_use.day) AS day,
    min(author) AS author,
    (first_use.source, first_use.post_id) IN (
        SELECT (source, post_id) FROM tokens WHERE {{ condition('holds_seed') }}
    ) AS holds_seed,
    bool_or(text_id IN (SELECT text_id FROM {{ ref('template_texts') }} WHERE kind = 'label'))
    OR (first_use.source, first_use.post_id) IN (SELECT (source, post_id) FROM with_standing_field) AS in_series,
    list_distinct(flatten(list(list_intersect(written, {{ var('marks') }})))) AS marks
FROM texts, label_words
GROUP BY first_use.source, first_use.post_id
ORDER BY min(text_id)
