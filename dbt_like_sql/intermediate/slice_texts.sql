-- One slice's distinct texts. They are sorted before they are split, as lists are slow to sort.
SELECT {{ var('slice') }} AS slice, text_id, string_split(own, ' ') AS words, copies, author
FROM (FROM {{ ref('own_texts') }} ORDER BY text_id)
