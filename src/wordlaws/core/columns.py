"""Work on columns that have a value for each of millions of documents, in memory that does not grow with them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from wordlaws.core.parallel import generator

AT_ONCE = 1 << 18
_BETWEEN_SIGNPOSTS = 1024
_HALF = np.uint64(32)

Column: TypeAlias = Any
"""An array, or what stands for one on disk. It has a length, and is read and written by a slice or by row numbers."""
Zeros: TypeAlias = Callable[[int, DTypeLike], Column]
Rows: TypeAlias = NDArray[np.int64]
Marker: TypeAlias = Callable[[slice], NDArray[np.bool_]]
"""A call that says which rows of a slice are meant."""


def slices(size: int) -> list[slice]:
    """The rows, as many at a time as memory should hold."""
    return [slice(first, min(first + AT_ONCE, size)) for first in range(0, size, AT_ONCE)]


def filled(column: Column, values_of: Callable[[slice], ArrayLike]) -> Column:
    for rows in slices(len(column)):
        column[rows] = values_of(rows)
    return column


def total(column: Column) -> int:
    return sum(int(column[rows].sum()) for rows in slices(len(column)))


def first_marked(column: Column, most: int) -> Rows:
    found = np.zeros(0, np.int64)
    for rows in slices(len(column)):
        found = np.append(found, rows.start + np.flatnonzero(column[rows])[: most - len(found)])
    return found


def drawn(size: int, is_wanted: Marker, seed: int, most: int | None = None) -> Rows:
    """The wanted rows, rising. Of more than `most`, or than a slice has, so many at random: its share from each."""
    reached = np.cumsum([0, *(np.count_nonzero(is_wanted(rows)) for rows in slices(size))])
    shares = np.diff(reached * min(reached[-1], most or AT_ONCE) // max(reached[-1], 1))
    random, found = generator(seed), [np.zeros(0, np.int64)]
    for rows, share in zip(slices(size), shares, strict=True):
        wanted = rows.start + np.flatnonzero(is_wanted(rows))
        found.append(wanted if share == len(wanted) else np.sort(random.choice(wanted, share, replace=False)))
    return np.concatenate(found)


class InOrder:
    """Numbers that can be asked for by rank. They lie in sorted runs in `scratch`, a column with room for them."""

    def __init__(self, pieces: Iterable[NDArray[np.float64]], scratch: Column) -> None:
        self._scratch, self._ends, signposts = scratch, [0], [np.array([-np.inf, np.inf])]
        self.sum = 0.0
        for run in map(np.sort, pieces):
            scratch[len(self) : len(self) + len(run)] = run
            self._ends.append(len(self) + len(run))
            self.sum += run.sum()
            signposts.append(run[::_BETWEEN_SIGNPOSTS].copy())
        self._signposts = np.unique(np.concatenate(signposts))
        self._up_to_signposts = self.searchsorted(self._signposts, "right")

    def __len__(self) -> int:
        return self._ends[-1]

    def _runs(self) -> Iterator[NDArray[np.float64]]:
        return (self._scratch[start:stop] for start, stop in pairwise(self._ends))

    def searchsorted(self, values: ArrayLike, side: Literal["left", "right"] = "left") -> Any:
        """How many of the numbers lie below each value or, on the "right" side, not above it."""
        return sum(run.searchsorted(values, side) for run in self._runs())

    def at(self, ranks: ArrayLike) -> NDArray[np.float64]:
        """The numbers with these ranks, from 0. Each is the next signpost, or one of the few since the last."""
        following = self._up_to_signposts.searchsorted(ranks, "right")
        lows, highs = self._signposts[following - 1], self._signposts[following]
        near = highs[:, None].tolist()
        for run in self._runs():
            for own, start, stop in zip(near, run.searchsorted(lows, "right"), run.searchsorted(highs), strict=True):
                own += run[start:stop].tolist()
        places = ranks - self._up_to_signposts[following - 1]
        return np.array([sorted(own)[min(place, len(own) - 1)] for own, place in zip(near, places, strict=True)])

    def quantiles(self, shares: ArrayLike) -> NDArray[np.float64]:
        """What `np.quantile` gives."""
        ranks, beyond = np.divmod(np.multiply(shares, len(self) - 1), 1)
        lower, upper = np.split(self.at(np.append(ranks, ranks + (beyond > 0)).astype(int)), 2)
        return lower + (upper - lower) * beyond


def _sorted_keys(hashes: Column, is_wanted: Marker, scratch: Column) -> Iterator[NDArray[np.uint64]]:
    """Each wanted row's number below the last 32 bits of its hash, in order: one range of hashes at a time."""
    runs = slices(len(hashes))
    lowest_keys = np.linspace(0, 2**32, len(runs), endpoint=False).astype(np.uint64) << _HALF
    cuts = np.empty((len(runs) + 1, len(runs)), np.int64)
    for rows, own_cuts in zip(runs, cuts.T, strict=True):
        keys = hashes[rows].astype(np.uint64) << _HALF | np.arange(rows.start, rows.stop, dtype=np.uint64)
        keys = np.sort(keys[is_wanted(rows)])
        scratch[rows.start : rows.start + len(keys)] = keys
        own_cuts[:] = rows.start + np.append(keys.searchsorted(lowest_keys), len(keys))
    for starts, stops in pairwise(cuts):
        yield np.sort(np.concatenate([scratch[start:stop] for start, stop in zip(starts, stops, strict=True)]))


def sharing(hashes: Column, is_wanted: Marker, scratch: Column) -> Iterator[tuple[NDArray[np.uint32], Rows]]:
    """Of the wanted rows that share the last 32 bits of their hash with another: those bits, and the rows.

    They come in pieces, ordered by the bits and then by row. All that have the same bits are in one piece.
    `scratch` is as long a column of 64-bit hashes.
    """
    held = np.zeros(0, np.uint64)
    for keys in _sorted_keys(hashes, is_wanted, scratch):
        is_as_next = np.diff(keys >> _HALF) == 0
        shares = np.append(is_as_next, False) | np.append(False, is_as_next)
        held = np.append(held, keys[shares[: len(keys)]])
        if 2 * len(held) >= AT_ONCE:  # each piece costs its user a pass over some column, so they are not small
            yield _bits_and_rows(held)
            held = held[:0]
    if len(held):
        yield _bits_and_rows(held)


def _bits_and_rows(keys: NDArray[np.uint64]) -> tuple[NDArray[np.uint32], Rows]:
    return (keys >> _HALF).astype(np.uint32), keys.astype(np.uint32).astype(np.int64)


def recurring(hashes: Column, scratch: Column) -> Iterator[tuple[Rows, Rows, Rows]]:
    """In pieces: the rows whose 64-bit hash an earlier one has, the first such row, and how many there are.

    A hash of 0 stands for nothing.
    """
    for _, rows in sharing(hashes, lambda rows: hashes[rows] > 0, scratch):
        own = hashes[rows]
        order = np.argsort(own, kind="stable")
        rows, own = rows[order], own[order]
        firsts = own.searchsorted(own)
        earlier = np.arange(len(rows)) - firsts
        yield rows[earlier > 0], rows[firsts[earlier > 0]], earlier[earlier > 0]
