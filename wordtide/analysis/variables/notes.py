"""The table `variable_notes` in words."""

import polars as pl

from wordtide.analysis.variables.settings import JoinedVariable
from wordtide.core.errors import list_some
from wordtide.core.study import Study
from wordtide.core.variable_names import BUILT_IN_VARIABLES
from wordtide.core.wording import counted, shortened


def worded_notes(study: Study, notes: pl.DataFrame, most_named: int = 5) -> list[str]:
    """A sentence for each variable and kind of note, which names the values with the most posts."""
    told = []
    ranked = notes.filter(~pl.col("variable").is_in(BUILT_IN_VARIABLES)).sort(
        "variable", "kind", "posts", "line", "value", descending=[False, False, True, False, False]
    )
    for (name, kind), rows in ranked.group_by("variable", "kind", maintain_order=True):
        joined = study.settings.named(JoinedVariable).get(name)
        posts, key = counted(int(rows["posts"].sum()), "post"), joined and joined.key
        sentence = {
            "unlisted": f"no value for {posts} whose {key} the table lacks",
            "blank": f"no value for {posts} whose {key} has none in the table",
            "unused": f"no post has the {key} in {counted(len(rows), 'row')} of the table",
            "repeated": f"the table repeats a key with the same value, in {counted(len(rows), 'row')}",
            "respelled": f"a rarer spelling of a value counts as the commonest, in {posts}",
            "missing": f"no value for {posts}, where it is marked as missing",
            "disputed": f"no value for {posts} for which several files or rows give different ones",
        }[kind]
        names = [
            repr(shortened(value, 60)) if value else f"line {line}"
            for value, line in rows.select("value", "line").rows()
            if value or line
        ]
        told.append(f"{name}: {sentence}{f' ({list_some(names, most_named)})' if names else ''}.")
    return told
