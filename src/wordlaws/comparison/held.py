"""Documents in memory, as a comparison's supply."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from wordlaws.comparison.length import Columns, stretch_means
from wordlaws.comparison.names import distinct
from wordlaws.comparison.samples import Excerpts
from wordlaws.comparison.significance.design import Design, Mask
from wordlaws.comparison.supply import WordBatch, mark_numbers
from wordlaws.core.errors import InputError
from wordlaws.core.notes import Note, encoding_notes, summed_notes
from wordlaws.core.parallel import generator
from wordlaws.core.recipe import Recipe
from wordlaws.core.tables import Table
from wordlaws.laws.copies import Copies, copies_of
from wordlaws.measures import Measure, Settings, Subject, values_of
from wordlaws.readers.corpus import read_corpus
from wordlaws.readers.files.source import naming
from wordlaws.readers.given import as_text
from wordlaws.stats.observations import Codes
from wordlaws.text import Text
from wordlaws.text.corpus import Corpus
from wordlaws.text.grouping import FOLDER, Labels
from wordlaws.text.ids import Ids, in_batches, spanned
from wordlaws.text.rule.lines import Lines

_MOST_DRAWN_EXACTLY = 10**9
_TOKENS_SCANNED = 1 << 21


def _drawn(text: Text, length: int | None, seed: int) -> Text:
    """A frequency list's words, or a random `length` of them."""
    counts, random = text.word_frequencies(), generator(seed)
    if length is not None and counts.sum() < _MOST_DRAWN_EXACTLY:
        counts = random.multivariate_hypergeometric(counts, length)
    elif length is not None and length < counts.sum():
        counts = random.multinomial(length, counts / counts.sum())
    words = text.words().vocabulary
    return Text.from_counts({words[at]: int(counts[at]) for at in np.flatnonzero(counts).tolist()})


@dataclass(frozen=True, eq=False)
class HeldDocuments:
    """A corpus, with the documents that could not be read as empty ones. See `Supply` for its methods.

    Attributes:
        groups: Each document's group, if the user gave the documents group by group.
        lists: By position, the frequency lists. In the corpus each is a stand-in that holds every type once.
        recipe: How the documents were read.
    """

    corpus: Corpus
    recipe: Recipe
    groups: Labels | None = None
    lists: Mapping[int, Text] = field(default_factory=dict)
    workers: int | None = None

    @property
    def columns(self) -> Mapping[str, Sequence[Any]]:
        return self.corpus.metadata.columns

    @property
    def listed(self) -> Sequence[str]:
        return self.corpus.listed

    @cached_property
    def subject(self) -> Subject:
        return Subject(self.corpus.text, Settings(workers=self.workers), self.corpus.offsets)

    @cached_property
    def words(self) -> Codes:
        words = np.diff(self.subject.word_offsets())
        words[list(self.lists)] = [text.word_frequencies().sum() for text in self.lists.values()]
        return words

    @property
    def lengths(self) -> Codes:
        return self.words

    @cached_property
    def has_order(self) -> Mask:
        return ~np.isin(np.arange(len(self.corpus)), list(self.lists))

    @property
    def vocabulary(self) -> Sequence[str]:
        return self.corpus.text.vocabulary

    def copies(self) -> Copies:
        return copies_of(self.subject)

    def zeros(self, dtype: DTypeLike) -> Any:
        return np.zeros(len(self.corpus), dtype)

    def names(self, documents: Codes) -> list[str]:
        return [self.corpus.names[at] for at in documents.tolist()]

    def corpus_of(self, documents: Codes) -> Corpus:
        return self.corpus if len(documents) == len(self.corpus) else self.corpus[documents]

    def excerpt_words(self, excerpts: Excerpts) -> Ids:
        starts = self.subject.word_offsets()[excerpts.documents] + excerpts.starts
        return self.subject.word_ids()[spanned(starts, excerpts.lengths)]

    def scan_words(self, visit: Callable[[WordBatch], None]) -> None:
        text, offsets = self.corpus.text, self.corpus.offsets
        words = np.arange(len(text.is_word), dtype=np.int32)
        number_of = np.where(text.is_word, words, mark_numbers(Lines.of(text.vocabulary)))
        for batch in in_batches(offsets[:-1], _TOKENS_SCANNED):
            own = offsets[batch.start : batch.stop + 1]
            visit(WordBatch.of(batch.start, text.ids[own[0] : own[-1]], own - own[0], number_of))

    def stretch_means(
        self, measures: Sequence[Measure], length: int | None, settings: Settings, wanted: Mask
    ) -> Columns:
        columns = stretch_means(self.corpus, measures, length, settings, wanted & self.has_order)
        for document, text in self.lists.items():
            if wanted[document]:
                for name, value in values_of(Subject(_drawn(text, length, settings.seed), settings), measures).items():
                    columns[name][document] = value
        return columns

    def joined(self, design: Design, owners: Codes, is_counted: Mask) -> tuple["HeldDocuments", Design]:
        """The counted documents of each owner as one, and their design. Those of one nest are then partners."""
        counted = np.flatnonzero(is_counted & (self.words > 0))
        _, firsts, numbers, sizes = np.unique(
            owners[counted], return_index=True, return_inverse=True, return_counts=True
        )
        firsts, joined_to = counted[firsts], np.full(len(owners), -1)
        joined_to[counted] = numbers
        names = [
            f"{name} and {size - 1:,} more" if size > 1 else name
            for name, size in zip(self.names(firsts), sizes, strict=True)
        ]
        nests = design.nests[firsts]
        items = None if design.items is None else nests
        joined = HeldDocuments(self.corpus.joined_by(joined_to, names), self.recipe, workers=self.workers)
        return joined, Design(design.names, design.groups[firsts], design.pairs, nests, items)

    def reading_notes(self) -> list[str]:
        """What the readers noted, with each kind of note once."""
        corpus = self.corpus
        notes = ([*encoding_notes(origin.encoding), *origin.notes] for origin, _ in corpus.own.values())
        return [*corpus.notes, *summed_notes([corpus.names[at] for at in corpus.own], notes)]

    def with_reading_notes(self, notes: Iterable[str]) -> list[str]:
        """The readers' notes, which also give causes, and then those of the others that are of another kind."""
        own = self.reading_notes()
        kinds = {Note.of(note).kind for note in own}
        return [*own, *(note for note in notes if Note.of(note).kind not in kinds)]


def _stand_in(text: Text) -> Text:
    return Text(np.arange(len(text.vocabulary), dtype=np.int32), text.vocabulary, text.is_word, origin=text.origin)


def _held(given: Any, workers: int | None) -> HeldDocuments:
    """A corpus, texts, or whatever `read_corpus` takes."""
    if isinstance(given, Text | Iterator):
        given = [given] if isinstance(given, Text) else list(given)
    if isinstance(given, str) and len(given.split()) > 1 and not (os.path.exists(given) or "*" in given):  # noqa: PTH110
        raise InputError(f"{given[:60]!r}: no such file; if this is the text itself, pass Text.from_string(it)")
    if isinstance(given, list | tuple) and not given:
        raise InputError("every group needs at least one text")
    if isinstance(given, list | tuple) and any(isinstance(each, Text) for each in given):
        texts = list(map(as_text, given))
        lists = {at: text for at, text in enumerate(texts) if not text.has_order}
        corpus = Corpus.of([text if text.has_order else _stand_in(text) for text in texts])
        return HeldDocuments(
            corpus,
            Recipe().with_inputs(each for text in texts for each in text.recipe.inputs),
            lists=lists,
            workers=workers,
        )
    corpus = given if isinstance(given, Corpus) else read_corpus(given, workers=workers)
    return HeldDocuments(corpus.as_listed or corpus, corpus.recipe, workers=workers)


def _under(group: str, corpus: Corpus) -> Corpus:
    """The corpus with its folders inside its group's, so that no two groups seem to share one."""
    if FOLDER not in corpus.metadata.columns:
        return corpus
    folders = [f"{group}/{folder}" if folder else group for folder in corpus.metadata[FOLDER]]
    return replace(corpus, metadata=Table("Metadata", {**corpus.metadata.columns, FOLDER: folders}))


def _named_groups(given: Any) -> dict[str, Any] | None:
    """The groups of a mapping, or of a list in which each text or path is one; None for one corpus."""
    if isinstance(given, Mapping):
        return dict(zip(distinct(map(str, given)), given.values(), strict=True))
    if isinstance(given, list | tuple) and all(isinstance(each, Text | str | os.PathLike) for each in given):
        names = (each.origin.name if isinstance(each, Text) else os.path.basename(each) for each in given)  # noqa: PTH119
        return dict(zip(distinct(names), given, strict=True))
    return None


def gather(given: Any, group_by: str | None = None, workers: int | None = None) -> HeldDocuments:
    """The documents of named groups, of a list in which each text is a group, or of one corpus."""
    if (named := _named_groups(given)) is None:
        whole = _held(given, workers)
        return replace(whole, corpus=replace(whole.corpus, names=distinct(whole.corpus.names)))
    if not named:
        raise InputError('pass the groups by name, as {"novels": [first, second], "laws": third}')
    parts = {}
    for name, members in named.items():
        # A path names itself in an error, but a document in a list has only its number.
        with nullcontext() if isinstance(members, str | os.PathLike) else naming(f"the group {name}"):
            parts[name] = _held(members, workers)
    corpus = Corpus.joined([part.corpus if group_by else _under(name, part.corpus) for name, part in parts.items()])
    groups: Labels = []
    lists: dict[int, Text] = {}
    for name, part in parts.items():
        lists |= {len(groups) + at: text for at, text in part.lists.items()}
        groups += [name] * len(part.corpus)
    notes = tuple(dict.fromkeys(note for part in parts.values() for note in part.corpus.notes))
    corpus = replace(corpus, names=distinct(corpus.names), notes=notes)
    recipe = reduce(Recipe.including, (part.recipe for part in parts.values()))
    return HeldDocuments(corpus, recipe, None if group_by else groups, lists, workers)
