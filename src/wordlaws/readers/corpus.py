"""From batches of documents to a `Corpus`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from wordlaws.core.errors import InputError, MissingExtra, TooLittleData
from wordlaws.core.files import FilePath
from wordlaws.core.tables import Table
from wordlaws.readers.batches import failure_note, languages_of, read_documents, recipe_of
from wordlaws.readers.divided import read_divided
from wordlaws.readers.extraction import ReadKeywords
from wordlaws.readers.parts import Parting
from wordlaws.readers.reading import checked_options
from wordlaws.readers.records.collection import cause_of
from wordlaws.readers.records.source import Source, list_together
from wordlaws.text.corpus import Corpus
from wordlaws.text.outline.units import Division


def _read_source(source: Source, reading: Mapping[str, Any], workers: int | None) -> Corpus:
    failures: dict[str, str] = {}
    parts, unread, first = [], [], 0
    for batch in source:
        part, failed = read_documents(batch.names, batch.contents, languages_of(batch), reading, workers=workers)
        for error in failed.values():
            if isinstance(error, MissingExtra):
                raise error
        causes = {place: cause_of(error, batch.names[place]) for place, error in failed.items()} | dict(batch.errors)
        failures |= {batch.names[place]: causes[place] for place in sorted(causes)}
        unread += [first + place for place in causes]
        parts.append(replace(part, metadata=Table("Metadata", batch.columns)))
        first += len(batch)
    if len(unread) == first:
        raise (InputError if failures else TooLittleData)(
            next((f"{name}: {cause}" for name, cause in failures.items()), "there are no documents")
        )
    notes = [failure_note(failures, "are left out" if source.locations else "are empty")] if failures else []
    notes += source.table_notes()
    corpus = Corpus.joined(parts)
    recipe = recipe_of(source, reading, corpus)
    corpus = replace(corpus, notes=(*recipe.left_out, *notes), listed=source.listed, made_by=recipe.noting(notes))
    if not (unread and source.locations):
        return corpus
    # The documents that were not read have no tokens, so both corpora can hold one text.
    return replace(corpus[np.delete(np.arange(first), unread)], text=corpus.text, as_listed=corpus)


def read_corpora(
    sources: Sequence[tuple[Any, Any]],
    parting: Parting,
    *,
    metadata: Any,
    exclude: Sequence[FilePath],
    workers: int | None,
) -> list[Corpus]:
    """A corpus for each source with its options, and one table of metadata for them all."""
    readings = [checked_options(options) for _, options in sources]
    listings = [
        Source(given, each["text_column"], each["encoding"]) for (given, _), each in zip(sources, readings, strict=True)
    ]
    list_together(listings, metadata, exclude)
    corpora = (
        read_divided(listing, parting.divide, reading, workers)
        if parting.divide
        else _read_source(listing, reading, workers)
        for listing, reading in zip(listings, readings, strict=True)
    )
    return list(map(parting.selected_and_pooled, corpora))


def read_corpus(
    source: Any,
    *,
    metadata: Any = None,
    divide: Division | None = None,
    where: Mapping[str, Any] | None = None,
    pool: str | Sequence[str] | None = None,
    exclude: Sequence[FilePath] = (),
    workers: int | None = None,
    **options: Unpack[ReadKeywords],
) -> Corpus:
    """Many documents, in memory.

    A file or a record that cannot be read is left out, and `notes` says so. An empty row of a frame or a list
    stays, as an empty document, so that positions still match.

    Of a list, strings are locations if at least half look like paths; otherwise each item is a document. Hidden files
    and the results of any run are passed over, and links to folders are not followed. A web address that ends in `/` is
    a folder.

    Args:
        source: Folders, globs, documents and tables of documents; a pandas or polars frame; or a list of strings
            or of `Text`s.
        metadata: A file, frame or mapping of columns with a row for each document. One column names the documents,
            unless they are in memory and the rows in their order. A column "language" sets each one's language.
        divide: Take each text's parts as the documents; see `Text.divide`. A text that has none is left out.
        where: Keep only the documents that have, in each of these columns, this value or one of a list of values.
        pool: Then join the documents that share their value in this column, or in these; see `Corpus.pool`.
        exclude: Local files and folders that are not documents.
        options: Those of `read`. `text_column` names the column of a table or frame that holds the text.

    Example:
        >>> posts = wl.read_corpus(["A cat sat.", "A cat ran.", "Dogs bark."], metadata={"pet": ["cat", "cat", "dog"]})
        >>> len(posts.filter(pet="cat")), posts[2].tokens()
        (2, ['dogs', 'bark', '.'])
    """
    parting = Parting(divide, where, pool)
    [corpus] = read_corpora([(source, options)], parting, metadata=metadata, exclude=exclude, workers=workers)
    return corpus
