"""The measures that are a dictionary's categories."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import PureWindowsPath

from wordtide.analysis.measures.definition import Definition
from wordtide.analysis.measures.dictionary import Dictionary
from wordtide.analysis.measures.patterns import patterns_of
from wordtide.analysis.measures.settings import dictionary_files
from wordtide.core.settings import Settings
from wordtide.core.wording import counted


def category_measures(name: str, dictionary: Dictionary) -> list[str]:
    """The name of each category's measure."""
    return [f"{name}.{category}" for category in dictionary.categories]


def category_definitions(settings: Settings, dictionaries: Mapping[str, Dictionary]) -> Iterator[Definition]:
    """They count the entries and quote none, since a dictionary may be licensed."""
    files = dictionary_files(settings)
    for name, dictionary in dictionaries.items():
        where = (
            f"the dictionary {PureWindowsPath(files[name]).name}"
            if name in files
            else "the study's own dictionary"
        )
        patterns = patterns_of((entry.text for entry in dictionary.entries), settings.text.tokenizer)
        listed = {(category, entry.text) for entry in dictionary.entries for category in entry.categories}
        entries = Counter(category for category, _ in listed)
        unfindable = Counter(category for category, text in listed if not patterns[text])
        for category, measure in zip(dictionary.categories, category_measures(name, dictionary), strict=True):
            size, lost = counted(entries[category], "entry", "entries"), unfindable[category]
            note = f"Of its {size}, {lost:,} cannot be found: posts are searched without punctuation and emoticons."
            yield Definition(
                measure,
                "dictionary",
                f"The posts with a word or phrase of this category, which has {size} in {where}",
                one_in=1 if lost < entries[category] else None,
                notice=" ".join([*([note] if lost else []), *dictionary.notes]) or None,
            )
