"""Files that hold many documents, one to a record: JSONL, CSV and Parquet."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

from wordlaws.errors import InputError
from wordlaws.extras import require
from wordlaws.readers.encoding import Decoder
from wordlaws.readers.source import opened

_KIND = re.compile(r"(?i)\.(jsonl|ndjson|csv|tsv|parquet)(\.(gz|bz2|xz))?$")
_TEXT_COLUMNS = ("text", "content", "body")
_TITLE_LINES = 20
_LONGEST_FIELD = 2**31 - 1
_PARQUET_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class Record:
    """One document's text and other fields, by lower-case name, or why they cannot be had."""

    text: str = ""
    fields: Mapping[str, Any] | None = None
    error: str | None = None


def holds_records(name: str) -> bool:
    """Whether a file's extension is that of a table of documents."""
    return bool(_KIND.search(name))


def _folded(name: object) -> str:
    return str(name).strip().casefold()


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    for piece in pieces:
        for line in io.StringIO(piece, newline=""):
            held.append(line)
            if line.endswith(("\n", "\r")):
                yield "".join(held)
                held = []
    if held:
        yield "".join(held)


def _json_rows(lines: Iterator[str]) -> Iterator[Any]:
    for line in filter(str.strip, lines):
        try:
            yield json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            yield InputError(f"is not JSON ({error})")


def _delimited_rows(lines: Iterator[str], text_columns: tuple[str, ...]) -> Iterator[Any]:
    """The header is the first line in which some separator sets off a text column."""
    csv.field_size_limit(_LONGEST_FIELD)
    for line in islice(lines, _TITLE_LINES):
        splits = {separator: next(csv.reader([line], delimiter=separator), []) for separator in ",\t;|"}
        fitting = [each for each, cells in splits.items() if set(map(_folded, cells)) & set(text_columns)]
        if fitting:
            break
    else:
        raise _no_text_column(text_columns)
    separator = max(fitting, key=lambda each: len(splits[each]))
    header = splits[separator]
    reader = csv.reader(lines, delimiter=separator, strict=True)
    while True:
        try:
            cells = next(reader, None)
        except csv.Error as error:
            yield InputError(f"has broken quotation marks ({error})")
            continue
        if cells is None:
            return
        if any(cells[len(header) :]):
            yield InputError(f"has {len(cells)} cells under {len(header)} headings; put its text in quotation marks")
        elif any(map(str.strip, cells)):
            yield dict(zip(header, cells, strict=False))


def _parquet_rows(file: IO[bytes]) -> Iterator[Any]:
    polars = require("polars", extra="corpus", purpose="Reading Parquet")
    try:
        for batch in polars.scan_parquet(file).collect_batches(chunk_size=_PARQUET_ROWS_AT_ONCE):
            yield from batch.iter_rows(named=True)
    except polars.exceptions.PolarsError as error:
        raise InputError(f"is not Parquet that can be read ({str(error).splitlines()[0]})") from error


def _no_text_column(text_columns: tuple[str, ...]) -> InputError:
    return InputError(f"has no column named {' or '.join(text_columns)}; name the right one with --text-column")


def _record(row: Any, text_columns: tuple[str, ...]) -> Record:
    if not isinstance(row, dict):
        return Record(error=str(row) if isinstance(row, InputError) else "is not a JSON object")
    fields = {_folded(name): value for name, value in row.items()}
    column = next((name for name in text_columns if name in fields), None)
    if column is None:
        return Record(fields=fields, error=str(_no_text_column(text_columns)))
    text = fields.pop(column)
    return Record(text, fields) if isinstance(text, str) else Record(fields=fields, error=f"its {column} is not text")


def read_records(file: IO[bytes], name: str, *, text_column: str | None, encoding: str | None) -> Iterator[Record]:
    """The records of a file, streamed. A broken record carries its error; a broken file raises."""
    text_columns = (_folded(text_column),) if text_column else _TEXT_COLUMNS
    kind = _KIND.search(name)
    assert kind
    if kind[1].lower() == "parquet":
        yield from (_record(row, text_columns) for row in _parquet_rows(file))
        return
    with opened(file, name=name) as content:
        lines = _lines(Decoder(name, encoding).pieces(content.blocks()))
        rows = _delimited_rows(lines, text_columns) if kind[1].lower() in ("csv", "tsv") else _json_rows(lines)
        yield from (_record(row, text_columns) for row in rows)
