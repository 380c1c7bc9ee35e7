"""Documents as observations: labels as numbers, and the means of the documents that count as one."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Codes: TypeAlias = NDArray[np.int64]
Labels: TypeAlias = Sequence[Hashable] | NDArray[Any]
"""A label for each document. None, NaN and "" are no label."""


def coded(labels: Labels) -> tuple[list[Any], Codes]:
    """The distinct labels in the order of their first use, and each document's place among them, or −1."""
    cells = labels.tolist() if isinstance(labels, np.ndarray) else labels
    names = [name for name in dict.fromkeys(cells) if name is not None and name == name and name != ""]
    if not names:  # one number stands for all, as there may be millions
        return names, np.broadcast_to(np.int64(-1), len(cells))
    place = {name: number for number, name in enumerate(names)}
    return names, np.fromiter((place.get(cell, -1) for cell in cells), np.int64, len(cells))


def nest_codes(nests: Labels | None, documents: int) -> NDArray[Any]:
    """Each document's nest as a number. One that has none is a nest of its own."""
    if nests is None:
        return np.arange(documents, dtype=np.int32)
    codes = coded(nests)[1]
    return np.where(codes < 0, codes.max(initial=-1) + np.cumsum(codes < 0), codes)


def observations(groups: Codes, nests: Codes) -> tuple[Codes, Codes]:
    """Each document's observation, which is its nest within its group, and each observation's group."""
    width = np.int64(nests.max(initial=0)) + 1
    keys, codes = np.unique(groups * width + nests, return_inverse=True)
    return codes, keys // width


def members_by(codes: Codes, count: int, chosen: NDArray[np.bool_] | bool = True) -> list[Codes]:
    """For each of `count` codes, the numbers of the chosen documents that have it."""
    numbers = np.flatnonzero(chosen & (codes >= 0))
    return split_by(numbers, codes[numbers], count)


def means_by(values: Floats, codes: Codes, count: int) -> Floats:
    """For each of `count` codes, the mean of its finite values, or NaN."""
    known = np.isfinite(values) & (codes >= 0)
    with np.errstate(invalid="ignore"):
        return np.bincount(codes[known], values[known], count) / np.bincount(codes[known], minlength=count)


def split_by(values: NDArray[Any], codes: NDArray[Any], count: int) -> list[NDArray[Any]]:
    """For each of `count` codes, its values in their order."""
    order = np.argsort(codes, kind="stable")
    return np.split(values[order], codes[order].searchsorted(np.arange(count, dtype=codes.dtype)))[1:]
