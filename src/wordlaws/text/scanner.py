"""The word rule applied to a string, a block at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordlaws.errors import InputError
from wordlaws.text import scan_kernels
from wordlaws.text.characters import Characters, from_code_points
from wordlaws.text.sentences import SentenceMarker

# Small enough that a block's arrays stay in the processor's cache.
BLOCK = 1 << 18
LONGEST_UNSPACED = 500_000_000
_QUICKER_UNCOMPILED = 80_000


def _last_gap(window: str) -> int:
    return window.rfind("\n") + 1 or window.rfind(" ") + 1 or window.rfind("。") + 1


def blocks(pieces: Iterable[str]) -> Iterator[str]:
    """Cut text that comes in any pieces into blocks that end at a line end or, failing that, another gap."""
    held: list[str] = []
    length = 0
    for piece in pieces:
        for start in range(0, len(piece), BLOCK):
            window = piece[start : start + BLOCK]
            length += len(window)
            cut = _last_gap(window) if length >= BLOCK else 0
            if cut:
                yield "".join([*held, window[:cut]])
                held, length = [], len(window) - cut
            elif length > LONGEST_UNSPACED:
                raise InputError(f"over {LONGEST_UNSPACED:,} characters come without a space or line end")
            held.append(window[cut:])
    if length:
        yield "".join(held)


@dataclass(frozen=True)
class Scanned:
    """A normalised block with its tokens under the word rule. `ids` index the scanner's `forms`."""

    string: str
    starts: NDArray[np.uint32]
    ends: NDArray[np.uint32]
    ids: NDArray[np.int32]
    breaks: NDArray[np.uint8]


def _with_room(array: NDArray[Any], length: int) -> NDArray[Any]:
    if len(array) >= length:
        return array
    grown = np.zeros(2 * length, array.dtype)
    grown[: len(array)] = array
    return grown


class Scanner:
    """Scans the consecutive blocks of one document. `forms` holds each distinct spelling met so far."""

    def __init__(self) -> None:
        self.forms: list[str] = []
        self._gap = np.zeros(2, np.int64)
        self._sentences = SentenceMarker(self.forms)
        self._slots = np.zeros((0, 2), np.uint64)
        self._spellings = np.zeros(0, np.uint32)
        self._offsets = np.zeros(1, np.int64)

    def scan(self, block: Characters) -> Scanned:
        string, codes, kinds = block
        small = len(codes) < _QUICKER_UNCOMPILED
        starts, ends = np.empty((2, len(codes)), np.uint32)
        keys, breaks = np.empty(len(codes), np.uint64), np.empty(len(codes), np.uint8)
        with np.errstate(over="ignore"):  # keys wrap around by design
            find_tokens = scan_kernels.find_tokens.for_input(small=small)
            found = find_tokens(codes, kinds, self._gap, starts, ends, keys, breaks)
            starts, ends, breaks = starts[:found], ends[:found], breaks[:found].copy()
            ids = self._intern(codes, starts, ends, keys[:found], small=small)
        self._sentences.mark(codes, kinds, starts, ends, ids, breaks)
        return Scanned(string, starts, ends, ids, breaks)

    def _intern(
        self,
        codes: NDArray[np.uint32],
        starts: NDArray[np.uint32],
        ends: NDArray[np.uint32],
        keys: NDArray[np.uint64],
        *,
        small: bool,
    ) -> NDArray[np.int32]:
        known = len(self.forms)
        used = int(self._offsets[known])
        most_types = known + len(keys)
        self._spellings = _with_room(self._spellings, used + len(codes) + len(keys))
        self._offsets = _with_room(self._offsets, most_types + 1)
        if 3 * len(self._slots) <= 4 * most_types:
            self._slots = scan_kernels.enlarged(self._slots, 1 << (3 * most_types).bit_length())
        ids = np.empty(len(keys), np.int32)
        intern_tokens = scan_kernels.intern_tokens.for_input(small=small)
        types = intern_tokens(codes, starts, ends, keys, self._slots, self._spellings, self._offsets, known, ids)
        self.forms += from_code_points(self._spellings[used : self._offsets[types]]).split("\n")[:-1]
        return ids
