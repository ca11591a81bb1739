"""Runs `wordtide run --no-fetch` in a process of its own, and follows what it prints."""

import os
import re
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

_STEP_LINE = re.compile(r"\[ *(\d+)/(\d+)\] +[\d.]+ s +(.*)")
_WAITING_LINE = "Note: Waiting for another run"
_ERROR_START = "Error: "


@dataclass(frozen=True)
class Progress:
    running: bool = False
    queued: bool = False
    """Whether another refresh follows, for what was saved since this one began."""
    waiting: bool = False
    """Whether it waits for another writer."""
    begun: int = 0
    total: int = 0
    step: str = ""
    """The one under way."""
    failure: str | None = None


class Refresher:
    """One refresh at a time. It has no terminal and no --accept-loss, so it never lets go of posts."""

    def __init__(self, folder: Path, after_each: Callable[[], None]) -> None:
        self._folder, self._after_each = folder, after_each
        self._lock = threading.Lock()
        self._process: subprocess.Popen[str] | None = None
        self._is_closed = False
        self.progress = Progress()

    def request(self) -> None:
        with self._lock:
            if self.progress.running:
                self.progress = replace(self.progress, queued=True)
            else:
                self.progress = Progress(running=True)
                threading.Thread(target=self._work).start()

    def forget_failure(self) -> None:
        with self._lock:
            self.progress = replace(self.progress, failure=None)

    def close(self) -> None:
        """Stop a refresh. What it has published stays, and the next run goes on from there."""
        with self._lock:
            self._is_closed, process = True, self._process
        if process:
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()

    def _work(self) -> None:
        while True:
            failure: str | None = "The refresh could not be started."
            try:
                failure = self._run()
                self._after_each()
            finally:
                with self._lock:
                    again = self.progress.queued and not self._is_closed
                    self.progress = Progress(running=True) if again else Progress(failure=failure)
            if not again:
                return

    def _run(self) -> str | None:
        """Returns why it failed."""
        # With -P, no file in the working folder can stand in for a library.
        command = [sys.executable, "-P", "-m", "wordtide", "run", "--no-fetch", str(self._folder)]
        with self._lock:
            if self._is_closed:
                return None
            process = self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
                env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            )
        last_lines: deque[str] = deque(maxlen=40)
        with process:
            for line in process.stderr or ():
                self._follow(line)
                last_lines.append(line)
        if process.returncode == 0:
            return None
        if message := "\n".join(["", *map(str.rstrip, last_lines)]).partition(f"\n{_ERROR_START}")[2]:
            return message
        told = last_lines[-1].strip() if last_lines and process.returncode > 0 else "it was stopped"
        return f"It ended early ({told}). `wordtide run` in a terminal tells more."

    def _follow(self, line: str) -> None:
        with self._lock:
            if step := _STEP_LINE.match(line):
                begun, total = int(step[1]), int(step[2])
                self.progress = replace(self.progress, waiting=False, begun=begun, total=total, step=step[3])
            elif line.startswith(_WAITING_LINE):
                self.progress = replace(self.progress, waiting=True)
