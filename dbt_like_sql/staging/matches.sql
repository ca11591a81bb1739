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
            OR regexp_matches(post_id, {{ var('id_suffix') }})
            OR coalesce(post_id = url || coalesce('#' || event, ''), false) AS lacks_id
    FROM {{ ref('imported_rows') }}
    WHERE reason IS NULL
),

-- Only rows that share an id, or a minute and an author, are looked at closely.
candidates AS NOT MATERIALIZED (
    FROM good
    WHERE id IN (SELECT id FROM good GROUP BY id HAVING count(*) > 1)
        OR moment IN (
            SELECT moment FROM good GROUP BY moment HAVING min(part) < max(part) AND bool_or(lacks_id OR has_weak_id)
        )
),

rivals AS MATERIALIZED (
    SELECT
        source, file, version, member, record, part, id, post_id, posted_at, author, has_weak_id, lacks_id, variables,
        CASE WHEN has_made_id THEN split_part(post_id, '-', 2)::BIGINT ELSE 1 END AS least_occurrence,
        {{ ref('wording') }} AS wording,
        length(array_to_string(fields, ' ')) < 30 AS is_short,
        hash(moment, community, url, publisher, domain, event) AS setting,
        {{ ref('details') }} AS details
    FROM candidates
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

-- The files in which a post has another id than elsewhere.
renumbered_parts AS (
    SELECT DISTINCT part
    FROM (FROM rivals WHERE has_weak_id QUALIFY count(*) OVER (PARTITION BY setting, wording, part) = 1)
    QUALIFY min(id) OVER (PARTITION BY setting, wording) < max(id) OVER (PARTITION BY setting, wording)
),

shared_ids AS (
    SELECT
        id,
        -- A feed's item is saved a second time only if it is another.
        bool_and(has_weak_id OR starts_with(file, 'feeds/')) AS is_weak,
        -- No row's number and no account's looks like this.
        bool_and(contains(post_id, '://') AND NOT lacks_id) AS is_uri,
        min(wording) < max(wording) AS is_reworded,
        min(posted_at) < max(posted_at) AS times_differ,
        coalesce(min(lower(author)) < max(lower(author)), false) AS authors_differ,
        bool_and(lacks_clock) AS times_are_rough,
        count(DISTINCT part) > 1 AS is_in_two_parts,
        count(DISTINCT part) < count(DISTINCT (part, posted_at)) AS recurs_in_a_part,
        count(DISTINCT (file, member)) > 1 AS is_in_two_files,
        is_in_two_files OR bool_and(is_one_day) AS may_start_again,
        bool_or(part IN (FROM renumbered_parts)) AS is_renumbered,
        bool_and(is_short) AS is_short
    FROM rivals
    JOIN clocks USING (part)
    GROUP BY id
    HAVING count(*) > 1
),

two_texts AS (
    SELECT id, arg_min(words, wording) AS one, arg_max(words, wording) AS other
    FROM (
        SELECT id, {{ ref('wording') }} AS wording, {{ ref('distinct_words') }} AS words
        FROM good
        WHERE id IN (SELECT id FROM shared_ids WHERE is_reworded)
    )
    GROUP BY id
),

compared AS (
    SELECT
        *,
        len(list_intersect(one, other)) AS words_shared,
        -- Cleaning or shortening a text only takes words away.
        is_reworded AND NOT (words_shared = least(len(one), len(other)) AND words_shared > 0) AS texts_differ,
        texts_differ AND {{ ref('word_overlap') }} < 0 AS texts_are_unlike
    FROM shared_ids
    LEFT JOIN two_texts USING (id)
),

-- Where most of a file's shared ids have other texts, the column numbers rows or names accounts.
outvoted AS (
    SELECT id, max(clashes) AS clashes
    FROM (
        SELECT id, count(DISTINCT id) FILTER (texts_differ) OVER same_part AS clashes
        FROM rivals
        JOIN compared USING (id)
        WINDOW same_part AS (PARTITION BY part)
        QUALIFY 2 * count(*) FILTER (texts_differ) OVER same_part > count(*) OVER same_part
    )
    GROUP BY id
),

-- A short text such as "Thanks!" comes again by chance, unless the file's long ones have come at other times too.
retimed_parts AS (
    SELECT DISTINCT part
    FROM rivals
    SEMI JOIN (FROM compared WHERE times_differ AND NOT (is_reworded OR is_short)) USING (id)
),

-- An edit keeps a post's time and most of its words. The weaker an id, the less it takes to outweigh it.
reused_ids AS (
    SELECT id
    FROM compared
    LEFT JOIN outvoted USING (id)
    WHERE CASE
        WHEN is_uri AND NOT is_weak THEN false
        WHEN is_weak AND is_reworded AND is_renumbered THEN true
        WHEN times_differ AND is_weak THEN is_reworded OR authors_differ OR recurs_in_a_part
            OR is_short AND (is_in_two_files OR clashes > 0)
                AND id NOT IN (SELECT id FROM rivals SEMI JOIN retimed_parts USING (part))
        WHEN times_differ THEN texts_are_unlike OR texts_differ AND (authors_differ OR clashes > 2)
        WHEN NOT times_are_rough THEN is_weak AND authors_differ AND texts_are_unlike
        WHEN authors_differ THEN texts_are_unlike OR is_weak AND texts_differ
        WHEN NOT is_weak THEN is_in_two_parts AND texts_are_unlike AND clashes > 2
        ELSE is_in_two_parts AND (
            texts_are_unlike AND clashes > 0 OR is_reworded AND may_start_again AND clashes > 1
        )
    END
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
            ORDER BY NOT is_sure, version > 1, is_cut_copy, file, version, member, posted_at, details, variables, record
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
            OR part <> first(part) OVER twins
        ) AS repeats_content,
        first(own_id) OVER twins AS twin_id
    FROM counted
    WINDOW twins AS (PARTITION BY content, occurrence ORDER BY rank)
)

SELECT
    source, file, version, record, own_id AS post_id, repeats_id OR repeats_content AS is_duplicate,
    CASE WHEN repeats_content THEN twin_id WHEN repeats_id THEN own_id END AS kept_id
FROM matched
WHERE is_renamed OR repeats_id OR repeats_content
