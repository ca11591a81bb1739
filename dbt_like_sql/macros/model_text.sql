-- What a classifier reads of a post's `fields`: the text as written, less its links and a repost's opening.
-- Its readings are kept by a digest of this, so a change here has the texts that it touches read again.
trim(
    regexp_replace(
        replace(replace(replace(replace(replace(
            regexp_replace(
                array_to_string(fields, E'\n\n'),
                '^RT @\w+:|\(https?://[!-~]+\)|(?:https?://|pic\.twitter\.com/)[!-~]+…?|\r', '', 'g'
            ),
            '&amp;', '&'), '&lt;', '<'), '&gt;', '>'), '&quot;', '"'), '&#39;', ''''
        ),
        '[\t\pZ]+', ' ', 'g'
    ),
    E' \n'
)
