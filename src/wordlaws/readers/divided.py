"""Reading documents and dividing each into its parts, while its string is still at hand."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from wordlaws.core.errors import InputError, MissingExtra
from wordlaws.core.notes import left_out, some_of, summed_notes
from wordlaws.core.tables import Table
from wordlaws.readers.batches import failure_note, languages_of, read_alone, read_documents, recipe_of
from wordlaws.readers.records.collection import Batch, Entry, cause_of
from wordlaws.readers.records.source import Source
from wordlaws.text import Text
from wordlaws.text.corpus import Corpus
from wordlaws.text.outline.dividing import (
    NoSuchParts,
    divide_documents,
    divide_text,
    division_notes,
    natural_groups,
    with_facts_of_wholes,
)
from wordlaws.text.outline.units import BY_BREAKS, Division, unit_named


class _Divider:
    """Divides batch after batch, and keeps count of what is lost."""

    def __init__(self, unit: Division, reading: Mapping[str, Any], workers: int | None) -> None:
        self._unit, self._reading, self._workers = unit, reading, workers
        self.words = 0
        self.failures: dict[str, str] = {}
        self.undivided: list[str] = []
        self.notes: dict[str, Sequence[str]] = {}

    def _together(self, batch: Batch) -> Iterator[Corpus]:
        whole, failed = read_documents(batch.names, batch.contents, languages_of(batch), self._reading)
        self._failed({batch.names[place]: error for place, error in failed.items()})
        self.words += int(whole.text.word_frequencies().sum())
        yield divide_documents(replace(whole, metadata=Table("Metadata", batch.columns)), self._unit)

    def _one_by_one(self, batch: Batch) -> Iterator[Corpus]:
        languages = languages_of(batch) or [None] * len(batch)
        needs_string = isinstance(self._unit, str) and self._unit not in BY_BREAKS
        for place, (name, content, language) in enumerate(zip(batch.names, batch.contents, languages, strict=True)):
            if content is None:
                continue
            try:
                options = {**self._reading, "language": language or self._reading["language"]}
                text = read_alone(name, content, options, self._workers, needs_string=needs_string)
                parts = divide_text(replace(text, origin=replace(text.origin, name=name)), self._unit)
            except NoSuchParts:
                self.undivided.append(name)
            except Exception as error:  # a file system or a library may raise anything
                self._failed({name: error})
            else:
                self.words += int(text.word_frequencies().sum())
                self.notes[name] = text.origin.notes
                facts = {column: [cells[place]] * len(parts) for column, cells in batch.columns.items()}
                yield with_facts_of_wholes(parts, facts)

    def _failed(self, errors: Mapping[str, Exception]) -> None:
        for name, error in errors.items():
            if isinstance(error, MissingExtra):
                raise error
            self.failures[name] = cause_of(error, name)

    def parts(self, batch: Batch) -> Iterator[Corpus]:
        self.failures |= {batch.names[place]: cause for place, cause in batch.errors.items()}
        needs_only_tokens = isinstance(self._unit, int) or self._unit in ("paragraph", "sentence")
        are_records = not isinstance(batch.contents, Corpus) and {Entry, Text}.isdisjoint(map(type, batch.contents))
        return self._together(batch) if needs_only_tokens and are_records else self._one_by_one(batch)


def read_divided(source: Source, unit: Division, reading: Mapping[str, Any], workers: int | None) -> Corpus:
    divider, source.keeps_texts_apart = _Divider(unit, reading, workers), True
    parts = [each for batch in source for each in divider.parts(batch) if len(each)]
    if not parts:
        causes = (f"{name}: {cause}" for name, cause in divider.failures.items())
        name = divider.undivided[0] if divider.undivided else "each document"
        raise InputError(next(causes)) if divider.failures else NoSuchParts(name, unit)
    corpus = Corpus.joined(parts)
    notes = [*summed_notes(divider.notes, divider.notes.values()), *division_notes(corpus, unit, divider.words)]
    notes += source.table_notes()
    if divider.undivided:
        notes.append(left_out(f"Left out, as no {unit_named(unit)} were found there: {some_of(divider.undivided)}."))
    if divider.failures:
        notes.append(failure_note(divider.failures, "are left out"))
    recipe, listed = recipe_of(source, reading, corpus), source.listed or natural_groups(corpus)
    return replace(corpus, notes=recipe.left_out, listed=listed, made_by=recipe).noting(*notes)
