"""A set of documents under measurement as a whole. Its intervals come from leaving out groups of documents."""

import weakref
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.errors import TooLittleData, there_are
from wordlaws.measures.subject import BLOCKS, Settings, Subject, shared
from wordlaws.text import Text
from wordlaws.text.corpus import Corpus
from wordlaws.text.ids import Offsets, renumbered
from wordlaws.text.text import ShuffleBy


def in_turn(size: int, hands: int) -> NDArray[np.int8]:
    """The hand that each of `size` things gets, if they are dealt in turn."""
    return np.tile(np.arange(hands, dtype=np.int8), size // hands + 1)[:size]


def dealt(units: NDArray[Any], seed: int) -> NDArray[np.int8]:
    """A block for each document. Those of one unit, such as an author, stay together."""
    unit_of, distinct = renumbered(units)
    return np.random.default_rng(seed).permutation(in_turn(len(distinct), BLOCKS))[unit_of]


class Members(Subject):
    """The documents of a set, each in its block. The set and its parts share the work that is done on this.

    Attributes:
        sizes: The number of documents in each block.
    """

    def __init__(self, text: Text, settings: Settings, offsets: Offsets | None, block_of: NDArray[np.int8]) -> None:
        super().__init__(text, settings, offsets)
        self.block_of, self.sizes = block_of, np.bincount(block_of, minlength=BLOCKS)


class SummarisedMembers(Members):
    """The documents of a set that was too large to hold, of which only sums by block were kept."""

    def __init__(self, counted: Text, settings: Settings, sizes: NDArray[np.int64], pool: Any, copies: Any) -> None:
        super().__init__(counted, settings, None, np.zeros(0, np.int8))
        self.sizes, self.pool, self.copies = sizes, pool, copies


class SetSubject(Subject):
    """Documents as one text, end to end, less those of the block `left_out`."""

    def __init__(self, documents: Members, left_out: int | None = None) -> None:
        super().__init__(documents.text, documents.settings)
        self.documents, self.left_out = documents, left_out

    @staticmethod
    def of_corpus(corpus: Corpus, settings: Settings, units: NDArray[Any] | None = None) -> "SetSubject":
        """The set of a corpus's documents that have words. `units` numbers those that are not independent alike."""
        words = np.diff(Subject(corpus.text, settings, corpus.offsets).word_offsets())
        units = np.arange(len(corpus)) if units is None else units
        if not words.all():
            corpus, units = corpus[words > 0], units[words > 0]
        return SetSubject(Members(corpus.text, settings, corpus.offsets, dealt(units, settings.seed)))

    @shared
    def kept(self) -> NDArray[np.bool_]:
        """Which of the documents are in the set."""
        return self.documents.block_of != (BLOCKS if self.left_out is None else self.left_out)

    def total(self, by_block: NDArray[np.int64]) -> int:
        """The sum over the blocks that are in the set."""
        return int(by_block.sum() - (0 if self.left_out is None else by_block[self.left_out]))

    @shared
    def rest(self) -> Text:
        """The text without the block that is left out."""
        assert self.documents.offsets is not None
        return self.documents.text.select(np.repeat(self.kept(), np.diff(self.documents.offsets)))

    @property
    def text(self) -> Text:
        return self.documents.text if self.left_out is None else self.rest()

    def blocks(self) -> int:
        blocks = int(np.flatnonzero(self.documents.sizes).max(initial=0)) + 1
        return blocks if blocks > 1 else 0

    def calibrated(self, error: float, factor: float, floor: float) -> float:
        return error

    def _derived(self, documents: Members, left_out: int | None, workers: int) -> "SetSubject":
        subject = copy(self)
        subject.forget()
        subject.documents, subject.left_out = documents, left_out
        subject.settings, subject.original = replace(self.settings, workers=workers), weakref.proxy(self)
        return subject

    def without(self, block: int, workers: int) -> "SetSubject":
        return self._derived(self.documents, block, workers)

    def frequencies_without(self, block: int) -> NDArray[np.int64]:
        return self.without(block, 1).frequencies()

    def shuffled(self, random: np.random.Generator, by: ShuffleBy, workers: int) -> "SetSubject":
        """Tokens or sentences are dealt anew to documents of the same lengths."""
        whole = self.documents
        mixed = Members(whole.text.shuffled(rng=random, by=by), whole.settings, whole.offsets, whole.block_of)
        return self._derived(mixed, self.left_out, workers)


def as_set(subject: Subject, least: int = 1) -> SetSubject:
    """The subject of a measure that needs at least so many documents."""
    if not isinstance(subject, SetSubject):
        raise TooLittleData("it is a measure of a set of documents, not of one text")
    if (documents := subject.total(subject.documents.sizes)) < least:
        raise TooLittleData(f"it needs {least} documents with words, and {there_are(documents)}")
    return subject
