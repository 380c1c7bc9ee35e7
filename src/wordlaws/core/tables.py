"""Named columns, shown in a terminal or a notebook and saved for spreadsheets."""

import csv
import html
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from wordlaws.core.errors import InputError, check_choice
from wordlaws.core.estimate import Estimate, decimals_for, format_bound, format_number, format_rounded
from wordlaws.core.extras import require
from wordlaws.core.files import FilePath, write_file

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
ROWS_SHOWN = 60
BEFORE = "before"
"""The column of a concordance that leads up to its match, and so is set to the right."""
NAMING_COLUMNS = ("figure", "statistic")
_ROUNDED_COLUMNS = ("value", "mean", "difference", "distance", "slope", "low", "high", "shuffled")
# Numbers under these headings are no amounts, so their thousands are not grouped.
PLAIN_HEADINGS = ("year", "decade", "date", "trend", "id", "seed")
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_575, 16_384, 32_767
# Marks alone, such as a dash, call nothing in a spreadsheet.
_FORMULA = re.compile(r"\s*[=+\-@]\W*\w")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Text with the characters that drive terminals or break XML spelled out as escapes."""
    return text if text.isprintable() else _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def display_width(text: str) -> int:
    """The width of text in half-width cells."""
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else unicodedata.category(character) != "Mn"
        for character in text
    )


def _format_measured(value: float, decimals: int | None) -> str:
    """A count is exact for its text, so it keeps its digits however wide its interval."""
    return format_rounded(value, max(decimals, 0) if decimals is not None and value % 1 == 0 else decimals)


def format_cell(cell: Any) -> str:
    """A cell as people read it."""
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, Estimate) and cell.at_floor:
        return f"< {format_bound(cell)}"
    if isinstance(cell, Estimate) and cell.interval:
        return _format_measured(cell, decimals_for(*cell.interval))
    return format_number(float(cell)) if isinstance(cell, int | float) else printable(str(cell))


def _plain_cell(cell: Any) -> Any:
    if isinstance(cell, float | np.floating):
        return None if math.isnan(cell) else float(cell)
    return cell.item() if isinstance(cell, np.generic) else cell


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def as_written(cell: str) -> str:
    """A cell of one of our CSV files, less the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def as_index(rows: Any) -> Any:
    """Row numbers or a mask, as NumPy takes them. A data frame's mask may have empty cells, which choose no row."""
    if isinstance(rows, slice):
        return rows
    index = np.asarray(rows)
    if index.dtype == object and not set(map(type, index)) & {int, np.int64, str}:
        return np.array([cell is True or cell is np.True_ for cell in index], np.bool_)
    return index if len(index) else index.astype(int)


class Term(NamedTuple):
    """What a name in a table stands for."""

    label: str
    meaning: str


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Columns of equal length, each a list or an array. None and NaN are empty cells.

    `terms` explains the headings, and the names in a column called figure or statistic. Files keep the names.
    """

    title: str
    columns: Mapping[str, Any]
    terms: Mapping[str, Term] = field(default_factory=dict)

    @classmethod
    def from_rows(cls, title: str, rows: Iterable[Mapping[str, Any]]) -> Self:
        """A table from one mapping a row; a row may leave columns out."""
        rows = list(rows)
        names = dict.fromkeys(name for row in rows for name in row)
        return cls(title, {name: [row.get(name) for row in rows] for name in names})

    @classmethod
    def of_estimates(cls, title: str, estimates: Mapping[str, float]) -> Self:
        """A row for each number, with whatever its `Estimate` knows."""
        rows = []
        for name, value in estimates.items():
            known = value if isinstance(value, Estimate) else Estimate(value)
            low, high = known.interval or (None, None)
            row = {"figure": name, "value": value, "low": low, "high": high}
            rows.append(row | {"shuffled": known.shuffled, "missing": known.missing})
        columns = cls.from_rows(title, rows).columns
        return cls(title, {name: cells for name, cells in columns.items() if set(cells) != {None}})

    def explained(self, terms: Mapping[str, Term]) -> Self:
        """This table with more `terms`."""
        return replace(self, terms={**self.terms, **terms})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, column: str) -> Any:
        return self.columns[column]

    def head(self, count: int) -> "Table":
        """The first `count` rows."""
        return replace(self, columns={name: cells[:count] for name, cells in self.columns.items()})

    def taken(self, rows: Any) -> "Table":
        """Some of the rows, by their numbers or by a mask."""
        arrays = {
            name: np.asarray(cells, object if isinstance(cells, list) else None) for name, cells in self.columns.items()
        }
        index = as_index(rows)
        return replace(self, columns={name: cells[index] for name, cells in arrays.items()})

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """The rows, as tuples of plain Python values."""
        return zip(*(map(_plain_cell, cells) for cells in self.columns.values()), strict=True)

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows, as mappings from column name to value."""
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows()]

    def _typed_columns(self) -> dict[str, list[Any]]:
        """Plain columns for a data frame, in which a column that mixes text and numbers is all text."""
        columns = {name: list(map(_plain_cell, cells)) for name, cells in self.columns.items()}
        return {
            name: [cell if cell is None else str(cell) for cell in cells]
            if any(isinstance(cell, str) for cell in cells)
            else cells
            for name, cells in columns.items()
        }

    def to_polars(self) -> Any:
        """The table as a polars DataFrame."""
        import polars

        return polars.DataFrame(self._typed_columns(), strict=False)

    def to_pandas(self) -> Any:
        """The table as a pandas DataFrame."""
        return require("pandas", extra="pandas", purpose="to_pandas").DataFrame(self._typed_columns())

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """The rows as mappings, which is what `pandas.DataFrame(table)` reads."""
        return iter(self.to_dicts())

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        """The table for `polars.DataFrame(table)`, and for whatever else reads Arrow."""
        return self.to_polars().__arrow_c_stream__(requested_schema)

    def to_csv(self, separator: str = ",") -> str:
        """The table as CSV. Text that a spreadsheet would take for a formula gets a leading apostrophe."""
        output = io.StringIO()
        writer = csv.writer(output, delimiter=separator, lineterminator="\n")
        writer.writerow(map(_inert, self.columns))
        writer.writerows(map(_inert, row) for row in self.rows())
        return output.getvalue()

    def save(self, path: FilePath) -> None:
        """Write CSV, TSV, xlsx or Parquet, as the extension says."""
        suffix = Path(path).suffix.lower()
        check_choice("a table's extension", suffix, TABLE_SUFFIXES)
        if suffix == ".xlsx":
            save_workbook({self.title: self}, path)
        elif suffix == ".parquet":
            output = io.BytesIO()
            self.to_polars().write_parquet(output)
            write_file(path, output.getvalue())
        else:
            # Without the byte order mark, Excel reads UTF-8 in the machine's legacy code page.
            write_file(path, "\ufeff" + self.to_csv("\t" if suffix == ".tsv" else ","))

    def written(self) -> dict[str, list[str]]:
        """The cells as people read them. Those of a row with an interval have the digits that it supports."""
        written: dict[str, list[str]] = {name: [] for name in self.columns}
        for row, given in zip(self.to_dicts(), zip(*self.columns.values(), strict=True), strict=True):
            decimals = decimals_for(row.get("low"), row.get("high"))
            for (name, cell), known in zip(row.items(), given, strict=True):
                if decimals is not None and name in _ROUNDED_COLUMNS and cell is not None:
                    cell = (_format_measured if name == "value" else format_rounded)(cell, decimals)
                elif name.lower() in PLAIN_HEADINGS and type(cell) in (int, float):
                    cell = str(int(cell)) if cell % 1 == 0 else f"{cell:g}"
                is_estimate = isinstance(known, Estimate) and isinstance(cell, float)
                written[name].append(format_cell(known if is_estimate else cell))
        return written

    def _shown(self, spell: Callable[[str, Term | None], str]) -> tuple[list[list[str]], list[bool], str]:
        """The header and first rows as `spell` writes them, which columns hold text, and a line on the rest."""
        head = self.head(ROWS_SHOWN)
        columns = [
            [spell(printable(name), self.terms.get(name))]
            + [spell(cell, self.terms.get(cell) if name in NAMING_COLUMNS else None) for cell in cells]
            for name, cells in head.written().items()
        ]
        textual = [name != BEFORE and any(isinstance(cell, str) for cell in head[name]) for name in head.columns]
        rest = f"and {hidden:,} more row{'s' * (hidden > 1)}" if (hidden := len(self) - len(head)) else ""
        return [list(row) for row in zip(*columns, strict=True)] or [[]], textual, rest

    def __repr__(self) -> str:
        rows, textual, rest = self._shown(
            lambda text, term: f"{printable(term.label)} [{text}]" if term and term.label != text else text
        )
        rows[0] = list(map(printable, self.columns))  # labels would make the columns too wide
        widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
        lines = [printable(self.title)]
        for row in rows:
            padded = []
            for cell, width, left in zip(row, widths, textual, strict=True):
                padding = " " * (width - display_width(cell))
                padded.append(cell + padding if left else padding + cell)
            lines.append(("  " + "  ".join(padded)).rstrip())
        return "\n".join([*lines, f"  {rest}"] if rest else lines)

    def _repr_html_(self) -> str:
        rows, textual, rest = self._shown(_html_cell)
        lines = [f"<table><caption>{html.escape(printable(self.title))}</caption>"]
        for number, row in enumerate(rows):
            tag = "td" if number else "th"
            cells = (
                f'<{tag} style="text-align:{"left" if left else "right"}">{cell}</{tag}>'
                for cell, left in zip(row, textual, strict=True)
            )
            lines.append(f"<tr>{''.join(cells)}</tr>")
        if rest:
            lines.append(f'<tr><td colspan="{len(textual)}">{rest}</td></tr>')
        return "\n".join([*lines, "</table>"])


def _html_cell(text: str, term: Term | None) -> str:
    if term is None:
        return html.escape(text)
    label, meaning = (html.escape(printable(words)) for words in term)
    return f"<details><summary>{label}</summary>{meaning} <code>{html.escape(text)}</code></details>"


def save_workbook(tables: Mapping[str, Table], path: FilePath) -> None:
    """Write an xlsx file with a sheet for each table. Text is never stored as a formula or a link."""
    import xlsxwriter

    remedy = "at most; write .csv or .parquet"
    if any(len(table) > _SHEET_ROWS or len(table.columns) > _SHEET_COLUMNS for table in tables.values()):
        raise InputError(f"{path}: a sheet holds {_SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns {remedy}")
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        for number, (name, table) in enumerate(tables.items(), start=1):
            title = re.sub(r"[^\w ]+", " ", name).strip()[:31]
            taken = title.lower() in {sheet.name.lower() for sheet in workbook.worksheets()}
            sheet = workbook.add_worksheet(f"{title[:25]} {number}" if taken or not title else title)
            for row, cells in enumerate([tuple(table.columns), *table.rows()]):
                for column, cell in enumerate(cells):
                    if isinstance(cell, int | float) and math.isfinite(cell):
                        sheet.write(row, column, cell)
                    elif cell is not None and sheet.write_string(row, column, str(cell)) < 0:  # it was cut
                        place = f"row {row + 1:,}, column {column + 1} of {name!r} has {len(str(cell)):,} characters"
                        raise InputError(f"{path}: {place}, and a cell holds {_CELL_CHARACTERS:,} {remedy}")
    write_file(path, output.getvalue())
