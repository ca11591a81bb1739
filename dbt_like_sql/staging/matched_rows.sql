-- The rows that repeat another row's post, and those that need a new id because other posts carry theirs.
WITH good AS NOT MATERIALIZED (
    SELECT
        *,
        hash(source, file, version, member) AS part,
        hash(source, post_id) AS id,
        hash(source, epoch_us(posted_at) // 60000000, author) AS moment,
        regexp_full_match(post_id, {{ var('weak_id') }}) AS has_weak_id,
        regexp_full_match(post_id, {{ var('made_id') }}) AS has_made_id,
        has_made_id
            OR regexp_full_match(post_id, {{ var('rounded_id') }})
            OR coalesce(post_id = url || coalesce('#' || event, ''), false) AS lacks_id
    FROM {{ ref('imported_rows') }}
    WHERE reason IS NULL
),

-- Only rows that share an id, or a minute and an author, are looked at closely.
rivals AS MATERIALIZED (
    SELECT
        source, file, version, member, record, part, id, post_id, posted_at, author, has_weak_id, lacks_id,
        CASE WHEN has_made_id THEN split_part(post_id, '-', 2)::BIGINT ELSE 1 END AS least_occurrence,
        -- Saving a copy can spoil accents, emoji and quote marks, so the plain letters stand for a text that has enough.
        md5_number_lower(
            CASE WHEN 2 * length(letters) > greatest(length(text), 40) THEN lower(letters) ELSE text END
        ) AS wording,
        hash(moment, community, url, publisher, domain, event) AS setting,
        -- As in imported_rows.sql. By `digest`, a new DuckDB could keep another text.
        md5_number_lower(
            to_json([
                epoch_us(posted_at)::VARCHAR, author, community, language, url, is_repost::VARCHAR,
                event, publisher, domain, category, concepts
            ] || fields)
        ) AS details
    FROM (
        SELECT *, array_to_string(fields, ' ') AS text, regexp_replace(text, '[^A-Za-z0-9]+', '', 'g') AS letters
        FROM good
        WHERE id IN (SELECT id FROM good GROUP BY id HAVING count(*) > 1)
            OR moment IN (
                SELECT moment FROM good GROUP BY moment HAVING min(part) < max(part) AND bool_or(lacks_id OR has_weak_id)
            )
    )
),

clocks AS (
    SELECT
        part,
        bool_and(epoch_us(posted_at) % 60000000 = 0) AS lacks_seconds,
        count(DISTINCT epoch_us(posted_at) % 86400000000) <= least(24, count(*) / 2) AS lacks_clock,
        max(posted_at) - min(posted_at) <= INTERVAL 1 DAY AS is_one_day
    FROM good
    WHERE part IN (SELECT part FROM rivals)
    GROUP BY part
),

-- An edit changes a post's text, and seldom its time. Where files give only the day, the same time says little.
shared_ids AS (
    SELECT
        id,
        min(wording) < max(wording) AS texts_differ,
        texts_differ AND coalesce(min(lower(author)) < max(lower(author)), false) AS is_of_two_authors,
        texts_differ AND min(posted_at) < max(posted_at) AS is_of_two_times,
        texts_differ AND bool_and(has_weak_id AND lacks_clock) AND min(part) < max(part)
            AND (count(DISTINCT (file, member)) > 1 OR bool_and(is_one_day)) AS is_doubtful,
        -- A feed's item is saved a second time only if it is another.
        bool_and(has_weak_id OR starts_with(file, 'feeds/')) AS is_weak
    FROM rivals
    JOIN clocks USING (part)
    GROUP BY id
    HAVING count(*) > 1
),

-- Where most shared ids clash, the column numbers rows or names accounts.
clashing_parts AS (
    SELECT part
    FROM rivals
    JOIN shared_ids USING (id)
    GROUP BY part
    HAVING count(*) FILTER (is_of_two_times OR is_doubtful) > greatest(count(*) / 2, 9)
),

reused_ids AS (
    SELECT id
    FROM shared_ids
    WHERE is_of_two_authors
        OR (is_of_two_times AND is_weak)
        OR ((is_of_two_times OR is_doubtful) AND id IN (SELECT id FROM rivals SEMI JOIN clashing_parts USING (part)))
),

named AS (
    SELECT
        *,
        reused_ids.id IS NOT NULL AS is_renamed,
        post_id || CASE
            WHEN is_renamed THEN '~' || left(md5(concat_ws(' ', epoch_us(posted_at), author, wording)), 12) ELSE ''
        END AS own_id,
        -- Two rows with different sure ids are two posts, however alike they are.
        NOT (lacks_id OR is_renamed OR (has_weak_id AND bool_or(is_renamed) OVER (PARTITION BY part))) AS is_sure,
        lacks_seconds AND NOT bool_and(lacks_seconds) OVER same_minute AS is_cut_copy,
        hash(setting, wording, CASE WHEN NOT bool_or(lacks_seconds) OVER same_minute THEN posted_at END) AS content
    FROM rivals
    JOIN clocks USING (part)
    LEFT JOIN reused_ids USING (id)
    WINDOW same_minute AS (PARTITION BY setting, wording)
),

-- Both matches below go by this one order, so a post's best row always stays. The order of a file's rows plays no part.
ranked AS (
    SELECT
        *,
        row_number() OVER (
            ORDER BY NOT is_sure, version > 1, is_cut_copy, file, version, member, posted_at, details, record
        ) AS rank
    FROM named
),

counted AS (
    SELECT
        *,
        rank > min(rank) OVER (PARTITION BY source, own_id) AS repeats_id,
        greatest(row_number() OVER (PARTITION BY content, part ORDER BY rank), least_occurrence) AS occurrence
    FROM ranked
),

-- Identical rows of one file are so many posts. Another file's are matched with them one for one.
matched AS (
    SELECT
        *,
        NOT is_sure AND (
            occurrence <= count(*) FILTER (is_sure AND NOT repeats_id) OVER (PARTITION BY content)
            OR part <> first(part) OVER (PARTITION BY content, occurrence ORDER BY rank)
        ) AS repeats_content
    FROM counted
)

SELECT source, file, version, record, own_id AS post_id, repeats_id OR repeats_content AS is_duplicate
FROM matched
WHERE is_renamed OR repeats_id OR repeats_content
