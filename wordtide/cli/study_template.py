"""The study.toml that `wordtide init` writes."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

import tomlkit

from wordtide.cli.output import printable

_TOP = """\
# A Wordtide study. Change anything here, then bring the results up to date with `wordtide run`.
# A line that starts with # is a comment, or an example that does nothing until you take the # off.

# Days are cut in this zone, such as "America/New_York".
timezone = "UTC"

# "careful" runs the paper's methods without their known faults. "paper" follows its description.
preset = "careful"

# Which posts to count and analyse: AND, OR, NOT, NEAR/5, brackets, "a phrase" and word*. "" takes them all.
query = {query}

# The words whose domains to find, such as ["lab", "west africa", "covid OR coronavirus"].
# With seeds and no query, the bursts are those of the posts that hold a seed.
seeds = {seeds}
"""

_SOURCE = """
[sources.{name}]
paths = {paths}
{header}{found}{offers}# To take another column for a role, or "" for none:
# columns = {{ community = "Page Name", text = ["title", "body"] }}
# To read only some subreddits, pages or outlets:
# communities = ["science", "askscience"]
"""

_HEADER = """\
# For the files that have no header. Name any other column that you know, such as "id" or "author".
header = {}
"""

_SHARES = """
# A measure says yes or no of each post. The report gives its share over time, and in each group.
# [measures.masks]
# query = "mask* OR n95"                      # or a dictionary, domain, theme or model
# [shares]
# by = {by:<38} # left out, each variable with few values
# every = "week"                              # or "day" or "month"
# dates = [2020-03-11]                        # test each share before these days against after

# A variable from a table of your own, joined on another variable or on the author.
# [variables.{joined}]
# path = "groups.csv"                         # with the columns {key} and {joined}
# key = "{key}"
"""

_EXAMPLES = """
# [text]
# drop = ["breaking", "click here"]           # or the path of a file with one entry a line
# replace = { "nyc" = "new_york" }
# phrases = ["public health"]                 # one word each, beside those that are found
# apart = ["gates", "last night"]             # no form of "gate", and no phrase

# Repeated wording counts once. The report lists the largest templates, with their phrases.
# [templates]
# keep = ["stay home save lives"]             # count it as ordinary text
# exclude = ["action performed automatically"]  # leave out its posts

# [pairs]
# radius = 3                                  # how many words apart a pair may stand
# min_count = 10                              # left out, it scales with the corpus

# [cascade]
# slice = "bursts"                            # left out, "all"
# max_words = 200                             # left out, a domain has at most 100

# Your review of a seed's domain.
# [domains.lab]
# keep = ["institute"]
# drop = ["video"]

# Bursts are compared with each other unasked. To compare other sets of posts, name them:
# [slices.before]
# to = 2019-12-31                             # also from, sources, communities and query
# [slices.after]
# from = 2020-01-01
# where = { community = ["one", "another"] }  # or any other variable
# [comparisons.pandemic]
# a = "before"
# b = "after"

# How far the domains and the significant pairs move with the settings. The first line is enough.
# [sensitivity]
# radius = [2, 5]                             # also min_count, algorithm, preset and random_seed

# Each slice gets a tree of themes unasked.
# [themes]
# k = 8                                       # left out, a number is suggested for each tree
# days = [2020-01-24, 2020-01-25]             # each gets a tree, and they are compared in turn
# queries = ["power outage"]                  # to find the nearest terms and posts

# Each pair of sources is tested unasked for who led whom. To add communities, or a dated table from outside:
# [leads]
# communities = ["science", "askscience"]     # or the groups of the variable that `by` names
# [series.television]
# path = "series/tv.csv"                      # also column = "CNN", and where = { Query = "Hurricane Irma" }

# For news: which barriers each event crossed. The first line is enough to start, and each table adds barriers.
# [barriers]
# publishers = "publishers.csv"               # domain, country, language, alignment
# culture = "hofstede.csv"                    # or any table of numbers by country
# economy = "hdi.csv"
"""


def study_text(
    sources: dict[str, list[str]],
    found: dict[str, list[str]],
    seeds: list[str],
    query: str,
    headers: Mapping[str, list[str]] = MappingProxyType({}),
    offers: Mapping[str, list[str]] = MappingProxyType({}),
    kept: Sequence[str] = (),
) -> str:
    """`offers` has each source's lines on variables, and `kept` names those that are no comments."""
    sections = [
        _SOURCE.format(
            name=tomlkit.key(name).as_string(),
            paths=tomlkit.item(paths).multiline(len(paths) > 1).as_string(),
            header=_HEADER.format(tomlkit.item(headers[name]).as_string()) if name in headers else "",
            found="".join(f"# {printable(line)}\n" for line in found[name]),
            offers="".join(f"{line}\n" for line in offers.get(name, ())),
        )
        for name, paths in sources.items()
    ]
    top = _TOP.format(query=tomlkit.item(query).as_string(), seeds=tomlkit.item(seeds).as_string())
    key = next(iter(kept), "community")
    shares = _SHARES.format(by=f'["{key}"]', key=key, joined="bloc" if "lean" in kept else "lean")
    return "".join([top, *sections, shares, _EXAMPLES])
