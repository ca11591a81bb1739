"""What the largest bursts were about, and who drove them."""

from collections.abc import Iterator

from wordtide.analysis.profiles.report.story import BurstStory, stories
from wordtide.core.wording import counted
from wordtide.display.finding import Finding, quoted
from wordtide.display.reading import Reader

_MOST_BURSTS, _MOST_TERMS = 3, 5


def tell(reader: Reader) -> Iterator[Finding]:
    for story in stories(reader, reader.largest_bursts(_MOST_BURSTS)):
        if story.profile:
            yield Finding("About", "profiles", _told(story), kind="opening")


def _told(story: BurstStory) -> str:
    size = ", ".join(filter(None, [counted(story.burst.posts, "post"), story.size]))
    words = quoted(list(story.terms.values())[:_MOST_TERMS])
    about = f"{story.about} {words}." if words else ""
    return " ".join(filter(None, [f"{story.burst.period}: {size}.", story.artefact, about, story.drivers]))
