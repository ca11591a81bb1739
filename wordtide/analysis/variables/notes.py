"""The table `variable_notes` in words."""

import polars as pl

from wordtide.analysis.variables.settings import JoinedVariable
from wordtide.core.errors import list_some
from wordtide.core.study import Study
from wordtide.core.wording import counted

_NAMED = 5


def worded_notes(study: Study, notes: pl.DataFrame) -> list[tuple[str, str]]:
    """A variable's name and a sentence, for each kind of note on it. Values that are null go unnamed."""
    told = []
    ranked = notes.sort(
        "variable", "kind", "posts", "line", "value", descending=[False, False, True, False, False]
    )
    for (name, kind), rows in ranked.group_by("variable", "kind", maintain_order=True):
        joined = study.settings.named(JoinedVariable).get(name)
        table, key = (joined.path, joined.key) if joined else ("", "")
        posts, keys = counted(int(rows["posts"].sum()), "post"), counted(len(rows), "key")
        sentence = {
            "unlisted": f"No {name} for {posts}, whose {key} is not in {table}",
            "blank": f"No {name} for {posts}, whose {key} has none in {table}",
            "unused": f"No post's {key} matches {keys} of {table}",
            "repeated": f"{table} repeats {keys}, each with the same {name}",
            "respelled": f"The {name} of {posts} counts under a commoner spelling",
            "missing": f"No {name} for {posts}, where it is written as missing",
            "disputed": f"No {name} for {posts} that several rows or files hold, with different values",
        }[kind]
        named = list_some([repr(value[:60]) for value in rows["value"].drop_nulls()], _NAMED)
        told.append((name, f"{sentence}: {named}." if named else f"{sentence}."))
    return told
