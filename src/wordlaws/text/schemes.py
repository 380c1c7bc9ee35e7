"""One analysis that holds the tokens of every scheme."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from wordlaws.text.options import Scheme

if TYPE_CHECKING:
    from wordlaws.text.text import Text

# A token's bits say which schemes count it, whether the scheme that was asked for does, and whether it is
# the first of the tokens made from one word of the word rule.
CONTENT, PARTICLES, MORPHEMES, EOJEOL, CHOSEN, OPENS_WORD = 1, 2, 4, 8, 16, 32
EVERY_SCHEME = CONTENT | PARTICLES | MORPHEMES | EOJEOL
UNANALYSED = EVERY_SCHEME | CHOSEN | OPENS_WORD
BIT_OF_SCHEME = {"content": CONTENT, "particles": PARTICLES, "morphemes": MORPHEMES, "eojeol": EOJEOL}


@dataclass(frozen=True, eq=False)
class Analysis:
    """The tokens of all the `offered` schemes in one stream. Those with the bit `shown` are in use."""

    tokens: "Text"
    bits: NDArray[np.uint8]
    offered: tuple[Scheme, ...]
    shown: int = CHOSEN

    def text(self) -> "Text":
        return replace(self.tokens.select(self.bits & self.shown != 0), analysis=self)

    def showing(self, scheme: Scheme) -> "Analysis":
        return replace(self, shown=BIT_OF_SCHEME[scheme])

    def passage(self, start: int, stop: int) -> "Analysis":
        """The analysis of the shown tokens from `start` up to `stop`, to the nearest whole word."""
        shown = np.flatnonzero(self.bits & self.shown)
        start, stop, _ = slice(start, stop).indices(len(shown))
        words = np.append(0, np.flatnonzero(self.bits & OPENS_WORD))

        def edge(token: int) -> int:
            if token == len(shown):
                return len(self.bits)
            return int(words[np.searchsorted(words, shown[token], side="right") - 1]) if token else 0

        first, last = edge(start), edge(stop)
        return replace(self, tokens=self.tokens.part(first, last), bits=self.bits[first:last])
