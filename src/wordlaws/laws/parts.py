"""Sums over the equal parts of a stream, without a table of types by parts."""

import numpy as np
from numpy.typing import NDArray

from wordlaws.jit import kernel
from wordlaws.text import Text


@kernel
def _add_gains(
    parts: NDArray[np.uint32], gains: NDArray[np.float64], seen: NDArray[np.uint32], sums: NDArray[np.float64]
) -> None:
    for part in parts:
        for token in part:
            sums[token] += gains[seen[token]]
            seen[token] += 1
        for token in part:
            seen[token] = 0


def word_ids(text: Text) -> NDArray[np.int32]:
    """The stream without its marks. Unlike `Text.words`, this renumbers nothing and keeps no boundaries."""
    return text.ids.compress(text.is_word.take(text.ids))


def equal_parts(ids: NDArray[np.int32], length: int) -> NDArray[np.int32]:
    """A row for each whole part of `length` tokens. The remainder is dropped."""
    return ids[: len(ids) - len(ids) % length].reshape(-1, length)


def sum_over_parts(parts: NDArray[np.int32], types: int, terms: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each type, the sum over the parts of `terms[its count in the part]`, where `terms[0]` is 0."""
    sums = np.zeros(types)
    rows = np.require(parts, np.int32, ["C", "W", "A"]).view(np.uint32)
    _add_gains(rows, np.diff(terms), np.zeros(types, np.uint32), sums)
    return sums
