"""Counting and selecting in a stream of token ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordlaws.core.jit import kernel
from wordlaws.text.rule.scan_kernels import is_short

Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]

VERY_LONG = 20_000_000  # tokens, beyond which baselines are drawn in quicker ways
_SWAPS_PER_DRAW = 1 << 14


@dataclass(frozen=True, eq=False)
class NumberedWords(Sequence[str]):
    """A vocabulary that is spelled only on demand: w0, w1, ... of a simulated text, or the real `numbers`."""

    size: int
    numbers: NDArray[Any] | None = None
    prefix: str = "w"

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: Any) -> Any:
        found = (range(self.size) if self.numbers is None else self.numbers)[index]
        return [f"{self.prefix}{number}" for number in found] if isinstance(index, slice) else f"{self.prefix}{found}"


def offsets_of(lengths: ArrayLike) -> Offsets:
    """Where each of consecutive stretches starts, and where the last ends."""
    return np.append(0, np.cumsum(lengths, dtype=np.int64))


def spanned(starts: Offsets, lengths: Offsets) -> NDArray[np.int64]:
    """All the positions in these stretches, one after another."""
    # They are the running sum of steps of one, with a jump to each start, which takes just one long array.
    moved = offsets_of(lengths)
    steps = np.ones(moved[-1] + 1, np.int64)
    np.add.at(steps, moved[:-1], starts - np.append(1, np.add(starts, lengths)[:-1]))
    return steps.cumsum(out=steps)[:-1]


def in_batches(starts: Offsets, tokens: int) -> list[slice]:
    """Consecutive stretches, given their rising `starts`, in batches of about so many tokens."""
    cuts = np.flatnonzero(np.diff(starts // tokens)) + 1
    return [slice(*ends) for ends in pairwise([0, *cuts.tolist(), len(starts)])]


def places_within(counts: Offsets) -> tuple[Offsets, Offsets]:
    """For `counts[i]` items of each owner i: every item's owner, and its place among the owner's items."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


@kernel
def _add_counts(ids: Ids, counts: NDArray[np.int64]) -> None:
    for position in range(len(ids)):
        counts[np.uint32(ids[position])] += 1


def count_ids(ids: Ids, size: int) -> NDArray[np.int64]:
    """How often each id below `size` occurs."""
    counts = np.zeros(size, np.int64)
    _add_counts.for_input(small=is_short(ids))(ids, counts)
    return counts


@kernel
def _take(table: Ids, ids: Ids, taken: Ids) -> None:
    for position in range(len(ids)):
        taken[position] = table[ids[position]]


def translated(ids: Ids, table: Ids, out: Ids | None = None) -> Ids:
    """`table[ids]`, without widening the ids first. `out` may be the ids themselves."""
    taken = np.empty(len(ids), np.int32) if out is None else out
    _take.for_input(small=is_short(ids))(table, ids, taken)
    return taken


@kernel
def _swap_down(ids: Ids, stop: int, uniforms: NDArray[np.float64]) -> None:
    for step in range(len(uniforms)):  # Fisher and Yates' shuffle
        last, other = np.uint64(stop - step - 1), np.uint64(uniforms[step] * (stop - step))
        ids[last], ids[other] = ids[other], ids[last]


def swapped(ids: Ids, random: "np.random.Generator") -> Ids:
    """The same array, shuffled. Its reads from memory overlap, so a very long one is far quicker than with NumPy."""
    for stop in range(len(ids), 0, -_SWAPS_PER_DRAW):
        _swap_down(ids, stop, random.random(min(stop, _SWAPS_PER_DRAW)))
    return ids


def without_gaps(ids: Ids, size: int, out: Ids | None = None) -> tuple[Ids, NDArray[np.int64]]:
    """The ids, renumbered from 0 in their order, and which of those below `size` occur."""
    occurring = np.flatnonzero(count_ids(ids, size) > 0)
    if len(occurring) == size:
        return ids, occurring
    new_id = np.empty(size, np.int32)
    new_id[occurring] = np.arange(len(occurring))
    return translated(ids, new_id, out), occurring


def in_order_of_use(ids: Ids, size: int) -> tuple[Ids, Ids]:
    """The ids, renumbered from 0 by their first use, and the old id of each. The time does not grow with `size`."""
    table, positions = np.empty(size, np.int32), np.arange(len(ids), dtype=np.int32)
    table[ids] = len(ids)
    np.minimum.at(table, ids, positions)
    used = ids[table[ids] == positions]
    table[used] = positions[: len(used)]
    return table[ids], used


@kernel
def _keep_numbered(ids: Ids, offsets: Offsets, number_of: Ids, kept: Ids, kept_offsets: Offsets) -> None:
    filled, start = np.uint64(0), 0
    for edge in range(len(offsets)):
        for position in range(start, offsets[edge]):
            number = kept[filled] = number_of[np.uint32(ids[np.uint64(position)])]
            filled += np.uint64(number >= 0)
        kept_offsets[edge], start = filled, offsets[edge]


def numbered_only(ids: Ids, offsets: Offsets, number_of: Ids) -> tuple[Ids, Offsets]:
    """The tokens by their new numbers, less those whose number is negative, and where the rising `offsets` then lie."""
    offsets = np.append(offsets, len(ids))
    kept, kept_offsets = np.empty(len(ids) + 1, np.int32), np.empty_like(offsets)
    _keep_numbered.for_input(small=is_short(ids))(ids, offsets, number_of, kept, kept_offsets)
    return kept[: kept_offsets[-1]], kept_offsets[:-1]


def words_only(ids: Ids, is_word: NDArray[np.bool_], offsets: Offsets | None = None) -> tuple[Ids, Offsets]:
    """The stream without its marks, and where the `offsets`, by default its two ends, then lie."""
    number_of = np.where(is_word, np.arange(len(is_word), dtype=np.int32), np.int32(-1))
    return numbered_only(ids, np.array([0, len(ids)]) if offsets is None else offsets, number_of)


def renumbered(numbers: NDArray[Any]) -> tuple[Ids, NDArray[Any]]:
    """Ids from 0 for any numbers, and the distinct numbers, rising."""
    if numbers.dtype.kind in "iu" and len(numbers) and numbers.min() >= 0 and numbers.max() < len(numbers):
        occurs = np.zeros(int(numbers.max()) + 1, np.bool_)  # a table is many times quicker than sorting
        occurs[numbers] = True
        return (np.cumsum(occurs, dtype=np.int32) - np.int32(1))[numbers], np.flatnonzero(occurs)
    distinct, ids = np.unique(numbers, return_inverse=True)
    return ids.astype(np.int32), distinct


def moved_heads(heads: Ids, positions: slice | NDArray[Any]) -> Ids:
    """The heads of the tokens at `positions`, as offsets among those tokens; −1 where the head is not one."""
    moved = heads[positions]
    new_offset = np.full(len(heads) + 1, -1, np.int32)  # the last place is where a root's −1 points
    new_offset[:-1][positions] = np.arange(len(moved))
    return new_offset[moved]


def ranked(words: Sequence[str], values: ArrayLike) -> NDArray[np.int64]:
    """The words' places by falling value. Ties go by spelling: in order of first use, they would retell the text."""
    by_spelling = np.array(sorted(range(len(words)), key=words.__getitem__), np.int64)
    return by_spelling[np.argsort(-np.asarray(values)[by_spelling], kind="stable")]


def leaders(words: Sequence[str] | NDArray[Any], values: NDArray[Any], count: int) -> NDArray[np.int64]:
    """The first `count` of `ranked`. Only those that contend are spelled."""
    if (count := min(count, len(values))) <= 0:
        return np.empty(0, np.int64)
    contenders = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return contenders[ranked([words[at] for at in contenders.tolist()], values[contenders])[:count]]


def commonest_first(words: Sequence[str], counts: NDArray[np.int64]) -> dict[str, int]:
    """The words with a count above zero, by falling count and then by spelling."""
    used = np.flatnonzero(counts)
    spelled = list(compress(words, counts.tolist()))
    order = ranked(spelled, counts[used])
    return dict(zip(map(spelled.__getitem__, order.tolist()), counts[used][order].tolist(), strict=True))


@kernel
def _carry_breaks(breaks: NDArray[np.uint8], keep: NDArray[np.bool_], carried: NDArray[np.uint8]) -> None:
    kept = pending = 0
    for token in range(len(keep)):
        carried[np.uint64(kept)] = pending = pending | breaks[token]
        kept += int(keep[token])
        pending *= not keep[token]


def carry_breaks(breaks: NDArray[np.uint8], keep: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """The breaks of the kept tokens, each with those of the dropped tokens just before it."""
    carried = np.empty(np.count_nonzero(keep) + 1, np.uint8)
    _carry_breaks.for_input(small=is_short(keep))(breaks, keep, carried)
    return carried[:-1]
