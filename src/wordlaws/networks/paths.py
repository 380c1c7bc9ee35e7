"""Shortest paths, by breadth-first search from hundreds of sources at once, one bit for each."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.errors import TooLittleData, check_count
from wordlaws.core.estimate import Estimate
from wordlaws.core.jit import kernel
from wordlaws.core.parallel import Seed, generator, parallel_map, worker_count
from wordlaws.core.results import Result, bulk
from wordlaws.core.tables import Table
from wordlaws.networks.adjacency import Adjacency, Indices, offsets_of
from wordlaws.networks.chains import as_chains, search_chains
from wordlaws.networks.lanes import (
    LANES,
    ROW_BITS,
    Bits,
    empty_rows,
    load,
    nothing,
    ones,
    store,
    teach_numba,
    total,
)

Counts = NDArray[np.int64]

EXACT_UP_TO = 100_000
"""The most vertices for which paths are searched from every one of them by default."""
SAMPLED_SOURCES = 2048

_STEPS_PER_TASK = 3_000_000
_VERTICES_AT_ONCE = 4_000_000  # each search holds about 160 bytes a vertex
_SOURCES_TO_RENUMBER = 8000
_PUSH_COST = 4  # a push along an edge costs about as much as this many pulls


class Distances(Result, stored_as="distances"):
    """The shortest paths of a simple undirected largest component.

    Attributes:
        path_length: The mean distance between two distinct vertices; with an interval unless `exact`.
        diameter: The longest distance found, which is a lower bound unless `exact`.
        exact: Whether every vertex was a source.
        sources: The number of vertices that the search started from.
        distribution: The share of pairs at each distance.
        mean_distances: Each vertex's mean distance from the sources; NaN outside the component. Where a network
            of long chains is sampled, only the sources have one.
    """

    path_length: Estimate
    diameter: int
    exact: bool
    sources: int
    distribution: Table = bulk()
    mean_distances: NDArray[np.float64] = bulk()


class _Found(NamedTuple):
    """The pairs at each distance, each vertex's mean distance, and the sum of the distances from each 64 sources."""

    pairs_at: Counts
    means: NDArray[np.float64]
    lane_sums: NDArray[np.integer]


@kernel
def _search(
    offsets: Indices,
    neighbours: Indices,
    members: Indices,
    sources: Indices,
    rows: Bits,
    scratch: Indices,
    pairs_at: Counts,
    vertex_sums: Counts,
    lane_sums: Bits,
) -> None:
    """Search from one batch of sources, adding the distances up by value, by far end and by lane of sources.

    `reached` holds the sources within the last distance of each vertex, and `arriving` those within the next.
    Each round either pushes from the vertices that just gained sources, or pulls into those still waiting
    for some, whichever has fewer edges.
    """
    reached, arriving = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    gainers, touched, touched_in, found = scratch[0], scratch[1], scratch[2], scratch[3]
    for vertex in members:
        touched_in[vertex] = found[vertex] = 0
        store(reached, vertex, nothing())
        store(arriving, vertex, nothing())
    gainer_edges = 0
    for number in range(len(sources)):
        vertex = gainers[number] = sources[number]
        word = vertex * LANES + (number >> 6)
        reached[word] = arriving[word] = np.uint64(1) << np.uint64(number & 63)
        found[vertex] = 1
        gainer_edges += offsets[vertex + 1] - offsets[vertex]
    gainer_count, waiting_edges, distance = len(sources), len(neighbours), 0
    while gainer_count:
        distance += 1
        touched_count = 0
        if _PUSH_COST * gainer_edges < waiting_edges + len(members):
            for number in range(gainer_count):
                vertex = gainers[number]
                bits = load(reached, vertex)
                for edge in range(offsets[vertex], offsets[vertex + 1]):
                    neighbour = touched[touched_count] = neighbours[edge]
                    touched_count += touched_in[neighbour] != distance
                    touched_in[neighbour] = distance
                    store(arriving, neighbour, load(arriving, neighbour) | bits)
        else:
            for vertex in members:
                if found[vertex] < len(sources):
                    touched[touched_count] = vertex
                    touched_count += 1
                    bits = load(reached, vertex)
                    for edge in range(offsets[vertex], offsets[vertex + 1]):
                        bits |= load(reached, neighbours[edge])
                    store(arriving, vertex, bits)
        gainer_count = gainer_edges = 0
        lane_gains = nothing()
        for number in range(touched_count):
            vertex = gainers[gainer_count] = touched[number]
            gains = ones(load(arriving, vertex) ^ load(reached, vertex))
            store(reached, vertex, load(arriving, vertex))
            lane_gains += gains
            gain = total(gains)
            found[vertex] += gain
            vertex_sums[vertex] += distance * gain
            edges = (offsets[vertex + 1] - offsets[vertex]) * (gain > 0)
            gainer_count += gain > 0
            gainer_edges += edges
            waiting_edges -= edges * (found[vertex] == len(sources))
        pairs_at[distance] += total(lane_gains)
        store(lane_sums, 1, lane_gains)
        for lane in range(LANES):
            lane_sums[lane] += np.uint64(distance) * lane_sums[LANES + lane]


def _search_batches(graph: Adjacency, members: Indices, sources: Indices) -> tuple[Counts, Counts, Bits]:
    teach_numba()
    rows, scratch = empty_rows(2 * graph.size), np.empty((4, graph.size + 1), np.uint32)
    pairs_at, vertex_sums = np.zeros(graph.size + 1, np.int64), np.zeros(graph.size, np.int64)
    starts = range(0, len(sources), ROW_BITS)
    # The kernel works in the second half of each batch's sums.
    lane_sums = np.zeros((len(starts), 2 * LANES), np.uint64)
    for number, start in enumerate(starts):
        batch = sources[start : start + ROW_BITS]
        _search(*graph, members, batch, rows, scratch, pairs_at, vertex_sums, lane_sums[number])
    return pairs_at, vertex_sums, lane_sums[:, :LANES]


def _search_rows(graph: Adjacency, members: Indices, starts: Indices, workers: int | None) -> _Found:
    step = ROW_BITS * max(1, _STEPS_PER_TASK // len(graph.neighbours), len(starts) // (64 * ROW_BITS))
    tasks = [starts[start : start + step] for start in range(0, len(starts), step)]
    label = "Searching paths" if len(tasks) > 1 else None
    workers = min(worker_count(workers), max(1, _VERTICES_AT_ONCE // graph.size))
    parts = parallel_map(partial(_search_batches, graph, members), tasks, workers=workers, label=label)
    pair_counts, vertex_sums, lane_sums = zip(*parts, strict=True)
    others = np.full(graph.size, np.nan)
    others[members] = len(starts)
    others[starts] = len(starts) - 1
    means = sum(vertex_sums[1:], vertex_sums[0]) / others
    return _Found(sum(pair_counts[1:], pair_counts[0]), means, np.concatenate(lane_sums))


def _search_any(graph: Adjacency, members: Indices, starts: Indices, workers: int | None) -> _Found:
    means = np.full(graph.size, np.nan)
    if chains := as_chains(graph, members):
        pairs_at, sums = search_chains(chains, starts)
        means[starts] = sums / (len(members) - 1)
        return _Found(pairs_at, means, np.add.reduceat(sums, np.arange(0, len(starts), 64)))
    if len(starts) < _SOURCES_TO_RENUMBER:
        return _search_rows(graph, members, starts, workers)
    # In the order of `members` the hubs' rows lie together, and each round reads the rest in sequence.
    numbers, degrees = np.empty(graph.size, np.uint32), graph.degrees()[members]
    numbers[members] = in_order = np.arange(len(members), dtype=np.uint32)
    offsets = offsets_of(degrees)
    places = np.repeat(graph.offsets[members] - offsets[:-1], degrees) + np.arange(offsets[-1], dtype=np.uint32)
    found = _search_rows(
        Adjacency(offsets, numbers.take(graph.neighbours.take(places))), in_order, numbers[starts], workers
    )
    means[members] = found.means
    return found._replace(means=means)


def _sampled_mean(lane_sums: NDArray[np.integer], sources: int, size: int) -> Estimate:
    """The mean distance, with Student's interval over the lanes, which are disjoint random samples."""
    from scipy.special import stdtrit

    means = lane_sums.ravel() / (64 * (size - 1))
    error = float(means.std(ddof=1) * np.sqrt((1 - sources / size) / len(means)))
    mean, margin = float(means.mean()), float(stdtrit(len(means) - 1, 0.975)) * error
    return Estimate(mean, (mean - margin, mean + margin), error)


def distances(graph: Adjacency, members: Indices, *, sources: int | None, rng: Seed, workers: int | None) -> Distances:
    """The shortest paths within `members`, one component of `graph`, best given by falling degree."""
    size = len(members)
    if size < 2:
        raise TooLittleData("paths need two distinct vertices that are linked")
    if sources is None:
        sources = size if size <= EXACT_UP_TO else SAMPLED_SOURCES
    check_count("sources", sources)
    sources = min(size, -(-sources // ROW_BITS) * ROW_BITS)
    exact = sources == size
    starts = members if exact else generator(rng).choice(members, sources, replace=False)
    pairs_at, means, lane_sums = _search_any(graph, members, starts, workers)
    diameter = int(np.count_nonzero(pairs_at))
    lengths, pairs = np.arange(1, diameter + 1), sources * (size - 1)
    counts = pairs_at[1 : diameter + 1]
    return Distances(
        path_length=Estimate(float(lengths.astype(float) @ counts) / pairs)
        if exact
        else _sampled_mean(lane_sums, sources, size),
        diameter=diameter,
        exact=exact,
        sources=sources,
        distribution=Table("Distances", {"distance": lengths, "share": counts / pairs}),
        mean_distances=means,
    )
