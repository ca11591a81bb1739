"""The tables of the variables' values."""

from wordtide.core.tables import Holds, count, label, table, text

VARIABLE = text("variable", "The variable's name.", Holds.NAME)
_FROM_POSTS = "raw_posts.source raw_posts.community raw_posts.variables"

TABLES = (
    table(
        "variable_values",
        "A value that posts have.",
        "variable value",
        VARIABLE,
        text("value", "In its commonest spelling. Null for the posts that have none.", Holds.VALUE),
        count("posts", "All posts that have it, whatever the query."),
        made_from={"value posts": _FROM_POSTS},
    ),
    table(
        "variable_lookup",
        "What the posts write for a variable, or for the one that it is joined on, with the value that it stands for.",
        "variable written",
        VARIABLE,
        text("written_for", "The variable itself, or what it is joined on in the end.", Holds.NAME),
        text("written", "As in `raw_posts`.", Holds.KEY),
        text("value", "As in `variable_values`.", Holds.VALUE),
        text("folded", "The value in lower case, by which study.toml's values are found.", Holds.TRACE),
        made_from={"written value folded": f"{_FROM_POSTS} raw_posts.author"},
    ),
    table(
        "variable_notes",
        "A value or a key that did not simply count as it stands.",
        "variable kind value line",
        VARIABLE,
        label(
            "kind",
            "`unlisted`: posts have this key, and the joined table lacks it. `unused`: the table has it, and no "
            "post. `blank`: the table gives it no value. `repeated`: the table has it again, with the same value. "
            "`respelled`: it counts under a commoner spelling. `missing`: it is read as no value. `disputed`: "
            "these posts stand in several rows that disagree, and so have no value.",
        ),
        text("value", "The value or the key. After `forget`, an unused key has only its line.", Holds.KEY),
        count("line", "Its line in the joined table."),
        count("posts", "The posts that it concerns, whatever the query."),
        made_from={"value posts": f"{_FROM_POSTS} raw_posts.author"},
    ),
    table(
        "joined_tables",
        "The table from which a joined variable was read.",
        "variable",
        VARIABLE,
        text("file", "Its file's name.", Holds.TRACE),
        text("sha256", "The digest of that file.", Holds.TRACE),
        count("keys", "Its rows that have a key."),
    ),
)
