"""The outcomes for all documents: from the journal or, where that lacks them, from the workers."""

import json
import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from wordlaws.core import progress
from wordlaws.core.columns import Column
from wordlaws.core.parallel import lazy_map
from wordlaws.core.version import __version__
from wordlaws.corpora import worker
from wordlaws.corpora.folder import Journal, Part
from wordlaws.corpora.jobs import Cutter, fingerprinted
from wordlaws.corpora.outcome import unpack
from wordlaws.corpora.shelf import Shelf
from wordlaws.corpora.table import Listing
from wordlaws.readers.records.collection import digest
from wordlaws.readers.records.source import Source
from wordlaws.text.grouping import group_column


class GroupsNeedTokens(Exception):
    """A run that keeps no tokens has met a column of groups. As a rule the first batch shows it."""


@dataclass(frozen=True)
class Run:
    """One run into a journal. Close it to end its child processes."""

    rules: worker.RowRules
    journal: Journal
    shelf: Shelf
    timeout: float
    workers: int | None
    name: str = field(default_factory=lambda: secrets.token_hex(8))

    def close(self) -> None:
        worker.finish(self.name)

    def _do(self, jobs: Iterable[tuple[str, worker.Job, int]], label: str, total: int) -> None:
        """Do the jobs that the journal lacks. Each comes with its key and its steps of progress."""
        work, steps = partial(worker.do_job, self.name, self.rules, self.timeout), {}

        def undone(advance: progress.Advance) -> Iterator[tuple[str, worker.Job]]:
            for key, job, its_steps in jobs:
                if key in steps or key in self.journal:
                    advance(its_steps)
                else:
                    steps[key] = its_steps
                    yield key, job

        with progress.task(label, max(total, 1)) as advance:
            for key, outcomes in lazy_map(work, undone(advance), workers=self.workers, portable=True, ordered=False):
                self.journal.add(key, outcomes)
                advance(steps[key])

    def measure(self, source: Source, listing: Listing) -> list[Part]:
        """Measure what the journal lacks, in a pass over the source that also fills the listing."""
        settings = digest(
            json.dumps([__version__, self.rules.described, self.rules.keeps_tokens], sort_keys=True).encode()
        )
        keys: list[str] = []

        def jobs() -> Iterator[tuple[str, worker.Job, int]]:
            cutter = Cutter(is_slow=self.rules.is_slow())
            for batch in source.as_named():
                if not self.rules.keeps_tokens and group_column(batch.columns, None, source.listed):
                    raise GroupsNeedTokens
                listing.add(batch)
                for fingerprint, job in map(fingerprinted, cutter.jobs(batch)):
                    keys.append(self.journal.key(fingerprint, settings))
                    yield keys[-1], job, batch.steps * job.size() // len(batch)

        if source.is_files():  # listing them is quick, and tells how much is left to do
            undone = [each for each in jobs() if each[0] not in self.journal]
            self._do(undone, "Measuring", sum(steps for *_, steps in undone))
        else:
            self._do(jobs(), "Measuring", source.extent())
        listing.number_repeated_names()
        return [part for key in keys for part in self.journal.parts(key)]

    def rows(self, part: Part) -> dict[str, Any]:
        """A part's columns. One whose only document failed has no others than its error."""
        return unpack(self.journal.rows(part))

    def columns(self, parts: Sequence[Part], names: Sequence[str]) -> dict[str, Column]:
        """Some columns of numbers, over all the parts."""
        size, first = sum(part.size for part in parts), 0
        columns = {name: self.shelf.column(size, np.float64) for name in names}
        for part in parts:
            rows = self.rows(part)
            for name, column in columns.items():
                column[first : first + part.size] = rows.get(name, np.nan)
            first += part.size
        return columns

    def at_length(self, parts: Sequence[Part], length: int) -> list[Part]:
        """The parts that hold the same documents' means over their stretches of `length` words."""
        keys = [digest(f"{part.job} {part.tokens} {length}".encode()) if part.tokens else None for part in parts]
        wanted = {key: part for key, part in zip(keys, parts, strict=True) if key and key not in self.journal}
        jobs = (
            (key, worker.Stretching(self.journal.all_tokens(part), range(part.size), length), part.size)
            for key, part in wanted.items()
        )
        self._do(jobs, "Measuring at equal length", sum(part.size for part in wanted.values()))
        return [
            each for key, part in zip(keys, parts, strict=True) for each in (self.journal.parts(key) if key else [part])
        ]
