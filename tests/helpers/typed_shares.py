"""The tables of measures and shares, written out by hand."""

from collections import defaultdict
from datetime import date, timedelta

from helpers.small_study import connect, small_tables, study
from wordtide.display.reading import Reader
from wordtide.tables import TABLES

MONDAY = date(2024, 1, 1)


class TypedShares:
    def __init__(self):
        self.rows = defaultdict(list, {name: small_tables()[name] for name in ("slices", "slice_sizes")})

    def add(self, table, **row):
        assert set(row) <= {column.name for column in TABLES[table].columns}
        self.rows[table].append(tuple(row.get(column.name) for column in TABLES[table].columns))
        return self

    def measure(self, name, groups, variable="party", **about):
        """`groups` has each value's weeks as (matching, posts), or None for a week without posts."""
        usual = {
            "kind": "query",
            "definition": f"The posts about {name}",
            "is_declared": ":" not in name,
            "one_in": 1,
        }
        self.add("measures", measure=name, place=len(self.rows["measures"]) + 1, **usual | about)
        if variable and not any(row[0] == variable for row in self.rows["variable_values"]):
            for value, counts in groups.items():
                self.add("variable_values", variable=variable, value=value, posts=_sum(counts)[1])
        weeks = [_sum(week) for week in zip(*groups.values(), strict=True)]
        for by, value, counts in [
            (None, None, weeks),
            *((variable, *group) for group in groups.items() if variable),
        ]:
            self._share(name, by, value, None, *_sum(counts))
            for week, count in enumerate(counts):
                if count and count[1]:
                    self._share(name, by, value, MONDAY + timedelta(7 * week), *count)
        return self

    def test(self, measure, a, b, *, variable="party", q=0.001, **about):
        """`a` and `b` are a value and its share. The interval reaches a third of the difference each way."""
        difference = b[1] - a[1]
        row = {"kind": "groups", "unit": "author", "units_a": 40, "units_b": 50, "p": q, "q": q}
        row |= {"value_a": a[0], "value_b": b[0], "share_a": a[1], "share_b": b[1], "difference": difference}
        row |= {"low": difference - abs(difference) / 3, "high": difference + abs(difference) / 3}
        row |= {
            "is_significant": q is not None and q < 0.05,
            "first_day": MONDAY,
            "last_day": MONDAY + timedelta(27),
        }
        return self.add("share_tests", measure=measure, variable=variable, **row | about)

    def reader(self, **settings):
        return Reader(study(**settings), connect(self.rows))

    def _share(self, measure, variable, value, period, matching, posts):
        share = matching / posts
        row = {
            "posts": posts,
            "matching": matching,
            "share": share,
            "low": share * 0.8,
            "high": share * 0.9 + 0.02,
        }
        row |= {"high": max(row["high"], min(1, share * 1.2)), "effective_posts": posts / 2}
        row |= {
            "period": period,
            "last_day": period and period + timedelta(6),
            "every": "week",
            "is_partial": False,
        }
        self.add(
            "measure_shares",
            measure=measure,
            variable=variable,
            value=value,
            units=posts // 5,
            unit="author",
            **row,
        )


def _sum(counts):
    return tuple(sum(count[side] for count in counts if count) for side in (0, 1))
