"""Each kind of table file, streamed as batches of columns."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from operator import itemgetter
from typing import IO, Any

from wordlaws.core.errors import InputError, option
from wordlaws.readers.account import Account
from wordlaws.readers.tables.header import COUNT_HEADING, Header, find_header, header_over, names_any, prose_column
from wordlaws.readers.tables.numerals import is_numeral
from wordlaws.readers.tables.separator import SEPARATOR_HINT, SPACES, Misquoted, find_separator, split_rows
from wordlaws.readers.tables.typed import parquet_batches, workbook_sheets

TEXT_COLUMNS = ("text", "content", "body")
TOKEN_COLUMNS = ("tokens", "token_ids", "input_ids", "ids")

_DECODER = json.JSONDecoder(strict=False)
_WORD = re.compile(r"(?!\[.)\S{0,30}(?<!\w[。！？])")
_MOST_CHARACTERS_IN_A_BATCH = 8 << 20
_LINES_SAMPLED = 200
_HEADINGS_SHOWN = 12


class NoTextColumn(InputError):
    """A table that is not one of documents. It may be a frequency list.

    Attributes:
        tables: For each sheet, or for the whole file, its lines of text or its rows of values.
    """

    tables: Sequence[Iterable[Any]] = ()


@dataclass(frozen=True)
class Wanted:
    """The user's column, the most records in a batch, whether a frequency list is expected, and the file's account."""

    column: str | None = None
    size: int = 1000
    is_list: bool = False
    account: Account = field(default_factory=Account)

    @property
    def names(self) -> tuple[str, ...]:
        return (folded(self.column),) if self.column else TEXT_COLUMNS + TOKEN_COLUMNS

    def found_in(self, rows: Sequence[Mapping[str, Any]]) -> str | None:
        """The column of text, given some first rows. One of words beside their counts does not make documents."""
        for name in () if self.is_list else self.names:
            cells = [str(row[name]) for row in rows if row.get(name) is not None]
            # In a frequency list, the row of the word "text" looks like a header too.
            is_counted = any(map(is_numeral, rows[0])) or (
                len(cells) > 2 and any(map(COUNT_HEADING.fullmatch, rows[0]))
            )
            if is_counted and name in rows[0] and all(map(_WORD.fullmatch, cells)):
                return None
            are_lengths = name in TOKEN_COLUMNS and all(map(str.isdecimal, cells))
            if any(name in row for row in rows) and not are_lengths:
                return name
        return None

    def missing(self, headings: Iterable[str], *tables: Iterable[Any]) -> NoTextColumn:
        shown = ", ".join(repr(heading[:30]) for heading in islice(filter(None, headings), _HEADINGS_SHOWN))
        names = repr(self.column) if self.column else "text, content, body or tokens"
        error = NoTextColumn(
            f"is a table with no column named {names}; choose among {shown} with {option('text_column')}"
            if shown
            else f"is a table with no header; give the number of its column of text with {option('text_column')}"
        )
        error.tables = tables
        return error


@dataclass(frozen=True)
class Columns:
    """`size` rows as columns, by lower-case name. `text` names that of the text, if its place and not its name told."""

    size: int
    cells: Mapping[str, Sequence[Any]]
    errors: Mapping[int, str] = field(default_factory=dict)
    text: str | None = None


def folded(name: object) -> str:
    return str(name).strip().casefold()


def _batched(rows: Iterable[Any], size: int, weight: Callable[[Any], int] = lambda row: 0) -> Iterator[list[Any]]:
    batch, room = [], _MOST_CHARACTERS_IN_A_BATCH
    for row in rows:
        batch.append(row)
        room -= weight(row)
        if room < 0 or len(batch) == size:
            yield batch
            batch, room = [], _MOST_CHARACTERS_IN_A_BATCH
    if batch:
        yield batch


def _json_value(string: str) -> Any:
    try:
        return _DECODER.decode(string)
    except (ValueError, RecursionError) as error:
        return InputError(f"is not JSON ({error})", string)


def _json_values(lines: list[str]) -> list[Any]:
    """msgspec is several times quicker. The standard parser takes what that is too strict for, such as NaN."""
    from msgspec import DecodeError
    from msgspec.json import Decoder

    try:
        return list(map(Decoder().decode, lines))
    except (DecodeError, ValueError, RecursionError):
        return list(map(_json_value, lines))


def _unwrapped(whole: Any, wanted: Wanted) -> list[Any]:
    """The records in a file's one value."""
    if isinstance(whole, list):
        if whole and all(type(each) is list and list(map(type, each)) == [str, int] for each in whole):
            return _unwrapped(dict(whole), wanted)  # as `Counter.most_common` gives them
        are_tokens = all(type(each) is int or (type(each) is str and _WORD.fullmatch(each.strip())) for each in whole)
        return [whole] if whole and are_tokens else whole
    if not isinstance(whole, dict):
        return [whole]
    counts = whole["counts"] if isinstance(whole.get("counts"), dict) else whole
    if counts and all(type(count) in (int, float) for count in counts.values()):
        raise wanted.missing(counts, chain([("word", "count")], counts.items()))
    if any(folded(key) in wanted.names and not isinstance(value, dict) for key, value in whole.items()):
        return [whole]
    if whole and all(isinstance(value, dict) for value in whole.values()):
        if not names_any(list(whole), wanted.names):
            return [{"id": key} | value for key, value in whole.items()]
        labels = next(iter(whole.values()))  # pandas writes a column at a time
        return [{name: column.get(label) for name, column in whole.items()} for label in labels]
    lists = [value for value in whole.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
    if len(lists) == 1 and len(whole) > 1:
        wanted.account.leave_out("other keys")
    return lists[0] if len(lists) == 1 else [whole]


def _json_batches(lines: Iterator[str], wanted: Wanted) -> Iterator[list[Any]]:
    """A value on each line, or one array or object over all of them."""
    filled = (line for line in lines if not line.isspace())
    top = list(islice(filled, 3))
    values = list(map(_json_value, top))
    is_open = [isinstance(value, InputError) for value in values]
    if len(top) == 1 or (top and is_open[0] and (is_open[1] or top[0].rstrip().endswith(("[", "{", ",", ":")))):
        whole = values[0] if len(top) == 1 else _json_value("".join(chain(top, filled)))
        return _batched(_unwrapped(whole, wanted), wanted.size)
    return map(_json_values, _batched(chain(top, filled), wanted.size, len))


def json_columns(lines: Iterator[str], wanted: Wanted) -> Iterator[Columns]:
    """A record is an object, or the bare text or tokens."""

    def columns(values: list[Any]) -> Columns:
        rows, errors = list(values), {}
        for index in [index for index, value in enumerate(values) if type(value) is not dict]:
            if isinstance(value := values[index], InputError):
                rows[index], errors[index] = {}, value.args[0]
                wanted.account.leave_out("broken records", value.args[1])
            else:
                rows[index] = {wanted.names[0]: value}
        cells: dict[str, list[Any]] = {}
        for key in dict.fromkeys(chain.from_iterable(rows)):
            column = [row.get(key) for row in rows]
            if known := cells.get(folded(key)):
                column = [new if old is None else old for old, new in zip(known, column, strict=True)]
            cells[folded(key)] = column
        return Columns(len(rows), cells, errors)

    return _checked(map(columns, _json_batches(lines, wanted)), wanted)


def _checked(batches: Iterator[Columns], wanted: Wanted) -> Iterator[Columns]:
    """The batches of a file with named columns, unless the first lacks that of the text."""
    first = next(batches, None)
    if first is None:
        return
    names = list(first.cells)

    def rows(batch: Columns) -> Iterator[tuple[Any, ...]]:
        return zip(*(batch.cells.get(name, [None] * batch.size) for name in names), strict=True)

    top = [dict(zip(names, row, strict=True)) for row in islice(rows(first), _LINES_SAMPLED)]
    if top and not wanted.found_in(top):
        raise wanted.missing(names, chain([names], rows(first), chain.from_iterable(map(rows, batches))))
    yield first
    yield from batches


def _layout(top: Sequence[Sequence[str]], wanted: Wanted) -> tuple[Header, int | None]:
    """A table's header, and the place of its text, or None if it has none."""
    header = find_header(top, headings=wanted.names, required=True)
    names = list(map(folded, header.cells or ()))
    rows = [dict(zip(names, row, strict=False)) for row in top[header.start :] if any(row)]
    if name := wanted.found_in(rows or [dict.fromkeys(names)]):
        return header, names.index(name)
    if wanted.is_list:
        return header, None
    number = int(wanted.column) if wanted.column and wanted.column.isdecimal() else 0
    place = number - 1 if wanted.column else prose_column(top)
    if place is None or not 0 <= place < max(map(len, top), default=0):
        return header, None
    return header_over(place, top), place


def _grid_columns(rows: Iterator[list[str]], header: Header, place: int, wanted: Wanted) -> Iterator[Columns]:
    headings = header.cells or []
    names, width = list(map(folded, headings)), len(headings)
    if titles := "".join(chain(*list(islice(rows, header.start))[:-1])).strip():
        wanted.account.leave_out("titles", titles)
    filled = (row for row in filter(None, rows) if (row[0].strip() or any(map(str.strip, row))) and row != headings)
    for batch in _batched(filled, wanted.size, lambda row: len(row[place]) if len(row) > place else 0):
        errors = {}
        for index in [index for index, row in enumerate(batch) if len(row) != width or type(row) is Misquoted]:
            row = batch[index]
            if type(row) is Misquoted:
                errors[index] = f"has broken quotation marks; lines lost to them: {len(row):,}"
            elif any(map(str.strip, row[width:])):
                errors[index] = f"has {len(row)} cells under {width} headings; put its text in quotation marks"
            if index in errors:
                wanted.account.leave_out("broken records", "".join(row))
            batch[index] = [None] * width if index in errors else row + [None] * (width - len(row))
        columns = [list(map(itemgetter(column), batch)) for column in range(width)]
        cells = dict(zip(names, columns, strict=True)) | {names[place]: columns[place]}
        yield Columns(len(batch), cells, errors, names[place])


def delimited_columns(lines: Iterator[str], wanted: Wanted) -> Iterator[Columns]:
    """CSV, with any separator. Titles may come before the header."""
    top = list(islice(lines, _LINES_SAMPLED))
    # Where texts run over many lines, only the header's line is a whole row.
    marks = (find_separator(part, headings=wanted.names).replace(SPACES, "") for part in (top, top[:1]))
    separator = next(filter(None, marks), "\t")
    start = int(bool(top and SEPARATOR_HINT.fullmatch(top[0])))
    is_strict = separator != "\t"  # many programs write TSV without quoting
    sample = [[] if type(row) is Misquoted else row for row in split_rows(top[start:], separator, strict=is_strict)]
    header, place = _layout(sample, wanted)
    if place is None:
        has_words = not any(cell[:1].isdecimal() for cell in header.cells or ())
        raise wanted.missing(header.cells if has_words and header.cells else (), chain(top, lines))
    return _grid_columns(split_rows(chain(top[start:], lines), separator, strict=is_strict), header, place, wanted)


def workbook_columns(data: bytes, wanted: Wanted) -> Iterator[Columns]:
    """Every sheet that has a column of text."""
    sheets = [(rows, *_layout(rows[:_LINES_SAMPLED], wanted)) for rows in map(list, workbook_sheets(data).values())]
    found = [(rows, header, place) for rows, header, place in sheets if place is not None]
    if sheets and not found:
        raise wanted.missing(sheets[0][1].cells or (), *(rows for rows, _, _ in sheets))
    # A sheet of remarks has no header, and is read only if no other has one.
    found = [each for each in found if each[1].start] or found
    if len(found) < len(sheets):
        wanted.account.leave_out("other sheets")
    for rows, header, place in found:
        yield from _grid_columns(iter(rows), header, place, wanted)


def parquet_columns(file: IO[bytes], wanted: Wanted) -> Iterator[Columns]:
    """Parquet."""
    named = ({folded(name): cells for name, cells in batch.items()} for batch in parquet_batches(file, wanted.size))
    return _checked((Columns(max(map(len, cells.values()), default=0), cells) for cells in named), wanted)
