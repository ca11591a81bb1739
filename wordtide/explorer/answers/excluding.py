"""Leaves the posts that hold a template's phrases out of the study."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from wordtide.analysis.slices.members import members_by_slice, query_condition
from wordtide.analysis.templates.settings import Templates
from wordtide.core.errors import UserError
from wordtide.core.study import SETTINGS_FILE, Study
from wordtide.core.wording import counted
from wordtide.display.reading import Reader
from wordtide.explorer.declaring import Asked, answer, change
from wordtide.explorer.editing import Edit
from wordtide.explorer.snapshot import Snapshot, kept
from wordtide.report.posts.finder import Finder

_EXAMPLES, _EXAMPLE_LENGTH = 4, 160


class Phrases(Asked):
    phrases: Annotated[tuple[str, ...], Field(min_length=1, max_length=50)]


def _without(study: Study, phrases: Iterable[str]) -> Study:
    excluded = [*study.settings[Templates].exclude, *phrases]
    return replace(study, settings=study.settings.rewritten({"templates.exclude": excluded}))


@kept()
def _counts(snapshot: Snapshot, phrases: tuple[str, ...]) -> tuple[int, int]:
    """The posts that would go, and those that the study counts. Refuses to leave a slice empty, as a run would."""
    study, names = snapshot.study, ["all", *snapshot.study.settings.slices]
    with snapshot.cursor() as connection:
        members = members_by_slice(_without(study, phrases), connection)
        conditions = [query_condition(study), *(members[name].condition for name in names)]
        counts = ", ".join(f"count(*) FILTER ({condition})" for condition in conditions)
        [(posts, *left)] = connection.sql(f"SELECT {counts} FROM tokens").fetchall()
    for name in (name for name, staying in zip(names, left, strict=True) if not staying):
        raise UserError(f"Every post of the slice {name} holds these words, so they cannot be excluded.")
    return posts - left[0], posts


@answer
def excluding(snapshot: Snapshot, asked: Phrases) -> object:
    """How many posts `exclude` would take, and a random few of them."""
    going, posts = _counts(snapshot, asked.phrases)
    with snapshot.cursor() as connection:
        drawn = (
            f"SELECT source, post_id FROM tokens WHERE {query_condition(snapshot.study)} "
            f"AND NOT {query_condition(_without(snapshot.study, asked.phrases))} "
            f"ORDER BY {Finder(snapshot.study, connection).post_order} LIMIT {_EXAMPLES}"
        )
        texts = connection.sql(
            f"SELECT DISTINCT text FROM raw_posts SEMI JOIN ({drawn}) USING (source, post_id) ORDER BY text"
        ).fetchall()
        reader, words = Reader(snapshot.study, connection), dict.fromkeys(" ".join(asked.phrases).split())
        examples = [reader.excerpt(text, words, _EXAMPLE_LENGTH).pieces for (text,) in texts]
    return {"going": going, "posts": posts, "examples": examples}


@change
def exclude(snapshot: Snapshot, asked: Phrases, edit: Edit) -> str:
    going, _ = _counts(snapshot, asked.phrases)
    settings = edit.study().settings
    written = settings[Templates].exclude
    if not (new := [phrase for phrase in dict.fromkeys(asked.phrases) if phrase not in written]):
        raise UserError(f"{SETTINGS_FILE} excludes these words already.")
    # What was saved since these results must be left its posts too.
    if settings.slices != snapshot.study.settings.slices:
        raise UserError(
            f"The slices in {SETTINGS_FILE} have changed. Exclude this once the page shows the refreshed results."
        )
    _counts(snapshot, (*written, *new))
    edit.set(("templates", "exclude"), [*written, *new])
    return f"The template is excluded in {SETTINGS_FILE}, and with it {counted(going, 'post')}."
