"""Breaks: the places where a text's common words change more sharply than they do in novels."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.errors import TooLittleData
from wordlaws.core.jit import kernel
from wordlaws.stats.observations import Floats
from wordlaws.text.ids import Offsets, count_ids, in_order_of_use

Words = NDArray[np.int32]

BLOCK = 1000
# The blocks on each side of a cut. Short sides show breaks that lie close together, and long ones faint ones.
_SHORT_SIDES, _LONG_SIDES = (5, 10, 15, 20), (40, 80)
COMMONEST, FOLLOWED = 800, 400
FEWEST_WORDS = 2 * _SHORT_SIDES[0] * BLOCK
_DOUBTFUL_WORDS = 2 * BLOCK
_WORDS_NAMED, _FEWEST_USES = 5, 3
# From `benchmarks/breaks.py calibrate`.
_THRESHOLD_AT_FEWEST, _THRESHOLD_PER_DOUBLING = 2.44, 0.61


class Break(NamedTuple):
    """The number of words before a break, its strength, and the ids of the words that rise and fall most."""

    word: int
    strength: float
    rising: list[int]
    falling: list[int]


def threshold(words: int) -> float:
    """A strength that no cut reaches in at least 95% of English novels of this length."""
    return _THRESHOLD_AT_FEWEST + _THRESHOLD_PER_DOUBLING * math.log2(words / FEWEST_WORDS)


def sides(words: int) -> list[int]:
    """The sides that are tried in a text of this length. A long one may take up to a quarter of it."""
    return [*_SHORT_SIDES, *(side for side in _LONG_SIDES if 4 * side * BLOCK <= words)]


def _block_counts(words: Words) -> tuple[NDArray[np.int64], NDArray[np.int16]]:
    """The common words that are in most blocks, which leaves out most names; and their counts in each block."""
    totals = count_ids(words, int(words.max()) + 1)
    if (types := np.count_nonzero(totals)) < FOLLOWED:
        raise TooLittleData(f"the search takes {FOLLOWED} distinct words, and there are {types}")
    # Ids rise with a word's first use, so ties that went by id would favour the words of the opening.
    used = np.random.default_rng(0).permutation(np.flatnonzero(totals))
    commonest = used[np.argsort(-totals[used], kind="stable")[:COMMONEST]]
    if totals[commonest[FOLLOWED // 2]] < _FEWEST_USES:
        raise TooLittleData(f"the search takes {FOLLOWED // 2} words that occur {_FEWEST_USES} times or more")
    column_of = np.full(len(totals), COMMONEST)
    column_of[commonest] = np.arange(len(commonest))
    blocks = words[: len(words) // BLOCK * BLOCK].reshape(-1, BLOCK)
    counts = np.empty((len(blocks), len(commonest)), np.int16)
    for row, block in zip(counts, blocks, strict=True):
        row[:] = np.bincount(column_of[block], minlength=COMMONEST)[: len(commonest)]
    followed = np.argsort(-np.count_nonzero(counts, axis=0), kind="stable")[:FOLLOWED]
    return commonest[followed], counts[:, followed]


def _exact_place(words: Words, cut: int) -> int:
    """The place near `cut` that best parts the words typical of the left side from those typical of the right."""
    first, last = cut - _DOUBTFUL_WORDS, cut + _DOUBTFUL_WORDS
    ids, types = in_order_of_use(words, int(words.max()) + 1)
    left, right, both = (np.bincount(part, minlength=len(types)) / len(part) for part in (ids[:first], ids[last:], ids))
    leaning_left = np.log((left + both) / (right + both))  # `both` keeps a word that one side lacks from deciding alone
    return first + 1 + int(leaning_left[ids[first:last]].cumsum().argmax())


@kernel
def _measure_cuts(sums: Floats, starts: Offsets, places: Offsets, stops: Offsets, strengths: Floats) -> None:
    """The mean square of `Cuts._changes`, for every cut and pair of sides."""
    for cut in range(len(places)):
        place = places[cut]
        for pair in range(len(starts)):
            start, stop, total = starts[pair, cut], stops[pair, cut], 0.0
            left, middle, right = sums[start], sums[place], sums[stop]
            per_before, per_after = 1 / (place - start), 1 / (stop - place)
            for word in range(FOLLOWED):
                total += ((right[word] - middle[word]) * per_after - (middle[word] - left[word]) * per_before) ** 2
            strengths[pair, cut] = total / FOLLOWED / (per_before + per_after)


class Cuts:
    """Every cut between a text's blocks of words, tried with each pair of `sides`.

    Attributes:
        places: The number of blocks before each cut.
        starts, stops, strengths: A row for each pair of sides, and a column for each cut.
    """

    def __init__(self, words: Words) -> None:
        if len(words) < FEWEST_WORDS:
            raise TooLittleData(f"the search takes {FEWEST_WORDS:,} words, and there are {len(words):,}")
        self.words = words
        self.followed, counts = _block_counts(words)
        roots = np.sqrt(counts + 3 / 8)  # a root varies about as much for a rare word as for a common one
        # Differences of neighbours give the noise without the breaks, which would swell a plain variance.
        noise = np.sqrt(np.mean(np.diff(roots, axis=0) ** 2, axis=0) / 2)
        roots /= np.where(noise > 0, noise, np.inf)
        self._sums = np.zeros((len(roots) + 1, FOLLOWED))
        np.cumsum(roots, axis=0, out=self._sums[1:])
        tried = sides(len(words))
        self.places = np.arange(tried[0], len(counts) - tried[0] + 1)
        before, after = np.array(list(product(tried, tried))).T[:, :, None]
        self.starts, self.stops = np.maximum(self.places - before, 0), np.minimum(self.places + after, len(counts))
        self.strengths = np.empty(self.starts.shape)
        _measure_cuts(self._sums, self.starts, self.places, self.stops, self.strengths)

    def _changes(self, start: int, place: int, stop: int) -> Floats:
        """How much each word rises from the blocks before `place` to those after it, in standard errors."""
        before, after = place - start, stop - place
        rise = (self._sums[stop] - self._sums[place]) / after - (self._sums[place] - self._sums[start]) / before
        return rise / np.sqrt(1 / before + 1 / after)

    def breaks(self) -> list[Break]:
        """The cuts above the threshold, in the text's order.

        The strongest is taken first. A cut whose sides reach across a break only echoes it, and is passed over.
        """
        found: dict[int, tuple[int, int]] = {}
        above = np.argwhere(self.strengths > threshold(len(self.words))).tolist()
        for pair, cut in sorted(above, key=lambda each: -self.strengths[tuple(each)]):
            if not any(block in found for block in range(self.starts[pair, cut] + 1, self.stops[pair, cut])):
                found[self.places[cut]] = pair, cut
        edges = [0, *sorted(found), len(self._sums)]
        return [self._break_at(*found[edges[at]], edges[at - 1], edges[at + 1]) for at in range(1, len(edges) - 1)]

    def _break_at(self, pair: int, cut: int, previous: int, following: int) -> Break:
        """Its words are counted no further than the `previous` and `following` breaks, whose words they would be."""
        start, stop = BLOCK * int(self.starts[pair, cut]), BLOCK * int(self.stops[pair, cut])
        word = start + _exact_place(self.words[start:stop], BLOCK * int(self.places[cut]) - start)
        changes = self._changes(max(start // BLOCK, previous), self.places[cut], min(stop // BLOCK, following))
        rising, falling = (
            [int(self.followed[at]) for at in np.argsort(-signed)[:_WORDS_NAMED] if signed[at] > 1]
            for signed in (changes, -changes)
        )
        return Break(word, float(self.strengths[pair, cut]), rising, falling)
