"""When the posts flared up."""

from collections.abc import Iterator

from wordtide.analysis.bursts.report.reading import followed_seeds, is_too_sparse, sampling
from wordtide.analysis.bursts.settings import Bursts
from wordtide.analysis.cascade.settings import Cascade
from wordtide.core.wording import counted, listed
from wordtide.display.finding import Finding, quoted
from wordtide.display.reading import Reader

_MOST_BURSTS = 4
_FEW_DAYS = 14


def tell(reader: Reader) -> Iterator[Finding]:
    yield Finding("Bursts", "timeline", _bursts(reader), kind="opening")


def _bursts(reader: Reader) -> str:
    found, named = len(reader.true_bursts), reader.largest_bursts(_MOST_BURSTS)
    fell_back = reader.seeds and reader.settings[Cascade].slice == "bursts"
    named_seeds = quoted(reader.seeds) if len(reader.seeds) < 3 else "the followed words"
    among = f" in the posts with {followed_seeds(reader)}" if followed_seeds(reader) else ""
    text = f"No burst was found{among}" + (
        f", so the words that go with {named_seeds} were sought in all posts." if fell_back else "."
    )
    if is_too_sparse(reader):
        text = f"The words that go with {named_seeds} were sought in all posts." if fell_back else ""
    elif (days := reader.number("SELECT count(*) FROM timeline")) < _FEW_DAYS:
        text += f" In only {counted(days, 'day')}, an event that lasts throughout cannot show as one."
    if found:
        each = [
            f"{burst.period} ({counted(burst.posts, 'post')}{', still open' if burst.is_open else ''})"
            for burst in named
        ]
        noun = "declared burst" if reader.settings[Bursts].declared else "burst"
        text = (
            f"{counted(found, noun)}{among}{'. The largest' if found > len(named) else ''}: {listed(each)}."
        )
    if flagged := len(reader.bursts) - found:
        text += f" Set aside: {counted(flagged, 'rise')} that came from a change in collection."
    return f"{sampling(reader)} {text}".strip()
