"""The word rule and the interning of tokens, as kernels over code points."""

import numpy as np
from numpy.typing import NDArray

from wordlaws.jit import kernel

# Kinds of character, ordered so that one comparison tells "starts a word" or "continues a word".
LETTER, DIGIT, COMBINING, SPACE, LINE_END, PARAGRAPH_END, PAGE_END, DROPPED, SILENT_JOINER = range(9)
HYPHEN, DIGIT_JOINER, SYMBOL = range(9, 12)

# The bits of `Text.breaks`.
SPACED_WORD, SENTENCE, PARAGRAPH, PAGE = 1, 2, 4, 8

# Up to nine printable ASCII characters fit one 63-bit number, so such a key is the token itself.
_KEY_BASE = np.uint64(127)
_EXACT_LENGTH = 9
_INEXACT = np.uint64(1 << 63)
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


@kernel
def find_tokens(
    codes: NDArray[np.uint32],
    kinds: NDArray[np.uint8],
    gap: NDArray[np.int64],
    starts: NDArray[np.uint32],
    ends: NDArray[np.uint32],
    keys: NDArray[np.uint64],
    breaks: NDArray[np.uint8],
) -> int:
    """Write each token's span, key and breaks, and return their number.

    `codes` ends with a space. `gap` carries the pending breaks and line ends from block to block.
    """
    one = np.uint64(1)  # unsigned indices spare numba its check for negative ones
    pending, line_ends = gap[0], gap[1]
    position, found, last = np.uint64(0), np.uint64(0), np.uint64(len(codes) - 1)
    while position < last:
        start = position
        kind, code = kinds[start], codes[start]
        position += one
        key, widest = np.uint64(code), code
        if kind <= DIGIT:
            while True:
                kind = kinds[position]
                if kind > COMBINING:
                    if kind < SILENT_JOINER or kind == SYMBOL or kinds[position + one] > DIGIT:
                        break
                    if kind == DIGIT_JOINER and not kinds[position - one] == kinds[position + one] == DIGIT:
                        break
                key = key * _KEY_BASE + codes[position]
                widest |= codes[position]
                position += one
        elif kind >= HYPHEN:
            while codes[position] == code:
                key = key * _KEY_BASE + code
                position += one
        else:
            if SPACE <= kind <= PAGE_END:
                pending |= SPACED_WORD
                if kind == LINE_END and not (code == 13 and codes[position] == 10):
                    line_ends += 1
                if line_ends > 1 or kind == PARAGRAPH_END:
                    pending |= SENTENCE | PARAGRAPH
                if kind == PAGE_END:
                    pending |= PAGE
                    line_ends = 0
            else:
                line_ends = 0
            continue
        exact = widest < 128 and position - start <= _EXACT_LENGTH
        keys[found] = key if exact else key | _INEXACT
        starts[found], ends[found], breaks[found] = start, position, pending
        found += one
        pending, line_ends = 0, 0
        if codes[position] == 32 and position < last:  # the usual gap, without another turn of the loop
            pending = SPACED_WORD
            position += one
    gap[0], gap[1] = pending, line_ends
    return int(found)


@kernel
def intern_tokens(
    codes: NDArray[np.uint32],
    starts: NDArray[np.uint32],
    ends: NDArray[np.uint32],
    keys: NDArray[np.uint64],
    slots: NDArray[np.uint64],
    spellings: NDArray[np.uint32],
    offsets: NDArray[np.int64],
    types: int,
    ids: NDArray[np.int32],
) -> int:
    """Give equal spellings equal ids, and return the new number of types.

    `slots` is an open hash table of (key, id), whose size is a power of two. A new type's code points go
    to `spellings`, from `offsets[id]`, with a line feed after them. The caller leaves room in all three.
    """
    one = np.uint64(1)
    mask = np.uint64(len(slots) - 1)
    for token in range(len(keys)):
        key = keys[token]
        slot = (key * _SCRAMBLE) >> np.uint64(32) & mask
        while slots[slot, 0] != 0:
            if slots[slot, 0] == key:
                if key < _INEXACT:
                    break
                known = slots[slot, 1]
                stored, position = np.uint64(offsets[known]), np.uint64(starts[token])
                while position < ends[token] and spellings[stored] == codes[position]:
                    stored += one
                    position += one
                if position == ends[token] and spellings[stored] == 10:
                    break
            slot = (slot + one) & mask
        if slots[slot, 0] == 0:
            slots[slot, 0], slots[slot, 1] = key, types
            end = offsets[types]
            for source in range(starts[token], ends[token]):
                spellings[end] = codes[source]
                end += 1
            spellings[end] = 10
            types += 1
            offsets[types] = end + 1
        ids[token] = slots[slot, 1]
    return types


def enlarged(slots: NDArray[np.uint64], size: int) -> NDArray[np.uint64]:
    """The entries of a hash table, in a new one of `size` slots."""
    table = np.zeros((size, 2), np.uint64)
    entries = slots[slots[:, 0] != 0]
    places = (entries[:, 0] * _SCRAMBLE >> np.uint64(32)).astype(np.int64)
    while len(entries):
        places &= size - 1
        free = table[places, 0] == 0
        # Of the entries that want one slot, the one whose id stays there has won it.
        table[places[free], 1] = entries[free, 1]
        placed = free & (table[places, 1] == entries[:, 1])
        table[places[placed], 0] = entries[placed, 0]
        entries, places = entries[~placed], places[~placed] + 1
    return table
