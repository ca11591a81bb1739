"""Keyword in context: a line for each hit, sorted over all hits, and the forms that the query matched."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
import polars as pl

from wordtide.analysis.shared.arrays import Integers
from wordtide.core.wording import counted
from wordtide.display.excerpts import Span
from wordtide.display.selection import Selection
from wordtide.explorer.declaring import answer
from wordtide.explorer.reading.asking import Paged
from wordtide.explorer.reading.index import author_order, index_of, random_order, variables_of
from wordtide.explorer.reading.lines import Lines, digest, folded, forms_of, hits_of, page_of, search_of
from wordtide.explorer.reading.quoting import Quoted, quoted
from wordtide.explorer.reading.search import Spans
from wordtide.explorer.reading.selecting import as_json, limited, named, narrowed, rows_of, terms_of
from wordtide.explorer.snapshot import Snapshot
from wordtide.ingest.query.tree import AnyOf

Sort = Literal["time", "latest", "random", "hit", "left", "right", "author", "community"]
# The characters on each side of a hit.
_CONTEXT = 100
_MOST_FORMS = 20


class ConcordanceAsked(Paged):
    sort: Sort = "random"
    fold: bool = True


@answer
def concordance(snapshot: Snapshot, asked: ConcordanceAsked) -> object:
    selection = named(snapshot, asked.selection)
    hits, posts = hits_of(snapshot, selection), int(rows_of(snapshot, selection).sum())
    lines = lines_of(snapshot, selection, hits, fold=asked.fold)
    page = page_of(sort_keys(snapshot, lines.spans, asked.sort), asked.offset, asked.limit)
    forms, form_count = _forms(snapshot, selection, hits)
    without = posts - int(np.count_nonzero(np.diff(hits.post, prepend=-1)))
    return {
        "selection": selection.as_options,
        "hits": len(hits.post),
        "posts": posts,
        "lines": len(lines.copies),
        "offset": asked.offset,
        "sort": asked.sort,
        "rows": [
            post.as_json | context(post, place) | {"at": post.in_utf16(place), "copies": copies}
            for post, place, copies in placed(snapshot, selection, lines, page)
        ],
        "forms": forms,
        "forms_left_out": form_count - len(forms),
        "notes": [f"{counted(without, 'post')} came in with no word to mark, at one line each."]
        if without and len(hits.post)
        else [],
    }


def lines_of(snapshot: Snapshot, selection: Selection, hits: Spans, *, fold: bool) -> Lines:
    """The hits, and an empty span at the start of each post that has none."""
    index, rows = index_of(snapshot), rows_of(snapshot, selection)
    without = np.flatnonzero(rows & ~index.only(hits.post))
    start = index.wording.starts[without] + 1
    spans = Spans.merged([hits, Spans(without, start, start)])
    return folded(snapshot, spans, rows) if fold else Lines(spans, np.ones(len(spans.post), np.int64))


def sort_keys(snapshot: Snapshot, spans: Spans, sort: Sort) -> Integers:
    index = index_of(snapshot)
    match sort:
        case "time":
            return index.turn[spans.post]
        case "latest":
            return -index.turn[spans.post]
        case "random":
            # By the hit, so that one long article does not fill a page.
            return digest(random_order(snapshot)[spans.post], spans.start - index.wording.starts[spans.post])
        case "author":
            return author_order(snapshot)[spans.post] * len(index) + index.turn[spans.post]
        case "community":
            community = variables_of(snapshot).get("community") or variables_of(snapshot)["source"]
            order = np.argsort(
                sorted(range(len(community.values)), key=lambda code: str(community.values[code]).lower())
            )
            return (
                np.append(order, len(order))[community.code[spans.post]] * len(index) + index.turn[spans.post]
            )
    # As many tokens as fit in one number, which is three or more below two million distinct ones.
    size = len(index.wording.distinct)
    origin, step = {"left": (spans.start, -1), "right": (spans.end - 1, 1), "hit": (spans.start - 1, 1)}[sort]
    keys = np.zeros(len(origin), np.int64)
    for tokens in index.wording.beside(origin, step, min(63 // size.bit_length(), 4)):
        keys = keys * size + index.wording.alphabetical[tokens]
    if sort == "hit" and np.any(spans.end - spans.start != 1):
        return _by_whole_hit(snapshot, spans, keys)
    return keys


def _by_whole_hit(snapshot: Snapshot, spans: Spans, keys: Integers) -> Integers:
    """Keeps the lines of `face` together, and not around those of `face mask`."""
    wording = index_of(snapshot).wording
    _, first, form = np.unique(forms_of(wording.tokens, spans), return_index=True, return_inverse=True)
    written = [
        wording.alphabetical[wording.tokens[start:end]].tolist()
        for _, start, end in zip(*spans.at(first), strict=True)
    ]
    rank = np.argsort(sorted(range(len(written)), key=written.__getitem__))
    return np.argsort(np.lexsort((keys, np.where(spans.end > spans.start, rank[form], len(rank)))))


def placed(
    snapshot: Snapshot, selection: Selection, lines: Lines, page: Integers
) -> Iterator[tuple[Quoted, Span, int]]:
    """Each line's post, its hit's place in the text, and its copies."""
    spans = lines.spans.at(page)
    posts = quoted(snapshot, spans.post, search_of(snapshot, selection))
    for row, start, end, copies in zip(
        *(column.tolist() for column in (*spans, lines.copies[page])), strict=True
    ):
        yield posts[row], posts[row].place(start, end) if start < end else (0, 0), copies


def context(post: Quoted, place: Span) -> dict[str, str]:
    """The hit, and what stands on each side of it. That is cut at a space where there is one near."""
    (start, end), text = place, post.text
    low, high = start - _CONTEXT, end + _CONTEXT * (1 if end else 2)
    left = text[:start] if low <= 0 else "…" + text[text.find(" ", low, low + 20) + 1 or low : start]
    space = text.rfind(" ", high - 20, high)
    right = text[end:] if high >= len(text) else text[end : space if space > 0 else high] + "…"
    return {"left": left, "hit": text[start:end], "right": right}


def _forms(snapshot: Snapshot, selection: Selection, hits: Spans) -> tuple[list[dict[str, Any]], int]:
    """The commonest forms, and how many there are."""
    wording = index_of(snapshot).wording
    counts = (
        pl.DataFrame(
            {"form": forms_of(wording.tokens, hits), "post": hits.post, "start": hits.start, "end": hits.end}
        )
        .group_by("form")
        .agg(pl.first("start", "end"), hits=pl.len(), posts=pl.col("post").n_unique())
    )
    commonest = counts.sort(-pl.col("hits").cast(pl.Int64), "start").head(_MOST_FORMS).drop("form").rows()
    forms = [" ".join(wording.spelled(start, end)) for start, end, *_ in commonest]
    opened: list[Any] = [(selection, int(rows_of(snapshot, selection).sum()))] * len(forms)
    if len(forms) > 1:
        # A form takes the place of a plain list of terms, and is added to any other query.
        is_list = isinstance(terms_of(snapshot).query(selection.limits.query), AnyOf)
        within = limited(selection, query="") if is_list else selection
        opened = narrowed(snapshot, within, terms_of(snapshot).words([f'"{form}"' for form in forms]))
    return [
        # No query finds `biden` without `biden's`, and then none opens just these posts.
        {
            "form": form,
            "hits": uses,
            "posts": posts,
            "selection": as_json(narrower) if found == posts else None,
        }
        for form, (*_, uses, posts), (narrower, found) in zip(forms, commonest, opened, strict=True)
    ], len(counts)
