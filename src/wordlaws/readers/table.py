"""A table as people save it (CSV, TSV, spaced columns or a workbook), as rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from wordlaws.errors import InputError
from wordlaws.readers.archive import ZIP_SIGNATURES, Archive
from wordlaws.readers.source import Source, decode, read_bytes, source_name

SPACES = " "
_SEPARATORS = ("\t", ";", "|", ",", SPACES)
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_LINES_SAMPLED = 2000
_TITLE_ROWS = 8
_COMMENT = re.compile(r"#(?!\s*[\t;|,]|\s+[\d.,]+\s*$)[\s#!]")


@dataclass(frozen=True)
class Rows:
    """The rows of a table that hold anything, titles and header included, with their cells stripped.

    Attributes:
        lines: Each row's line in the file, or row in the sheet.
        separator: What parts the cells: "" if each line is one cell, and None in a workbook.
    """

    name: str
    cells: list[list[str]]
    lines: list[int]
    separator: str | None


def _split(lines: Sequence[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line number. A quotation mark that opens no proper field is just a character."""
    position = 0
    while position < len(lines):
        line, taken = lines[position], 1
        cells = line.split(None if separator == SPACES else separator) if separator else [line]
        if '"' in line:
            following = (lines[index] + "\n" for index in range(position, min(position + 20, len(lines))))
            spans_lines = not line.startswith(f'"{separator}')
            reader = csv.reader(
                following if spans_lines else [line],
                delimiter=separator or "\0",
                skipinitialspace=True,
                strict=True,
            )
            try:
                cells, taken = next(reader), reader.line_num
            except csv.Error:
                taken = 1
        if not _COMMENT.match(line):
            yield position + 1, [cell.strip() for cell in cells]
        position += taken


def _separator(lines: Sequence[str]) -> str:
    """The first separator that cuts nearly every line, titles aside, into the same number of cells."""
    sample = list(islice(filter(str.strip, lines), _LINES_SAMPLED))
    for separator in _SEPARATORS:
        widths = [len(cells) for _, cells in _split(sample, separator)]
        body = widths[min(_TITLE_ROWS, len(widths) // 2) :]
        if separator == "," and all(re.search(r"\s\d+,\d+$", line) and line.count(",") == 1 for line in sample[1:]):
            continue  # spaced columns with a decimal comma
        if body and sum(width > 1 for width in body) >= len(body) - max(len(body) // 50, len(body) > 3):
            usual, rows = Counter(body).most_common(1)[0]
            if usual > 1 and (separator != SPACES or 2 * rows > len(body)):
                return separator
    return ""


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        # An exponent shows that the point is a decimal point.
        return str(int(cell)) if cell.is_integer() else f"{cell:.17e}"
    return str(cell).strip()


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
        raise InputError(f"{name}: has the sheets {', '.join(filled)}; choose one with --sheet")
    rows = sheets[chosen[0]].to_python(skip_empty_area=False) if chosen else []
    return [list(map(_cell_text, row)) for row in rows]


def read_rows(
    source: Source, *, encoding: str | None = None, sheet: str | None = None, separator: str | None = None
) -> Rows:
    """The rows of a delimited file or of a workbook's sheet. Lines that start with "# " are comments."""
    name = source_name(source)
    return parse_rows(read_bytes(source), name, encoding=encoding, sheet=sheet, separator=separator)


def parse_rows(
    data: bytes,
    name: str,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
) -> Rows:
    """`read_rows` on a file's bytes."""
    if data.startswith((*ZIP_SIGNATURES, _OLD_WORKBOOK)):
        numbered, separator = list(enumerate(_sheet(data, name, sheet), start=1)), None
    else:
        lines = re.split(r"\r\n|\r|\n", decode(data, name=name, encoding=encoding).rstrip("\x1a"))
        if hint := re.fullmatch(r'(?i)"?sep=(.)"?', lines[0]):
            lines[0], separator = "", hint[1]
        separator = _separator(lines) if separator is None else separator
        numbered = list(_split(lines, separator))
    filled = [(line, cells) for line, cells in numbered if any(cells)]
    if not filled:
        raise InputError(f"{name}: the table is empty")
    return Rows(name, [cells for _, cells in filled], [line for line, _ in filled], separator)
