"""How often each observation uses each word."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordlaws.comparison.held import HeldDocuments
from wordlaws.comparison.length import LONGEST_WINDOW, usual_shortest
from wordlaws.comparison.plan import Plan
from wordlaws.comparison.significance.design import Design, Mask, Pair
from wordlaws.core.jit import kernel
from wordlaws.core.notes import left_out
from wordlaws.measures.subject import BLOCKS, Offsets
from wordlaws.stats.observations import Codes, Floats, nest_codes
from wordlaws.text.ids import places_within

_MOST_BLOCKS = 400


@kernel
def _count_in_windows(
    ids: NDArray[np.int32],
    bounds: Offsets,
    window: int,
    slot_of_type: NDArray[np.int64],
    in_window: NDArray[np.int64],
    types: NDArray[np.int32],
    counts: Floats,
    roots: Floats,
    ends: Offsets,
) -> None:
    """Each piece's counts, and the means of their square roots in the fewest even windows that cover it."""
    filled = 0
    for piece in range(len(bounds) - 1):
        start, stop = bounds[piece], bounds[piece + 1]
        for position in range(start, stop):
            word = np.uint32(ids[np.uint64(position)])
            if slot_of_type[word] < ends[piece]:
                slot_of_type[word], types[filled] = filled, word
                filled += 1
            counts[slot_of_type[word]] += 1
        ends[piece + 1] = filled
        windows = (stop - start + window - 1) // window if stop - start >= window else 0
        for number in range(windows):
            first = start + (stop - start - window) * number // max(windows - 1, 1)
            for position in range(first, first + window):
                in_window[np.uint32(ids[np.uint64(position)])] += 1
            # A word's later uses find its count cleared, and add nothing.
            for position in range(first, first + window):
                word = np.uint32(ids[np.uint64(position)])
                roots[slot_of_type[word]] += np.sqrt(in_window[word]) / windows
                in_window[word] = 0


def _narrow(indices: Codes) -> NDArray[Any]:
    """In 32 bits if they fit. One wide array would make SciPy widen all those of a matrix, and of its products."""
    return indices.astype(np.int32) if indices.max(initial=0) < 2**31 else indices


def summing(codes: Codes, count: int, *, mean: bool = False) -> Any:
    """The sparse matrix that adds up, or averages, the rows of each of `count` codes."""
    from scipy.sparse import csr_array

    rows = np.flatnonzero(codes >= 0)
    weights = 1 / np.bincount(codes[rows], minlength=count)[codes[rows]] if mean else np.ones(len(rows))
    return csr_array((weights, (_narrow(codes[rows]), _narrow(rows))), shape=(count, len(codes)))


def _cut_into_blocks(design: Design, has_text: Mask) -> Mask:
    """The documents that are their group's only one, and whose blocks are therefore its observations.

    Blocks show far more than whole documents do. So where groups of several documents are tested alongside, a single
    text stays one observation: an author with one book would else get hundreds of keywords, and one with three none.
    """
    sizes = design.count_by_group(has_text)
    is_fair = len(design.pairs) == 1 or all(sizes[group] <= 1 for group, _ in design.pairs)
    return design.alone_in_group(has_text) & is_fair


def _counts_and_roots(held: HeldDocuments, owners: Codes, bounds: Offsets, window: int) -> list[Any]:
    """The two sparse matrices of `WordCounts`, for the pieces that lie between `bounds` among the corpus's words."""
    from scipy.sparse import csr_array

    text, width = held.corpus.text, len(held.corpus.text.vocabulary)
    room = int(np.minimum(np.diff(bounds), width).sum())
    types, counts, roots = np.empty(room, np.int32), np.zeros(room), np.zeros(room)
    ends, in_window = np.zeros(len(bounds), np.int64), np.zeros(width, np.int64)
    _count_in_windows(
        held.subject.word_ids(), bounds, window, np.full(width, -1), in_window, types, counts, roots, ends
    )
    for document, counted in held.lists.items():
        row = owners.searchsorted(document)
        stand_in = text.ids[slice(*held.corpus.offsets[document : document + 2])]
        counts[ends[row] : ends[row + 1]] = counted.frequencies()[text.is_word[stand_in]]
    filled, shape = ends[-1], (len(owners), width)
    return [csr_array((each[:filled], types[:filled].copy(), _narrow(ends)), shape) for each in (counts, roots)]


def keyword_design(design: Design, plan: Plan) -> Design:
    """The same design, but with any passages cut finer."""
    finer = plan.nesting and plan.nesting.finer
    return replace(design, nested=nest_codes(finer, len(design.groups))) if finer else design


def word_design(held: HeldDocuments, plan: Plan) -> Design:
    """The design for words. Unless asked otherwise, each of three or more groups is set against the rest."""
    design = plan.design
    if plan.asked.against is not None or len(design.names) <= 2:
        return design
    # A stray group of stubs must not turn a comparison of two groups into one of three.
    is_no_stub = held.words >= (usual_shortest(held.words, design.groups) or 1)
    real = np.flatnonzero(design.count_by_group(is_no_stub)).tolist()
    return replace(design, pairs=[(real[0], real[1])] if len(real) == 2 else [(group, None) for group in real])


class WordCounts(NamedTuple):
    """A row for each piece, and a column for each type of the corpus. A piece is a document, or a block of a text
    that is its group's only one.

    Attributes:
        roots: The mean square root of a word's count in windows of one length. Roots tame bursts, but would
            differ between long and short documents of one source if they were taken of whole ones.
        documents, groups, sizes: Each piece's document, group and words.
        is_tested: Whether it has a window. A stub or a frequency list has none.
        observations: Its observation's number.
    """

    counts: Any
    roots: Any
    documents: Codes
    groups: Codes
    sizes: Floats
    is_tested: NDArray[np.bool_]
    is_block: NDArray[np.bool_]
    observations: Codes
    window: int

    @property
    def noise(self) -> Floats:
        """Each piece's variance from counting, as a share of one window's."""
        return self.window / np.maximum(self.sizes, 1)

    @property
    def has_tested_piece(self) -> Mask:
        """For each document."""
        return np.bincount(self.documents, self.is_tested) > 0

    @classmethod
    def of(cls, held: HeldDocuments, design: Design, is_counted: Mask) -> "WordCounts":
        """The counts of the documents. Those that are not counted have rows too, but are in no group or test."""
        word_bounds = held.subject.word_offsets()
        words = np.diff(word_bounds)
        has_text = held.has_order & is_counted & (words > 0)
        is_cut = _cut_into_blocks(design, has_text)
        pieces = np.where(is_cut, np.clip(words // LONGEST_WINDOW, np.minimum(BLOCKS, words), _MOST_BLOCKS), 1)
        owners, places = places_within(pieces)
        bounds = np.append(word_bounds[owners] + words[owners] * places // pieces[owners], word_bounds[-1])
        groups, usable = np.where(is_counted, design.groups, -1)[owners], np.diff(bounds) * has_text[owners]
        window = min(usual_shortest(usable, groups) or 1, LONGEST_WINDOW)
        counts, roots = _counts_and_roots(held, owners, bounds, window)
        own = design.observation.max() + 1 + np.arange(len(owners))
        observations = np.unique(np.where(is_cut[owners], own, design.observation[owners]), return_inverse=True)[1]
        sizes = counts.sum(axis=1)
        return cls(counts, roots, owners, groups, sizes, usable >= window, is_cut[owners], observations, window)

    def observed_roots(self) -> tuple[Any, Floats, Codes]:
        """For each observation: its mean `roots`, its `noise`, and its group, or −1 if it has no window."""
        count = int(self.observations.max()) + 1
        averaging, groups = (
            summing(np.where(self.is_tested, self.observations, -1), count, mean=True),
            np.full(count, -1),
        )
        groups[self.observations[self.is_tested]] = self.groups[self.is_tested]
        return averaging @ self.roots, averaging**2 @ self.noise, groups

    def is_paired(self, design: Design, pair: Pair) -> bool:
        return design.items is not None and not self.is_block[np.logical_or(*design.sides(pair, self.groups))].any()

    def paired_roots(self, design: Design, pair: Pair) -> tuple[Any, Floats]:
        """For each item, or each nest of items: the difference of its two sides' `roots`, and the `noise` of that.

        Partners may share their text, so only what one has more of adds noise.
        """
        is_tested = self.has_tested_piece
        codes, nests = design.matched([side & is_tested for side in design.sides(pair, design.groups)])
        first, second = (summing(each[self.documents], len(nests), mean=True) for each in codes)
        by_nest = summing(nests, nests.max(initial=-1) + 1, mean=True)
        return by_nest @ (first - second) @ self.roots, by_nest**2 @ np.abs((first**2 - second**2) @ self.noise)

    def of_types(self, types: Codes) -> "WordCounts":
        """The same with only these columns."""
        return self._replace(counts=self.counts[:, types], roots=self.roots[:, types])

    def tested_by_group(self) -> list[int]:
        """How many observations each group has in a test."""
        firsts = np.unique(self.observations[self.is_tested], return_index=True)[1]
        return np.bincount(self.groups[self.is_tested][firsts] + 1, minlength=self.groups.max() + 2)[1:].tolist()

    def untested_notes(self, is_included: Mask) -> list[str]:
        """A sentence on those of some documents that are in the counts, but are too short for any test."""
        has_words = np.bincount(self.documents, self.sizes) > 0
        untested = np.count_nonzero(is_included & has_words & ~self.has_tested_piece)
        said = f"Too short for the tests of words: {untested:,} of the documents."
        return [left_out(f"{said} Their words are still in the counts and rates.")] if untested else []

    def total(self, pieces: NDArray[np.bool_]) -> Floats:
        """Each type's count in these pieces."""
        return (summing(np.where(pieces, 0, -1), 1) @ self.counts).toarray()[0]  # a product copies no rows
