"""What happens when in the demo's story, and who tells it."""

from datetime import date
from typing import NamedTuple

FIRST_DAY = date(2024, 1, 8)
LAST_DAY = date(2024, 6, 9)


class Episode(NamedTuple):
    """A burst, whose posts come on top of the everyday ones."""

    first_day: date
    extra_posts: tuple[int, ...]
    """For each of its days, were it a weekday."""
    mix: dict[str, int]
    """The weight of each topic."""


EPISODES = (
    Episode(
        date(2024, 2, 13),
        (190, 340, 310, 260, 220, 180, 140, 110),
        {"breach": 70, "rescue": 25, "inquiry": 5},
    ),
    Episode(
        date(2024, 3, 25),
        (230, 380, 350, 290, 240, 200, 170, 140, 110),
        {"breach": 25, "rescue": 62, "inquiry": 13},
    ),
    Episode(
        date(2024, 5, 8),
        (180, 270, 290, 240, 210, 190, 150, 110),
        {"breach": 10, "rescue": 12, "inquiry": 78},
    ),
)

EVERYDAY_POSTS = 70
EVERYDAY_MIX = {
    "money": 15,
    "food": 12,
    "football": 19,
    "school": 16,
    "transport": 17,
    "chat": 18,
    "breach": 1,
    "rescue": 1,
    "inquiry": 1,
}
WEEKEND_VOLUME = 0.65

# Each day the microblog is busier or quieter by one of these factors, and the forum by half as much.
# The papers pick that up a day later, as they do the bursts.
MOODS = (0.55, 0.8, 1.0, 1.2, 1.45)
NEWS_DELAY = 1
# The town's radio, of which the study has only the minutes, takes a day longer still.
RADIO_DELAY = 2

# From this day the duck is the town's new amphibious bus, and the town has turned against those in charge.
TURNING_DAY = date(2024, 4, 1)
# The share of the posts on a topic without a bank that end with each of those asides.
DUCK_SHARE = 0.3
VERDICT_SHARE = 0.4

SOURCE_MIX = {"microblog": 58, "forum": 28, "news": 14}
# The papers dwell on blame, which gives the declared comparison something to find.
NEWS_APPETITE = {"inquiry": 2.0, "rescue": 0.6, "chat": 0.4}
AUTHORS = {"microblog": 140, "forum": 70, "news": 12}
OUTLETS = ("Marrowby Imaginer", "Fictional Gazette")
GENERAL_BOARD = "town-square"

# The microblog and the forum give each author's ward, and the papers none. Authors take these in turn.
WARDS = {
    "Weirside": "low",
    "Larkhill": "high",
    "Millpool": "low",
    "Copperfield": "high",
    "Osier Fen": "low",
    "Thistledown": "high",
    "Eel Marsh": "low",
    "Beacon Top": "high",
    "Old Quay": "low",
    "Oldacre": "high",
    "Sluice End": "low",
    "Kite Ridge": "high",
}
# The rescues are on low ground. So this share of the high ground's posts about them go to a neighbour below.
RESCUE_SHIFT = 0.4
