"""Shows the steps of a run, and its notices, as they come."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from wordtide.cli.output import say


class _Lines(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._total = 0
        self._done = 0
        self._start = time.monotonic()

    def expect(self, steps: int) -> None:
        self._total = self._done + steps

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == "wordtide.progress":
            self._done += 1
            elapsed = time.monotonic() - self._start
            count = f"{self._done:2}/{self._total}" if self._total else f"{self._done:2}"
            say(f"[{count}] {elapsed:5.1f} s  {record.getMessage()}", err=True)
        elif record.name == "wordtide.detail":
            say(f"{'':18}{record.getMessage()}", err=True)
        else:
            say(f"Note: {record.getMessage()}", err=True)


@contextmanager
def showing_progress() -> Iterator[_Lines]:
    log, lines = logging.getLogger("wordtide"), _Lines()
    log.setLevel(logging.INFO)
    log.addHandler(lines)
    try:
        yield lines
    finally:
        log.removeHandler(lines)
