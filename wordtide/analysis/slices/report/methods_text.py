"""The slices, and how their word pairs were counted."""

from collections.abc import Iterator

from wordtide.analysis.slices.members import SIDES_OF_A_BURST
from wordtide.analysis.themes.settings import Themes
from wordtide.core.wording import counted, listed
from wordtide.display.phrases import declared_slices, quoted_query
from wordtide.display.reading import Reader
from wordtide.ingest.community_names import by_key


def slices(reader: Reader) -> Iterator[str]:
    kinds = ["the whole corpus"]
    if reader.true_bursts:
        kinds += ["each burst", "the bursts taken together"]
    if sides := [row.kind for row in reader.slices.values() if row.kind in SIDES_OF_A_BURST]:
        kinds.append(f"up to four weeks {' and '.join(sides)} the only burst")
    if len(reader.bursts) > len(reader.true_bursts):
        kinds.append("each rise that was set aside")
    if days := reader.slices.keys() & reader.settings[Themes].day_slices.keys():
        kinds.append(counted(len(days), "single day"))
    declared = {name: label for name, label in declared_slices(reader).items() if name in reader.slices}
    if declared:
        kinds.append(f"{counted(len(declared), 'set')} that we defined")
    if len(kinds) == 1:
        yield "The whole corpus was analysed as one slice."
    else:
        yield f"The analyses worked on slices of the posts: {listed(kinds)}."
    for name, label in declared.items():
        given, row = reader.settings.slices[name], reader.slices[name]
        limits = [row.period]
        if given.sources:
            limits.append(f"from {counted(len(set(given.sources)), 'source')}")
        if given.communities:
            limits.append(f"from {counted(len(by_key(given.communities)), 'community', 'communities')}")
        limits += [
            f"from {counted(len(set(values)), 'group')} of the variable “{variable}”"
            for variable, values in given.where.items()
        ]
        instead = " in place of the corpus's" if reader.settings.query.strip() else ""
        if given.query and given.query.strip():
            limits.append(f"by the query {quoted_query(given.query)}{instead}")
        elif given.query is not None and instead:
            limits.append("whatever the query")
        yield f"Slice {label} has {counted(row.posts, 'post')} ({', '.join(limits)})."


def pairs(reader: Reader) -> Iterator[str]:
    settings = reader.settings.pairs
    if not (reader.seeds or reader.comparisons or reader.exists("FROM reframing_tests")):
        return
    order = "The two orders counted apart" if settings.ordered else "Order was ignored"
    weight = (
        "distinct texts that hold it" if settings.weight == "texts" else "its occurrences, copies included"
    )
    yield (
        f"Two different words formed a pair if they stood within a radius of {counted(settings.radius, 'word')} "
        f"in one text, after the removals above. {order}, and a pair's weight was the number of {weight}."
    )


PARAGRAPHS = {"Bursts and slices": slices, "Word pairs": pairs}
