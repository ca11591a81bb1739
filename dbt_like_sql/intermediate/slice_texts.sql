-- One slice's distinct texts.
SELECT slice, text_id, string_split(words, ' ') AS words, copies, author
FROM {{ ref('counted_texts') }}
