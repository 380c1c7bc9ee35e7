"""PageRank and HITS, by power iteration from a uniform start."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordlaws.errors import TooLittleData, check_range
from wordlaws.jit import kernel
from wordlaws.networks.adjacency import Adjacency, Indices

Scores = NDArray[np.float64]

_TOLERANCE = 1e-11
_MOST_ROUNDS = 100_000
_LEAST_TELEPORT = 0.001


class Hits(NamedTuple):
    """Each vertex's HITS scores. Either array sums to 1."""

    hub: Scores
    authority: Scores


@kernel
def _carry(
    offsets: Indices, targets: Indices, weights: Scores, scores: Scores, backwards: bool, sums: Scores
) -> None:
    for source in range(len(scores)):
        if backwards:
            total = 0.0
            for arc in range(offsets[source], offsets[source + 1]):
                total += weights[arc] * scores[targets[arc]]
            sums[source] = total
        else:
            score = scores[source]
            for arc in range(offsets[source], offsets[source + 1]):
                sums[targets[arc]] += weights[arc] * score


def carry(arcs: Adjacency, weights: Scores, scores: Scores, *, backwards: bool) -> Scores:
    """For each vertex, the weighted sum of the scores that arrive along the arcs, or against them."""
    sums = np.zeros(arcs.size)
    _carry(*arcs, weights, scores, backwards, sums)
    return sums


def _settle(step: Callable[[Scores], Scores], size: int) -> Scores:
    scores = np.full(size, 1 / size)
    for _ in range(_MOST_ROUNDS):
        previous, scores = scores, step(scores)
        if np.abs(scores - previous).sum() < _TOLERANCE:
            return scores
    raise TooLittleData(f"the scores did not settle in {_MOST_ROUNDS:,} rounds, as no vertices stand out")


def pagerank(arcs: Adjacency, weights: Scores, *, teleport: float, reverse: bool) -> Scores:
    """See `Network.pagerank`."""
    check_range("teleport", teleport, _LEAST_TELEPORT, 1)
    leaving = carry(arcs, weights, np.ones(arcs.size), backwards=not reverse)
    followed = np.divide(1 - teleport, leaving, out=np.zeros(arcs.size), where=leaving > 0)

    def step(scores: Scores) -> Scores:
        arrived = carry(arcs, weights, scores * followed, backwards=reverse)
        return arrived + (1 - arrived.sum()) / arcs.size

    return _settle(step, arcs.size)


def hits(arcs: Adjacency, weights: Scores) -> Hits:
    """See `Network.hits`."""
    if not len(weights):
        raise TooLittleData("HITS needs at least one edge")

    def shares(scores: Scores, *, backwards: bool) -> Scores:
        sums = carry(arcs, weights, scores, backwards=backwards)
        return sums / sums.sum()

    hub = _settle(lambda hub: shares(shares(hub, backwards=False), backwards=True), arcs.size)
    return Hits(hub, shares(hub, backwards=False))
