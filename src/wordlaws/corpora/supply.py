"""A journal's documents, as a comparison's supply."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from wordlaws.comparison.plan import Asked
from wordlaws.comparison.samples import Excerpts
from wordlaws.comparison.significance.design import Design, Mask
from wordlaws.comparison.supply import WordBatch
from wordlaws.core.columns import Column, filled
from wordlaws.core.notes import left_out
from wordlaws.corpora.folder import Part
from wordlaws.corpora.journal_words import JournalWords
from wordlaws.corpora.measuring import Run
from wordlaws.corpora.outcome import unpacked_corpus
from wordlaws.corpora.pooling import Pooled, pool_words
from wordlaws.corpora.table import Listing
from wordlaws.laws.copies import Copies
from wordlaws.measures import Measure, Settings
from wordlaws.stats.observations import Codes
from wordlaws.text.corpus import Corpus
from wordlaws.text.grouping import FOLDER, Lazy
from wordlaws.text.ids import Ids


class JournalDocuments:
    """Documents that have been measured into a journal. See `Supply` for its methods.

    Attributes:
        known: Their words, numbered.
        values: By measure, that of each whole document.
        notes: What went wrong in measuring them at equal length.
    """

    def __init__(self, run: Run, parts: Sequence[Part], listing: Listing, listed: Sequence[str], asked: Asked) -> None:
        self._run, self._parts, self._listing = run, parts, listing
        self.known = JournalWords(run, parts)
        self._copies: Copies | None = None
        # An option may name the folder even if no document is in one.
        names = listing.facts if asked.is_plain() else {FOLDER: None} | listing.facts
        self.columns, self.listed = Lazy(names, self._cells), listed
        self.values = run.columns(parts, [each.name for each in run.rules.measures])
        self.lengths = filled(self.zeros(np.int64), lambda rows: np.fmax(self.values["words"][rows], 0))
        self.has_order = np.broadcast_to(True, listing.size)
        self.notes: list[str] = []

    @cached_property
    def words(self) -> Codes:
        return self.lengths[:]

    @property
    def vocabulary(self) -> list[str]:
        return self.known.vocabulary

    def _cells(self, name: str) -> list[Any]:
        listing = self._listing
        if name not in listing.facts:
            return [None] * listing.size
        # A million cells share the strings of their few labels.
        cells = listing.column(listing.facts[name])
        labels = np.array([None, *cells.drop_nulls().unique().sort()], object)
        return labels[cells.rank("dense").fill_null(0).to_numpy()].tolist()

    def pool(self, design: Design, block_of: Column, wanted: Sequence[Excerpts]) -> Pooled:
        """Pool the words. That pass also finds the copies, so it comes before any comparison."""
        pooled = pool_words(self._run, self.known, design, block_of, wanted)
        self._copies = pooled.copies
        return pooled

    def copies(self) -> Copies:
        assert self._copies
        return self._copies

    def zeros(self, dtype: DTypeLike) -> Column:
        return self._run.shelf.column(self._listing.size, dtype)

    def names(self, documents: Codes) -> list[str]:
        return self._listing.names(documents)

    def corpus_of(self, documents: Codes) -> Corpus:
        corpora = []
        for first, part, _ in self.known.parts:
            if len(own := documents[slice(*documents.searchsorted([first, first + part.size]))]):
                corpora.append(unpacked_corpus(self._run.journal.all_tokens(part))[own - first])
        return replace(Corpus.joined(corpora), names=self.names(documents))

    def excerpt_words(self, excerpts: Excerpts) -> Ids:
        return self.known.excerpts(excerpts)

    def scan_words(self, visit: Callable[[WordBatch], None]) -> None:
        self.known.scan(visit)

    def stretch_means(
        self, measures: Sequence[Measure], length: int | None, settings: Settings, wanted: Mask
    ) -> dict[str, Column]:
        """The child processes measure every document, and the journal keeps their rows for the next run."""
        if length is None:
            return {measure.name: self.values[measure.name] for measure in measures}
        run, whole = self._run, set(self._parts)
        parts = run.at_length(self._parts, length)
        if failed := [part for part in parts if part not in whole and part.size == 1 and "error" in run.rows(part)]:
            cause = run.rows(failed[0])["error"][0][0]
            said = f"{len(failed):,} of the documents failed at equal length, and are left out of their groups"
            self.notes.append(left_out(f"{said}: {cause}."))
        return run.columns(parts, [measure.name for measure in measures])
