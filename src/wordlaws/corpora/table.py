"""The tables of a corpus. They are built and read a batch at a time, as there may be millions of rows."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from wordlaws.core.columns import Column, Rows, recurring
from wordlaws.core.parallel import lazy_map
from wordlaws.core.results import FORMAT_VERSION
from wordlaws.core.tables import _FORMULA, Table, as_index
from wordlaws.corpora.outcome import Strings
from wordlaws.corpora.shelf import Shelf, ShelvedFrames
from wordlaws.readers.records.collection import Batch
from wordlaws.readers.records.record_files import short_cells
from wordlaws.readers.records.source import LATER_USE
from wordlaws.text.grouping import Lazy

_ROWS_IN_A_GROUP = 50_000

Names = Callable[[ArrayLike], list[str]]
"""A call that gives the names of documents by their numbers."""


def strings(cells: Sequence[str | None], name: str = "") -> Any:
    """A polars column of text."""
    try:
        return pl.Series(name, cells, pl.String)
    except UnicodeEncodeError:
        return pl.Series(name, [cell and cell.encode(errors="replace").decode() for cell in cells], pl.String)


def _compact(rows: pl.DataFrame) -> pl.DataFrame:
    """A few rows with their own strings, which would else keep those of their whole frame in memory."""
    return pl.DataFrame(rows.to_dict(as_series=False), rows.schema)


class Listing:
    """The documents' names, the facts about them as text, and why any could not be read."""

    def __init__(self, shelf: Shelf, *, is_text: bool) -> None:
        """`is_text` says that a batch's cells are already as a spreadsheet would show them."""
        self._shelf, self._batches, self._is_text = shelf, ShelvedFrames(shelf), is_text
        self._earlier_uses: Column = None
        self.facts: dict[str, str] = {}

    @property
    def size(self) -> int:
        return len(self._batches)

    def add(self, batch: Batch) -> None:
        errors = Strings.of(len(batch), None, batch.errors.items())
        columns = [strings(batch.names, "document"), strings(errors.distinct, "error").gather(errors.codes)]
        columns.append(pl.repeat(batch.encoding, len(batch), dtype=pl.String, eager=True).alias("encoding"))
        for name, cells in batch.columns.items():
            key = self.facts.setdefault(name, str(len(self.facts)))
            columns.append(strings(cells if self._is_text else short_cells(cells), key))
        self._batches.add(pl.DataFrame(columns))

    def number_repeated_names(self) -> None:
        """Once all the batches are in, give the names that a pass over their `Source` gives."""
        hashes, scratch = self._shelf.column(self.size, np.uint64), self._shelf.column(self.size, np.uint64)
        for rows, frame in zip(self._batches.slices(), self._batches.frames([0]), strict=True):
            hashes[rows] = frame.to_series().hash().to_numpy()
        self._earlier_uses = self._shelf.column(self.size, np.int32)
        for documents, _, earlier in recurring(hashes, scratch):
            self._earlier_uses[documents] = earlier

    def _numbered(self, names: pl.Series, documents: slice | Rows) -> pl.Series:
        uses = pl.Series(self._earlier_uses[documents] + 1)
        if uses.max() == 1:
            return names
        return names.zip_with(uses == 1, pl.select(pl.format(LATER_USE, names, uses)).to_series())

    def frames(self) -> Iterator[Any]:
        """For each batch: `document`, `error`, the `encoding` of `Batch`, and a column under each value of `facts`."""
        for rows, frame in zip(self._batches.slices(), self._batches.frames(), strict=True):
            absent = [pl.lit(None, pl.String).alias(key) for key in self.facts.values() if key not in frame.columns]
            yield frame.with_columns(absent, document=self._numbered(frame["document"], rows))

    def column(self, key: str) -> Any:
        return pl.concat([frame[key].cast(pl.String) for frame in self.frames()])

    def named(self, numbers: ArrayLike) -> Any:
        """The names of the documents with these numbers, as a polars column."""
        wanted, places = np.unique(np.asarray(numbers, np.int64), return_inverse=True)
        found = (_compact(frame).to_series() for frame in self._batches.taken(wanted, [0]))
        return self._numbered(pl.concat([strings([], "document"), *found]), wanted).gather(places)

    def names(self, numbers: ArrayLike) -> list[str]:
        return self.named(numbers).to_list()


class _ShelvedColumns(Lazy):
    """The columns of shelved frames, as lists or arrays. Those that are asked for are kept."""

    def __init__(self, frames: Iterable[pl.DataFrame], folder: Path | None) -> None:
        self.shelved, self.empty = ShelvedFrames(Shelf(folder)), pl.DataFrame()
        for frame in frames:
            self.shelved.add(frame)
            self.empty = frame.clear()
        super().__init__(self.empty.columns, self._column)
        self._kept: dict[str, Any] = {}

    def __reduce__(self) -> Any:
        return _ShelvedColumns, (list(self.shelved.frames()), None)

    def frames(self, *names: str) -> Iterator[pl.DataFrame]:
        return self.shelved.frames(list(map(self._names.index, names)))

    def _column(self, name: str) -> Any:
        if name not in self._kept:
            series = pl.concat(self.frames(name)).to_series()
            self._kept[name] = series.to_numpy(writable=True) if series.dtype.is_numeric() else series.to_list()
        return self._kept[name]


@dataclass(frozen=True, eq=False, repr=False)
class StoredTable(Table):
    """A table whose rows wait on disk if they are many. Its Parquet file names its format and `settings`."""

    columns: _ShelvedColumns
    settings: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(
        title: str, frames: Iterable[pl.DataFrame], folder: Path | None, settings: Mapping[str, Any], terms: Any = None
    ) -> "StoredTable":
        """From one or more frames with the same columns."""
        return StoredTable(title, _ShelvedColumns(frames, folder), terms or {}, settings)

    def __len__(self) -> int:
        return len(self.columns.shelved)

    def filled_rows(self, *names: str) -> dict[str, list[Any]]:
        """Some columns, in the rows where none of them is empty."""
        return pl.concat(_compact(frame.drop_nulls()) for frame in self.columns.frames(*names)).to_dict(as_series=False)

    def frame_of(self, numbers: Rows) -> Any:
        """The rows with these rising numbers, as a polars frame."""
        return pl.concat([self.columns.empty, *map(_compact, self.columns.shelved.taken(numbers))])

    def _with_rows(self, numbers: Rows) -> Table:
        rising, places = np.unique(numbers, return_inverse=True)
        return replace(self, columns=_ShelvedColumns([self.frame_of(rising)[places]], None))

    def taken(self, rows: Any) -> Table:
        return self._with_rows(np.arange(len(self))[as_index(rows)])

    def head(self, count: int) -> Table:
        return self._with_rows(np.arange(len(range(len(self))[:count])))

    def rows(self) -> Iterator[tuple[Any, ...]]:
        for frame in self.columns.shelved.frames():
            yield from frame.iter_rows()

    def to_polars(self) -> Any:
        return pl.concat(self.columns.shelved.frames())

    def write_parquet(self, path: Path) -> None:
        stamp = json.dumps({"format_version": FORMAT_VERSION, "settings": self.settings})
        options: Any = {"compression": "zstd", "compression_level": 1, "row_group_size": _ROWS_IN_A_GROUP}
        with self.columns.shelved.scanning(path.parent) as rows, path.open("wb") as file:
            try:
                rows.sink_parquet(file, metadata={"wordlaws": stamp}, **options)
            except pl.exceptions.ComputeError as error:  # so polars reports a full disk
                raise OSError(str(error).rpartition(": ")[2]) from error

    def write_csv(self, path: Path, workers: int | None) -> None:
        """What `save` writes as CSV, many times sooner."""
        with path.open("wb") as file:
            file.write(self.head(0).to_csv().encode("utf-8-sig"))
            file.writelines(lazy_map(_csv_rows, self.columns.shelved.frames(), workers=workers))


def _csv_rows(frame: pl.DataFrame) -> bytes:
    # polars would take some names for patterns.
    numbered, output = (column.alias(str(place)) for place, column in enumerate(frame)), io.BytesIO()
    inert = [_inert(column) if column.dtype == pl.String else column for column in numbered]
    pl.DataFrame(inert).write_csv(output, include_header=False)
    return output.getvalue()


def _inert(column: Any) -> Any:
    is_formula = column.str.contains(f"^{_FORMULA.pattern}")
    return ("'" + column).zip_with(is_formula, column).alias(column.name) if is_formula.any() else column
