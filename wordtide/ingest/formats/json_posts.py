"""The base of a platform's JSON, which is read once and straight into posts."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import polars as pl

from wordtide.ingest.formats.base import SAMPLE_ROWS, InputFile, Record, in_batches
from wordtide.ingest.formats.json_records import JsonObject, json_records
from wordtide.ingest.formats.jsonl import find, flat_sample
from wordtide.ingest.formats.posts import Post, PostTable

# A post or why there is none, with the object that it was made from.
Item = tuple[Post | str, JsonObject]


class JsonPosts(PostTable):
    """`columns` and `variables` may name the fields of `Post`, or any other key of the objects."""

    def __init__(self, file: InputFile) -> None:
        super().__init__(file)
        if file.source.columns.model_fields_set or file.source.variables:
            objects = (raw for _, (_, raw) in islice(self.numbered_items(), SAMPLE_ROWS))
            self.sample = flat_sample(objects) | self.sample

    @abstractmethod
    def items(self, record: JsonObject) -> Iterable[Item]:
        """What one record holds. A page of results holds many posts."""

    def column_named(self, name: str) -> tuple[str, ...]:
        # A key may first appear long after the sample.
        return super().column_named(name) or (name,)

    def numbered_items(self) -> Iterator[tuple[int, Item]]:
        for line, _, record in json_records(self.file):
            for item in [(record, {})] if isinstance(record, str) else self.items(record):
                yield line, item

    def posts(self) -> Iterator[tuple[int, Post | str]]:
        return ((line, post) for line, (post, _) in self.numbered_items())

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        if set(columns) <= set(Post._fields):
            return super().batches(columns)
        return in_batches(self._mapped_records(columns), len(columns))

    def _mapped_records(self, columns: Sequence[str]) -> Iterator[Record]:
        for line, (post, raw) in self.numbered_items():
            if isinstance(post, str):
                yield line, 0, post, ()
                continue
            cells = [
                getattr(post, name) if name in Post._fields else find(raw, [(name,), tuple(name.split("."))])
                for name in columns
            ]
            yield line, sum(len(cell or "") for cell in cells), None, cells
