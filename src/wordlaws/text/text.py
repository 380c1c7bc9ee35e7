"""`Text`: a stream of integer token ids with its vocabulary and boundaries."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Literal, Unpack, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordlaws.errors import InputError, check_choice, check_count
from wordlaws.jit import kernel
from wordlaws.parallel import Seed, generator
from wordlaws.text.options import Scheme, TextKeywords, TextOptions
from wordlaws.text.scan_kernels import PAGE, PARAGRAPH, SENTENCE, SPACED_WORD, is_short
from wordlaws.text.schemes import Analysis

Unit = Literal["spaced_word", "sentence", "paragraph", "page"]
ShuffleBy = Literal["token", "sentence"]

BREAK_OF_UNIT = {"spaced_word": SPACED_WORD, "sentence": SENTENCE, "paragraph": PARAGRAPH, "page": PAGE}


@dataclass(frozen=True, kw_only=True)
class Origin:
    """Where a text came from, and how it was made.

    Attributes:
        name: The file's name, or the model's.
        format: The kind of file.
        encoding: The file's character encoding.
        script: The script that most of its letters are in.
        language: The language that was given, or that the script implied.
        analyser: What split it into tokens.
        scheme: Which of the analyser's morphemes count as words.
        ocr_confidence: Mean confidence of the recognised words, from 0 to 1, if OCR was used.
        notes: What was cut or changed on the way, in sentences.
        options: The options that were given.
    """

    name: str = "text"
    format: str | None = None
    encoding: str | None = None
    script: str | None = None
    language: str | None = None
    analyser: str | None = None
    scheme: Scheme | None = None
    ocr_confidence: float | None = None
    notes: tuple[str, ...] = ()
    options: TextOptions = field(default_factory=TextOptions)


@dataclass(frozen=True)
class NumberedWords(Sequence[str]):
    """The vocabulary w0, w1, ... of a simulated text, spelled only on demand."""

    size: int

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: Any) -> Any:
        numbers = range(self.size)[index]
        return [f"w{number}" for number in numbers] if isinstance(numbers, range) else f"w{numbers}"


@kernel
def _add_counts(ids: NDArray[np.int32], counts: NDArray[np.int64]) -> None:
    for position in range(len(ids)):
        counts[np.uint32(ids[position])] += 1


def count_ids(ids: NDArray[np.int32], size: int) -> NDArray[np.int64]:
    """How often each id below `size` occurs."""
    counts = np.zeros(size, np.int64)
    _add_counts.for_input(small=is_short(ids))(ids, counts)
    return counts


def commonest_first(words: Sequence[str], counts: NDArray[np.int64]) -> dict[str, int]:
    """The words with a count above zero, by falling count."""
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return dict(zip([words[index] for index in order.tolist()], counts[order].tolist(), strict=True))


@dataclass(frozen=True, eq=False, repr=False)
class Text:
    """A real, shuffled or simulated text. Its length counts words and marks.

    Attributes:
        ids: For each token, its index in `vocabulary`.
        vocabulary: The types. Each occurs at least once.
        is_word: For each type, whether it is a word and not a mark.
        breaks: For each token, a bit for each unit that starts there (see `starts`); None if unknown.
        tags: For each token, its index in `tag_names`; None without an analyser.
        tag_names: The part-of-speech tags.
        origin: Where the text came from.
        analysis: The tokens of the analyser's other schemes too (see `in_scheme`).
    """

    ids: NDArray[np.int32]
    vocabulary: Sequence[str]
    is_word: NDArray[np.bool_]
    breaks: NDArray[np.uint8] | None = None
    tags: NDArray[np.uint8] | None = None
    tag_names: Sequence[str] = ()
    origin: Origin = field(default_factory=Origin)
    analysis: Analysis | None = None

    @staticmethod
    def from_string(string: str, *, workers: int | None = None, **options: Unpack[TextKeywords]) -> "Text":
        """Tokenize a string. The options are those of `TextOptions`."""
        from wordlaws.text.tokenize import tokenize

        return tokenize([string], Origin(options=TextOptions(**options)), workers=workers)

    @staticmethod
    def from_tokens(tokens: Iterable[object], *, name: str = "tokens") -> "Text":
        """Take ready-made tokens exactly as they are. Those with no letter or digit are marks."""
        from wordlaws.text.tokenize import ready_made

        if isinstance(tokens, str | bytes):
            raise InputError("from_tokens takes a sequence of tokens; use from_string for a string")
        return ready_made(map(str, tokens), Origin(name=name))

    @staticmethod
    def from_ids(ids: ArrayLike, *, types: int | None = None, name: str = "sample") -> "Text":
        """A simulated text from whole numbers, one for each token.

        Giving `types` promises that the ids are 0 to `types` − 1 and all occur, which skips renumbering.
        """
        ids = np.asarray(ids)
        if ids.ndim != 1:
            raise InputError(f"the ids must be one sequence of numbers, not an array of shape {ids.shape}")
        if types is None:
            distinct, ids = np.unique(ids, return_inverse=True)
            types = len(distinct)
        elif len(ids) and not 0 <= ids.min() <= ids.max() < types:  # kernels do not check their indices
            raise InputError(f"the ids must lie from 0 to {types - 1}; leave out `types` to renumber them")
        stream = np.ascontiguousarray(ids, np.int32)
        return Text(stream, NumberedWords(types), np.ones(types, np.bool_), origin=Origin(name=name))

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Text {self.origin.name!r}: {len(self):,} tokens of {len(self.vocabulary):,} types>"

    def tokens(self) -> list[str]:
        """The stream of words and marks."""
        return list(map(list(self.vocabulary).__getitem__, self.ids.tolist()))

    def frequencies(self) -> NDArray[np.int64]:
        """The count of each type, marks included, in the order of `vocabulary`."""
        return count_ids(self.ids, len(self.vocabulary))

    def word_frequencies(self) -> NDArray[np.int64]:
        """The count of each word, in the order of `vocabulary`."""
        return self.frequencies()[self.is_word]

    def counts(self) -> dict[str, int]:
        """Each word with its count, commonest first. Marks are left out."""
        return commonest_first(self.vocabulary, self.frequencies() * self.is_word)

    def starts(self, unit: Unit) -> NDArray[np.int64]:
        """The offset of the first token of each spaced word, sentence, paragraph or page."""
        check_choice("unit", unit, BREAK_OF_UNIT)
        if self.breaks is None:
            return np.arange(len(self) if unit == "spaced_word" else min(len(self), 1))
        begins = (self.breaks & BREAK_OF_UNIT[unit]).astype(np.bool_)
        begins[:1] = True
        return np.flatnonzero(begins)

    def in_scheme(self, scheme: Scheme) -> "Text":
        """The same passage under another of its analyser's schemes, or this text if there is no such."""
        check_choice("scheme", scheme, get_args(Scheme))
        if self.analysis is None or scheme == self.origin.scheme or scheme not in self.analysis.offered:
            return self
        return replace(self.analysis.showing(scheme).text(), origin=replace(self.origin, scheme=scheme))

    def select(self, keep: NDArray[np.bool_]) -> "Text":
        """The tokens where `keep` is true. A boundary on a dropped token moves to the next kept one."""
        ids = self.ids[keep]
        breaks = None if self.breaks is None else carry_breaks(self.breaks, keep)
        tags = None if self.tags is None else self.tags[keep]
        return replace(self, ids=ids, breaks=breaks, tags=tags, analysis=None)._compact()

    def words(self) -> "Text":
        """The text without its marks."""
        return self if self.is_word.all() else self.select(self.is_word[self.ids])

    def part(self, start: int, stop: int) -> "Text":
        """The tokens from `start` up to `stop`."""
        analysis = self.analysis and self.analysis.passage(start, stop)
        return replace(self._rearranged(slice(start, stop))._compact(), analysis=analysis)

    def head(self, count: int) -> "Text":
        """The first `count` tokens."""
        check_count("the number of tokens", count, least=0)
        return self if count >= len(self) else self.part(0, count)

    def shuffled(self, *, rng: Seed = None, by: ShuffleBy = "token") -> "Text":
        """The tokens, or the whole sentences, in random order.

        A token shuffle leaves the boundaries where they were.
        """
        check_choice("by", by, ("token", "sentence"))
        random = generator(rng)
        if by == "sentence":
            starts = self.starts("sentence")
            order = random.permutation(len(starts))
            lengths = np.diff(starts, append=len(self))[order]
            new_starts = np.cumsum(lengths) - lengths
            moved = self._rearranged(np.repeat(starts[order] - new_starts, lengths) + np.arange(len(self)))
            if moved.breaks is not None:
                moved.breaks[new_starts] |= SENTENCE
            return moved
        if self.tags is None:
            return replace(self, ids=random.permutation(self.ids), analysis=None)
        return replace(self._rearranged(random.permutation(len(self))), breaks=self.breaks)

    def _rearranged(self, positions: slice | NDArray[np.int64]) -> "Text":
        return replace(
            self,
            ids=self.ids[positions],
            breaks=None if self.breaks is None else self.breaks[positions],
            tags=None if self.tags is None else self.tags[positions],
            analysis=None,
        )

    def _compact(self) -> "Text":
        """Drop the types that no longer occur."""
        occurs = self.frequencies() > 0
        if occurs.all():
            return self
        new_id = np.cumsum(occurs, dtype=np.int32) - np.int32(1)
        vocabulary = list(compress(self.vocabulary, occurs.tolist()))
        return replace(self, ids=new_id[self.ids], vocabulary=vocabulary, is_word=self.is_word[occurs])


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
