"""Which rows and columns of a table hold its edges."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from wordlaws.core.errors import InputError, option
from wordlaws.readers.tables.header import COUNT_HEADING, TOP_ROWS, find_header
from wordlaws.readers.tables.numerals import is_numeral

_SOURCE = re.compile(r"(?i)(source|src|from|head|origin|sender)([ _]?(node|vertex|word|name|label))?([ _]?id)?")
_TARGET = re.compile(
    r"(?i)(target|tgt|dst|to|dependent|dest\w*|receiver)([ _]?(node|vertex|word|name|label))?([ _]?id)?"
)
_FIRST_OF_TWO = re.compile(r"(?i)(\D{2,}?)(1|[ _]a)|u")
_WEIGHT = re.compile(r"(?i)w|(edge[ _]?)?weights?|value|strength|score")
_MOST_BARE_COLUMNS = 4


class Layout(NamedTuple):
    """The first row of edges, and the columns of their sources, their targets and any weights."""

    start: int
    header: list[str] | None
    columns: list[int]


def named(row: Sequence[str], pattern: re.Pattern[str]) -> int | None:
    return next((column for column, cell in enumerate(row) if pattern.fullmatch(cell)), None)


def named_ends(row: Sequence[str]) -> list[int] | None:
    """The columns of the two ends, if a row has headings such as source and target, or node1 and node2."""
    source, target, first = (named(row, pattern) for pattern in (_SOURCE, _TARGET, _FIRST_OF_TWO))
    if any(map(is_numeral, row)):
        return None
    if source is not None and target is not None:
        return [source, target]
    if first is None or first + 1 == len(row):
        return None
    partner = row[first][:-1] + row[first][-1].translate(str.maketrans("1aAuU", "2bBvV"))
    return [first, first + 1] if row[first + 1] == partner else None


def _header(top: list[list[str]], width: int, wanted: Sequence[str]) -> tuple[int, list[str] | None]:
    """Where the edges start, under any titles, and their headings. Any word may name a vertex, "source" included."""
    words = [[cell for cell in row if cell] for row in top]
    full = next((index for index, row in enumerate(top) if len(row) == width and len(words[index]) > 1), 0)
    later = {cell for row in top[full + 1 :] for cell in row}
    for index, row in enumerate(top[:TOP_ROWS]):
        is_plain = index <= full or (width > 2 and not any(map(is_numeral, chain(*words[:index]))))
        ends = named_ends(row)
        is_numbered = ends and named(row, _SOURCE) is None
        # In a list that opens with "node1 node2", those are vertices if node3 is one too.
        recurs = ends and is_numbered and any(cell[:-1] == row[ends[0]][:-1] and cell[:-1] for cell in later)
        if (ends and (is_plain or not words[index - 1]) and not recurs) or _holds(row, wanted):
            return index + 1, row
    found = find_header(top)
    if found.cells and not any(map(is_numeral, found.cells)) and found.start <= TOP_ROWS:
        return found.start, found.cells if len(found.cells) >= width - 1 else None
    return full, None


def _holds(row: Sequence[str], wanted: Sequence[str]) -> bool:
    names = {name.casefold() for name in wanted if not name.isdecimal()}
    return bool(names) and names <= {cell.casefold() for cell in row}


def _chosen(wanted: Sequence[str], header: list[str] | None, width: int) -> list[int]:
    headings = [heading.casefold() for heading in header or ()]
    numbers = {str(column + 1): column for column in range(width)}
    places = numbers | {heading: column for column, heading in enumerate(headings)}
    for name in wanted:
        if name.casefold() not in places:
            raise InputError(f"has no column {name!r}; it has {', '.join(filter(None, header or numbers))}")
    return [places[name.casefold()] for name in wanted]


def find_layout(top: list[list[str]], width: int, wanted: Sequence[str]) -> Layout:
    start, header = _header(top, width, wanted)
    if header:
        header = [""] * (width - len(header)) + header  # R leaves out the heading of its row names
    if wanted:
        return Layout(start, header, _chosen(wanted, header, width))
    body = [row for row in top[start:] if len(row) == width and any(row)]
    used = [column for column in range(width) if (header[column] if header else any(row[column] for row in body))]
    ends = header and named_ends(header)
    if len(used) < 2 or (header and not ends and header[used[1]].lower() == "weight"):
        raise InputError("is no edge list, which has two vertices on each line")
    if not ends and len(used) > (3 if header else _MOST_BARE_COLUMNS):
        raise InputError(
            f"has {len(used)} columns; name those of the two ends and any weight, as in {option('columns', '1,2,3')}. "
            "If it is a matrix, Network.from_scipy takes it"
        )
    ends = ends or used[:2]
    others = [column for column in used if column not in ends]
    if header:
        others = [column for column in others if _WEIGHT.fullmatch(header[column])] or [
            column for column in others if COUNT_HEADING.search(header[column].replace("_", " "))
        ]
    elif others and 2 * sum(is_numeral(row[others[0]]) for row in body) <= len(body):
        others = []
    return Layout(start, header, [*ends, *others[:1]])


def unused_columns(layout: Layout) -> tuple[str, ...]:
    left = [name for column, name in enumerate(layout.header or ()) if name and column not in layout.columns]
    left = [name for name in left if name.casefold() not in ("type", "id", "label")]
    if not left or len(layout.columns) > 2:
        return ()
    return (f"No weights were read; to take them from {' or '.join(left[:5])}, give {option('columns')}.",)
