"""From a word as a user writes it to the word that stands for it in the tables, and back to what the posts have."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import polars as pl

from wordtide.core.study import Study
from wordtide.ingest.lexicon import Lexicon
from wordtide.ingest.lexicon.lemmas import lemma_of, without_clitics
from wordtide.ingest.words.negation import negators
from wordtide.ingest.words.stop_lists import stop_words
from wordtide.ingest.words.token_stream import TokenStream

_ROWS = pl.Schema({"word": pl.String, "form": pl.String, "kind": pl.String, "count": pl.Int64})


@dataclass(frozen=True)
class WordForms:
    study: Study | None = None

    _known: dict[str, list[str]] = field(default_factory=dict, compare=False)

    @property
    def _rows(self) -> pl.DataFrame:
        return (
            self.study.read_forms("word_forms") if self.study and self.study.read_forms else _ROWS.to_frame()
        )

    @property
    def looked_up(self) -> Mapping[str, list[str]]:
        """What `forms_of` has answered so far, by token."""
        return self._known

    def word_of(self, form: str) -> str:
        """`origins` may be `origin`, and `tax_cut` may be `tax_cuts`."""
        return self._words(form, self._rows)[0]

    def forms_of(self, token: str) -> list[str]:
        """All that the posts write for a token's word, the token first. Negators are not forms of each other."""
        if token.startswith("$"):  # It may count as a listed word, but asks for the cashtag alone.
            return [token]
        if token not in self._known:
            rows = self._rows.filter(pl.col("kind") != "negator")
            words = self._words(token, rows)
            others = rows.filter(pl.col("word").is_in(words))["form"].sort()
            self._known[token] = list(dict.fromkeys([token, *words, *others]))
        return self._known[token]

    def _words(self, token: str, rows: pl.DataFrame) -> list[str]:
        """The words that a token counts as, which can differ by language. The likeliest comes first."""
        found = rows.filter(
            (pl.col("word") == token) | pl.col("form").is_in([token, token.replace("_", " ")])
        )
        uses = found.group_by("word").agg(pl.sum("count"))
        words = uses.sort(pl.col("word") != token, -pl.col("count"), "word")["word"].to_list()
        return words or self._if_written(token) or [token]

    def _if_written(self, token: str) -> list[str]:
        """What a token would count as, though no post may have it: the query `vaccines` finds `vaccine`."""
        if not (self.study and self.study.read_forms and self.study.settings.text.forms):
            return []
        text, entries = self.study.settings.text, self.study.read_forms("lexicon")
        words = []
        for language in sorted(
            {*entries["language"], *self.study.read_forms("source_languages")["language"]}
        ):
            stops = stop_words(language, text.stop_lists, text.tokenizer).union(negators(language))
            # A few lookups are far quicker than the whole lexicon as a dictionary.
            bare = without_clitics(token, language)
            wanted = [token, bare, lemma_of(bare, language) or bare]
            own = entries.filter(pl.col("written").is_in(wanted), language=language)
            words.append(Lexicon(language, dict(own["written", "word"].iter_rows())).word_of(token, stops))
        # In any of the languages it may be a word as it is.
        return sorted(set(words), key=lambda word: (word != token, word))

    def phrases_with(self, word: str) -> list[str]:
        """The phrases that took in this word, or a form of it."""
        parts = pl.col("form").str.split(" ").list.set_intersection(self.forms_of(word))
        return self._rows.filter(parts.list.len() > 0, kind="phrase")["word"].unique().sort().to_list()

    def of_words(self, words: Iterable[str]) -> dict[str, list[str]]:
        """The other forms of each of these words that has any, the commonest first."""
        rows = self._rows.filter(pl.col("word").is_in(list(words))).sort(-pl.col("count"), "form")
        return dict(rows.group_by("word").agg("form").iter_rows())

    def as_words(self, tokens: pl.Series) -> pl.Series:
        """Lists of tokens, with each form and phrase as the word that it is in most posts."""
        stream = TokenStream.of(tokens)
        first = pl.col("form").str.extract("^([^ ]*)")
        rows = self._rows.filter(first.is_in(stream.distinct.implode())).sort("count", "word")
        words = {tuple(form.split()): word for form, word in rows["form", "word"].iter_rows()}
        return stream.joined(stream.find(words, across_punctuation=True)).lists()

    def with_their_words(self, phrases: list[list[str]]) -> list[list[str]]:
        """Some phrases as they are written, and also as they stand among a text's words."""
        counted = self.as_words(pl.Series(phrases, dtype=pl.List(pl.String))).to_list()
        return phrases + [words for words in counted if words not in phrases]


AS_WRITTEN = WordForms()
