"""The distance between two sets of document vectors, with its jackknife and its permutation test.

For each trait it is the area under the squared gap between the two sets' cumulative distributions (Cramér's distance).
Their sum is half the energy distance under the city-block metric. The area is taken on a grid, so the cost is linear.
"""

import math
from typing import NamedTuple

import numpy as np

from wordlaws.core.estimate import Estimate
from wordlaws.core.parallel import generator
from wordlaws.stats.observations import Codes, Floats

BLOCKS, PERMUTATIONS, MOST_OBSERVATIONS = 20, 999, 10_000
_PERMUTATIONS_AT_ONCE = 111
# The grid is even in the inverse hyperbolic sine of standard scores, so that no wild document decides the distance.
_STEPS = np.linspace(-4, 4, 33)
_EDGES, _MIDDLES = np.sinh(_STEPS), np.sinh((_STEPS[:-1] + _STEPS[1:]) / 2)


class Side(NamedTuple):
    """One set: a row of traits for each document, and each one's observation, numbered from 0."""

    vectors: Floats
    observations: Codes

    def size(self) -> int:
        return int(self.observations.max(initial=-1)) + 1

    def sampled(self, seed: int) -> "Side":
        """With its observations numbered at random, and no more than the most. Sides of one size are treated alike."""
        numbers = generator(seed).permutation(self.size())[self.observations]
        return Side(self.vectors[numbers < MOST_OBSERVATIONS], numbers[numbers < MOST_OBSERVATIONS])

    def cumulative(self, cuts: Floats) -> Floats:
        """For each observation, the share of its documents up to each cut of each trait."""
        size, width, shares = self.size(), cuts.shape[1] + 1, []
        for values, own_cuts in zip(self.vectors.T, cuts, strict=True):
            counts = np.bincount(self.observations * width + own_cuts.searchsorted(values), minlength=size * width)
            running = counts.reshape(size, width).cumsum(axis=1)
            shares.append(running[:, :-1] / running[:, -1:])
        return np.hstack(shares)


class Distance(NamedTuple):
    """A distance, with its p-value.

    Attributes:
        parts, shifts: For each trait, its part of the distance, and how much higher the group's mean is on that scale.
        without_blocks, freedom: The distance without each block of observations, and its error's degrees of freedom.
        observations: The number that the group has; if paired, that of the pairs.
    """

    parts: Floats
    shifts: Floats
    without_blocks: Floats
    freedom: int
    p: Estimate
    observations: int

    @property
    def value(self) -> float:
        return float(self.parts.sum())


def block_error(without_blocks: Floats) -> Floats:
    """The jackknife's standard error, from the values without each block along the last axis."""
    return without_blocks.std(axis=-1) * math.sqrt(BLOCKS - 1)


def _scale(vectors: Floats, least_spreads: Floats) -> tuple[Floats, Floats]:
    """Each trait's centre and spread, as columns. Empty documents, which are 0 throughout, would swell the spread."""
    filled = vectors[vectors.any(axis=1)] if vectors.any() else vectors
    return filled.mean(axis=0, dtype=float)[:, None], np.hypot(filled.std(axis=0, dtype=float), least_spreads)[:, None]


def _widths(edges: Floats, centre: Floats, spread: Floats) -> Floats:
    return np.diff(np.arcsinh((edges - centre) / spread)).ravel()


def _means(rows: Floats) -> tuple[Floats, Floats]:
    """The columns' means, and unbiased estimates of their squares: of all the rows, and then without each block."""
    is_kept = (np.arange(len(rows)) % BLOCKS != np.arange(-1, BLOCKS)[:, None]).astype(float)
    counts, totals, squares = is_kept.sum(axis=1, keepdims=True), is_kept @ rows, is_kept @ np.square(rows)
    return totals / counts, (np.square(totals) - squares) / (counts * (counts - 1))


def _p_value(rows: Floats, weights: Floats, seed: int, *, is_paired: bool) -> Estimate:
    """How often the rows' weighted sum is as long with the weights shuffled or, in pairs, their signs flipped."""
    random, squares = generator(seed), np.square(rows).sum(axis=1)

    def statistic(weights: Floats) -> Floats:  # less each row's product with itself, as in the distance
        return np.square(weights @ rows).sum(axis=-1) - np.square(weights) @ squares

    observed, hits = statistic(weights), 0
    for _ in range(PERMUTATIONS // _PERMUTATIONS_AT_ONCE):
        tiled = np.tile(weights, (_PERMUTATIONS_AT_ONCE, 1))
        drawn = tiled * random.choice([-1, 1], tiled.shape) if is_paired else random.permuted(tiled, axis=1)
        hits += int((statistic(drawn) >= observed - 1e-12).sum())
    return Estimate((hits + 1) / (PERMUTATIONS + 1), at_floor=not hits or None)


def distance(
    group: Side, reference: Side, least_spreads: Floats, seed: int, *, is_paired: bool, test_weights: Floats | float = 1
) -> Distance:
    """The distance in the reference's spread. Each side needs three observations; if paired, they are partners."""
    group, reference = group.sampled(seed), reference.sampled(seed)
    centre, spread = _scale(reference.vectors, least_spreads)
    edges, cuts = centre + spread * _EDGES, centre + spread * _MIDDLES
    first, second = group.cumulative(cuts), reference.cumulative(cuts)
    if is_paired:
        rows, weights = first - second, np.full(len(first), 1 / len(first))
        squared_gaps = _means(rows)[1]
    else:
        rows = np.vstack([first, second])
        rows -= rows.mean(axis=0)
        weights = np.repeat([1 / len(first), -1 / len(second)], [len(first), len(second)])
        (first_mean, first_square), (second_mean, second_square) = map(_means, np.split(rows, [len(first)]))
        squared_gaps = first_square + second_square - 2 * first_mean * second_mean
    # The reference's spread is an estimate too, so it is found again without each block.
    remaining = (reference.vectors[reference.observations % BLOCKS != block] for block in range(-1, BLOCKS))
    widths = np.array([_widths(edges, *_scale(each, least_spreads)) for each in remaining])
    areas, gaps = squared_gaps * widths, -(weights @ rows) * widths[0]
    # The test takes the spread of both sides together, which no permutation changes.
    pooled_widths = _widths(edges, *_scale(np.vstack([group.vectors, reference.vectors]), least_spreads))
    pooled_widths = (pooled_widths.reshape(cuts.shape).T * test_weights).T.ravel()
    varies = rows.any(axis=0)
    p = _p_value(rows[:, varies] * np.sqrt(pooled_widths[varies]), weights, seed, is_paired=is_paired)
    parts, shifts = (each.reshape(cuts.shape).sum(axis=1) for each in (areas[0], gaps))
    return Distance(parts, shifts, areas[1:].sum(axis=1), min(BLOCKS, len(first), len(second)) - 1, p, len(first))
