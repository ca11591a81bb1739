-- The different words of `fields`, without links, by which to tell an edit from another text.
list_distinct(
    regexp_extract_all(regexp_replace(lower(array_to_string(fields, ' ')), 'https?://\S*', '', 'g'), '[\pL\pM\pN]+')
)
