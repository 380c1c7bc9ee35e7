"""The rows of an edge list, as people and programs save it."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.errors import InputError, option
from wordlaws.core.jit import kernel
from wordlaws.core.labels import number_ends
from wordlaws.core.tables import as_written
from wordlaws.readers.graphs.edge_columns import Layout, find_layout, named, named_ends, unused_columns
from wordlaws.readers.tables.header import TOP_ROWS
from wordlaws.readers.tables.numerals import DecimalMark, is_numeral, parse_numerals
from wordlaws.readers.tables.separator import SEPARATOR_HINT, SPACES, find_separator, split_cells
from wordlaws.readers.tables.table import Rows, text_rows

_REMARK = re.compile(r"\n[#%][^\n]*")
_NETWORKX_DATA = re.compile(r"(?m)[ \t,;]\{(?:'[^\n]*)?\}$")
_NETWORKX_WEIGHT = re.compile(r"'weight': (?:np\.\w+\()?([^,})]+)")
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
_SAMPLED = 1000


@dataclass(frozen=True, kw_only=True)
class Edges:
    """The edges of a file, whose ends are indices into `labels`.

    Attributes:
        directed: Whether the file calls them directed; None if it does not say.
        header: The headings, if it has any.
    """

    sources: NDArray[np.integer]
    targets: NDArray[np.integer]
    labels: list[Any]
    weights: NDArray[Any] | None = None
    directed: bool | None = None
    header: Sequence[str] | None = None
    notes: tuple[str, ...] = ()


def _sample(text: str) -> list[str]:
    """Lines from all over a text, since edges often come sorted and so the first are much alike."""
    if len(text) < 100 * _SAMPLED:
        return list(filter(str.strip, text.split("\n")))
    starts = (text.find("\n", place) + 1 for place in range(0, len(text), len(text) // _SAMPLED))
    return list(filter(str.strip, (text[start : text.find("\n", start)] for start in starts)))


def _usual_width(rows: Sequence[Sequence[str]]) -> int:
    widths = np.bincount([len(row) for row in rows] or [0])
    return len(widths) - 1 - int(widths[::-1].argmax())


def _cut(line: str, separator: str) -> list[str]:
    """A line's cells. Between spaces, a quotation mark that stands alone is a vertex."""
    fields = line.split()
    if separator == SPACES and ('"' in fields or '"' not in line):
        return fields
    return [cell.strip() for cell in split_cells([line.strip(" ")], separator, [])[0]]


def _without_remarks(text: str, separator: str, rows: list[list[str]]) -> tuple[str, str]:
    """The text with its comment lines left empty, and those lines. A vertex may be called # or #tag."""
    width, remarks = _usual_width(rows), []
    body = [row for row in rows[len(rows) // 2 :] if len(row) == width > 1]
    is_numbered = all(is_numeral(row[0]) for row in body) and bool(body)
    is_weighted = width > 2 and all(is_numeral(row[-1]) for row in body)

    def kept(match: re.Match[str]) -> str:
        cells = _cut(match[0][1:], separator)
        if len(cells) == width > 1 and not is_numbered and not named_ends([cells[0][1:].strip(), *cells[1:]]):
            is_entry = is_weighted and is_numeral(cells[-1]) and not (cells[1][1:].endswith(":"))
            if is_entry or match[0][2:3] not in " #%":
                return match[0]
        remarks.append(match[0])
        return "\n"

    return _REMARK.sub(kept, "\n" + text)[1:], "".join(remarks)


def _stated_direction(words: str) -> bool | None:
    """What the comments of SNAP's and KONECT's files say."""
    found = re.search(r"(?i)\b(undirected|directed)\b|% *(sym|asym|bip)\b", words)
    return (found[1] or found[2]).lower() in ("directed", "asym") if found else None


@kernel
def _parse_whole(data: NDArray[np.uint8], separator: int, width: int, numbers: NDArray[np.int64]) -> int:
    """How many numbers there are; or −1, unless every filled line is `width` plain whole numbers."""
    count = in_line = value = digits = 0
    for byte in data:
        if 48 <= byte <= 57:
            if digits == 18 or (digits and not value):
                return -1
            value, digits = 10 * value + (byte - 48), digits + 1
            continue
        if digits:
            numbers[count] = value
            count, in_line, value, digits = count + 1, in_line + 1, 0, 0
        elif byte == separator != 32:
            return -1
        if byte == 10:
            if in_line and in_line != width:
                return -1
            in_line = 0
        elif byte != separator and not (separator == 32 and byte == 9):
            return -1
    return count


def _whole_numbers(body: str, separator: str, width: int) -> NDArray[np.int64] | None:
    numbers = np.empty(len(body) // 2 + 1, np.int64)
    count = _parse_whole(np.frombuffer(body.encode(), np.uint8), ord(separator), width, numbers)
    return None if count <= 0 else numbers[:count].reshape(-1, width)


def _even_columns(body: str, separator: str, width: int) -> list[list[str]] | None:
    """The columns, if every line has `width` cells and none is quoted. One split is far quicker than one a line."""
    if '"' in body and (separator != SPACES or re.search(r'"(?:\S|(?<=\S"))', body)):
        return None
    cells = body.replace("\n", f"{separator}\0{separator}").split(None if separator == SPACES else separator)
    ends = cells[width :: width + 1]
    if len(ends) != body.count("\n") or ends.count("\0") != len(ends):
        return None
    return [cells[column : len(ends) * (width + 1) : width + 1] for column in range(width)]


def _numbered(sources: list[str], targets: list[str]) -> tuple[NDArray[np.integer], list[Any]]:
    """The ends in turn as indices, and their labels: in order of appearance, or ascending if all are whole numbers."""
    ends: list[str] = [""] * (2 * len(sources))
    ends[::2], ends[1::2] = sources, targets
    first_places: dict[str, int] = {}
    places = np.fromiter(map(first_places.setdefault, ends, range(len(ends))), np.int32, len(ends))
    names: list[Any] = list(map(str.strip, first_places))
    if "\n'" in (joined := "\n".join(["", *names])) or not unicodedata.is_normalized("NFC", joined):
        names = [as_written(unicodedata.normalize("NFC", name)) for name in names]
    is_numbered = all(map(_WHOLE.fullmatch, names))
    index_at, firsts = np.empty(len(ends), np.int32), np.fromiter(first_places.values(), np.int32)
    if not is_numbered and names == list(first_places):
        index_at[firsts] = np.arange(len(names))
        return index_at[places], names
    names = list(map(int, names)) if is_numbered else names
    labels = sorted(set(names)) if is_numbered else list(dict.fromkeys(names))
    index_at[firsts] = list(map(dict(zip(labels, range(len(labels)), strict=True)).__getitem__, names))
    return index_at[places], labels


def _weights(cells: list[str], lines: NDArray[np.intp], separator: str | None, decimal: DecimalMark | None) -> Any:
    """An empty cell is 1. Programs write a decimal point, so "1.250" is a fraction unless semicolons part cells."""
    values = np.full(1, np.nan)
    if separator != ";" and decimal != ",":
        with suppress(ValueError):
            values = np.fromiter(map(float, cells), float, len(cells))
    if not np.isfinite(values).all():
        values = parse_numerals([cell.strip() or "1" for cell in cells], lines, separator=separator, decimal=decimal)
    if (values < 0).any():
        raise InputError(
            f"line {lines[(values < 0).argmax()]:,} has a negative weight; "
            f"to leave weights out, name only the ends, as in {option('columns', '1,2')}"
        )
    return values.astype(np.int64) if (values % 1 == 0).all() and values.max() < 2**53 else values


def _edges(
    columns: list[list[str]],
    lines: NDArray[np.intp],
    layout: Layout,
    separator: str | None,
    decimal: DecimalMark | None,
    remarks: str = "",
) -> Edges:
    if not len(lines):
        raise InputError("holds no edges")
    sources, targets, *weights = (columns[column] for column in layout.columns)
    ends, labels = _numbered(sources, targets)
    if "" in labels:
        line = lines[(ends == labels.index("")).argmax() // 2]
        raise InputError(f"line {line:,} lacks one end of its edge; mend or remove it")
    kind = named(layout.header or (), re.compile("(?i)type"))
    kinds = set() if kind is None else {cell.strip().lower() for cell in set(columns[kind])}
    if kinds == {"directed", "undirected"}:
        raise InputError("has both directed and undirected edges; make them one kind, or remove the column of types")
    return Edges(
        sources=ends[::2],
        targets=ends[1::2],
        labels=labels,
        weights=_weights(weights[0], lines, separator, decimal) if weights else None,
        directed=kinds == {"directed"} if kinds in ({"directed"}, {"undirected"}) else _stated_direction(remarks),
        header=layout.header,
        notes=unused_columns(layout),
    )


def table_edges(rows: Rows, wanted: Sequence[str], decimal: DecimalMark | None) -> Edges:
    """The edges in a table's rows, such as a sheet's."""
    top = [rows.row(index) for index in range(min(len(rows), 10 * TOP_ROWS))]
    layout = find_layout(top, len(rows.columns), wanted)
    body = rows.where(np.arange(len(rows)) >= layout.start)
    return _edges(body.columns, body.lines, layout, rows.separator, decimal)


def _networkx_weight(match: re.Match[str]) -> str:
    found = _NETWORKX_WEIGHT.search(match[0])
    return match[0][0] + (found[1] if found else "1")


def _separator(text: str) -> tuple[str, list[list[str]]]:
    """What parts the cells, and some rows."""
    lines = _sample(text)
    lines = [line for line in lines if line[0] not in "#%"] or lines
    if hint := SEPARATOR_HINT.match(text):
        return hint[1], [_cut(line, hint[1]) for line in lines]
    separator = find_separator([line for line in lines if '"' not in line.split()] or lines) or SPACES
    rows, fields = [_cut(line, separator) for line in lines], [line.split() for line in lines]
    if separator == "\t" and _usual_width(rows) == 2 and all(len(row) == 3 and is_numeral(row[2]) for row in fields):
        return SPACES, fields  # a space between the ends, and a tab before the weight
    return separator, rows


def _uneven_columns(body: str, separator: str, width: int, first: int) -> tuple[list[list[str]], NDArray[np.intp]]:
    if separator != SPACES:
        rows = text_rows("\n" * first + body, "the list", separator=separator)
        columns, lines = rows.columns, rows.lines
    else:
        cut = {number: cells for number, line in enumerate(body.split("\n")) if (cells := _cut(line, SPACES))}
        most = _usual_width(list(cut.values()))
        if long := [number for number, cells in cut.items() if len(cells) > max(most, width)]:
            raise InputError(
                f"line {first + long[0] + 1:,} has more cells than the others; put names with spaces in quotation marks"
            )
        columns = [[cells[column] if column < len(cells) else "" for cells in cut.values()] for column in range(width)]
        lines = np.array(list(cut), np.intp) + first + 1
    return [*columns, *[[""] * len(lines)] * (width - len(columns))], lines


def text_edges(text: str, wanted: Sequence[str], decimal: DecimalMark | None) -> Edges:
    """The edges of delimited text, in which lines that start with # or % may be comments."""
    text = (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).rstrip("\x1a\n") + "\n"
    if _NETWORKX_DATA.match(text, max(text.rfind("{", text.rfind("\n", 0, -1) + 1) - 1, 0)):
        text = _NETWORKX_DATA.sub(_networkx_weight if "'weight': " in text else "", text)
    (separator, rows), remarks = _separator(text), ""
    if "#" in text or "%" in text:
        text, remarks = _without_remarks(text, separator, rows)
    width, opening = _usual_width(rows), text[:100_000].split("\n")[: 10 * TOP_ROWS]
    top = [[] if SEPARATOR_HINT.fullmatch(line) else _cut(line, separator) for line in opening]
    layout = find_layout(top, width, wanted)
    body = text[sum(map(len, opening[: layout.start])) + layout.start :]
    if not body.strip():
        raise InputError("holds no edges")
    if (numbers := _whole_numbers(body, separator, width)) is not None:
        source, target, *weight = (numbers[:, column] for column in layout.columns)
        sources, targets, labels = number_ends(source, target, None)
        found: dict[str, Any] = {"weights": weight[0] if weight else None, "directed": _stated_direction(remarks)}
        return Edges(
            sources=sources, targets=targets, labels=labels, **found, header=layout.header, notes=unused_columns(layout)
        )
    columns = _even_columns(body, separator, width)
    if columns is None or "" in columns[layout.columns[0]]:
        columns, lines = _uneven_columns(body, separator, width, layout.start)
    else:
        lines = np.arange(len(columns[0])) + layout.start + 1
    return _edges(columns, lines, layout, separator, decimal, remarks)
