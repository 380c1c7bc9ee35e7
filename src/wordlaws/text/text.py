"""`Text`: a stream of integer token ids with its vocabulary and boundaries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordlaws.core.errors import InputError, TooLittleData, check_choice, check_count
from wordlaws.core.parallel import Seed, generator
from wordlaws.core.recipe import Recipe, checksum_of
from wordlaws.text.ids import (
    VERY_LONG,
    NumberedWords,
    carry_breaks,
    commonest_first,
    count_ids,
    moved_heads,
    renumbered,
    spanned,
    swapped,
    without_gaps,
)
from wordlaws.text.options import Scheme, TextKeywords, TextOptions
from wordlaws.text.origin import Origin
from wordlaws.text.outline.marks import Outline
from wordlaws.text.rule.scan_kernels import PAGE, PARAGRAPH, SENTENCE, SPACED_WORD
from wordlaws.text.schemes import BIT_OF_SCHEME, CHOSEN, OPENS_WORD, UNANALYSED

if TYPE_CHECKING:
    from wordlaws.text.corpus import Corpus

Unit = Literal["spaced_word", "sentence", "paragraph", "page"]
ShuffleBy = Literal["token", "sentence"]

BREAK_OF_UNIT = {"spaced_word": SPACED_WORD, "sentence": SENTENCE, "paragraph": PARAGRAPH, "page": PAGE}


def _kept(vocabulary: Sequence[str], places: NDArray[np.int64]) -> Sequence[str]:
    if not isinstance(vocabulary, NumberedWords):
        return [vocabulary[place] for place in places.tolist()]
    numbers = places if vocabulary.numbers is None else vocabulary.numbers[places]
    return NumberedWords(len(numbers), numbers, vocabulary.prefix)


@dataclass(frozen=True, eq=False, repr=False)
class Text:
    """A real, shuffled or simulated text. Its length counts words and marks.

    Attributes:
        ids: For each token, its index in `vocabulary`.
        vocabulary: The types. Each occurs at least once.
        is_word: For each type, whether it is a word and not a mark.
        breaks: For each token, a bit for each unit that starts there (see `starts`); None if unknown.
        tags: For each token, its index in `tag_names`; None without an analyser or annotation.
        tag_names: The part-of-speech tags.
        origin: Where the text came from.
        analysis: The tokens of the analyser's other schemes too (see `in_scheme`).
        heads: For each token, the offset of its syntactic head, or −1 for a root or a head that was dropped;
            None without a parse.
        outline: What `divide` needs of the file or string; None once tokens are dropped or moved.
        spans: Once tokens of a parsed text are dropped, what `dependency_spans` gave before.
    """

    ids: NDArray[np.int32]
    vocabulary: Sequence[str]
    is_word: NDArray[np.bool_]
    breaks: NDArray[np.uint8] | None = None
    tags: NDArray[np.uint8] | None = None
    tag_names: Sequence[str] = ()
    origin: Origin = field(default_factory=Origin)
    analysis: "Analysis | None" = None
    heads: NDArray[np.int32] | None = None
    spans: NDArray[np.int32] | None = None
    outline: Outline | None = None

    @staticmethod
    def from_string(string: str, *, workers: int | None = None, **options: Unpack[TextKeywords]) -> "Text":
        """Tokenize a string. The options are those of `TextOptions`."""
        text = tokenize([string], Origin(options=TextOptions(**options)), workers=workers)
        return replace(text, outline=Outline(pieces=[string]))

    @staticmethod
    def from_tokens(
        tokens: Iterable[object], *, name: str = "tokens", all_words: bool = False, ngrams: int = 1
    ) -> "Text":
        """Take ready-made tokens exactly as they are. Those with no letter or digit are marks, unless `all_words`.

        Each item is a token, a (word, tag) tuple, or a sentence: a list of either.

        Without such lists, sentences end at terminal marks. `ngrams` counts the runs of so many words in each.
        """
        from wordlaws.text.tokenizer.ngrams import in_ngrams
        from wordlaws.text.tokenizer.ready_made import Annotated

        origin = Origin(name=name, options=TextOptions(ngrams=ngrams))
        text = Text(**Annotated.of_items(tokens).columns(all_words=all_words), origin=origin)
        return in_ngrams(text)[0] if ngrams > 1 else text

    @staticmethod
    def from_ids(ids: ArrayLike, *, types: int | None = None, name: str = "sample") -> "Text":
        """A text from whole numbers, one for each token. The numbers are the names of its types.

        Giving `types` promises that the ids are 0 to `types` − 1 and all occur, as in a simulated text. That
        skips renumbering, and names the types w0, w1 and so on.
        """
        ids = np.asarray(ids)
        if ids.ndim != 1:
            raise InputError(f"the ids must be one sequence of numbers, not an array of shape {ids.shape}")
        if types is None:
            ids, numbers = renumbered(ids)
            vocabulary = NumberedWords(len(numbers), numbers, prefix="")
        elif len(ids) and not 0 <= ids.min() <= ids.max() < types:  # kernels do not check their indices
            raise InputError(f"the ids must lie from 0 to {types - 1}; leave out `types` to renumber them")
        else:
            vocabulary = NumberedWords(types)
        stream = np.ascontiguousarray(ids, np.int32)
        return Text(stream, vocabulary, np.ones(len(vocabulary), np.bool_), origin=Origin(name=name))

    @staticmethod
    def from_counts(counts: Mapping[str, int], *, name: str = "counts") -> "Text":
        """A text of which only the count of each word is known. The words are taken exactly as they are."""
        from wordlaws.text.tokenizer.ready_made import Counted

        return CountedText(**Counted.of_mapping(counts).columns(), origin=Origin(name=name))

    @property
    def has_order(self) -> bool:
        """Whether the order of the tokens is known. Of a frequency list it is not."""
        return True

    @property
    def recipe(self) -> Recipe:
        """How the text was read. If it came from no file, the checksum is of its tokens."""
        if self.origin.checksum:
            return self.origin.recipe
        tokens = self.ids if self.has_order else self.frequencies()
        spellings = "" if isinstance(self.vocabulary, NumberedWords) else "\0".join(self.vocabulary)
        return replace(self.origin, checksum=checksum_of(tokens, spellings)).recipe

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

    def dependency_spans(self) -> NDArray[np.int32]:
        """For each token, how many words further on its head is, and the number of words in its sentence.

        Both are counted in the whole sentence, whatever has been dropped from it since. The first is 0 for a root,
        a mark, and a word whose head is a mark.
        """
        if self.heads is None:
            raise TooLittleData("dependencies need a parsed text, such as a CoNLL-U file")
        if self.spans is not None:
            return self.spans
        is_word = self.is_word[self.ids]
        places, starts = np.cumsum(is_word), self.starts("sentence")
        offsets = np.where(is_word & (self.heads >= 0) & is_word[self.heads], places[self.heads] - places, 0)
        words = np.add.reduceat(is_word, starts, dtype=np.int32) if len(self) else starts
        return np.stack([offsets, np.repeat(words, np.diff(starts, append=len(self)))], axis=1).astype(np.int32)

    def in_scheme(self, scheme: Scheme) -> "Text":
        """The same passage under another of its analyser's schemes, or this text if there is no such.

        It needs no second analysis, and works after `head` and `part`, but not after `words`, `select` or `shuffled`.
        """
        check_choice("scheme", scheme, get_args(Scheme))
        if self.analysis is None or scheme == self.origin.scheme or scheme not in self.analysis.offered:
            return self
        return replace(self.analysis.showing(scheme).text(), origin=replace(self.origin, scheme=scheme))

    def divide(self, unit: str | int) -> "Corpus":
        """The text's parts, with metadata: `part` (from 1), `part_of`, and any `title`, `speaker`, `act` and so on.

        Args:
            unit: "chapter", "act", "scene", "speech", "dialogue", "page", "paragraph" or "sentence"; a number of
                words; or a regular expression for the start of a heading's line. What it matches is the title, or its
                named groups are columns.

        Example:
            >>> parts = wl.Text.from_string("Ann: Is it late?\\nBob: It is.").divide(r"(?P<speaker>\\w+):")
            >>> parts.metadata["speaker"]
            ['Ann', 'Bob']
        """
        # A corpus is made of texts, so its module cannot be imported before this one.
        from wordlaws.text.outline.dividing import divided

        return divided(self, unit)

    def select(self, keep: NDArray[np.bool_]) -> "Text":
        """The tokens where `keep` is true. A boundary on a dropped token moves to the next kept one."""
        ids = self.ids[keep]
        breaks = None if self.breaks is None else carry_breaks(self.breaks, keep)
        tags = None if self.tags is None else self.tags[keep]
        heads = None if self.heads is None else moved_heads(self.heads, keep)
        spans = None if self.heads is None else self.dependency_spans()[keep]
        return self._changed(ids=ids, breaks=breaks, tags=tags, heads=heads, spans=spans)._compact()

    def words(self) -> "Text":
        """The text without its marks."""
        return self if self.is_word.all() else self.select(self.is_word[self.ids])

    def part(self, start: int, stop: int) -> "Text":
        """The tokens from `start` up to `stop`."""
        analysis = self.analysis and self.analysis.passage(start, stop)
        return replace(self._rearranged(slice(start, stop))._compact(), analysis=analysis)

    def excerpts(self, starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> "Text":
        """The stretches of so many tokens from each start, one after another."""
        return self._rearranged(spanned(starts, lengths))._compact()

    def head(self, count: int) -> "Text":
        """The first `count` tokens."""
        check_count("the number of tokens", count, least=0)
        return self if count >= len(self) else self.part(0, count)

    def shuffled(self, *, rng: Seed = None, by: ShuffleBy = "token") -> "Text":
        """The tokens, or the whole sentences, in random order.

        A token shuffle leaves the boundaries where they were, and has no heads.
        """
        check_choice("by", by, ("token", "sentence"))
        random = generator(rng)
        if by == "sentence":
            starts = self.starts("sentence")
            order = random.permutation(len(starts))
            lengths = np.diff(starts, append=len(self))[order]
            new_starts = np.cumsum(lengths) - lengths
            moved = self._rearranged(spanned(starts[order], lengths))
            if moved.breaks is not None:
                moved.breaks[new_starts] |= SENTENCE
            return moved
        if self.tags is None:
            ids = swapped(self.ids.copy(), random) if len(self) > VERY_LONG else random.permutation(self.ids)
            return self._changed(ids=ids, heads=None, spans=None)
        return replace(
            replace(self, heads=None, spans=None)._rearranged(random.permutation(len(self))), breaks=self.breaks
        )

    def _changed(self, **columns: Any) -> "Text":
        """A text of other tokens, which the file's checksum and the analyser's other schemes no longer describe."""
        origin = replace(self.origin, checksum=None) if self.origin.checksum else self.origin
        return replace(self, **columns, analysis=None, outline=None, origin=origin)

    def _rearranged(self, positions: slice | NDArray[np.int64]) -> "Text":
        return self._changed(
            ids=self.ids[positions],
            breaks=None if self.breaks is None else self.breaks[positions],
            tags=None if self.tags is None else self.tags[positions],
            heads=None if self.heads is None else moved_heads(self.heads, positions),
            spans=None if self.spans is None else self.spans[positions],
        )

    def _compact(self) -> "Text":
        """Drop the types that no longer occur in a new text. Its ids are overwritten, unless they are a view."""
        ids, types = without_gaps(self.ids, len(self.vocabulary), out=self.ids if self.ids.flags.owndata else None)
        if len(types) == len(self.vocabulary):
            return self
        return replace(self, ids=ids, vocabulary=_kept(self.vocabulary, types), is_word=self.is_word[types])


def _unknown() -> Any:
    """A field that cannot be given, and raises when it is read."""

    def refuse(text: Text) -> None:
        raise TooLittleData("a frequency list does not give the order of the words")

    return field(init=False, default=property(refuse))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CountedText(Text):
    """A text of which only the `totals` of the types are known. Whatever needs order raises `TooLittleData`."""

    totals: NDArray[np.int64]
    ids: NDArray[np.int32] = _unknown()  # noqa: RUF009
    breaks: NDArray[np.uint8] | None = _unknown()  # noqa: RUF009

    @property
    def has_order(self) -> bool:
        return False

    def __len__(self) -> int:
        return int(self.totals.sum())

    def frequencies(self) -> NDArray[np.int64]:
        return self.totals.copy()

    def words(self) -> "CountedText":
        kept = np.flatnonzero(self.is_word)
        vocabulary = _kept(self.vocabulary, kept)
        return replace(self, vocabulary=vocabulary, is_word=self.is_word[kept], totals=self.totals[kept])


@dataclass(frozen=True, eq=False)
class Analysis:
    """The tokens of all the `offered` schemes in one stream. Those with the bit `shown` are in use."""

    tokens: Text
    bits: NDArray[np.uint8]
    offered: tuple[Scheme, ...]
    shown: int = CHOSEN

    def text(self) -> Text:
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


def _single_tokens(pieces: Iterable[str], origin: Origin, workers: int | None) -> Text:
    from wordlaws.text.tokenizer.provenance import offered_schemes
    from wordlaws.text.tokenizer.splitting import Splitting, joined_column

    splitting = Splitting(origin, workers)
    # A bytearray grows where it lies, whereas joining the batches at the end would hold the text twice.
    id_bytes, break_bytes, sizes, tags, bits = bytearray(), bytearray(), [], [], []
    for batch in splitting.batches(pieces):
        id_bytes += batch.ids.tobytes()
        break_bytes += batch.breaks.tobytes()
        sizes.append(len(batch.ids))
        tags.append(batch.tags)
        bits.append(batch.bits)
    ids, breaks = np.frombuffer(id_bytes, np.int32), np.frombuffer(break_bytes, np.uint8)
    text = Text(ids, splitting.lexicon.types, splitting.lexicon.is_word(), breaks, origin=splitting.origin)
    if offered := offered_schemes(splitting.words):
        tagged = replace(text, tags=joined_column(tags, sizes, 0), tag_names=tuple(splitting.words.tag_numbers))
        text = Analysis(tagged, joined_column(bits, sizes, UNANALYSED), offered).text()
    return text


def tokenize(pieces: Iterable[str], origin: Origin, *, workers: int | None = None) -> Text:
    """The text that consecutive pieces of a document make, under `origin.options`."""
    from wordlaws.text.tokenizer.ngrams import in_ngrams

    text = _single_tokens(pieces, origin, workers)
    if origin.options.ngrams == 1:
        return text
    text = replace(text.words(), origin=text.origin)  # lets go of the tokens with marks before the runs are made
    return in_ngrams(text)[0]
