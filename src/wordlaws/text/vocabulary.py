"""The frequency table of a text."""

from collections.abc import Iterable
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.later import Later
from wordlaws.core.results import Result, bulk
from wordlaws.core.tables import Table
from wordlaws.text.ids import leaders
from wordlaws.text.origin import Origin
from wordlaws.text.schemes import CHOSEN
from wordlaws.text.text import Text

_WORDS_SHOWN = 20


def _commonest(words: list[str], totals: NDArray[np.int64], count: int) -> list[str]:
    return list(map(words.__getitem__, leaders(words, totals, count).tolist()))


class RankedWords(Later[str]):
    """The words with a total above zero, commonest first. Sorting millions is slow, and the first few need none."""

    def __init__(self, words: Iterable[str], totals: NDArray[np.int64]) -> None:
        self._words, self._totals = list(compress(words, totals.tolist())), totals[totals > 0]
        self.counts = -np.sort(-self._totals)
        super().__init__(_commonest, self._words, self._totals, len(self))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice) and index.start is None and index.step is None:
            return _commonest(self._words, self._totals, len(self.counts[index]))
        return super().__getitem__(index)

    def __len__(self) -> int:
        return len(self.counts)


class Vocabulary(Result, stored_as="vocabulary"):
    """Each word with its count, commonest first."""

    origin: Origin
    words: int
    types: int
    _ranked: RankedWords = bulk()

    @cached_property
    def counts(self) -> dict[str, int]:
        """Each word with its count. Ties are in order of spelling."""
        return dict(zip(self._ranked, self._ranked.counts.tolist(), strict=True))

    @classmethod
    def of(cls, text: Text) -> "Vocabulary":
        """The table of a text."""
        return _vocabulary(text.origin, RankedWords(text.vocabulary, text.frequencies() * text.is_word))

    def json_members(self) -> dict[str, Any]:
        return super().json_members() | {"counts": self.counts}

    def summary(self) -> list[Table]:
        title = f"{self.origin.name}: {self.words:,} words of {self.types:,} types"
        return [
            Table(title, {"word": self._ranked[:_WORDS_SHOWN], "count": self._ranked.counts[:_WORDS_SHOWN].tolist()})
        ]

    def tables(self) -> dict[str, Table]:
        columns = {"word": list(self._ranked), "count": self._ranked.counts.tolist()}
        return {"frequencies": Table("Frequencies", columns)}


def _vocabulary(origin: Origin, ranked: RankedWords) -> Vocabulary:
    return Vocabulary(origin=origin, words=int(ranked.counts.sum()), types=len(ranked), _ranked=ranked)


def count(pieces: Iterable[str], origin: Origin, *, workers: int | None = None) -> Vocabulary:
    """The counts that `tokenize` would give, in memory that grows only with the vocabulary."""
    from wordlaws.text.tokenizer.splitting import Splitting

    splitting = Splitting(origin, workers)
    lexicon = splitting.lexicon
    totals = np.zeros(0, np.int64)
    for batch in splitting.batches(pieces):
        if len(totals) < len(lexicon.types):
            totals = np.concatenate([totals, np.zeros(len(lexicon.types), np.int64)])
        np.add.at(totals, batch.ids if batch.bits is None else batch.ids[batch.bits & CHOSEN != 0], 1)
    return _vocabulary(splitting.origin, RankedWords(lexicon.types, totals[: len(lexicon.types)] * lexicon.is_word()))
