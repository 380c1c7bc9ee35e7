"""What chance alone makes of a difference, in the same draws for every measure."""

import math
from collections.abc import Hashable, Sequence
from itertools import combinations, product

import numpy as np

from wordlaws.comparison.significance.differences import Mean
from wordlaws.comparison.significance.verdicts import ALPHA, Joint, Tested, score_of
from wordlaws.core.estimate import Estimate
from wordlaws.core.parallel import Seed, generator
from wordlaws.stats.observations import Codes, Floats

_LARGE_GROUP, _MOST_PERMUTED = 30, 3000
_MOST_RESIDUALS = 2000


def assignments(size: int, chosen: int, permutations: int, rng: Seed) -> Codes:
    """The members of the smaller group, the real ones first: every choice if they are few, else random ones."""
    if math.comb(size, chosen) <= permutations:
        return np.array(list(combinations(range(size), chosen)))
    random, rows = generator(rng), np.tile(np.arange(chosen), (permutations + 1, 1))
    for place in range(chosen):  # Floyd's sampling without replacement, in all rows at once
        last = size - chosen + place
        drawn = random.integers(last + 1, size=permutations)
        rows[1:, place] = np.where((rows[1:, :place] == drawn[:, None]).any(axis=1), last, drawn)
    return rows


def sign_flips(size: int, permutations: int, rng: Seed) -> Floats:
    """A sign for each pair's difference, the real ones first: every choice if they are few, else random ones."""
    if 2**size <= permutations:
        return np.array(list(product((1.0, -1.0), repeat=size)))
    return np.vstack([np.ones(size), generator(rng).choice([1.0, -1.0], (permutations, size))])


def _as_scores(t: Floats, freedom: int) -> Floats:
    """Sizes of Student's t as normal deviates, by Wallace's approximation."""
    return np.sqrt(freedom * np.log1p(t * t / freedom)) * (8 * freedom + 1) / (8 * freedom + 3)


def _welch_t(smaller: Floats, larger: Floats, members: Codes) -> Floats:
    """The size of Welch's t under each assignment."""
    pooled = np.concatenate([smaller, larger])
    scaled = (pooled - pooled.mean()) / pooled.std()
    total, squares = scaled[members].sum(axis=1), np.square(scaled)[members].sum(axis=1)
    sides = (len(smaller), squares), (len(larger), len(pooled) - squares)
    variance = sum((sums - total**2 / size) / max(size * (size - 1), 1) for size, sums in sides)
    # The scaled values sum to zero, so one side's total gives the difference of the means.
    return np.abs(total) * (1 / len(smaller) + 1 / len(larger)) / np.sqrt(np.maximum(variance, 1e-9))


def _with_normal_law(tested: Tested, family: Hashable, sides: Sequence[Floats]) -> Tested:
    """Large groups' means are normal, so their correlations are all that is needed. A sample gives those."""
    samples = [side[:: -(-len(side) // _MOST_RESIDUALS)] for side in sides]
    residuals = np.concatenate(
        [
            (sample - sample.mean()) / math.sqrt(len(sample) * len(side))
            for sample, side in zip(samples, sides, strict=True)
        ]
    )
    if not (size := np.linalg.norm(residuals)):
        return tested
    return tested._replace(joint=Joint(family, score_of(tested.p), residuals=residuals / size))


class Resampler:
    """Gives tests their `Joint`, and those of small groups their permutation p-values.

    Tests of one `family` must have the same observations, in the same order.
    """

    def __init__(self, permutations: int, seed: int) -> None:
        self._permutations, self._seed = permutations, seed
        self._members: dict[tuple[int, int], Codes] = {}
        self._signs: dict[int, Floats] = {}

    def independent(self, tested: Tested, family: Hashable, first: Floats, second: Floats) -> Tested:
        smaller, larger = sorted((first, second), key=len)
        if len(smaller) >= _LARGE_GROUP:
            return _with_normal_law(tested, family, (first, second))
        if not len(smaller) or not 2 < len(smaller) + len(larger) <= _MOST_PERMUTED:
            return tested
        tested = self._permuted(tested, family, smaller, larger)
        if not tested.errors and tested.p < ALPHA:  # one document, so far from many that it is worth saying
            return tested._replace(errors=((math.sqrt(Mean.of(larger).variance), len(larger) - 1),))
        return tested

    def _permuted(self, tested: Tested, family: Hashable, smaller: Floats, larger: Floats) -> Tested:
        """The permutation p-value of Welch's t. Beyond the last assignment, Student's p carries on."""
        if not Mean.of(np.concatenate([smaller, larger])).variance:
            return tested._replace(p=Estimate(1))
        shape = size, chosen = len(smaller) + len(larger), len(smaller)
        if shape not in self._members:
            self._members[shape] = assignments(size, chosen, self._permutations, self._seed)
        t = _welch_t(smaller, larger, self._members[shape])
        hits = int((t >= t[0] * (1 - 1e-6) - 1e-9).sum())
        is_exact = len(t) == math.comb(size, chosen)
        # Groups of one size can also change places, which gives the same t.
        is_last = hits <= 1 + (is_exact and len(smaller) == len(larger))
        scores = _as_scores(t, size - 2)
        tested = tested._replace(joint=Joint(family, scores[0], permuted=scores))
        if is_last and tested.p < hits / len(t):
            return tested
        return tested._replace(p=Estimate(hits / len(t), at_floor=(is_last and not is_exact) or None))

    def paired(self, tested: Tested, family: Hashable, differences: Floats) -> Tested:
        count = len(differences)
        if count >= _LARGE_GROUP:
            return _with_normal_law(tested, family, [differences])
        if count < 2 or not differences.any():
            return tested
        if count not in self._signs:
            self._signs[count] = sign_flips(count, self._permutations, self._seed)
        means = self._signs[count] @ differences / math.sqrt(np.square(differences).mean()) / count
        scores = _as_scores(np.abs(means) / np.sqrt(np.maximum(1 - means**2, 1e-9) / (count - 1)), count - 1)
        return tested._replace(joint=Joint(family, scores[0], permuted=scores))
