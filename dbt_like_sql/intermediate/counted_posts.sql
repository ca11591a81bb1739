-- One slice's distinct posts, as words between spaces, with `|` between fields. How a post is split into fields
-- does not make it another. One that only repeats a template is left out.
WITH uses AS MATERIALIZED (
    SELECT source, post_id, field, posted_at, author, length, text_id FROM {{ ref('post_texts') }}
),

-- A long field counts once too, as when an agency's story runs under many headlines. Short ones recur by chance,
-- but one of three words in three posts is a series' standing line.
repeats AS (
    SELECT source, post_id, field, true AS is_repeat
    FROM uses
    WHERE length >= 3
    QUALIFY row_number() OVER (PARTITION BY text_id ORDER BY posted_at, author, source, post_id, field) > 1
        AND (length >= 20 OR count(*) OVER (PARTITION BY text_id) >= 3)
),

shortened AS (
    SELECT
        source,
        post_id,
        map_from_entries(list((field, if(is_repeat, [], {{ ref('places_left') }})))) AS own_places
    FROM uses
    LEFT JOIN {{ ref('fixed_places') }} USING (text_id)
    LEFT JOIN repeats USING (source, post_id, field)
    WHERE fixed IS NOT NULL OR is_repeat
    GROUP BY source, post_id
),

firsts AS (
    SELECT text_id, copies, first_use.author, first_use.source, first_use.post_id
    FROM (
        SELECT
            md5_number_lower(array_to_string(words, ' ')) AS text_id,
            count(*) AS copies,
            min({'at': posted_at, 'author': author, 'source': source, 'post_id': post_id}) AS first_use
        FROM {{ ref('tokens') }}
        WHERE {{ condition('members') }}
        GROUP BY text_id
    )
),

own_fields AS (
    SELECT
        text_id, copies, firsts.author, source, post_id,
        [
            array_to_string(if(own_places[field] IS NULL, text, list_select(text, own_places[field])), ' ')
            FOR text, field IN texts
        ] AS own
    FROM (SELECT source, post_id, texts FROM {{ ref('tokens') }} WHERE {{ condition('members') }})
    JOIN firsts USING (source, post_id)
    LEFT JOIN shortened USING (source, post_id)
)

SELECT
    {{ var('slice') }} AS slice,
    text_id,
    array_to_string([text FOR text IN own IF text <> ''], ' | ') AS words,
    copies, author, source, post_id
FROM own_fields
WHERE list_bool_or([text <> '' FOR text IN own])
