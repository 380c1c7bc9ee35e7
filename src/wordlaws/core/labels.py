"""The names of vertices, which readers and networks number alike."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.errors import InputError

Ids = NDArray[np.integer]


class ChosenLabels(Sequence[Any]):
    """Some of another sequence's labels, looked up only on demand. It equals a list of the same labels."""

    def __init__(self, labels: Sequence[Any], chosen: Ids) -> None:
        self._labels = labels
        self._chosen = chosen

    def __len__(self) -> int:
        return len(self._chosen)

    def __getitem__(self, index: Any) -> Any:
        chosen = self._chosen[index].tolist()
        return [self._labels[each] for each in chosen] if isinstance(chosen, list) else self._labels[chosen]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self[:] == list(other)

    def __repr__(self) -> str:
        return repr(self[:])


def _column(ends: Iterable[Hashable]) -> Any:
    if not hasattr(ends, "__array__"):
        return list(ends)
    column = ends if isinstance(ends, np.ma.MaskedArray) else np.asarray(ends)
    if column.ndim != 1:
        raise InputError("sources and targets must each be one column, with an entry for each edge")
    # numpy would join unsigned 64-bit numbers with signed ones as floats, which merges large ones.
    is_plain = column.dtype.kind in "iu" and np.can_cast(column.dtype, np.int64) and not np.ma.is_masked(column)
    return np.asarray(column) if is_plain else column.tolist()


def _is_missing(name: Hashable) -> bool:
    try:
        return name is None or bool(name != name)
    except TypeError:  # pandas' NA is neither equal nor unequal to itself
        return True


def _number_integers(sources: Ids, targets: Ids) -> tuple[Ids, Ids, list[int]]:
    low, high = min(sources.min(), targets.min()), int(max(sources.max(), targets.max()))
    if low < 0 or high > 8 * len(sources):
        distinct, ids = np.unique(np.concatenate([sources, targets]), return_inverse=True)
        return ids[: len(sources)], ids[len(sources) :], distinct.tolist()
    occurs = np.zeros(high + 1, np.bool_)
    occurs[sources] = occurs[targets] = True
    if not occurs.all():
        new_id = np.cumsum(occurs) - 1
        sources, targets = new_id[sources], new_id[targets]
    return sources, targets, np.flatnonzero(occurs).tolist()


def number_ends(
    sources: Iterable[Hashable], targets: Iterable[Hashable], labels: Iterable[Hashable] | None
) -> tuple[Ids, Ids, list[Any]]:
    """The ends of edges as indices into a list of labels, and that list."""
    columns = _column(sources), _column(targets)
    if len(columns[0]) != len(columns[1]):
        raise InputError(f"there are {len(columns[0]):,} sources but {len(columns[1]):,} targets")
    if labels is None and len(columns[0]) and all(isinstance(column, np.ndarray) for column in columns):
        return _number_integers(*columns)
    try:
        names = list(dict.fromkeys(chain.from_iterable(zip(*columns, strict=True)) if labels is None else labels))
        if labels is None and all(isinstance(name, int | np.integer) for name in names):
            names.sort()
        id_of = {name: number for number, name in enumerate(names)}
        first, second = (np.fromiter(map(id_of.__getitem__, column), np.int32) for column in columns)
    except KeyError as error:
        raise InputError(f"the vertex {error} is not among the labels") from error
    except TypeError as error:
        raise InputError(f"a vertex must be named by a string, a number or the like: {error}") from error
    if any(map(_is_missing, names)):
        raise InputError("an edge has a missing end (None or NaN); drop that edge")
    return first, second, names
