-- One row for each text of each template, its original included. Templates are numbered from the largest.
-- `repeats` has what was found, and `numbered_texts` the texts by their numbers there.
WITH kept AS (
    SELECT DISTINCT kind, original
    FROM repeats
    JOIN numbered_texts USING (text)
    CROSS JOIN unnest({{ var('kept') }}::VARCHAR[]) AS phrases (phrase)
    WHERE contains(
        ' ' || array_to_string(list_select(words, [place + 1 FOR place IN places]), ' ') || ' ', ' ' || phrase || ' '
    )
),

members AS (
    SELECT kind, original, text, [place + 1 FOR place IN places] AS places FROM repeats
    UNION ALL
    SELECT DISTINCT kind, original, original, []::BIGINT[] FROM repeats
),

sized AS (
    SELECT
        kind, original, text_id, first_at, places, len(words) AS length,
        sum(copies) OVER (PARTITION BY kind, original) AS uses
    FROM members
    ANTI JOIN kept USING (kind, original)
    JOIN numbered_texts USING (text)
)

SELECT dense_rank() OVER (ORDER BY uses DESC, original, kind) AS template, kind, text_id, first_at, length, places
FROM sized
