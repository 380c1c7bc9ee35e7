"""Local clustering.

Nearly every triangle of a heavy-tailed network touches a hub. So the hubs are peeled off a block at a time,
with their triangles counted on bit sets, until the rest is sparse enough to walk.
"""

import numpy as np
from numpy.typing import NDArray

from wordlaws.jit import inline_kernel, kernel
from wordlaws.networks.adjacency import Adjacency, Indices, loops, tally

Bits = NDArray[np.uint64]

_LANES = 4
_HUBS = 64 * _LANES
# A block is peeled only if that saves this many steps of the walk for each arc.
_STEPS_PER_PEELED_ARC = 8


@inline_kernel
def _ones(bits: np.uint64) -> int:
    """The number of set bits. LLVM knows this idiom and emits one instruction."""
    bits -= (bits >> np.uint64(1)) & np.uint64(0x5555555555555555)
    bits = (bits & np.uint64(0x3333333333333333)) + ((bits >> np.uint64(2)) & np.uint64(0x3333333333333333))
    bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((bits * np.uint64(0x0101010101010101)) >> np.uint64(56))  # type: ignore[return-value]


@kernel
def _peel(
    offsets: Indices,
    targets: Indices,
    hubs: Indices,
    place: Indices,
    to_hubs: Bits,
    from_hubs: Bits,
    closed: NDArray[np.int64],
    rest_offsets: Indices,
    rest: Indices,
) -> None:
    """Add to `closed[v]` the triples v→a, v→b, a→b that hold a hub, and list the arcs that touch none.

    `place` is each vertex's bit among the hubs, or `_HUBS` for the others.
    """
    one = np.uint64(1)
    for hub in hubs:
        for arc in range(offsets[hub], offsets[hub + 1]):
            if targets[arc] != hub:
                from_hubs[targets[arc] * _LANES + (place[hub] >> 6)] |= one << np.uint64(place[hub] & 63)
    kept = np.uint32(0)
    for source in range(len(place)):
        for arc in range(offsets[source], offsets[source + 1]):
            target = rest[kept] = targets[arc]
            bit = place[target]
            is_link = target != source
            lane = (bit >> 6) & (_LANES - 1)
            to_hubs[source * _LANES + lane] |= np.uint64(is_link & (bit < _HUBS)) << np.uint64(bit & 63)
            kept = np.uint32(kept + (is_link & (bit == _HUBS) & (place[source] == _HUBS)))
        rest_offsets[source + 1] = kept
    for source in range(len(place)):
        total = 0
        for arc in range(offsets[source], offsets[source + 1]):
            target = targets[arc]
            hub_last = hub_between = 0
            for lane in range(_LANES):
                hub_last += _ones(to_hubs[source * _LANES + lane] & to_hubs[target * _LANES + lane])
                hub_between += _ones(to_hubs[source * _LANES + lane] & from_hubs[target * _LANES + lane])
            total += (hub_last + hub_between * (place[target] == _HUBS)) * (target != source)
        closed[source] += total
        for arc in range(rest_offsets[source], rest_offsets[source + 1]):
            for lane in range(_LANES):
                hubs_first = from_hubs[source * _LANES + lane] & from_hubs[rest[arc] * _LANES + lane]
                while hubs_first:
                    closed[hubs[64 * lane + _ones(~hubs_first & (hubs_first - one))]] += 1
                    hubs_first &= hubs_first - one


@kernel
def _walk(offsets: Indices, targets: Indices, closed: NDArray[np.int64], listed_by: Indices) -> None:
    """Add to `closed[v]` the triples v→a, v→b, a→b of arcs that have no loops."""
    for source in range(len(closed)):
        if offsets[source + 1] - offsets[source] < 2:
            continue
        for arc in range(offsets[source], offsets[source + 1]):
            listed_by[targets[arc]] = source
        total = 0
        for arc in range(offsets[source], offsets[source + 1]):
            for onward in range(offsets[targets[arc]], offsets[targets[arc] + 1]):
                total += listed_by[targets[onward]] == source
        closed[source] += total


def _without(hubs: Indices, arcs: Adjacency, closed: NDArray[np.int64]) -> Adjacency:
    place = np.full(arcs.size, _HUBS, np.uint32)
    place[hubs] = np.arange(len(hubs))
    to_hubs, from_hubs = np.zeros((2, arcs.size * _LANES), np.uint64)
    offsets, rest = np.zeros(arcs.size + 1, np.uint32), np.empty(len(arcs.neighbours) + 1, np.uint32)
    _peel(*arcs, hubs, place, to_hubs, from_hubs, closed, offsets, rest)
    return Adjacency(offsets, rest[: offsets[-1]])


def _busiest(steps: NDArray[np.int64]) -> Indices:
    count = min(_HUBS, len(steps))
    return np.argpartition(steps, -count)[-count:].astype(np.uint32)


def local_clustering(arcs: Adjacency) -> NDArray[np.float64]:
    """For each vertex, the arcs among its d neighbours over d(d − 1), loops aside; 0 if d < 2."""
    degrees = arcs.degrees() - loops(arcs)
    closed = np.zeros(arcs.size, np.int64)
    rest = _without(_busiest(degrees), arcs, closed)
    while True:
        steps = rest.degrees() * tally(rest.neighbours, rest.size)
        hubs = _busiest(steps)
        if steps[hubs].sum() <= _STEPS_PER_PEELED_ARC * (len(rest.neighbours) + rest.size):
            break
        rest = _without(hubs, rest, closed)
    _walk(*rest, closed, np.full(arcs.size, arcs.size, np.uint32))
    return closed / np.maximum(degrees * (degrees - 1), 1)
