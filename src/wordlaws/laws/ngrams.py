"""How much the documents of a set repeat each other, and themselves, in runs of one to four words."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.errors import TooLittleData
from wordlaws.core.jit import kernel
from wordlaws.measures import Subject, declare, shared
from wordlaws.measures.sets import Members, as_set
from wordlaws.measures.subject import Offsets

ORDERS = (1, 2, 3, 4)
_SMOOTHED_MATCHES = 0.1
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)

Ids = NDArray[np.int32]
Counts = NDArray[np.int64]
_law = partial(declare, topic="sets", place=1, needs="documents", headline=True, bounds=(0, 1))


class Repeated(NamedTuple):
    """The runs of some length that occur more than once in a set, numbered from 0 to `kinds`, document by document.

    Most longer runs occur once, and nothing but their number matters.
    """

    ids: Ids
    starts: Ids
    offsets: Offsets
    kinds: int


class Matches(NamedTuple):
    """Of the runs of some length in each document: how many there are, how many are distinct, and how many another
    document could match. `in_set` is the number of distinct ones in all."""

    runs: Counts
    distinct: Counts
    matched: Counts
    in_set: int


@kernel
def _number_longer_runs(
    ids: Ids, starts: Ids, offsets: Offsets, shift: np.uint64, keys: Counts, numbers: Ids, longer: Ids
) -> int:
    """A run is a pair of shorter ones that overlap, and can recur only if both do. The others get −1."""
    kinds, last_slot = 0, np.uint64(len(keys) - 1)
    for document in range(len(offsets) - 1):
        for run in range(offsets[document], offsets[document + 1] - 1):
            if starts[run + 1] == starts[run] + 1:
                key = (np.int64(ids[run]) << 32 | np.int64(ids[run + 1])) + 1
                slot = np.uint64(key) * _SCRAMBLER >> shift
                while keys[slot] != key and keys[slot] != 0:
                    slot = slot + np.uint64(1) & last_slot
                if keys[slot] == 0:
                    keys[slot], numbers[slot] = key, kinds
                    kinds += 1
                longer[run] = numbers[slot]
    return kinds


def _recurring(ids: Ids, starts: Ids, offsets: Offsets, kinds: int) -> Repeated:
    recurs = np.bincount(ids + 1, minlength=kinds + 1) > 1
    recurs[0] = False
    kept = np.flatnonzero(recurs.take(ids + 1))
    number = np.cumsum(recurs, dtype=np.int32) - np.int32(1)
    return Repeated(number.take(ids.take(kept) + 1), starts.take(kept), kept.searchsorted(offsets), int(recurs.sum()))


@shared
def _repeated(documents: Members) -> list[Repeated]:
    words = documents.word_ids()
    starts = np.arange(len(words), dtype=np.int32)
    found = [_recurring(words, starts, documents.word_offsets(), len(documents.text.vocabulary))]
    for _ in ORDERS[1:]:
        ids, starts, offsets, _ = found[-1]
        bits = (len(ids) * 5 // 4 + 1).bit_length()
        keys, numbers = np.zeros(1 << bits, np.int64), np.empty(1 << bits, np.int32)
        longer = np.full(len(ids), -1, np.int32)
        kinds = _number_longer_runs(ids, starts, offsets, np.uint64(64 - bits), keys, numbers, longer)
        found.append(_recurring(longer, starts, offsets, kinds))
    return found


@kernel
def _match_runs(
    ids: Ids, offsets: Offsets, chosen: Counts, state: NDArray[np.int32], distinct: Counts, matched: Counts
) -> None:
    """`state` has each run's count in the document at hand, and its two largest counts in any document."""
    for is_matching in (False, True):
        for place in range(len(chosen)):
            runs = ids[offsets[chosen[place]] : offsets[chosen[place] + 1]]
            for position in range(len(runs)):
                state[np.uint32(runs[position]), 0] += 1
            kinds = matches = 0
            # A run's later uses find its count cleared, and change nothing.
            for position in range(len(runs)):
                run = np.uint32(runs[position])
                count, most, second = state[run, 0], state[run, 1], state[run, 2]
                state[run, 0] = 0
                if is_matching:
                    kinds += count > 0
                    matches += min(count, second if count == most else most)
                else:
                    state[run, 1], state[run, 2] = max(count, most), max(second, min(count, most))
            distinct[place], matched[place] = kinds, matches


@shared
def _matches(subject: Subject) -> list[Matches]:
    whole = as_set(subject)
    chosen = np.flatnonzero(whole.kept())
    lengths, found = np.diff(whole.documents.word_offsets())[chosen], []
    for order, repeated in zip(ORDERS, _repeated(whole.documents), strict=True):
        state, (distinct, matched) = np.zeros((repeated.kinds, 3), np.int32), np.empty((2, len(chosen)), np.int64)
        _match_runs(repeated.ids, repeated.offsets, chosen, state, distinct, matched)
        runs = np.maximum(lengths - order + 1, 0)
        single = runs - np.diff(repeated.offsets)[chosen]
        found.append(Matches(runs, distinct + single, matched, int(single.sum() + np.count_nonzero(state[:, 1]))))
    return found


def _of_order(subject: Subject, order: int) -> Matches:
    if not (matches := _matches(subject)[order - 1]).runs.any():
        raise TooLittleData(f"no document has {order} words")
    return matches


def _distinct_share(subject: Subject, order: int) -> float:
    matches = _of_order(subject, order)
    return matches.in_set / matches.runs.sum()


for _order, _runs in zip(ORDERS, ("words", "word pairs", "word triples", "runs of four words"), strict=True):
    _law(
        f"distinct_{_order}",
        f"Distinct {_runs} (distinct-{_order})",
        meaning=f"The distinct {_runs} of the set over all its {_runs}; at equal size, higher means more varied.",
        source="Li et al., 2016",
        method="Distinct-n is over the number of n-grams within documents, and not of tokens as in the original.",
        amount="share of",
    )(lambda subject, order=_order: _distinct_share(subject, order))


def _nearest_other(lengths: Counts) -> Counts:
    """For each length the nearest among the others, and of two such the shorter."""
    distinct, place, uses = np.unique(lengths, return_inverse=True, return_counts=True)
    below, above = np.append(-(1 << 60), distinct[:-1]), np.append(distinct[1:], 1 << 60)
    return np.where(uses > 1, distinct, np.where(distinct - below <= above - distinct, below, above))[place]


@_law(
    "self_bleu",
    "Likeness of documents (Self-BLEU)",
    source="Zhu et al., 2018; Papineni et al., 2002",
    method="Self-BLEU used runs of up to four words, and held each document of its set against every other; the "
    "original's code defaults to three words and 500 documents.",
)
def _(subject: Subject) -> float:
    """The mean BLEU-4 of each document against all the others; at equal size, higher means that they share more of
    their phrases."""
    orders = _matches(as_set(subject, 2))
    precisions = [np.maximum(each.matched, _SMOOTHED_MATCHES) / np.maximum(each.runs, 1) for each in orders]
    lengths = orders[0].runs
    brevity = np.minimum(1 - _nearest_other(lengths) / lengths, 0)
    return float(np.mean(np.exp(brevity + np.log(precisions).mean(axis=0)) * (orders[0].matched > 0)))


@_law("repetition", "Repetition within documents", source="Welleck et al., 2020")
def _(subject: Subject) -> float:
    """The mean share of a document's runs of four words that it has used before; higher means more repetitive."""
    matches = _of_order(subject, 4)
    return float(np.mean(1 - matches.distinct[matches.runs > 0] / matches.runs[matches.runs > 0]))
