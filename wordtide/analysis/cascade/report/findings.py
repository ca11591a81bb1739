"""Each seed's domain, its subthemes and its posts, or why it has none."""

from collections.abc import Iterator
from statistics import fmean

from wordtide.analysis.cascade.report.posts import domain_view
from wordtide.analysis.cascade.report.reading import (
    post_counts,
    reviewed_words,
    seed_name,
    subthemes_of,
    unusable_seeds,
)
from wordtide.core.errors import list_some
from wordtide.core.wording import counted, listed
from wordtide.display.finding import FIRM, Evidence, Finding
from wordtide.display.reading import Reader

_MOST_SEEDS, _MOST_GROUPS, _WORDS_OF_A_GROUP = 3, 3, 3


def tell(reader: Reader) -> Iterator[Finding]:
    if not reader.settings.seeds:
        advice = 'To find the words that go with one, add seeds = ["word"] to study.toml.'
        yield Finding("Domains", "domains", "No word is followed.", advice=advice, kind="absent")
    for number, seed in enumerate(reader.seeds[:_MOST_SEEDS], 1):
        yield _domain(reader, seed, f"domain-{number}")
    if others := [f"“{seed_name(reader, seed)}”" for seed in reader.seeds[_MOST_SEEDS:]]:
        yield Finding("Domains", f"domain-{_MOST_SEEDS + 1}", f"The report also covers {listed(others)}.")
    for reason in unusable_seeds(reader):
        yield Finding("No domain", "domains", reason, kind="note")


def _domain(reader: Reader, seed: str, anchor: str) -> Finding:
    """Only the words that most resamples keep are named."""
    name, subthemes = f"“{seed_name(reader, seed)}”", subthemes_of(reader, seed)
    words = [word for subtheme in subthemes for word in subtheme.words if word.word != seed]
    firm = [word.word for word in words if word.stability >= FIRM]
    groups = [
        f"“{', '.join(map(reader.written, named[:_WORDS_OF_A_GROUP]))}”"
        for subtheme in subthemes
        if (named := [word for word in subtheme.naming_words if word in firm])
    ]
    if not words:
        return Finding("Domain", anchor, f"No other word goes with {name}.")
    if len(subthemes) == 1 and groups:
        text = f"The words that go with {name} are led by {groups[0]}."
    elif groups:
        some = ", such as" if len(subthemes) > len(groups[:_MOST_GROUPS]) else ":"
        text = f"The words that go with {name} fall into {len(subthemes)} groups{some} "
        text += f"{listed(groups[:_MOST_GROUPS])}."
    else:
        text = f"The words that seem to go with {name} may do so by chance."
    posts = post_counts(reader, seed)
    if posts.without_seed:
        text += f" By their wording, {counted(posts.posts or 0, 'post')} seem to be on this subject, "
        text += f"including {posts.without_seed:,} without {name}."
    basis = f"Its domain has {counted(len(words) + 1, 'word')}"
    basis += f", of which {len(words) - len(firm):,} may be there by chance." if words[len(firm) :] else "."
    if new := [word for word, row in reviewed_words(reader, seed).items() if row.status == "new"]:
        basis += f" New since your review: {list_some(new, 5)}."
    evidence = Evidence(posts.posts or 0, fmean(word.stability for word in words), is_asked=True)
    marked = [word.word for subtheme in subthemes for word in subtheme.words]
    view = None if posts.without_seed is None else reader.links.number(domain_view(seed, "all", None, marked))
    return Finding(
        "Domain",
        anchor,
        text,
        basis,
        evidence=evidence if groups else None,
        posts=[(f"all {posts.posts or 0:,}", view)],
    )
