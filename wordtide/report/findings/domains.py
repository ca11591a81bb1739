"""Each seed's domain, its subthemes and its posts, or why it has none."""

from collections.abc import Iterator

from wordtide.core.errors import list_some
from wordtide.report.findings.finding import Finding
from wordtide.report.reading import Reader
from wordtide.report.wording import counted, listed

_MOST_SEEDS, _MOST_SUBTHEMES = 3, 5


def tell(reader: Reader) -> Iterator[Finding]:
    if not reader.settings.seeds:
        yield Finding(
            "Domains", "domains", 'No seed is set. For a word\'s domain, add seeds = ["word"] to study.toml.'
        )
    for number, seed in enumerate(reader.seeds[:_MOST_SEEDS], 1):
        yield Finding("Domain", f"domain-{number}", _domain(reader, seed))
    if others := [f"“{reader.seed_name(seed)}”" for seed in reader.seeds[_MOST_SEEDS:]]:
        yield Finding("Domains", f"domain-{_MOST_SEEDS + 1}", f"The report also covers {listed(others)}.")
    for reason in reader.unusable_seeds:
        yield Finding("No domain", "domains", reason)


def _domain(reader: Reader, seed: str) -> str:
    subthemes = reader.subthemes(seed)
    words = sum(len(subtheme.words) for subtheme in subthemes)
    if words == 1:
        return f"The domain of “{reader.seed_name(seed)}” is only that word."
    names = "; ".join(", ".join(subtheme.naming_words) for subtheme in subthemes[:_MOST_SUBTHEMES])
    more = len(subthemes) - _MOST_SUBTHEMES
    text = (
        f"The domain of “{reader.seed_name(seed)}” has {counted(words, 'word')} in "
        f"{counted(len(subthemes), 'subtheme')}: {names}{f'; and {more} more' if more > 0 else ''}."
    )
    posts = reader.domain_posts(seed)
    if posts.without_seed:
        text += f" It has {counted(posts.posts, 'post')}, {posts.without_seed:,} of them without the seed."
    if new := [word for word, row in reader.review(seed).items() if row.status == "new"]:
        text += f" New since your review: {list_some(new, 5)}."
    return text
