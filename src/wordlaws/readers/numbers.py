"""A column of numbers, a histogram or a frequency table, out of a user's table."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wordlaws.errors import InputError
from wordlaws.readers.numerals import DecimalMark, is_numeral, parse_numerals
from wordlaws.readers.source import Source, read_bytes, source_name
from wordlaws.readers.table import SPACES, Rows, parse_rows
from wordlaws.tables import as_written

_COUNT_HEADING = re.compile(
    r"(?i)\b(counts?|freq\w*|occurrences?|times|n|f|number|num|anzahl|häufigkeit)\b|頻度|频率|頻率|频次|回数|次数|次數|出現|度数|빈도"
)
_INDEX_HEADING = re.compile(r"(?i)rank|index|id|row|no\.?|#|unnamed: 0|順位|番号|序号|排名|순위|")
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt|合計|合计|総計|总计|總計|합계):?")
_BAD_VALUE = re.compile(r"(?i)[-+]?(nan|inf(inity)?)|#?n/?a|null|none|#\S+[!?]|[-–?]")
_ROWS_SAMPLED = 1000


@dataclass(frozen=True)
class Numbers:
    """What a table holds.

    Attributes:
        counts: How often each value occurs, if the table is a histogram.
        labels: What each value belongs to, if the table has a column of text.
        notes: How the table was understood, in sentences.
    """

    name: str
    values: NDArray[np.float64]
    counts: NDArray[np.float64] | None
    labels: list[str] | None
    notes: tuple[str, ...]


def _rises(cells: list[str]) -> bool:
    try:
        return all(float(above) < float(below) for above, below in pairwise(cells))
    except ValueError:
        return False


class _Grid:
    """A table with its header and its body told apart."""

    def __init__(self, rows: Rows) -> None:
        cells, lines = rows.cells, rows.lines
        if len(cells) <= 2 and len(cells[-1]) > 2 and all(map(is_numeral, filter(None, cells[-1]))):
            cells, lines = [[cell] for cell in cells[-1]], lines[-1:] * len(cells[-1])  # one row of numbers
        self.width = max(map(len, cells))
        cells = [row if len(row) == self.width else row + [""] * (self.width - len(row)) for row in cells]
        sample = cells[len(cells) // 3 :][:: len(cells) // _ROWS_SAMPLED + 1]
        self.numeric, self.textual = [], []
        for column in range(self.width):
            filled = [row[column] for row in sample if row[column]] or [row[column] for row in cells[1:] if row[column]]
            if 2 * sum(map(is_numeral, filled)) > len(filled):
                self.numeric.append(column)
            elif 2 * len(filled) > len(sample):
                self.textual.append(column)
        start = next((index for index, row in enumerate(cells) if self._is_data(row)), None)
        if start is None:
            raise InputError("holds no column of numbers; for a text, use `wordlaws analyze`")
        while start and _BAD_VALUE.fullmatch(cells[start - 1][self.numeric[-1]]):
            start -= 1  # it must be reported, and not pass for a heading
        self.header = cells[start - 1] if start and sum(map(bool, cells[start - 1])) >= len(self.numeric) - 1 else None
        if self.header and not self.header[self.numeric[-1]]:
            self.header = None
        body = [index for index in range(start, len(cells)) if cells[index] != self.header]
        self.body, self.lines = [cells[index] for index in body], [lines[index] for index in body]

    def _is_data(self, row: list[str]) -> bool:
        filled = [row[column] for column in self.numeric if row[column]]
        return len(filled) >= min(2, len(self.numeric) or 1) and all(map(is_numeral, filled))

    def heading(self, column: int) -> str:
        return self.header[column].replace("_", " ") if self.header else ""

    def describe(self, column: int) -> str:
        return f"column {self.header[column]!r}" if self.header and self.header[column] else f"column {column + 1}"

    def find(self, wanted: str | int) -> int:
        """A column by its heading, or by its number from 1."""
        headings = [heading.casefold() for heading in self.header or ()]
        if str(wanted).casefold() in headings:
            return headings.index(str(wanted).casefold())
        if str(wanted).isdecimal() and 1 <= int(wanted) <= self.width:
            return int(wanted) - 1
        raise InputError(f"has no column {wanted!r}; numbers are in {', '.join(map(self.describe, self.numeric))}")

    def named(self, values: str | int | None, counts: str | int | None) -> tuple[int, int | None]:
        """The columns that the user names. The values may be left out if only one column is left for them."""
        count_column = None if counts is None else self.find(counts)
        left = [column for column in self.numeric if column != count_column] if values is None else [self.find(values)]
        if len(left) != 1:
            raise InputError("name the column of values too, with --column")
        return left[0], count_column

    def numbers_rows(self, column: int) -> bool:
        """Whether a column only numbers the rows."""
        if self.header:
            return bool(_INDEX_HEADING.fullmatch(self.header[column]))
        cells = [row[column] for row in self.body]
        counts_up = cells == [str(number + 1) for number in range(len(cells))]
        return counts_up or bool(self.textual and _rises(cells))

    def labels(self, rows: list[int]) -> list[str] | None:
        """The column of words: of several with text, the one least like codes, which are ASCII."""
        if not self.textual:
            return None
        column = min(self.textual, key=lambda each: sum(row[each].isascii() for row in self.body))
        return [as_written(self.body[index][column]) for index in rows]

    def choose(self) -> tuple[int, int | None]:
        """The column of values and, for a histogram, the column of their counts."""
        left = [column for column in self.numeric if not self.numbers_rows(column)] or self.numeric
        if len(self.numeric) == 2 and not self.textual:
            first, second = self.numeric
            distinct = len({row[first] for row in self.body}) == len(self.body)
            if self.header:
                if _COUNT_HEADING.search(self.heading(second)) and first in left:
                    return first, second
                if _COUNT_HEADING.search(self.heading(first)) and len(left) == 2:
                    return second, first
            elif distinct and all(row[second].isdecimal() for row in self.body):
                falling = all(int(above[second]) >= int(below[second]) for above, below in pairwise(self.body))
                if first in left or not falling:
                    return first, second
                raise InputError(
                    "could be ranks with frequencies (--column 2) or values with counts (--column 1 --counts 2)"
                )
        counted = [column for column in left if _COUNT_HEADING.search(self.heading(column))]
        for candidates in (left, counted if self.textual else []):
            if len(candidates) == 1:
                return candidates[0], None
        raise InputError(
            f"has numbers in {', '.join(map(self.describe, left))}; choose with --column, and --counts for a histogram"
        )


def _commas_are_in_numbers(rows: Rows, decimal: DecimalMark | None) -> bool:
    """Whether lines like 12,5 under at most a one-cell header are single numbers, not pairs."""
    body = [row for row in rows.cells if row[0][-1:].isdecimal()]
    if rows.separator not in (",", SPACES) or not all(is_numeral(rows.separator.join(row)) for row in body):
        return False
    above = rows.cells[rows.cells.index(body[0]) - 1] if body and rows.cells[0] != body[0] else None
    if not body or (above and len(above) > 1 and rows.separator == ","):
        return False
    repeats = len({row[0] for row in body}) < len(body)
    return repeats or decimal == rows.separator or any(len(row) == 1 for row in body)


def _numbers(rows: Rows, column: str | int | None, counts: str | int | None, decimal: DecimalMark | None) -> Numbers:
    grid = _Grid(rows)
    value_column, count_column = grid.choose() if column is None and counts is None else grid.named(column, counts)
    used = [value_column] if count_column is None else [value_column, count_column]
    kept = [index for index, row in enumerate(grid.body) if any(row[each] for each in used[-1:])]
    notes = [f"The values are {grid.describe(value_column)}."] if grid.width > 1 else []
    if count_column is not None:
        notes.append(f"{grid.describe(count_column).capitalize()} says how often each occurs.")
    if len(kept) < len(grid.body):
        notes.append(f"{len(grid.body) - len(kept):,} rows with an empty cell were left out.")

    def parsed(each: int) -> NDArray[np.float64]:
        cells, lines = [grid.body[index][each] for index in kept], [grid.lines[index] for index in kept]
        return parse_numerals(cells, lines, separator=rows.separator, decimal=decimal)

    if len(kept) > 2 and any(map(_TOTAL.fullmatch, grid.body[kept[-1]])):
        amounts = parsed(used[-1])
        if count_column is not None or np.isclose(amounts[:-1].sum(), amounts[-1]):
            kept.pop()
            notes.append("The row of totals was left out.")
    occurrences = None if count_column is None else parsed(count_column)
    return Numbers(rows.name, parsed(value_column), occurrences, grid.labels(kept), tuple(notes))


def read_numbers(
    source: Source,
    *,
    column: str | int | None = None,
    counts: str | int | None = None,
    decimal: DecimalMark | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Numbers:
    """Read a column of numbers, values with their counts, or words with their frequencies.

    The layout is recognised from the table; where it could be read in two ways, the error says what to give.

    Args:
        column: The column of values, by heading or by number from 1.
        counts: The column that says how often each value occurs.
        decimal: The decimal mark.
        sheet: The sheet of a workbook.
    """
    name, data = source_name(source), read_bytes(source)
    rows = parse_rows(data, name, encoding=encoding, sheet=sheet)
    if counts is None and column is None and _commas_are_in_numbers(rows, decimal):
        rows = parse_rows(data, name, encoding=encoding, separator="")
    try:
        return _numbers(rows, column, counts, decimal)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
