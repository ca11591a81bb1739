"""The view that a count of events opens: their articles."""

from wordtide.core.wording import counted
from wordtide.display.links import Links, View
from wordtide.display.selection import Events, Selection

_TOLD = {
    None: "that had several publishers",
    "single": "that had only one publisher",
    "labelled": "that could be labelled at the {} barrier",
    "crossing": "that crossed the {} barrier",
    "unsure": "whose countries are neither near nor far apart at the {} barrier",
    "not-crossing": "that did not cross the {} barrier",
    "unknown": "of which it is unknown whether the {} barrier was crossed",
}
# These events are the same at every barrier.
_TITLES = {None: "Events with several publishers", "single": "Events with one publisher"}


def articles_view(links: Links, events: Events, count: int, between: str = "") -> int | None:
    """`count` is the number of the events, and `between` their deciding pair in words."""
    if not count:
        return None
    barrier, label, category, _ = events
    title = _TITLES.get(label) or f"{barrier.capitalize()} barrier: {between or str(label).replace('-', ' ')}"
    note = f"These are the articles of the {counted(count, 'event')} {_TOLD[label].format(barrier)}"
    if between:
        note += f" between {between}"
    if category != "all":
        title, note = f"{title} ({category})", f"{note}, in the category “{category}”"
    note += ". Under each stands its publisher, with what is known of its country, language and alignment."
    return links.number(View(title, (Selection("barrier", "all", events=events),), (), (note,)))
