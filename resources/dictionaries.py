"""Opens the dictionaries that a study names, with the readers that open posts."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from wordtide.analysis.barriers.settings import TableFile
from wordtide.analysis.measures.dictionary import Dictionary, category_names
from wordtide.analysis.measures.settings import Measure, dictionary_files, of_kind
from wordtide.core.errors import UserError
from wordtide.core.study import Study
from wordtide.resources.barriers import digest_of

MOST_CHARACTERS = 20_000_000


def dictionaries(study: Study) -> dict[str, Dictionary]:
    """The dictionary of each measure that is one, with the categories that it asks for."""
    found, paths = {}, dictionary_paths(study)
    for name, measure in of_kind(study.settings, "dictionary").items():
        try:
            if path := paths.get(name):
                found[name] = _read(path, digest_of(path), measure.encoding, tuple(measure.categories))
            else:
                found[name] = _inline(measure)
        except UserError as error:
            given = f" {measure.dictionary}" if name in paths else ""
            raise UserError(f"The dictionary{given} of measures.{name} cannot be used: {error}") from None
    return found


def dictionary_paths(study: Study) -> dict[str, Path]:
    """The file of each dictionary that has one, by its measure's name."""
    return {
        name: study.named_file(given, f"measures.{name}")
        for name, given in dictionary_files(study.settings).items()
    }


def _inline(measure: Measure) -> Dictionary:
    lists = measure.dictionary if isinstance(measure.dictionary, dict) else {}
    for category, entries in lists.items():
        if not entries or not all(map(str.strip, entries)):
            raise UserError(f"its category {category!r} is empty, or has an empty entry. Fill that in.")
        if any(", " in entry for entry in entries):
            raise UserError(
                f'an entry of {category!r} has a comma. Write a list, as in ["afraid", "panic*"].'
            )
    named = dict(zip(category_names(lists), lists.values(), strict=True))
    return Dictionary.of_lists(named).narrowed(measure.categories)


# Each later step of a run asks whether it has changed.
@lru_cache(16)
def _read(path: Path, digest: str, encoding: str | None, categories: tuple[str, ...]) -> Dictionary:
    """The format is told by the content."""
    from wordtide.analysis.measures import liwc, quanteda
    from wordtide.ingest.encoding import detect_encoding
    from wordtide.ingest.streams import open_text, read_magic

    if not (magic := read_magic(path)):
        raise UserError("it is empty.")
    if magic.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return _read_table(path, None).narrowed(categories)
    read_as = encoding or detect_encoding(path, whole_file=True)
    with open_text(path, read_as) as file:
        text = file.read(MOST_CHARACTERS + 1).removeprefix("\ufeff")
    if len(text) > MOST_CHARACTERS:
        raise UserError(
            f"it has over {MOST_CHARACTERS:,} characters. Keep only the categories that you need."
        )
    if re.search("[\0\ud800-\udfff]", text):
        raise UserError(
            f'it holds bytes that are not {read_as} text. Save it again as UTF-8, or add encoding = "cp1252" or '
            "whichever it has."
        )
    if liwc.PERCENT_LINE.search(text):
        found = liwc.read_dic(text)
    elif path.suffix.lower() in (".csv", ".tsv", ".dicx") or re.match(
        rf'(?i)\s*"?{liwc.TERM_COLUMN}\b', text
    ):
        found = _read_table(path, read_as)
    elif path.suffix.lower() == ".dic":
        raise UserError("it has no line of `%`. LIWC's files list their categories between two such lines.")
    else:
        found = quanteda.read_yaml(text)
    if not encoding and not read_as.startswith("utf") and not text.isascii():
        guess = f"Its file was read as {read_as}. If it has another encoding, name that under `encoding`."
        found = replace(found, notes=(*found.notes, guess))
    return found.narrowed(categories)


def _read_table(path: Path, encoding: str | None) -> Dictionary:
    from wordtide.analysis.measures.liwc import TERM_COLUMN, read_dicx
    from wordtide.resources.barriers.cells import LINE, column_named, read_cells

    cells = read_cells(path, TableFile(path=str(path), encoding=encoding), [TERM_COLUMN], len)
    try:
        terms = column_named(cells, TERM_COLUMN)
    except UserError:
        raise UserError(
            f"a table needs LIWC-22's layout: the entries in a column {TERM_COLUMN}, and a column for each category, "
            "with an X at its entries."
        ) from None
    categories = [name for name in cells.columns if name not in (LINE, terms) and (cells[name] != "").any()]
    return read_dicx(categories, cells[[LINE, terms, *categories]].iter_rows())
