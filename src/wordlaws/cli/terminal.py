"""Progress and messages on standard error."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from typing import Any

from wordlaws.core.extras import for_this_python
from wordlaws.core.progress import Advance, Reporter
from wordlaws.core.tables import printable

_SECONDS_BEFORE_BAR = 0.4
_SECONDS_BETWEEN_LINES = 5.0


def say(message: str) -> None:
    """Print one line on standard error."""
    print(printable(for_this_python(message)), file=sys.stderr, flush=True)


class _Meter:
    """One task: silent while it is quick, then a bar on a terminal or a line now and then in a log."""

    def __init__(self, label: str, total: int, cleanup: ExitStack) -> None:
        self._label, self._total, self._cleanup = printable(label), total, cleanup
        self._done = 0
        self._began = self._last_line = time.monotonic()
        self._bar: Any = None
        self._lock = threading.Lock()

    def advance(self, steps: int) -> None:
        with self._lock:
            self._done += steps
            now = time.monotonic()
            if sys.stderr.isatty():
                if now - self._began > _SECONDS_BEFORE_BAR:
                    self._draw()
            elif now - self._last_line > _SECONDS_BETWEEN_LINES and self._done:
                self._last_line = now
                left = timedelta(seconds=round((now - self._began) * max(self._total / self._done - 1, 0)))
                say(f"{self._label}: {self._done / self._total:.0%}, {left} left")

    def _draw(self) -> None:
        if self._bar is None:
            from rich import progress
            from rich.console import Console

            label = progress.TextColumn("{task.description}", markup=False)
            columns = (
                label,
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                progress.TimeRemainingColumn(),
            )
            bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar = self._cleanup.enter_context(bar)
            self._bar.add_task(self._label, total=self._total)
        self._bar.update(self._bar.task_ids[0], completed=self._done)


class TerminalReporter(Reporter):
    """Shows the outermost running task; tasks inside it are its own business."""

    def __init__(self) -> None:
        self._busy = threading.Lock()
        self._said: set[str] = set()

    @contextmanager
    def task(self, label: str, total: int) -> Iterator[Advance]:
        with ExitStack() as cleanup:
            if self._busy.acquire(blocking=False):
                cleanup.callback(self._busy.release)
                yield _Meter(label, total, cleanup).advance
            else:
                yield lambda steps: None

    def notice(self, message: str) -> None:
        if message not in self._said:  # each worker process has the same news
            self._said.add(message)
            say(message)
