-- One slice's distinct texts, as words between spaces. One that only repeats a template is left out.
SELECT {{ var('slice') }} AS slice, text_id, own AS words, copies, author
FROM {{ ref('own_texts') }}
WHERE own_places IS DISTINCT FROM []
