-- One slice's distinct texts. One that only repeats a template is left out.
SELECT {{ var('slice') }} AS slice, text_id, words, copies, author
FROM {{ ref('own_texts') }}
WHERE own_places IS DISTINCT FROM []
