"""A text from start to end: chosen measures along it, its chapters and its breaks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from wordlaws.comparison.length import stretch_values
from wordlaws.core.errors import TooLittleData
from wordlaws.core.results import Result, attempt, bulk
from wordlaws.core.tables import Table, Term
from wordlaws.measures import Measure, Subject
from wordlaws.measures.catalogue import terms_of
from wordlaws.measures.engine import UNDEFINED, value_of
from wordlaws.studies.text.breaks import BLOCK, Break, Cuts, threshold
from wordlaws.text.outline.locating import chapter_starts
from wordlaws.text.stretches import stretches

USUAL_MEASURES = ("mattr", "mean_word_length", "sentence_length")
_SHORTEST_STRETCH, _FEWEST_STRETCHES, _MOST_STRETCHES = 250, 5, 60
_NEAR_A_CHAPTER, _OPENING_WORDS = 200, 6
_BREAK_TERMS = {
    "word": Term("words before it", ""),
    "strength": Term("strength", "How much the common words change there; about 1 where nothing changes."),
    "threshold": Term("threshold", "At least 95% of English novels of this length have no cut so strong."),
    "chapter": Term("chapter", ""),
    "into_chapter": Term("words into it", "0 if the break is at the chapter's start."),
    "opening": Term("first words after it", ""),
    "rising": Term("words that rise", "Over 5,000 to 80,000 words on each side, and no further than the next break."),
    "falling": Term("words that fall", ""),
}


def _stretch_length(words: int, measures: Sequence[Measure], window: int) -> int:
    """Long enough for each measure and for MATTR's window, unless that leaves too few stretches."""
    needs = [window, *(each.least for each in measures)]
    met = [need for need in needs if need * _FEWEST_STRETCHES <= words]
    return max(_SHORTEST_STRETCH, words // _MOST_STRETCHES, *met)


def _along(subject: Subject, measures: Sequence[Measure], length: int) -> tuple[Table, dict[str, str]]:
    """The measures in each stretch; and for those that have no value in any, the reason."""
    text = subject.text
    found = stretches(text, np.array([0, len(text)]), length)
    columns, missing = {"word": length * np.arange(len(found.starts)) + length // 2}, {}
    for measure, values in zip(measures, stretch_values(text, found, measures, subject.settings).T, strict=True):
        if np.isnan(values).all():
            first = Subject(text.part(found.starts[0], found.stops[0]), subject.settings)
            missing[measure.name] = value_of(first, measure).missing or UNDEFINED
        else:
            columns[measure.name] = values
    return Table("Along the text", columns, terms_of(measures) | {"word": Term("middle of the stretch", "")}), missing


def _break_table(breaks: Sequence[Break], subject: Subject, chapters: Sequence[tuple[int, str]]) -> Table:
    """A break within a few sentences of a chapter's start is put at that start, so that it names the right chapter."""
    rows, words, vocabulary = [], subject.word_ids(), subject.text.vocabulary
    for each in breaks:
        nearest = min((start for start, _ in chapters), key=lambda start: abs(start - each.word), default=each.word)
        word = nearest if abs(nearest - each.word) <= _NEAR_A_CHAPTER else each.word
        within = next(((title, word - start) for start, title in reversed(chapters) if start <= word), (None, None))
        opening = " ".join(vocabulary[at] for at in words[word : word + _OPENING_WORDS])
        changed = (", ".join(vocabulary[at] for at in ids) for ids in (each.rising, each.falling))
        rows.append((word, each.strength, threshold(len(words)), *within, opening, *changed))
    return Table("Breaks", {name: [row[at] for row in rows] for at, name in enumerate(_BREAK_TERMS)}, _BREAK_TERMS)


class Profile(Result, stored_as="profile"):
    """How a text changes from start to end. In each table, `word` is the number of words before a place.

    Attributes:
        along: The middle of each stretch (chunk) of `stretch_length` words, and the measures' values in it.
        chapters: Each chapter's start and `title`.
        breaks: Each break's `strength`, the `threshold`, its `chapter` and the words `into_chapter`, and the words
            `rising` and `falling` most. Files have the `opening` words after it only with `quotes`.
        cuts: The `strength` of a cut at every thousandth word; None if the breaks are `missing`.
        threshold: A cut above it is sharper than any in 95% of English novels of this length.
        missing: Why a measure, or the search for "breaks", was left out.
    """

    words: int
    stretch_length: int
    along: Table
    chapters: Table
    breaks: Table
    cuts: Table | None = bulk()
    threshold: float | None
    missing: dict[str, str]

    @classmethod
    def of(cls, subject: Subject, measures: Sequence[Measure]) -> Self:
        words = subject.word_ids()
        if len(words) < (fewest := _FEWEST_STRETCHES * _SHORTEST_STRETCH):
            raise TooLittleData(f"it needs {fewest:,} words, and there are {len(words):,}")
        length = _stretch_length(len(words), measures, subject.settings.window)
        along, missing = _along(subject, measures, length)
        chapters = chapter_starts(subject.text)
        cuts = attempt(lambda: Cuts(words), "breaks", missing)
        return cls(
            words=len(words),
            stretch_length=length,
            along=along,
            chapters=Table("Chapters", {"word": [at for at, _ in chapters], "title": [title for _, title in chapters]}),
            breaks=_break_table(cuts.breaks() if cuts else [], subject, chapters),
            cuts=Table("Cuts", {"word": BLOCK * cuts.places, "strength": cuts.strengths.max(axis=0)}) if cuts else None,
            threshold=threshold(len(words)) if cuts else None,
            missing=missing,
        )

    def without_quotes(self) -> Self:
        places = {name: cells for name, cells in self.breaks.columns.items() if name != "opening"}
        return replace(self, breaks=replace(self.breaks, columns=places))

    def summary(self) -> list[Table]:
        return [self.breaks, self.along]

    def tables(self) -> dict[str, Table]:
        tables = {"breaks": self.breaks, "along": self.along, "chapters": self.chapters, "cuts": self.cuts}
        return {name: table for name, table in tables.items() if table}
