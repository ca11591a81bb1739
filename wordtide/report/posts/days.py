"""What a page needs to open the posts of any days, sources and communities of its timeline, without a server.

A **cell** is one day's posts of one source and community, and any view of the timeline is a set of cells. The page has
every cell's count, so a total is exact. It has few of the posts, in the finder's one random order, and knows for each
cell where in that order its first missing post stands. A view's posts before the earliest such place are exactly those
that `wordtide posts --sample` draws first.
"""

from datetime import date
from typing import Any

import polars as pl

from wordtide.analysis.bursts.report.reading import followed_seeds
from wordtide.analysis.variables.spellings import fold_all
from wordtide.analysis.variables.values import NO_VALUE, named_values, stored_variables, value_of
from wordtide.core.wording import shortened, visible
from wordtide.display.reading import Reader
from wordtide.display.selection import Limits, Selection
from wordtide.report.posts.finder import Finder

# The largest communities get a switch: so many, while the cells of all that have one are no more than so many.
_SWITCHES = ((24, 60_000), (300, 15_000))
# More posts than the page has room for, however short they are.
_MOST_POSTS = 4_000
# The whole study and its bursts are opened more often than a run of days of their size.
_WEIGHT_OF_A_BURST = 5
_CELL = ("source", "switch", "day")
_EPOCH, _LABEL_LENGTH = date(1970, 1, 1), 40


class Days:
    """The timeline's cells, each with its first `sample` posts."""

    def __init__(self, reader: Reader, finder: Finder, sample: int) -> None:
        self._reader, self._sample, self._order = reader, sample, finder.post_order
        self._selection = Selection("slice", "all", limits=Limits(with_seed=bool(followed_seeds(reader))))
        has_communities = "community" in stored_variables(reader.study, reader.connection)
        community = value_of(reader.study, "community") if has_communities else "NULL"
        reader.connection.register(
            "timeline_posts",
            reader.connection.sql(
                f"SELECT source, day, coalesce({community}, '') AS community, {self._order} AS rank "
                f"FROM tokens WHERE {finder.condition(self._selection)}"
            ).pl(),
        )
        self._community_count = reader.number("SELECT count(DISTINCT community) FROM timeline_posts")
        self._communities = self._switched()
        switches = pl.DataFrame({"community": self._communities}, {"community": pl.String})
        reader.connection.register("switches", switches.with_row_index("switch"))
        # One post more than a sample tells where the first missing one stands.
        self._cells = reader.connection.sql(
            "SELECT source, coalesce(switch::BIGINT, -1) AS switch, day, count(*) AS posts, "
            f"min(rank, {sample + 1}) AS rank FROM timeline_posts LEFT JOIN switches USING (community) "
            "GROUP BY ALL ORDER BY 1, 2, 3"
        ).pl()
        reader.connection.unregister("timeline_posts")

    def _switched(self) -> list[str]:
        """The communities that get a switch, the largest first. "" stands for the posts without one."""
        sizes = self._reader.connection.sql(
            "SELECT community, count(DISTINCT (source, day)) FROM timeline_posts GROUP BY community "
            f"ORDER BY count(*) DESC, community LIMIT {_SWITCHES[-1][0]}"
        ).fetchall()
        pairs = self._reader.number("SELECT count(DISTINCT (source, community)) FROM timeline_posts")
        sources = self._reader.number("SELECT count(DISTINCT source) FROM timeline_posts")
        # Where each source is one community, the sources' switches are theirs.
        if self._community_count < 2 or pairs == sources == self._community_count:
            return []
        names, cells = [], 0
        for place, (name, own) in enumerate(sizes):
            cells += own
            if any(place < most and cells <= room for most, room in _SWITCHES) and _can_be_named(name):
                names.append(name)
        return names

    def wanted(self) -> pl.DataFrame:
        """Posts with their `rank` and text, those first that the likeliest views begin with."""
        posts = self._cells.explode("rank").sort("rank")
        posts = posts.with_columns(turn=pl.int_range(pl.len()).over(_CELL), burst=self._burst())
        number = pl.col("day").cast(pl.Int64)
        runs = [(pl.lit(0).alias("run"), _WEIGHT_OF_A_BURST), (pl.col("burst"), _WEIGHT_OF_A_BURST)]
        runs += [(number // length, 1) for length in (1, 7, 28, 182)]
        posts = posts.with_columns(need=pl.lit(None, pl.Float64))
        groups = ["", *(name for name in ("source", "switch") if posts[name].n_unique() > 1)]
        for run, weight in runs:
            for group in groups:
                view = ["run", group] if group else ["run"]
                # A view of 100 times as many posts gets its tenth when the smaller gets its first.
                place = pl.int_range(1, pl.len() + 1).over(view)
                size = (pl.col("posts") * (pl.col("turn") == 0)).sum().over(view)
                need = pl.when(place <= self._sample, pl.col("run").is_not_null()).then(
                    place / size.sqrt() / weight
                )
                posts = posts.with_columns(run=run).with_columns(need=pl.min_horizontal("need", need))
        first = posts.drop_nulls("need").sort("need", "rank").head(_MOST_POSTS)
        self._reader.connection.register("likely", first.select("rank", "need"))
        return self._reader.connection.sql(
            "SELECT rank, source, post_id, posted_at, author, community, array_to_string(fields, E'\\n\\n') AS text "
            f"FROM raw_posts JOIN likely ON rank = {self._order} ORDER BY need, rank, source, post_id"
        ).pl()

    def _burst(self) -> pl.Expr:
        days = {
            day: burst.place
            for burst in self._reader.bursts
            for day in pl.date_range(burst.first_day, burst.last_day, eager=True)
        }
        return pl.col("day").replace_strict(days, default=None, return_dtype=pl.Int64)

    def for_script(self, held: dict[int, int]) -> dict[str, Any]:
        """`held` gives, by rank, the number of each post that the page has. Days are numbered from 1970."""
        ranks = pl.Series(sorted(held), dtype=pl.UInt64)
        cells = self._cells.with_columns(
            (pl.col("day") - _EPOCH).dt.total_days(), group=pl.struct("source", "switch").rle_id()
        ).with_row_index("cell")
        posts = cells.explode("rank")
        is_held = pl.col("rank").is_in(ranks.implode())
        missing = posts.remove(is_held).group_by("cell").agg(missing=pl.col("rank").min())
        missing = missing.with_columns(missing=ranks.search_sorted(missing["missing"]).cast(pl.Int64))
        # Differences are short to write, and so is the -1 of a cell that lacks no post.
        groups = (
            cells.join(missing, on="cell", how="left", maintain_order="left")
            .group_by("source", "switch", maintain_order=True)
            .agg(pl.col("day").diff().fill_null(pl.col("day")), "posts", pl.col("missing").fill_null(-1))
        )
        kept = posts.filter(is_held).sort("rank").select("group", "day", "rank")
        return {
            "selection": self._selection.as_options,
            "communities": [(name, _label(name)) for name in self._communities],
            "unswitched": self._community_count - len(self._communities),
            "outsideBursts": self._reader.names(
                "SELECT source FROM sampled_sources WHERE is_left_out ORDER BY source"
            ),
            "groups": groups.rows(),
            "held": [(group, day, held[rank]) for group, day, rank in kept.iter_rows()],
        }


def _can_be_named(community: str) -> bool:
    """Whether `--where community=` takes it as it is. It reads "1.0" as 1, and "(no value)" as none."""
    given = named_values(community.strip())
    return not community or fold_all("community", given) == fold_all("community", [community])


def _label(community: str) -> str:
    return visible(shortened(community, _LABEL_LENGTH)) or NO_VALUE
