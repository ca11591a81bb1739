"""The tables from export files to daily counts."""

from wordtide.core.tables import DAY, SOURCE, Column, Holds, count, flag, label, optional, table, text

_FILE = text("file", "The file's path, relative to the study if the source gives it so.", Holds.FILE)
_VERSION = count("version", "As in `imported_rows`.")
_RECORD = count("record", "The row's number in the file.")
_LINE = count("line", "The line on which the row starts, or its number in a file without lines.")
_REASON = label("reason", "Why the row is left out, named as in `import_ledger`.")
_DETAIL = text(
    "detail", "What was wrong with it, after the name of its sheet or its archive's member.", Holds.TRACE
)
_ENCODING = label("encoding", "The encoding in which it was read. Workbooks and Parquet have none.")
_ACCENTED = text(
    "accented",
    "In a few rows of each file, a word with an accent, by which to check the encoding.",
    Holds.TRACE,
)
_POST_ID = text(
    "post_id", "The export's id, or else the post's own URL, or else a digest of its content.", Holds.POST
)
_WHEN_AND_WHO = (
    Column("posted_at", "TIMESTAMPTZ", "When it was posted.", Holds.TRACE),
    text("author", "Who wrote it, if known.", Holds.AUTHOR),
    text("community", "The page, subreddit, outlet or party.", Holds.COMMUNITY),
)
_FIELDS = Column("fields", "VARCHAR[]", "Its text fields, as written.", Holds.TEXT)
_DETAILS = (
    label("language", "The language that the export gives."),
    text("url", "Its address.", Holds.TRACE),
    flag("is_repost", "Whether it repeats another post."),
    text("event", "The news event that it covers.", Holds.EVENT),
    text("publisher", "Its publisher's name.", Holds.PUBLISHER),
    text("domain", "Its publisher's web domain.", Holds.PUBLISHER),
    text("category", "Its news category.", Holds.CATEGORY),
    text("concepts", "Its Wikipedia concepts.", Holds.TRACE),
)
_VARIABLES = optional(
    text(
        "variables",
        "A JSON object of its kept columns and its path's variables. A null in it marks rows that disagree.",
        Holds.TRACE,
    )
)
_POSTS = count("posts", "The posts that match the study's query, reposts and copies included.")
_COLLECTED = count("collected", "All posts, whatever the query.")

TABLES = (
    table(
        "imported_rows",
        "A row of an input file as it was read, good or bad, before duplicates are set aside.",
        "source file version record",
        SOURCE,
        _FILE,
        count(
            "version",
            "1 for the file's latest content. Posts that only an earlier one had get a higher number.",
        ),
        _RECORD,
        optional(text("member", "Its sheet, or its member of an archive.", Holds.TRACE)),
        _LINE,
        _REASON,
        _DETAIL,
        count("stands_for", "1, or more where rows that a filter left out are stored as one."),
        flag("is_garbled", "Whether its text shows signs of a wrong encoding."),
        _POST_ID,
        Column("digest", "UBIGINT", "A digest of the post's content.", Holds.TRACE),
        *_WHEN_AND_WHO,
        _FIELDS,
        *_DETAILS,
        optional(_ENCODING),
        optional(_ACCENTED),
        optional(text("variables", "A JSON object of its kept columns that have a value.", Holds.TRACE)),
    ),
    table(
        "matched_rows",
        "A row that repeats another row's post, whose id other posts have too, or that a later filter leaves out.",
        "source file version record",
        SOURCE,
        _FILE,
        _VERSION,
        _RECORD,
        text("post_id", "Its id. Where other posts have that too, it ends in `~` and a digest.", Holds.TRACE),
        flag("is_duplicate", "Whether another row stands for its post."),
        flag(
            "is_filtered",
            "Whether the source's `communities` leave it out, and its file cannot be read again.",
        ),
        optional(text("kept_id", "For a duplicate, the id of the post that it repeats.", Holds.TRACE)),
    ),
    table(
        "import_ledger",
        "An input file, and what became of its rows: `rows_read` is the sum of the other counts.",
        "source file",
        SOURCE,
        _FILE,
        count("rows_read", "The rows in the file."),
        count("kept", "Those that became posts."),
        count("duplicate", "Those whose post another row of the source stands for."),
        count("placeholder", "Those whose text is only a mark such as `[deleted]`."),
        count("no_text", "Those without text."),
        count("bad_time", "Those whose time is missing, unreadable or impossible."),
        count("malformed", "Those that break the file's format."),
        count("forgotten", "Those that `wordtide forget` keeps out."),
        count("not_a_post", "Those that record something else, such as a like or a deletion."),
        count("filtered", "Those that the source's settings do not ask for."),
    ),
    table(
        "garbled_files",
        "An input file with posts whose text shows signs of a wrong encoding, such as `cafÃ©`. They are kept.",
        "source file",
        SOURCE,
        _FILE,
        count("posts", "How many such posts it gave."),
        count("first_line", "The line of the first."),
    ),
    table(
        "file_encodings",
        "A row that shows how its file was decoded: the file's first post, or one of its first with accents.",
        "source file version record",
        SOURCE,
        _FILE,
        count("version", "As in `imported_rows`."),
        count("record", "The row's number in the file."),
        _ENCODING,
        _ACCENTED,
    ),
    table(
        "import_rejects",
        "A row that was left out, other than a duplicate or a filtered one.",
        "source file version record",
        SOURCE,
        _FILE,
        _VERSION,
        _RECORD,
        _LINE,
        _REASON,
        _DETAIL,
    ),
    table(
        "source_languages",
        "A source's language, which a post that names none has unless its words speak for another.",
        "source",
        SOURCE,
        label("language", "A code such as `en`."),
    ),
    table(
        "lexicon",
        "A token or phrase of a sample of the posts, by which all are then read.",
        "language written",
        label("language", "The language of the posts that it holds for."),
        text("written", "A token, or a phrase's words between spaces.", Holds.FORM),
        text("word", "The word that it counts as.", Holds.FORM),
        made_from={"written word": "imported_rows.fields", "language": "imported_rows.language"},
    ),
    table(
        "raw_posts",
        "A post.",
        "source day post_id",
        SOURCE,
        _POST_ID,
        DAY,
        *_WHEN_AND_WHO,
        Column(
            "text",
            "VARCHAR",
            "Its fields, parted by empty lines.",
            Holds.TEXT,
            r"array_to_string(fields, E'\n\n')",
        ),
        _FIELDS,
        *_DETAILS,
        _VARIABLES,
    ),
    table(
        "tokens",
        "A post as words.",
        "source day post_id",
        SOURCE,
        DAY,
        _POST_ID,
        Column("words", "VARCHAR[]", "Its words in order, without stop words.", Holds.TEXT, "flatten(texts)"),
        Column("texts", "VARCHAR[][]", "The same, field by field.", Holds.TEXT),
        optional(
            Column("merged", "VARCHAR[]", "What counts as another word, as `origins > origin`.", Holds.TEXT)
        ),
        text(
            "wording", "What queries search: every token between spaces, with `|` between fields.", Holds.TEXT
        ),
        label(
            "language",
            "Its language's code: the export's, or else as identified from its words, or else its source's.",
        ),
        *_WHEN_AND_WHO,
        _VARIABLES,
        made_from={
            name: f"raw_posts.{name}"
            for name in ("source", "day", "post_id", "posted_at", "author", "community", "variables")
        }
        | {
            "words texts merged": "raw_posts.fields raw_posts.language source_languages.language lexicon.word",
            "wording": "raw_posts.fields",
            "language": "raw_posts.fields raw_posts.language source_languages.language",
        },
    ),
    table(
        "word_forms",
        "Another way in which the posts write a word.",
        "word form",
        text("word", "The word, which is its commonest form unless study.toml names another.", Holds.FORM),
        text("form", "As it is written, with spaces between the tokens of a phrase.", Holds.FORM),
        label("kind", "`form`, `phrase` or `negator`."),
        count("count", "Its uses in all posts, copies included. A form's uses within a phrase count too."),
    ),
    table(
        "phrases",
        "A phrase that counts as one word, whether it was found or study.toml names it.",
        "phrase",
        text("phrase", "The word, such as `white_house`.", Holds.WORD),
        count("count", "Its uses in all posts, copies included."),
    ),
    table(
        "daily_counts",
        "A source's day, from its first post to its last. Days outside those are unknown and have no row.",
        "source day",
        SOURCE,
        DAY,
        _POSTS,
        _COLLECTED,
    ),
    table(
        "community_counts",
        "A day on which a community posted.",
        "source community day",
        SOURCE,
        text("community", "The community, or null for posts without one.", Holds.COMMUNITY),
        DAY,
        _POSTS,
        _COLLECTED,
        optional(
            count("followed", "Those of `posts` that `timeline` counts: all, or those that hold a seed.")
        ),
    ),
)
