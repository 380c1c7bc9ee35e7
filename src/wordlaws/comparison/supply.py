"""What a comparison needs of its documents, whether they are in memory or in a corpus's journal."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import DTypeLike

from wordlaws.comparison.samples import Excerpts
from wordlaws.comparison.significance.design import Mask
from wordlaws.core.columns import Column
from wordlaws.laws.copies import Copies
from wordlaws.measures import Measure, Settings
from wordlaws.stats.observations import Codes
from wordlaws.text.corpus import Corpus
from wordlaws.text.ids import Ids, Offsets, numbered_only
from wordlaws.text.rule.lines import Lines

_MARK, _LOST_LETTER = -1, -2


def mark_numbers(types: Lines) -> Ids:
    """What stands for each type in a `WordBatch`, should it be a mark. Those with a U+FFFD are told apart."""
    numbers = np.full(len(types), _MARK, np.int32)
    numbers[types.holding(np.flatnonzero(types.codes == ord("\N{REPLACEMENT CHARACTER}")))] = _LOST_LETTER
    return numbers


class WordBatch(NamedTuple):
    """Consecutive documents: words and offsets; for each, its count of marks, of U+FFFD, and whether a mark ends it."""

    documents: slice
    words: Ids
    offsets: Offsets
    marks: Codes
    lost_letters: Codes
    ends_in_mark: Mask

    @staticmethod
    def of(first: int, tokens: Ids, offsets: Offsets, number_of: Ids) -> "WordBatch":
        """From the tokens of the documents from `first` on. `number_of` has each word's number, or a `mark_numbers`."""
        words, word_offsets = numbered_only(tokens, offsets, number_of)
        sizes = np.diff(offsets)
        ends_in_mark = sizes > 0
        ends_in_mark[sizes > 0] = number_of[tokens[offsets[1:][sizes > 0] - 1]] < 0
        marks = sizes - np.diff(word_offsets)
        lost = np.flatnonzero(number_of == _LOST_LETTER)
        lost_letters = np.diff(np.flatnonzero(np.isin(tokens, lost)).searchsorted(offsets))
        return WordBatch(slice(first, first + len(sizes)), words, word_offsets, marks, lost_letters, ends_in_mark)


class Supply(Protocol):
    """Documents by their numbers. A supply gives what it is asked for, and decides nothing."""

    @property
    def columns(self) -> Mapping[str, Sequence[Any]]:
        """The metadata."""

    @property
    def listed(self) -> Sequence[str]:
        """The columns that came from the user's own table."""

    @property
    def words(self) -> Codes:
        """Each document's length in words; 0 if it is empty or could not be read."""

    @property
    def lengths(self) -> Column:
        """The same as `words`, for work that takes a slice at a time. It may be on disk."""

    @property
    def has_order(self) -> Mask:
        """False for a frequency list."""

    @property
    def vocabulary(self) -> Sequence[str]:
        """The spelling of each number that stands for a word."""

    def copies(self) -> Copies:
        """Which documents copy an earlier one, and which loop."""

    def zeros(self, dtype: DTypeLike) -> Column:
        """A zero for each document."""

    def names(self, documents: Codes) -> list[str]:
        """The names of these documents."""

    def corpus_of(self, documents: Codes) -> Corpus:
        """These documents, whose numbers rise, in memory."""

    def excerpt_words(self, excerpts: Excerpts) -> Ids:
        """The words of the excerpts, one after another."""

    def scan_words(self, visit: Callable[[WordBatch], None]) -> None:
        """Give `visit` all the documents that have words, a batch at a time, in any order and on any thread."""

    def stretch_means(
        self, measures: Sequence[Measure], length: int | None, settings: Settings, wanted: Mask
    ) -> Mapping[str, Column]:
        """Each measure's mean over each document's stretches. Only the `wanted` documents need have theirs."""
