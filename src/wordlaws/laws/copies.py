"""Documents that copy an earlier one, exactly or nearly, and documents that loop.

Each document leaves a sketch of fixed size, so that a corpus is searched in one pass and linear time. The sketch is
a MinHash of its word triples with one permutation (Li, Owen and Zhang 2012), of which a byte is kept for each bin.
Where the tokens are characters or their n-grams, any long document has most triples, so runs of 16 take their place.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.columns import Column, Rows, Zeros, filled, recurring, sharing
from wordlaws.core.jit import kernel
from wordlaws.measures import Subject, declare, shared
from wordlaws.measures.sets import Members, SummarisedMembers, as_set
from wordlaws.measures.subject import BLOCKS, Offsets
from wordlaws.text.rule.lines import Lines

NEAR = 0.7
"""The least share of their word triples (Jaccard's index) that near duplicates have in common."""
LOOP_COPIES, LOOP_WORDS = 3, 20
"""A loop is a phrase so many times in a row, whose repeats make up so many words."""

CHARACTERS_IN_A_RUN = 16

_BINS, _BAND = 64, np.dtype("<u4")  # a band is four bins
_FADING = np.uint64(64 // CHARACTERS_IN_A_RUN)  # a hash that is shifted so much each step forgets earlier tokens
_RIVALS = 8
_RECENT_BITS = 12
_KINDS = ("is_exact", "is_near", "loops")
_EMPTY = np.uint64(2**64 - 1)
_ODD = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)
# An empty bin borrows from the first full one in an order of its own (Shrivastava 2017).
_LENDERS = np.argsort(np.arange(1, _BINS**2 + 1, dtype=np.uint64).reshape(_BINS, _BINS) ** 5 * _ODD[0], axis=1)
# A full bin's offer to each bin is its turn in that one's order, and then its own number. The lowest offer is taken.
_TURNS = np.where(np.eye(_BINS), 0, 1 + _LENDERS.argsort(axis=1).T)
_OFFERS = np.ascontiguousarray(_TURNS * _BINS + np.arange(_BINS)[:, None], np.uint16)

Hashes = NDArray[np.uint64]
_law = partial(
    declare,
    topic="sets",
    needs="documents",
    summary="sketches",
    amount="share of",
    headline=True,
    bounds=(0, 1),
    null=None,
    compared=False,
)


@kernel
def _hash_lines(codes: NDArray[np.uint32], edges: Offsets, hashes: Hashes) -> None:
    for line in range(len(hashes)):
        mixed = np.uint64(1)
        for position in range(edges[line], edges[line + 1]):
            mixed = (mixed ^ mixed >> np.uint64(32)) * _ODD[0] + codes[position]
        hashes[line] = (mixed ^ mixed >> np.uint64(32)) * _ODD[1]


def word_hashes(words: Sequence[str]) -> Hashes:
    """A number for each word that is the same in any vocabulary."""
    lines, hashes = Lines.of(words), np.empty(len(words), np.uint64)
    _hash_lines(lines.codes, lines.edges, hashes)
    return hashes


@kernel
def _fill_bins(least: Hashes, best_offers: NDArray[np.uint16], bins: NDArray[np.uint8]) -> None:
    """A byte for each bin, from its least hash or that of its lender."""
    best_offers[:] = 0xFFFF
    for lender in range(_BINS):
        if least[lender] != _EMPTY:
            for place in range(_BINS):
                best_offers[place] = min(best_offers[place], _OFFERS[lender, place])
    for place in range(_BINS):
        bins[place] = least[best_offers[place] % _BINS] * _ODD[2] >> np.uint64(place % 48 + 8) & np.uint64(0xFF)


@kernel
def _sketch_documents(
    ids: NDArray[np.int32],
    offsets: Offsets,
    hashes: Hashes,
    of_characters: bool,
    least: Hashes,
    best_offers: NDArray[np.uint16],
    last_use: NDArray[np.int64],
    wholes: Hashes,
    bins: NDArray[np.uint8],
    loops: NDArray[np.bool_],
) -> None:
    for document in range(len(wholes)):
        start, stop = offsets[document], offsets[document + 1]
        for place in range(_BINS):
            least[place] = _EMPTY
        whole = run = before = previous = np.uint64(0)
        period = repeated = 0
        is_looping = False
        for position in range(start, stop):
            word = hashes[np.uint32(ids[np.uint64(position)])]
            triple = (before * _ODD[1] + previous * _ODD[2] ^ word) * _ODD[0]
            triple = (triple ^ triple >> np.uint64(32)) * _ODD[1]
            before, previous = previous, word
            whole = (whole << np.uint64(1) | whole >> np.uint64(63)) * _ODD[2] + triple
            shingle = triple
            if of_characters:
                run = (run << _FADING) + word
                shingle = (run ^ run >> np.uint64(32)) * _ODD[1]
            if position >= start + 2 or position == stop - 1:  # a document too short for a triple is one shingle
                least[shingle >> np.uint64(58)] = min(least[shingle >> np.uint64(58)], shingle)
            slot = triple >> np.uint64(64 - _RECENT_BITS)
            earlier, last_use[slot] = last_use[slot], position
            if period and ids[position] == ids[position - period]:
                repeated += 1
                is_looping |= repeated >= max(LOOP_WORDS, (LOOP_COPIES - 1) * period)
            elif ids[np.uint64(earlier)] == ids[np.uint64(position)] and start <= earlier < position:
                period, repeated = position - earlier, 1
                # The repeat may have begun before a triple gave it away.
                while repeated <= min(earlier - start, 64) and ids[position - repeated] == ids[earlier - repeated]:
                    repeated += 1
            else:
                period = 0
        wholes[document], loops[document] = whole, is_looping
        if stop > start:
            _fill_bins(least, best_offers, bins[document])


@kernel
def _link_alike(bands: NDArray[np.uint32], documents: Rows, bins: NDArray[np.uint8], earliest: Rows) -> None:
    """The documents are in the order of their bands. Each is held against a few earlier ones with its band."""
    first = 0
    for later in range(1, len(bands)):
        if bands[later] != bands[first]:
            first = later
            continue
        for step in range(min(later - first, _RIVALS)):
            rival = later - step if step else first
            if documents[rival] < earliest[later]:
                same = 0
                for each in range(_BINS):
                    same += bins[later, each] == bins[rival, each]
                if same >= NEAR * _BINS:
                    earliest[later] = documents[rival]


class Copies(NamedTuple):
    """For each document: whether it is an exact or else a near duplicate, of which earlier one (or −1), and whether
    it loops. Exact duplicates have the same words in the same order."""

    is_exact: Column
    is_near: Column
    original: Column
    loops: Column

    def held(self) -> "Copies":
        """As arrays in memory."""
        return Copies(*(column[:] for column in self))

    def by_block(self, documents: slice | Rows, blocks: NDArray[np.int8]) -> NDArray[np.int64]:
        """For each of the `_KINDS`, how many of these documents each block has, given their `blocks`."""
        return np.array([np.bincount(blocks[getattr(self, kind)[documents]], minlength=BLOCKS) for kind in _KINDS])


class Sketches:
    """What is kept of each of `size` documents. Those that are never added, or have no words, copy nothing.

    `zeros` makes the columns, which need not be in memory.
    """

    def __init__(self, size: int, vocabulary: Sequence[str], *, of_characters: bool, zeros: Zeros = np.zeros) -> None:
        self._tokens, self._zeros = (word_hashes(vocabulary), of_characters), partial(zeros, size)
        self._wholes, self._loops = self._zeros(np.uint64), self._zeros(np.bool_)
        # The bins are read both a band and a document at a time.
        self._bands = [self._zeros(_BAND) for _ in range(_BINS // _BAND.itemsize)]
        self._bins = self._zeros(np.dtype((np.uint8, _BINS)))

    def add(self, ids: NDArray[np.int32], offsets: Offsets, first: int = 0) -> None:
        """Take in the words of consecutive documents, from that numbered `first`."""
        size, own = len(offsets) - 1, slice(first, first + len(offsets) - 1)
        least, offers = np.empty(_BINS, np.uint64), np.empty(_BINS, np.uint16)
        last_use = np.zeros(1 << _RECENT_BITS, np.int64)
        wholes, bins, loops = np.empty(size, np.uint64), np.zeros((size, _BINS), np.uint8), np.empty(size, np.bool_)
        _sketch_documents(ids, offsets, *self._tokens, least, offers, last_use, wholes, bins, loops)
        self._wholes[own], self._bins[own], self._loops[own] = wholes, bins, loops
        for band, values in zip(self._bands, bins.view(_BAND).T, strict=True):
            band[own] = values

    def copies(self) -> Copies:
        original, scratch = filled(self._zeros(np.int32), lambda _: -1), self._zeros(np.uint64)
        for documents, firsts, _ in recurring(self._wholes, scratch):
            original[documents] = firsts
        is_exact = filled(self._zeros(np.bool_), lambda rows: original[rows] >= 0)
        is_distinct = filled(self._zeros(np.bool_), lambda rows: (self._wholes[rows] > 0) & ~is_exact[rows])
        # Only the documents that share a band with another are held against each other.
        for band in self._bands:
            for bands, documents in sharing(band, is_distinct.__getitem__, scratch):
                known = original[documents]
                known = np.where(known < 0, documents, known)
                earliest = known.copy()
                _link_alike(bands, documents, self._bins[documents], earliest)
                original[documents[earliest < known]] = earliest[earliest < known]
        is_near = filled(self._zeros(np.bool_), lambda rows: (original[rows] >= 0) & ~is_exact[rows])
        return Copies(is_exact, is_near, original, self._loops)


@shared
def copies_of(documents: Subject) -> Copies:
    """Which of a subject's documents copy an earlier one, and which loop."""
    text, size = documents.text, len(documents.word_offsets()) - 1
    sketches = Sketches(size, text.vocabulary, of_characters=text.origin.analyser == "characters")
    sketches.add(documents.word_ids(), documents.word_offsets())
    return sketches.copies()


@shared
def _by_block(documents: Members) -> NDArray[np.int64]:
    if isinstance(documents, SummarisedMembers):
        return documents.copies
    return copies_of(documents).by_block(slice(None), documents.block_of)


def _share(subject: Subject, kind: str) -> float:
    whole = as_set(subject)
    return whole.total(_by_block(whole.documents)[_KINDS.index(kind)]) / whole.total(whole.documents.sizes)


@_law("duplicate_share", "Exact duplicates")
def _(subject: Subject) -> float:
    """The share of the documents that have the same words, in the same order, as an earlier one."""
    return _share(subject, "is_exact")


@_law("near_duplicate_share", "Near duplicates", source="Broder, 1997")
def _(subject: Subject) -> float:
    """The share of the documents, exact duplicates aside, that are much like an earlier one: about 70% or more of the
    word triples in either are in both (Jaccard's index). In texts of characters, runs of 16 stand for the triples."""
    return _share(subject, "is_near")


@_law("looping_share", "Documents that loop")
def _(subject: Subject) -> float:
    """The share of the documents in which a phrase comes three or more times in a row, and its repeats make up at
    least 20 words."""
    return _share(subject, "loops")
