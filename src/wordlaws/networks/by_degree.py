"""Measures against degree, in logarithmic bins that are the same for every network."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordlaws.errors import TooLittleData

Floats = NDArray[np.float64]

BIN_STARTS = np.unique(np.rint(2 ** (np.arange(126) / 2)).astype(np.int64))
"""1, 2, 3, 4, 6, 8, 11, 16, ...: two bins to each doubling."""

_CENTRES = np.sqrt(BIN_STARTS[:-1] * (BIN_STARTS[1:] - 1.0))
_FEWEST_BINS = 8
_END_BINS = 2
_KNOTS = 500
_HALF_WEIGHT_AT = 10


class Curve(NamedTuple):
    """Points in ascending order of x. For binned means, `members` is the number of vertices behind each."""

    x: NDArray[np.number]
    y: NDArray[np.number]
    members: NDArray[np.int64] | int = 1


class TwoSegments(NamedTuple):
    """Two power laws that meet at `crossover`, each with its log-log slope."""

    crossover: float
    slope_below: float
    slope_above: float


def _bins(values: NDArray[np.integer]) -> NDArray[np.int64]:
    return BIN_STARTS.searchsorted(values, "right") - 1


def binned_density(values: NDArray[np.integer], counts: NDArray[np.int64] | None = None) -> Curve:
    """The share of positive whole numbers, each taken `counts` times, in each filled bin, over its width."""
    in_bin = np.bincount(_bins(values), counts)
    filled = np.flatnonzero(in_bin)
    return Curve(_CENTRES[filled], in_bin[filled] / np.diff(BIN_STARTS)[filled] / in_bin.sum())


def binned_means(degrees: NDArray[np.int64], values: Floats) -> Curve:
    """The mean of the values in each filled bin of degree. NaNs are left out."""
    known = ~np.isnan(values) & (degrees > 0)
    bins = _bins(degrees[known])
    counts, sums = np.bincount(bins), np.bincount(bins, values[known])
    filled = np.flatnonzero(counts)
    return Curve(_CENTRES[filled], sums[filled] / counts[filled], counts[filled])


def fit_two_segments(curve: Curve) -> TwoSegments:
    """The least-squares line with one bend through the positive points, on logarithmic axes.

    A bin of n vertices has the weight n/(n + 10), so that one odd hub cannot move the bend.
    """
    x, y = np.log(curve.x[curve.y > 0]), np.log(curve.y[curve.y > 0])
    if len(x) < _FEWEST_BINS:
        raise TooLittleData(f"a crossover needs {_FEWEST_BINS} bins of degree, and there are {len(x)}")
    knots = np.linspace(x[_END_BINS], x[-1 - _END_BINS], _KNOTS)
    past = x - knots[:, None]
    terms = np.stack([np.ones_like(past), np.minimum(past, 0), np.maximum(past, 0)], axis=1)
    members = np.broadcast_to(curve.members, curve.y.shape)[curve.y > 0]
    roots = np.sqrt(members / (members + _HALF_WEIGHT_AT))
    terms, y = terms * roots, y * roots
    solutions = np.linalg.solve(terms @ terms.mT, (terms @ y)[..., None])
    best = np.square((solutions.mT @ terms)[:, 0] - y).sum(axis=1).argmin()
    _, below, above = solutions[best, :, 0].tolist()
    return TwoSegments(float(np.exp(knots[best])), below, above)
