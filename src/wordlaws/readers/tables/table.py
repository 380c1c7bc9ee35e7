"""A table as people save it (CSV, TSV, spaced columns or a workbook), as columns of cells."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, zip_longest

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.errors import InputError, option
from wordlaws.core.notes import left_out
from wordlaws.readers.files.archive import ZIP_SIGNATURES, Archive
from wordlaws.readers.files.encoding import Decoder
from wordlaws.readers.tables.separator import SEPARATOR_HINT, SPACES as SPACES, body_sample, find_separator, split_cells

MOST_EMPTY_CELLS = 50_000_000

_LINES_LISTED = 10
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
# The word "#" may have a count. The patterns start at a line end, which is much quicker to find than "^".
_COMMENT = re.compile(r"\n(?:#(?![ \t]*[\t;|,]|[ \t]+[\d.,]+[ \t]*$)[ \t#!](.*)|```\w*$)", re.MULTILINE)
_LIST = re.compile(r"\s*\[([^\[\]]*)\]\s*")


@dataclass(frozen=True)
class Rows:
    """The rows of a table that hold anything, titles and header included. A cell is stripped, and has one line.

    Attributes:
        columns: The cells, with "" where a row is short.
        lines: Each row's line in the file, or row in the sheet.
        separator: What parts the cells: "" if each line is one cell, and None in a workbook.
        comment: The last comment above the first row, where numpy and gnuplot put the header.
        encoding: That of the file; None in a workbook, and if it is ASCII.
        notes: What was left out or mended, in sentences.
    """

    name: str
    columns: list[list[str]]
    lines: NDArray[np.intp]
    separator: str | None
    comment: str = ""
    encoding: str | None = None
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> list[str]:
        """A row's cells."""
        return [column[index] for column in self.columns]

    @property
    def cells(self) -> list[list[str]]:
        """Every row's cells."""
        return list(map(list, zip(*self.columns, strict=True)))

    def where(self, kept: NDArray[np.bool_]) -> "Rows":
        """Some of the rows."""
        if kept.all():
            return self
        flags = kept.tobytes()
        columns = [list(compress(column, flags)) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[kept])

    def without(self, dropped: Sequence[int] | NDArray[np.intp], reason: str) -> "Rows":
        """The rows but those at some indices, with a note that gives their lines and the `reason`."""
        if not len(dropped):
            return self
        kept = np.ones(len(self), bool)
        kept[dropped] = False
        return replace(self.where(kept), notes=(*self.notes, _left_out(self.lines[~kept].tolist(), reason)))


def _left_out(lines: Sequence[int], reason: str) -> str:
    listed = ", ".join(map(str, lines[:_LINES_LISTED]))
    if len(lines) == 1:
        return left_out(f"Line {listed} was left out {reason}.", "rows")
    return left_out(
        f"{len(lines):,} rows were left out {reason}: lines {listed}{' and on' * (len(lines) > _LINES_LISTED)}.", "rows"
    )


def is_filled(column: Sequence[str]) -> NDArray[np.bool_]:
    """Which cells hold anything."""
    return np.frombuffer(bytearray(map(bool, column)), bool)


def _columns(rows: list[list[str]], name: str) -> list[Sequence[str]]:
    widths = list(map(len, rows))
    if (most := max(widths, default=0)) * len(rows) - sum(widths) > MOST_EMPTY_CELLS:
        raise InputError(f"{name}: line {widths.index(most) + 1} has {most:,} cells, far more than others; mend it")
    return list(zip_longest(*rows, fillvalue=""))


def _filled_rows(name: str, columns: Sequence[Sequence[str]], separator: str | None, comment: str = "") -> Rows:
    stripped = [list(map(str.strip, column)) for column in columns]
    filled = np.logical_or.reduce(list(map(is_filled, stripped)))
    if not filled.any():
        raise InputError(f"{name}: the table is empty")
    return Rows(name, stripped, np.arange(1, len(filled) + 1), separator, comment).where(filled)


def text_rows(text: str, name: str, *, separator: str | None = None) -> Rows:
    """The rows of delimited text. Lines that start with "# " are comments."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    listed = _LIST.fullmatch(text)
    text = "\n" + (listed[1] if listed else text).rstrip("\x1a\n")
    comment, position = "", 0
    while opening := _COMMENT.match(text, position):
        comment, position = opening[1] or "", opening.end()
    lines = (_COMMENT.sub("\n", text) if "#" in text or "`" in text else text)[1:].split("\n")
    separator = find_separator(lines) if separator is None else separator
    if SEPARATOR_HINT.fullmatch(lines[0]):
        lines[0] = ""
    is_cut = separator or '"' in text
    columns = _columns(split_cells(lines, separator, body_sample(lines)), name) if is_cut else [lines]
    rows = _filled_rows(name, columns, separator, comment)
    comments = (
        [number for number, line in enumerate(text.split("\n")) if line[:1] == "#" and not lines[number - 1]]
        if "#" in text
        else []
    )
    return replace(rows, notes=(_left_out(comments, "as commentary"),)) if comments else rows


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        # An exponent shows that the point is a decimal point.
        return str(int(cell)) if cell.is_integer() else f"{cell:.17e}"
    return str(cell).replace("\n", " ")


def _sheet(data: bytes, name: str, sheet: str | None) -> list[list[str]]:
    from python_calamine import CalamineError, CalamineWorkbook

    if data.startswith(ZIP_SIGNATURES):
        Archive(io.BytesIO(data), name)  # refuses a workbook that would expand too far
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {title: workbook.get_sheet_by_name(title, load_merged_cells=False) for title in workbook.sheet_names}
    except CalamineError as error:
        raise InputError(f"{name}: is not a workbook that can be read ({error})") from error
    filled = [title for title, cells in sheets.items() if cells.total_height or cells.start]
    chosen = [title for title in filled if sheet is None or title.casefold() == sheet.casefold()]
    if len(chosen) != 1 and filled:
        raise InputError(f"{name}: has the sheets {', '.join(filled)}; choose one with {option('sheet')}")
    rows = sheets[chosen[0]].to_python(skip_empty_area=False) if chosen else []
    return [list(map(_cell_text, row)) for row in rows]


def parse_rows(
    data: bytes, name: str, *, encoding: str | None = None, sheet: str | None = None, separator: str | None = None
) -> Rows:
    """The rows of a delimited file, or of a workbook's sheet."""
    if data.startswith((*ZIP_SIGNATURES, _OLD_WORKBOOK)):
        return _filled_rows(name, _columns(_sheet(data, name, sheet), name), None)
    notes: list[str] = []
    decoder = Decoder(name, encoding, notes)
    rows = text_rows("".join(decoder.pieces([data])), name, separator=separator)
    return replace(rows, encoding=decoder.encoding, notes=(*notes, *rows.notes))
