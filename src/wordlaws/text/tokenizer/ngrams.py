"""N-grams: each overlapping run of words or characters becomes one token."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.errors import InputError, option
from wordlaws.core.jit import kernel
from wordlaws.text.ids import Ids, Offsets, carry_breaks
from wordlaws.text.rule.scan_kernels import SENTENCE, SPACED_WORD, is_short
from wordlaws.text.text import Text

MOST_TYPES = 50_000_000
_SCRAMBLE, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
_SPELLED_AT_ONCE, _FEWEST_SLOTS_PER_TYPE = 1 << 16, 2


def gap_in(text: Text) -> str:
    """What stands between the words, or the characters, of a run."""
    return "" if text.origin.options.split == "characters" else " "


class _Spellings(Sequence[str]):
    """The runs of `size` words that begin at `starts`. Spelling them takes longer than finding them, so it waits."""

    def __init__(self, words: Text, starts: Offsets, size: int) -> None:
        self._ids = words.ids.astype(np.min_scalar_type(len(words.vocabulary)))
        self._words, self._starts, self._size = words.vocabulary, starts, size
        self._gap = gap_in(words)

    @cached_property
    def _strings(self) -> list[str]:
        # A space within a word becomes a no-break space, so that no two runs are spelled alike.
        words = np.array([word.replace(" ", "\u00a0") for word in self._words], object)
        strings: list[str] = []
        for starts in np.array_split(self._starts, len(self) // _SPELLED_AT_ONCE + 1):
            columns = (words[self._ids[starts + step]].tolist() for step in range(self._size))
            strings += map(self._gap.join, zip(*columns, strict=True))
        return strings

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: Any) -> Any:
        return self._strings[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._strings)


@kernel
def _number_runs(ids: Ids, opens_run: NDArray[np.bool_], size: int, slots: Ids, firsts: Offsets, numbers: Ids) -> int:
    """Number the runs by their first use, and return how many are distinct, or −1 if `firsts` cannot hold them.

    `slots` is an open hash table of those numbers, −1 where free. `firsts` gets the start of each one's first use.
    """
    types = done = 0
    for start in range(len(ids)):
        if not opens_run[start]:
            continue
        key = _SCRAMBLE
        for step in range(size):
            key = (key + np.uint64(ids[np.uint64(start + step)])) * _SCRAMBLE
        slot = np.int64((key ^ key >> _HALF) * _SCRAMBLE >> _HALF) & len(slots) - 1
        while slots[slot] >= 0:
            first, step = firsts[slots[slot]], 0
            while step < size and ids[np.uint64(first + step)] == ids[np.uint64(start + step)]:
                step += 1
            if step == size:
                break
            slot = slot + 1 & len(slots) - 1
        if slots[slot] < 0:
            if types == len(firsts):
                return -1
            slots[slot], firsts[types] = types, start
            types += 1
        numbers[done] = slots[slot]
        done += 1
    return types


def in_ngrams(text: Text) -> tuple[Text, NDArray[np.bool_]]:
    """The n-grams that a text's options ask for, and for each of its tokens whether one of them starts there."""
    size, limit, words = int(text.origin.options.ngrams), text.origin.options.first, text.words()
    assert words.breaks is not None
    opens_run = np.ones(len(words), np.bool_)
    opens_run[1 - size :] = False
    for step in range(1, size):
        opens_run[:-step] &= words.breaks[step:] & SENTENCE == 0
    if limit:
        opens_run[np.flatnonzero(opens_run)[limit:]] = False
    ids = np.empty(np.count_nonzero(opens_run), np.int32)
    firsts = np.empty(min(len(ids), len(words.vocabulary) ** size, MOST_TYPES), np.int64)
    slots = np.full(1 << (_FEWEST_SLOTS_PER_TYPE * len(firsts)).bit_length(), -1, np.int32)
    with np.errstate(over="ignore"):  # hashes wrap around by design
        types = _number_runs.for_input(small=is_short(ids))(words.ids, opens_run, size, slots, firsts, ids)
    if types < 0:
        raise InputError(
            f"has over {MOST_TYPES:,} distinct n-grams; lower {option('ngrams')}, or give {option('first')}"
        )
    vocabulary = _Spellings(words, firsts[:types].copy(), size)
    breaks = carry_breaks(words.breaks, opens_run)
    breaks |= SPACED_WORD
    is_start = opens_run
    if len(words) < len(text):
        is_start = np.zeros(len(text), np.bool_)
        is_start[text.is_word[text.ids]] = opens_run
    return Text(ids, vocabulary, np.ones(types, np.bool_), breaks, origin=text.origin), is_start
