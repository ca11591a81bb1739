"""Saves the words that were ticked or unticked in a domain to review.toml."""

from pydantic import Field

from wordtide.analysis.cascade.choices import as_words
from wordtide.analysis.slices.members import seed_words
from wordtide.core.errors import UserError
from wordtide.core.review import REVIEW_FILE
from wordtide.core.wording import listed, spaced
from wordtide.explorer.declaring import Asked, change
from wordtide.explorer.editing import Edit
from wordtide.explorer.snapshot import Snapshot
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms


class DomainChoices(Asked):
    """Only what changed on the page, so that an edit made by hand meanwhile stays."""

    seed: str
    keep: list[str] = []
    drop: list[str] = []
    neither: list[str] = []
    seen: list[str]


class Reviews(Asked):
    domains: list[DomainChoices] = Field(min_length=1)


@change
def review_domains(snapshot: Snapshot, asked: Reviews, edit: Edit) -> str:
    vocabulary, forms = Vocabulary.of(snapshot.study), WordForms(snapshot.study)
    seeds = seed_words(snapshot.study)
    entries = {
        name if name in seeds else vocabulary.seed_word(name): (name, lists)
        for name, lists in edit.study().review.domains.items()
    }
    for choices in asked.domains:
        if choices.seed not in seeds:
            raise UserError(f"There is no seed {choices.seed!r}.")
        name, saved = entries.get(choices.seed, (choices.seed, None))
        changed = {*choices.keep, *choices.drop, *choices.neither}
        for kind, added in (("drop", choices.drop), ("keep", choices.keep)):
            written: list[str] = getattr(saved, kind, [])
            staying = [
                entry
                for entry, word in zip(written, vocabulary.spelled(written, REVIEW_FILE), strict=True)
                if changed.isdisjoint(as_words(forms, choices.seed, {kind: [word]})[kind])
            ]
            edit.set(("domains", name, kind), [*staying, *added], file=REVIEW_FILE)
        edit.set(("domains", name, "seen"), choices.seen, file=REVIEW_FILE)
    return f"Your review of {listed([f'“{spaced(choices.seed)}”' for choices in asked.domains])} is in {REVIEW_FILE}."
