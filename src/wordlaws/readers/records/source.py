"""Whatever holds many documents, with their metadata: locations, a data frame, or a list of strings or texts."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.errors import InputError
from wordlaws.core.files import FilePath
from wordlaws.core.notes import Note, summed_notes
from wordlaws.core.recipe import Input, Recipe, checksum_of
from wordlaws.core.tables import Table
from wordlaws.readers.records.collection import RECORDS_AT_ONCE, Batch, Collection, Content
from wordlaws.readers.records.columns import Columns, Wanted, folded
from wordlaws.readers.records.metadata import read_metadata
from wordlaws.readers.records.own_output import exclusion
from wordlaws.readers.records.record_files import ID_FIELDS, MASK, holds_records, record_labels, records_in
from wordlaws.text import Text
from wordlaws.text.corpus import Corpus
from wordlaws.text.ids import offsets_of

LATER_USE = "{} ({})"
"""How a document is named if its name is used for the second time, or more."""
_ITEMS_LOOKED_AT = 100
_LOCATION = re.compile(r"[!-~]+|[^\n]*[/\\*][^\n]*\.\w{1,8}")


def _is_table(given: object) -> bool:
    return isinstance(given, Mapping) or hasattr(given, "collect") or hasattr(given, "columns")


def _columns_of(table: Any) -> dict[str, list[Any]]:
    """The columns of a pandas or polars frame, a `Table` or a mapping, with None for what is absent."""
    if hasattr(table, "notna"):
        table = table.reset_index() if any(table.index.names) else table
        table = table.astype(object).where(table.notna(), None)
    elif hasattr(table, "collect"):
        table = table.collect()
    named = table.columns if isinstance(table, Table) else table
    columns = {str(name): _listed(named[name]) for name in getattr(named, "columns", named)}
    if len(set(map(len, columns.values()))) > 1:
        raise InputError("the columns differ in length; give each a value for every document")
    return columns


def _listed(cells: Any) -> list[Any]:
    if isinstance(cells, str | bytes) or not isinstance(cells, Iterable):
        raise InputError(f"a column must be a list with a value for each document, not this {type(cells).__name__}")
    plain = cells.to_list() if hasattr(cells, "to_list") else cells
    return [cell.tolist() if isinstance(cell, np.ndarray | np.generic) else cell for cell in plain]


def _are_locations(items: Sequence[Any]) -> bool:
    """Whether most items are paths or addresses, and not the documents themselves."""

    def is_one(item: Any) -> bool:
        if isinstance(item, str) and len(item) < 4096:
            return bool(_LOCATION.fullmatch(item)) or os.path.exists(item)  # noqa: PTH110
        return isinstance(item, os.PathLike)

    first = items[:_ITEMS_LOOKED_AT]
    return all(isinstance(item, str | os.PathLike) for item in first) and 2 * sum(map(is_one, first)) >= len(first)


def _batch_of(given: Sequence[Any], first: int, masks: Sequence[Any] | None = None, *, apart: bool = False) -> Batch:
    """Strings, lists of tokens or texts. All but the texts are named by their numbers, counted on from `first`."""
    if isinstance(given, Corpus):
        return Batch(given.names, given)
    texts = {place: item for place, item in enumerate(given) if isinstance(item, Text)}
    if not apart and len(texts) == len(given) and all(text.has_order for text in given):
        return _batch_of(Corpus.of(given), first)
    records = records_in(Columns(len(given), {"text": given, MASK: masks} if masks else {"text": given}), Wanted())
    contents: list[Content] = [body or None for body in records.bodies]
    names = list(map(str, record_labels({}, first, len(given))))
    for place, text in texts.items():
        contents[place], names[place] = text, text.origin.name
    return Batch(names, contents, errors={place: why for place, why in records.errors.items() if place not in texts})


class _Namer:
    """Numbers the later uses of a name. It keeps only a hash of each name that it has met once."""

    def __init__(self) -> None:
        self._seen: list[NDArray[np.int64]] = []
        self._uses: Counter[str] = Counter()

    def distinct(self, names: Sequence[str]) -> Sequence[str]:
        hashes = np.fromiter(map(hash, names), np.int64, len(names))
        order = hashes.argsort()
        ordered, is_known = hashes[order], np.zeros(len(names), np.bool_)
        for run in self._seen:
            is_known[order] |= run.take(run.searchsorted(ordered), mode="clip") == ordered
        self._remember(ordered)
        if not is_known.any() and np.diff(ordered).all():
            return names
        renamed = []
        for name, was_met in zip(names, is_known.tolist(), strict=True):
            uses = self._uses[name] = max(self._uses[name], was_met) + 1
            renamed.append(name if uses == 1 else LATER_USE.format(name, uses))
        return renamed

    def _remember(self, run: NDArray[np.int64]) -> None:
        """The hashes are kept in sorted runs of falling length, so that each is merged only a few times."""
        while self._seen and len(self._seen[-1]) <= len(run):
            run = np.append(self._seen.pop(), run)
            run.sort(kind="stable")
        self._seen += [run] if len(run) else []


class Source:
    """Documents with their metadata. Each pass streams any files anew.

    Attributes:
        locations: Empty if the documents are in memory.
        listed: The columns that came from the user's table of metadata.
        keeps_texts_apart: Whether given texts stay as they are. Merged into a corpus, they could not be divided.
    """

    def __init__(self, given: Any, text_column: str | None = None, encoding: str | None = None) -> None:
        self._text_column, self._encoding = text_column, encoding
        self._stored: Collection | None = None
        self._facts: Mapping[str, Sequence[Any]] = {}
        self._columns: Mapping[str, Sequence[Any]] = {}
        self._names: Sequence[str] | None = None
        self._items: Any = []
        self._earlier = Recipe()
        self.listed: tuple[str, ...] = ()
        self.locations: list[Any] = []
        self.keeps_texts_apart = False
        if isinstance(given, Corpus):
            self._items = replace(given, metadata=Table("Metadata", {}))
            self._names, self._columns = given.names, given.metadata.columns
            self.listed, self._earlier = given.listed, given.recipe
        elif _is_table(given):
            self._take_table(_columns_of(given))
        elif isinstance(given, str | os.PathLike):
            self.locations = [given]
        elif isinstance(given, Text | Iterable) and not isinstance(given, bytes):
            self._items = [given] if isinstance(given, Text) else _listed(given)
            if not hasattr(given, "to_list") and self._items and _are_locations(self._items):
                self.locations, self._items = self._items, []
        else:
            raise InputError(
                f"pass locations, a data frame, or a list of strings or Texts, not this {type(given).__name__}"
            )

    def _take_table(self, columns: dict[str, list[Any]]) -> None:
        wanted, known = Wanted(self._text_column), {folded(name): name for name in columns}
        if (found := next((name for name in wanted.names if name in known), None)) is None:
            raise InputError(f"the frame {wanted.missing(columns)}")
        self._items, self._columns = columns.pop(known[found]), columns
        if known.keys() & set(ID_FIELDS):
            self._names = list(map(str, record_labels(columns, 0, len(self._items))))

    def listing(self, metadata: Any = None, exclude: Iterable[FilePath] = ()) -> "Source":
        """Find the documents, and each one's row in `metadata`: a file, a frame or a mapping of columns."""
        list_together([self], metadata, exclude)
        return self

    def find(self, exclude: Iterable[FilePath]) -> None:
        """List the files, less those in `exclude` and the results of any run."""
        if self.locations:
            reading: Any = {"text_column": self._text_column, "encoding": self._encoding}
            self._stored = Collection(self.locations, **reading, is_excluded=exclusion(self.locations, exclude))

    @property
    def folder(self) -> str:
        """The folder that the documents' names start from."""
        return self._stored.folder if self._stored else ""

    def takes_rows_in_order(self, table: Table) -> bool:
        """Whether a table of metadata has a row for each document in turn, and no key."""
        has_key = self._names is not None and any(folded(name) in ID_FIELDS for name in table.columns)
        if self.locations or has_key:
            return False
        if len(table) != len(self._items):
            raise InputError(f"there are {len(self._items):,} documents, but {len(table):,} rows of metadata")
        return True

    def add_facts(self, facts: Mapping[str, Sequence[Any]], recipe: Recipe) -> None:
        """Take a cell of each column for each document, and the record of how those were matched."""
        self._facts, self.listed, self._earlier = facts, tuple(facts), self._earlier.including(recipe)

    def recipe(self, reading: Mapping[str, Any]) -> Recipe:
        """The documents' names and checksums, with the `reading` options that were given, and any metadata."""
        if self._stored:
            inputs = list(self._stored.inputs())
        elif isinstance(self._items, Corpus):
            return self._earlier
        else:
            texts = (each.recipe.inputs[0].checksum if isinstance(each, Text) else each for each in self._items)
            inputs = [Input("documents", checksum_of(*(f"{each}\0" for each in texts)))]
        return Recipe(
            inputs=tuple(replace(each, reading={"format": "documents", **reading}) for each in inputs)
        ).including(self._earlier)

    def extent(self) -> int:
        """The steps of progress in a pass, which its batches share."""
        return self._stored.extent() if self._stored else len(self._items)

    def is_files(self) -> bool:
        return bool(self._stored and self._stored.is_files())

    def has_only_text(self) -> bool:
        """Whether every fact was read from a file, and so is text or None."""
        return bool(self.locations)

    def table_notes(self) -> list[Note]:
        """After a pass: how any tables of documents were decoded."""
        return summed_notes(self._stored.table_notes, self._stored.table_notes.values()) if self._stored else []

    def unread_table(self, batch: Batch) -> str | None:
        """Why a table of documents in this batch could not be read at all."""
        tables = (place for place in batch.errors if self.locations and holds_records(batch.names[place]))
        return next((f"{batch.names[place]}: {batch.errors[place]}" for place in tables), None)

    def _in_memory(self) -> Iterator[Batch]:
        for first in range(0, len(self._items), RECORDS_AT_ONCE):
            rows = slice(first, first + RECORDS_AT_ONCE)
            columns = {name: cells[rows] for name, cells in self._columns.items()}
            batch = _batch_of(self._items[rows], first, columns.pop(MASK, None), apart=self.keeps_texts_apart)
            names = batch.names if self._names is None else self._names[rows]
            yield replace(batch, names=names, columns=columns, steps=len(batch))

    def as_named(self) -> Iterator[Batch]:
        """The batches, in which several documents may have one name."""
        first = 0
        for batch in self._stored if self._stored else self._in_memory():
            facts = {name: cells[first : first + len(batch)] for name, cells in self._facts.items()}
            yield replace(batch, columns={**batch.columns, **facts})
            first += len(batch)

    def __iter__(self) -> Iterator[Batch]:
        namer = _Namer()
        return (replace(batch, names=namer.distinct(batch.names)) for batch in self.as_named())


def list_together(sources: Sequence[Source], metadata: Any, exclude: Iterable[FilePath] = ()) -> None:
    """Find the documents of several sources, and match one table of metadata to them all."""
    is_file = isinstance(metadata, str | os.PathLike)
    exclude = [*exclude, metadata] if is_file else list(exclude)
    for source in sources:
        source.find(exclude)
    if metadata is None:
        return
    if not is_file:
        if not _is_table(metadata):
            raise InputError(
                f"metadata must be a file, a frame or a mapping of columns, not this {type(metadata).__name__}"
            )
        table = Table("metadata", _columns_of(metadata))
        recipe = Recipe(inputs=(Input.in_memory("metadata", repr(table.columns)),))
        if sources[0].takes_rows_in_order(table):
            sources[0].add_facts(table.columns, recipe)
            return
        metadata = table
    else:
        recipe = Recipe(inputs=(Input.of_file(metadata),))
    names = [[name for batch in source for name in batch.names] for source in sources]
    folders = [source.folder for source, own in zip(sources, names, strict=True) for _ in own]
    facts, notes = read_metadata(metadata, list(chain.from_iterable(names)), folders)
    ends = offsets_of(list(map(len, names))).tolist()
    for source, (start, stop) in zip(sources, pairwise(ends), strict=True):
        source.add_facts({name: cells[start:stop] for name, cells in facts.items()}, recipe.noting(notes))
