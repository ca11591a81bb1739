"""The rows of `share_tests`: one group against another, and the days before a date against those from it on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from wordtide.analysis.shared.arrays import Integers, Mask
from wordtide.analysis.shared.false_discovery import benjamini_hochberg
from wordtide.analysis.shares.clusters import NONE, Design
from wordtide.analysis.shares.intervals import difference_of
from wordtide.analysis.shares.posts import Clusters, Posts, Variable
from wordtide.analysis.shares.same_days import same_day_weights
from wordtide.analysis.shares.settings import ALPHA, MIN_UNITS, MOST_PAIRED, MOST_TESTED
from wordtide.analysis.shares.swings import with_swings
from wordtide.core.wording import counted

_EPOCH = date(1970, 1, 1)
_DEFAULT_WINDOW = 28
_SCHEMA = pl.Schema(
    dict.fromkeys(["measure", "variable", "kind", "value_a", "value_b", "unit", "untested"], pl.String())
    | dict.fromkeys(["day", "first_day", "last_day"], pl.Date())
    | dict.fromkeys(["posts_a", "posts_b", "units_a", "units_b"], pl.Int64())
    | dict.fromkeys(["share_a", "share_b", "difference", "low", "high", "p"], pl.Float64())
)

_Row = dict[str, object]


@dataclass(frozen=True)
class Tests:
    """The tests of some measures by one variable. `matches` has a row for each post, and a column for each measure."""

    variable: Variable
    posts: Posts
    matches: csr_array
    measures: Sequence[str]

    def between_groups(self) -> Iterator[pl.DataFrame]:
        """Each pair of a few groups, or each of many against the rest."""
        clusters, code, values = (
            Clusters.of(self.posts, self.variable),
            self.variable.code,
            self.variable.values,
        )
        if len(values) <= MOST_PAIRED:
            for a, b in combinations(range(len(values)), 2):
                found = self._of_groups(clusters, np.flatnonzero((code == a) | (code == b)), b)
                yield self._frame(kind="groups", value_a=values[a], value_b=values[b], **found)
        elif len(values) > MOST_TESTED:
            yield self._frame(kind="rest", untested=f"There are over {MOST_TESTED} groups, too many to test.")
        else:
            for b, value in enumerate(values):
                found = self._of_groups(clusters, np.flatnonzero(code != NONE), b)
                yield self._frame(kind="rest", value_b=value, **found)

    def around(self, dates: Iterable[date], window: int | None) -> Iterator[pl.DataFrame]:
        """In each group, the `window` days with posts before each date against as many from it on."""
        clusters, days = Clusters.of(self.posts, self.variable), np.unique(self.posts.day)
        # Whole weeks, so that both sides have the same weekdays.
        window = window or max(_DEFAULT_WINDOW, len(days) // 12 // 7 * 7)
        for day in dates:
            start = (day - _EPOCH).days
            at = int(np.searchsorted(days, start))
            near = days[max(at - window, 0) : at + window]
            is_near = (self.posts.day >= near[0]) & (self.posts.day <= near[-1])
            for code, value in enumerate(self.variable.values):
                found = self._of_date(clusters, self.variable.code == code, is_near, start)
                yield self._frame(kind="date", value_a=value, value_b=value, day=day, **found)

    def _of_groups(self, clusters: Clusters, rows: Integers, b: int) -> _Row:
        side = (self.variable.code[rows] == b).astype(np.int8)
        weight = same_day_weights(self.posts.day[rows], side)
        if not weight.any():
            return {
                "unit": clusters.name(rows),
                "untested": "The two groups have no posts from the same days.",
            }
        rows, side, weight = rows[weight > 0], side[weight > 0], weight[weight > 0]
        design, matches = Design(side, clusters.clusterings(rows), weight), self.matches[rows]
        found = self._described(clusters, rows, design, matches)
        if "untested" in found:
            return found
        estimates = [design.paired_shares(matches)]
        # A thread or a story ties posts together, and mostly within a day. In a community it does so across authors,
        # but a party whose members all mark one day does differ. Where a day or two hold most posts, days tell nothing.
        is_by_text = found["unit"] == "text"
        if is_by_text or self.variable.name == "community":
            days = Design(side, [self._day_numbers(rows)], weight)
            if days.effective_units.min() >= MIN_UNITS:
                estimates.append(days.paired_shares(matches))
                found |= _units("day", days.units) if is_by_text else {}
        return found | difference_of(*estimates)._asdict()

    def _of_date(self, clusters: Clusters, is_member: Mask, is_near: Mask, start: int) -> _Row:
        rows = np.flatnonzero(is_member & is_near)
        side = (self.posts.day[rows] >= start).astype(np.int8)
        if not 0 < side.sum() < len(side):
            when = "from the date on" if (side == 0).all() else "before the date"
            return {"unit": clusters.name(is_member), "untested": f"There are no posts in the days {when}."}
        design, matches = Design(side, clusters.clusterings(rows)), self.matches[rows]
        days = Design(side, [self._day_numbers(rows)])
        found = self._described(clusters, rows, design, matches)
        if days.units.min() < MIN_UNITS or (found["unit"] == "text" and "untested" not in found):
            found |= _units("day", days.units)
        if "untested" in found:
            return found
        members = np.flatnonzero(is_member)
        over_time = with_swings(
            days, days.paired_shares(matches), self.posts.day[members], self.matches[members], start
        )
        return found | difference_of(design.paired_shares(matches), over_time)._asdict()

    def _described(self, clusters: Clusters, rows: Integers, design: Design, matches: csr_array) -> _Row:
        share = design.means(matches).clip(0, 1)
        days = self.posts.day[rows]
        return _units_of_sides(clusters, rows, design.cell) | {
            "first_day": _EPOCH + timedelta(int(days.min())),
            "last_day": _EPOCH + timedelta(int(days.max())),
            "posts_a": int(design.posts[0]),
            "posts_b": int(design.posts[1]),
            "share_a": share[0],
            "share_b": share[1],
            "difference": share[1] - share[0],
        }

    def _day_numbers(self, rows: Integers) -> Integers:
        days = self.posts.day[rows]
        return np.asarray(days - days.min())

    def _frame(self, **columns: object) -> pl.DataFrame:
        given = dict.fromkeys(_SCHEMA) | columns | {"measure": self.measures, "variable": self.variable.name}
        return pl.DataFrame(given, _SCHEMA)


def corrected(tests: Iterable[pl.DataFrame], declared: Sequence[str]) -> pl.DataFrame:
    """With `q`. The measures that nobody declared are corrected apart, so that they cost the others no power."""
    rows = pl.concat([_SCHEMA.to_frame(), *tests])
    p, is_declared = rows["p"].to_numpy(), rows["measure"].is_in(declared).to_numpy()
    q = np.full(len(rows), np.nan)
    for family in (is_declared & ~np.isnan(p), ~is_declared & ~np.isnan(p)):
        if family.any():
            q[family] = benjamini_hochberg(p[family])
    return rows.with_columns(q=pl.Series(q).fill_nan(None), is_significant=q < ALPHA)


def _units_of_sides(clusters: Clusters, rows: Integers, side: Integers) -> _Row:
    """Each side needs enough of its own kind of unit. If both have, they are told in the finer of their kinds."""
    levels = [clusters.usual_level(rows[side == one]) for one in (0, 1)]
    counts = {level: clusters.kinds[level].count_by(side, rows) for level in set(levels)}
    short = (level for one, level in enumerate(levels) if counts[level][one] < MIN_UNITS)
    level = next(short, max(levels))
    return _units(clusters.kinds[level].name, counts[level])


def _units(unit: str, counts: Integers) -> _Row:
    """How many units each side has, and why that is too few."""
    a, b = map(int, counts)
    found: _Row = {"unit": unit, "units_a": a, "units_b": b}
    if min(a, b) < MIN_UNITS:
        noun = (unit,) if unit in ("author", "text", "day") else (f"value of {unit}", f"values of {unit}")
        found["untested"] = (
            f"One side has only {counted(min(a, b), *noun)}, and a test needs {MIN_UNITS} on each."
        )
    return found
