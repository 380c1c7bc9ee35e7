"""A table of numbers: its header, its body and its columns."""

from dataclasses import replace

import numpy as np

from wordlaws.core.errors import InputError
from wordlaws.core.notes import choice
from wordlaws.readers.tables.header import COUNT_HEADING, YEAR, column_kinds, find_header
from wordlaws.readers.tables.numerals import is_numeral
from wordlaws.readers.tables.summaries import start_of_notes
from wordlaws.readers.tables.table import SPACES, Rows

_ROWS_SAMPLED = 2000


def _upright(rows: Rows) -> Rows:
    """One row of numbers, as a column."""
    if len(rows) > 2:
        return rows
    last = list(filter(None, rows.row(-1)))
    has_numbers_above = len(rows) == 2 and any(is_numeral(cell) and not YEAR.fullmatch(cell) for cell in rows.row(0))
    if len(last) > 2 and all(map(is_numeral, last)) and not has_numbers_above:
        rows = rows.without(range(len(rows) - 1), "as the header")
        return replace(rows, columns=[last], lines=np.full(len(last), rows.lines[-1]))
    return rows


def _top(rows: Rows) -> list[list[str]]:
    """The first rows, with an empty one wherever the file skips lines."""
    top: list[list[str]] = []
    for index in range(min(len(rows), _ROWS_SAMPLED)):
        if index and rows.lines[index] > rows.lines[index - 1] + 1:
            top.append([])
        top.append(rows.row(index))
    return top


def _commented_header(rows: Rows) -> list[str] | None:
    cells = [cell.strip() for cell in rows.comment.split(None if rows.separator == SPACES else rows.separator or "\n")]
    return cells if len(cells) == len(rows.columns) and COUNT_HEADING.search(rows.comment) else None


class Grid:
    """A table of numbers.

    Attributes:
        numeric, textual: The columns that hold mostly numbers, and those that hold text in most rows.
        header: A heading for each column, or None.
        body: The rows under the header, less any that repeat it and any notes under them.
    """

    def __init__(self, rows: Rows) -> None:
        rows = _upright(rows)
        rows = rows.without(range(start_of_notes(rows), len(rows)), "as a note under the table")
        while not any(rows.columns[-1]):
            rows = replace(rows, columns=rows.columns[:-1])
        self.width = len(rows.columns)
        self.numeric, self.textual = column_kinds(rows.columns)
        if not self.numeric:
            raise InputError("holds no column of numbers; for a text, use `wordlaws analyze`")
        top = _top(rows)
        found = find_header(top, numeric=self.numeric)
        start = sum(map(bool, top[: found.start]))
        self.header = found.cells or _commented_header(rows)
        titles = start - bool(found.cells)
        if found.cells and all(YEAR.fullmatch(found.cells[column]) for column in self.numeric):
            rows = replace(
                rows, notes=(*rows.notes, choice(f"Line {rows.lines[titles]} was read as the header.", "header"))
            )
        rows = rows.without(range(titles), "as a title")
        rows = rows.where(np.arange(len(rows)) >= bool(found.cells))
        if self.header and self.header[self.numeric[-1]] in rows.columns[self.numeric[-1]]:
            repeats = [index for index, row in enumerate(rows.cells) if row == self.header]
            rows = rows.without(repeats, "as a repeat of the header")
        self.body = rows

    def heading(self, column: int) -> str:
        """A column's heading, as words."""
        return self.header[column].replace("_", " ") if self.header else ""

    def describe(self, *columns: int) -> str:
        """What messages call some columns."""
        return ", ".join(
            f"column {self.header[column]!r}" if self.header and self.header[column] else f"column {column + 1}"
            for column in columns
        )

    def find(self, wanted: str | int) -> int:
        """A column by its heading, or by its number from 1."""
        headings = [heading.casefold() for heading in self.header or ()]
        if str(wanted).casefold() in headings:
            return headings.index(str(wanted).casefold())
        if str(wanted).isdecimal() and 1 <= int(wanted) <= self.width:
            return int(wanted) - 1
        raise InputError(f"has no column {wanted!r}; numbers are in {self.describe(*self.numeric)}")
