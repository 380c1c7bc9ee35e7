"""Finding what parts a table's cells, and cutting its lines there."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice, takewhile, tee
from typing import Any

from wordlaws.readers.tables.header import TOP_ROWS, names_any
from wordlaws.readers.tables.numerals import is_numeral

SPACES = " "
SEPARATOR_HINT = re.compile(r'(?i)"?sep=(.)"?\n?')

_LONGEST_CELL = 2**31 - 1
_LINES_SAMPLED = 2000
_TITLE_ROWS = 8
_MOST_LINES_IN_A_CELL = 20


class Misquoted(list[str]):
    """In place of a row's cells, the lines that broken quotation marks leave unreadable."""


@cache
def _dialect(separator: str) -> Any:
    return csv.reader([], delimiter=separator or "\0", skipinitialspace=True, strict=True).dialect


def _are_rows(lines: Sequence[str], width: int, separator: str) -> bool:
    """Whether lines that would make one quoted row are rows of their own, between two stray marks."""
    if separator != "\t" and len(lines) <= _MOST_LINES_IN_A_CELL and not lines[0].startswith(f'"{separator}'):
        return False
    return all(line.count(separator) >= max(width - 1, 1) for line in map(str.lstrip, lines) if line)


def _quoted_row(line: str, rest: Iterator[str], separator: str) -> list[list[str]]:
    """The row that starts with a line in which there is a quotation mark. Its further lines are taken from `rest`."""
    mark = None if separator == SPACES else separator or "\n"
    # Only a table with a mark between its cells has cells of several lines.
    lines = chain((line,), tee(rest)[1]) if mark == separator else [" ".join(line.split())]
    reader = csv.reader(lines, _dialect(separator))
    try:
        cells = next(reader)
    except csv.Error:
        return [line.rstrip("\n").split(mark)]
    further = reader.line_num - 1
    if further and _are_rows([line, *islice(tee(rest)[1], further)], len(cells), separator):
        return [line.rstrip("\n").split(mark)]
    return [cells, *([] for _ in islice(rest, further))]


def _lenient_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    mark = None if separator == SPACES else separator or "\n"
    [rest] = tee(lines, 1)  # so that a copy can look ahead
    for line in rest:
        if '"' not in line or (separator == SPACES and '"' in line.split()):
            yield line.rstrip("\n").split(mark)
        else:
            yield from _quoted_row(line, rest, separator)


def _strict_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    taken: list[str] = []

    def taking() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(taking(), _dialect(separator))
    while True:
        try:
            for cells in reader:
                taken.clear()
                yield cells
            return
        except csv.Error:
            yield Misquoted(taken)
            taken.clear()


def split_rows(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    """The cells of each row.

    A quotation mark that opens no proper cell is a character, and a row of several lines is followed by an empty row
    for each further one, so that lines can be numbered. If `strict`, such a mark makes its row `Misquoted` instead.
    """
    csv.field_size_limit(_LONGEST_CELL)
    return _strict_rows(lines, separator) if strict else _lenient_rows(lines, separator)


def even_columns(text: str, separator: str) -> list[list[str]] | None:
    """A shortcut to the stripped columns of `split_rows`, if no cell is quoted and all lines are of one width."""
    if '"' in text and (separator != SPACES or re.search(r'"(?:\S|(?<=\S"))', text)):
        return None
    mark = separator or "\1"  # in no text
    cells = f"{text}\n".replace("\n", f"{mark}\0{mark}").split(None if mark == SPACES else mark)
    step, lines = cells.index("\0") + 1, text.count("\n") + 1
    if cells[step - 1 :: step] != ["\0"] * lines:
        return None
    if mark != SPACES and (not text.isascii() or any(space in text for space in {" ", "\t"} - {mark})):
        cells = list(map(str.strip, cells))
    return [cells[column : lines * step : step] for column in range(step - 1)]


def _body(rows: Iterable[list[str]]) -> list[list[str]]:
    """Some rows that are unlikely to be titles."""
    sample = list(islice((row for row in rows if len(row) > 1 or "".join(row).strip()), _LINES_SAMPLED))
    return sample[min(_TITLE_ROWS, len(sample) // 2) :]


def join_phrases(rows: list[list[str]]) -> list[list[str]]:
    """Rows that were cut at spaces, with text of varying length before all the numbers, or after them, as one cell."""
    body = _body(rows)
    leading, trailing = (
        min((len(list(takewhile(is_numeral, row[::step]))) for row in body), default=0) for step in (1, -1)
    )
    if len(set(map(len, body))) == 1 or bool(leading) == bool(trailing):
        return rows
    if leading:
        return [[*row[:leading], " ".join(row[leading:])] for row in rows]
    return [[" ".join(row[:-trailing]), *row[-trailing:]] if len(row) > trailing else row for row in rows]


def usual_width(rows: Iterable[Sequence[str]]) -> int:
    """The commonest number of cells; of two that are as common, the larger."""
    widths = Counter(map(len, filter(None, rows)))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _has_decimal_commas(body: list[list[str]], top: Sequence[str]) -> bool:
    """Whether lines like "Oslo 12,5" are spaced columns. Under a header like "size,count", "up to 12,5" is not."""
    has_header = any(re.fullmatch(r'[^,]+,"?[^\W\d][^,]*', line) for line in top)
    return not has_header and all(re.fullmatch(r"[^,]*\s\d+,\d+", ",".join(row)) for row in body)


def _without_cut_row(sample: Sequence[str], separator: str) -> Sequence[str]:
    """A sample of lines may end within a quoted cell, whose lines would then look like rows."""
    *_, last = [], *split_rows(sample, separator, strict=True)
    return sample[: -len(last)] if type(last) is Misquoted and 0 < 2 * len(last) < len(sample) else sample


def find_separator(lines: Sequence[str], *, headings: Collection[str] = ()) -> str:
    """What parts the cells of a table that starts with these lines: a mark, SPACES, or "" if a line is one cell.

    It is the one that a spreadsheet's "sep=" line names; else the one that sets off any of the expected
    `headings`, given in lower case; else the first that cuts nearly every line into as many cells.
    """
    if lines and (hint := SEPARATOR_HINT.fullmatch(lines[0])):
        return hint[1]
    for line in lines[:TOP_ROWS] if headings else ():
        splits = {mark: next(split_rows([line], mark)) for mark in ",\t;|"}
        if fitting := [mark for mark, cells in splits.items() if names_any(cells, headings)]:
            return max(fitting, key=lambda mark: len(splits[mark]))
    for separator in ("\t", ";", "|", ",", SPACES):
        rows = list(split_rows(_without_cut_row(lines[:_LINES_SAMPLED], separator), separator))
        body = _body(join_phrases(rows) if separator == SPACES else rows)
        if separator == "," and _has_decimal_commas(body, lines[:TOP_ROWS]):
            continue
        widths, width = list(map(len, body)), usual_width(body)
        is_even = separator != SPACES or 2 * widths.count(width) > len(body)
        if width > 1 and is_even and widths.count(1) <= max(len(body) // 50, len(body) > 3):
            return separator
    return ""
