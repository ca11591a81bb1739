"""The words that rose and fell most clearly."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from wordtide.analysis.change.report.reading import TestedComparison, counts_posts, tested_comparisons
from wordtide.analysis.change.settings import Change
from wordtide.core.wording import counted, listed, percent
from wordtide.display.finding import Evidence, Finding, sureness
from wordtide.display.reading import Reader
from wordtide.display.records import Slice
from wordtide.ingest.words.filler import is_filler

_MOST_NAMED = 3
# So many of the clearest changes are read, to find those that are no filler.
_MOST_READ = 20


class _Move(NamedTuple):
    """A word, or a pair of words, whose share changed significantly."""

    comparison: str
    words: list[str]
    rose: bool
    weight_a: int
    weight_b: int
    total_a: int
    total_b: int
    ratio: float
    ratio_low: float
    ratio_high: float
    moves: int
    """How many of its kind changed in its comparison."""

    def name(self, reader: Reader) -> str:
        return " with ".join(f"“{reader.written(word)}”" for word in self.words)

    def evidence(self, posts: int, *, is_asked: bool) -> Evidence:
        """Of the `posts` of its higher side, it accounts for those that the other side's share does not."""
        gap = abs(self.weight_b / self.total_b - self.weight_a / self.total_a)
        ratios = (self.ratio, self.ratio_low, self.ratio_high)
        excess = (1 - (1 / max(ratio, 1e-9) if self.rose else ratio) for ratio in ratios)
        return Evidence(gap * posts, sureness(*excess), is_asked)


def tell(reader: Reader) -> Iterator[Finding]:
    """Of the comparisons between bursts, and of the declared ones, that with the weightiest change."""
    comparisons = tested_comparisons(reader)
    if not comparisons:
        text = "Nothing was compared: that takes two bursts, or a comparison in study.toml."
        yield Finding("Change", "changes", text, kind="absent")
    moves = _moves(reader) if comparisons else {}
    for declared, noun in ((False, "comparisons of periods"), (True, "declared comparisons")):
        rivals = [row for row in comparisons if (row.about.kind == "declared") == declared]
        if changed := [row for row in rivals if row.test.comparison in moves]:
            most = max(changed, key=lambda row: _evidence(row, moves[row.test.comparison]).weight)
            among = f"Of {len(rivals)} {noun}, this has the largest change. " if rivals[1:] else ""
            yield _change(reader, most, moves[most.test.comparison], among)
        elif rivals[1:]:
            yield Finding(
                "Change", "changes", f"No word changed reliably in any of the {len(rivals)} {noun}."
            )
        elif rivals:
            yield Finding("Change", "changes", _no_change(reader, rivals[0]))


def _moves(reader: Reader) -> dict[str, list[_Move]]:
    """By comparison, the clearest changes of single words, or of pairs where no word changed."""
    moves: dict[str, list[_Move]] = {}
    for table, words in (("ztest_deltas", "[word_a, word_b]"), ("word_deltas", "[word]")):
        rows = reader.rows(
            _Move,
            f"SELECT *, {words} AS words, z > 0 AS rose, count(*) OVER (PARTITION BY comparison) AS moves "
            f"FROM {table} WHERE significant QUALIFY row_number() OVER (PARTITION BY comparison, rose "
            f"ORDER BY p, abs(z) DESC, words) <= {_MOST_READ} ORDER BY comparison, p, abs(z) DESC, words",
        )
        moves |= {name: list(some) for name, some in groupby(rows, lambda move: move.comparison)}
    return {
        comparison: [move for move in some if not _is_filler(reader, move)] or some
        for comparison, some in moves.items()
    }


def _is_filler(reader: Reader, move: _Move) -> bool:
    return all(is_filler(word, reader.languages) for word in move.words)


def _evidence(comparison: TestedComparison, moves: list[_Move]) -> Evidence:
    """That of the weightiest."""
    about = comparison.about
    each = (
        move.evidence((about.b if move.rose else about.a).posts, is_asked=about.kind == "declared")
        for move in moves
    )
    return max(each, key=lambda evidence: evidence.weight)


def _sides(comparison: TestedComparison) -> str:
    def name(side: Slice) -> str:
        if side.kind in ("before", "after"):
            return f"the days {side.kind} ({side.period})"
        named = {"burst": f"the burst of {side.period}", "all": "all posts", "bursts": "the bursts"}
        return named.get(side.kind, side.label if side.kind == "seed" else f"“{side.slice}”")

    return f"From {name(comparison.about.a)} to {name(comparison.about.b)}"


def _no_change(reader: Reader, comparison: TestedComparison) -> str:
    words = reader.number(
        "SELECT count(*) FROM word_deltas WHERE comparison = $1", comparison.test.comparison
    )
    tested = [
        counted(number, noun)
        for number, noun in ((words, "word"), (comparison.test.tested, "word pair"))
        if number
    ]
    if not tested:
        return f"{_sides(comparison)}, no word was common enough to test."
    return f"{_sides(comparison)}, no word changed reliably ({listed(tested)} tested)."


def _change(reader: Reader, comparison: TestedComparison, moves: list[_Move], among: str) -> Finding:
    test, slices = comparison.test, (comparison.about.a.slice, comparison.about.b.slice)
    by_posts = reader.settings.pairs.weight == "texts"
    sentences: list[str] = []
    posts = []
    weightiest = sorted(moves, key=lambda move: -move.evidence(1, is_asked=False).weight)
    for rose in (True, False):
        if named := [move for move in weightiest if move.rose == rose][:_MOST_NAMED]:
            first, *others = named
            before, after = percent(first.weight_a, first.total_a), percent(first.weight_b, first.total_b)
            unit = "" if sentences else " of the posts" if by_posts else " of all uses"
            verb = "rose" if rose else "fell"
            text = f"{first.name(reader)} {verb} from {before} to {after}{unit}"
            sentences.append(
                f"{text}, and {listed([move.name(reader) for move in others])} {verb} too" if others else text
            )
            posts.append((" with ".join(map(reader.written, first.words)), _view(reader, first, slices)))
    text = f"{_sides(comparison)}, {'; '.join(sentences)}."
    words = 0 if moves[0].words[1:] else moves[0].moves
    changed = [
        counted(number, noun) for number, noun in ((words, "word"), (test.changed, "word pair")) if number
    ]
    if reader.settings[Change].correction == "none":
        text += " Some of this may be chance, as the tests are not corrected for their number."
        basis, evidence = f"{among}In all, {listed(changed)} changed.", None
    else:
        basis, evidence = f"{among}In all, {listed(changed)} changed reliably.", _evidence(comparison, moves)
    basis += " Copies count once." if by_posts else ""
    return Finding("Change", "changes", text, basis, evidence=evidence, posts=posts)


def _view(reader: Reader, move: _Move, slices: tuple[str, str]) -> int | None:
    if move.words[1:]:
        return reader.links.pair(move.words[0], move.words[1], *slices, distinct=counts_posts(reader))
    return reader.links.word(move.words[0], *slices, distinct=counts_posts(reader))
