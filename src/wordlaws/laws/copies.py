"""Documents that copy an earlier one, exactly or nearly, and documents that loop.

Each document leaves a sketch of fixed size, so that a corpus is searched in one pass and linear time. The sketch is
a MinHash of its word triples with one permutation (Li, Owen and Zhang 2012), of which a byte is kept for each bin.
Where the tokens are characters or their n-grams, any long document has most triples, so runs of 16 take their place.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.jit import kernel
from wordlaws.measures import Subject, declare, shared
from wordlaws.measures.sets import SummarisedMembers, as_set
from wordlaws.measures.subject import Offsets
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
_SIEVE = 1 << 20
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
def _link_alike(keys: Hashes, bins: NDArray[np.uint8], earliest: NDArray[np.int64]) -> None:
    """`keys` are sorted, and hold a band above a document's number. Each is held against a few with its band."""
    first, half = 0, np.uint64(32)
    for place in range(1, len(keys)):
        if keys[place] >> half != keys[first] >> half:
            first = place
            continue
        later = np.uint32(keys[place])
        for step in range(min(place - first, _RIVALS)):
            rival = np.uint32(keys[place - step if step else first])
            if rival < earliest[later]:
                same = 0
                for each in range(_BINS):
                    same += bins[later, each] == bins[rival, each]
                if same >= NEAR * _BINS:
                    earliest[later] = rival


class Copies(NamedTuple):
    """For each document: whether it is an exact or else a near duplicate, of which earlier one (or −1), and whether
    it loops. Exact duplicates have the same words in the same order."""

    is_exact: NDArray[np.bool_]
    is_near: NDArray[np.bool_]
    original: NDArray[Any]
    loops: NDArray[np.bool_]

    def marks_of(self, chosen: NDArray[np.bool_]) -> "Copies":
        """Those of the chosen documents. Their originals may not be among them, and are left out."""
        return Copies(self.is_exact[chosen], self.is_near[chosen], self.original[:0], self.loops[chosen])


class Sketches:
    """What is kept of each of `size` documents. Those that are never added, or have no words, copy nothing.

    `zeros` makes the columns of hashes, which need not be in memory.
    """

    def __init__(
        self, size: int, vocabulary: Sequence[str], *, of_characters: bool, zeros: Callable[..., Any] = np.zeros
    ) -> None:
        self._tokens, self._wholes = (word_hashes(vocabulary), of_characters), zeros(size, np.uint64)
        self._bands = [zeros(size, _BAND) for _ in range(_BINS // _BAND.itemsize)]
        self._loops = np.zeros(size, np.bool_)

    def add(self, ids: NDArray[np.int32], offsets: Offsets, first: int = 0) -> None:
        """Take in the words of consecutive documents, from that numbered `first`."""
        own = slice(first, first + len(offsets) - 1)
        least, offers = np.empty(_BINS, np.uint64), np.empty(_BINS, np.uint16)
        last_use = np.zeros(1 << _RECENT_BITS, np.int64)
        wholes, bins = np.empty(len(offsets) - 1, np.uint64), np.zeros((len(offsets) - 1, _BINS), np.uint8)
        _sketch_documents(ids, offsets, *self._tokens, least, offers, last_use, wholes, bins, self._loops[own])
        self._wholes[own] = wholes
        for band, values in zip(self._bands, bins.view(_BAND).T, strict=True):
            band[own] = values

    def copies(self) -> Copies:
        original, has_words = np.full(len(self._loops), -1, np.int32), self._wholes[:] > 0
        alike = np.flatnonzero(has_words & _recurs(self._wholes[:]))
        _, firsts, kind = np.unique(self._wholes[alike], return_index=True, return_inverse=True)
        original[alike] = np.where(alike[firsts[kind]] < alike, alike[firsts[kind]], -1)
        is_exact = original >= 0
        # Only the documents that share a band with another are held against each other.
        is_distinct = has_words & ~is_exact
        shares_band = reduce(np.logical_or, (_recurs(band[is_distinct]) for band in self._bands))
        suspects = np.flatnonzero(is_distinct)[shares_band]
        bands, earliest = np.empty((len(suspects), len(self._bands)), _BAND), np.arange(len(suspects))
        for column, band in zip(bands.T, self._bands, strict=True):
            column[:] = band[suspects]
        places = earliest.astype(np.uint64)
        for band in bands.T:
            _link_alike(np.sort(band.astype(np.uint64) << np.uint64(32) | places), bands.view(np.uint8), earliest)
        original[suspects] = np.where(earliest < places, suspects[earliest], -1)
        return Copies(is_exact, (original >= 0) & ~is_exact, original, self._loops)


def _recurs(hashes: NDArray[Any]) -> NDArray[np.bool_]:
    """Which of the hashes occur more than once."""
    ordered = np.sort(hashes)
    twice = ordered[1:][ordered[1:] == ordered[:-1]]
    del ordered
    # Few do, and a table of their last bits rules out most of the others far sooner than a search.
    may_recur = np.zeros(_SIEVE, np.bool_)
    may_recur[twice % _SIEVE] = True
    found = may_recur[hashes.astype(np.uint32, copy=False) % _SIEVE]
    found[found] = twice.take(twice.searchsorted(hashes[found]), mode="clip") == hashes[found]
    return found


@shared
def copies_of(documents: Subject) -> Copies:
    """Which of a subject's documents copy an earlier one, and which loop."""
    if isinstance(documents, SummarisedMembers):
        return documents.copies
    text, size = documents.text, len(documents.word_offsets()) - 1
    sketches = Sketches(size, text.vocabulary, of_characters=text.origin.analyser == "characters")
    sketches.add(documents.word_ids(), documents.word_offsets())
    return sketches.copies()


def _share(subject: Subject, kind: str) -> float:
    whole = as_set(subject)
    return float(getattr(copies_of(whole.documents), kind)[whole.kept()].mean())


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
