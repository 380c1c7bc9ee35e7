"""Files that hold many documents, one to a record: JSON, JSON Lines, CSV, workbooks and Parquet."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress
from typing import Any, TypeAlias

from wordlaws.core.recipe import checksum_of
from wordlaws.readers.extraction import Findings, ReadOptions
from wordlaws.readers.files.source import COMPRESSED_SUFFIX, Content, Source, opened
from wordlaws.readers.formats import found_format, named_format
from wordlaws.readers.records import columns as files
from wordlaws.readers.records.columns import Columns, Wanted, folded
from wordlaws.readers.registry import formats
from wordlaws.readers.tables.typed import cell_text

Body: TypeAlias = str | list[str] | list[int]
"""What a record holds: a string, its tokens, or their ids."""

ID_FIELDS = ("id", "doc_id", "document")
MASK = "attention_mask"
_LONGEST_FACT = 200
_WRITTEN_LIST = re.compile(r"""\[\s*(?:\d[\d,\s]*|['"].*['"]\s*)\]""", re.DOTALL)


@dataclass(frozen=True)
class Records:
    """Consecutive records of one file, as columns of one length.

    Attributes:
        bodies: Each record's text, tokens or ids; "" for one that is in `errors`.
        fields: The other columns by lower-case name, with None for a cell that is absent. Values have the
            file's types. In JSON, a later batch may have other columns.
        errors: Why a record cannot be read, by its index in this batch.
    """

    bodies: list[Body]
    fields: Mapping[str, Sequence[Any]]
    errors: Mapping[int, str]


def holds_records(name: str) -> bool:
    """Whether a file's extension is that of a table of documents."""
    named = named_format(re.sub(rf"(?i){COMPRESSED_SUFFIX}$", "", name))
    return named is not None and named.holds == "records"


def short_cells(cells: Sequence[Any]) -> list[str | None]:
    """A column as a spreadsheet would show it on one line, with None for what is empty or nested.

    A long cell, such as a prompt, is given as its checksum, by which documents can still be paired or grouped.
    """
    kinds = set(map(type, cells))
    if kinds == {int}:
        return list(map(str, cells))
    if kinds == {str} and all(cells) and max(map(len, cells)) <= _LONGEST_FACT:
        joined = "|".join(["", *cells, ""])
        if joined.isprintable() and not any(gap in joined for gap in ("  ", " |", "| ")):
            return list(cells)
    return [
        shown or None if len(shown) <= _LONGEST_FACT else f"sha256:{checksum_of(shown.casefold())[:16]}"
        for shown in (" ".join(cell_text(cell).encode(errors="replace").decode().split()) for cell in cells)
    ]


def record_labels(columns: Mapping[str, Sequence[Any]], first: int, count: int) -> Sequence[Any]:
    """Each record's id or, without one, its number."""
    labels: Sequence[Any] = range(first + 1, first + count + 1)
    for key in reversed(ID_FIELDS):
        for name in (name for name in columns if folded(name) == key):
            labels = [cell or other for cell, other in zip(short_cells(columns[name]), labels, strict=True)]
    return labels


def _body(value: Any, column: str) -> Body | None:
    if isinstance(value, str):
        # pandas writes a column of lists in Python's notation, and one of arrays without commas.
        if (column not in files.TEXT_COLUMNS or "," in value) and _WRITTEN_LIST.fullmatch(value):
            with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                is_array = not re.search("[,'\"]", value)
                listed = list(map(int, value[1:-1].split())) if is_array else ast.literal_eval(value)
                return _body(listed, column) or value
        return None if column in files.TOKEN_COLUMNS and value.isdecimal() else value
    kinds = set(map(type, value)) if isinstance(value, list) else None
    if kinds == {list}:  # sentences
        return _body([token for sentence in value for token in sentence if not isinstance(token, list)], column)
    if kinds == {str}:
        # Strings with spaces in them are lines or paragraphs, not tokens.
        return "\n\n".join(value) if sum(each.strip().count(" ") for each in value) > len(value) else value
    return value if kinds == {int} and min(value) >= -(2**63) and max(value) < 2**63 else None


def _remove_padding(bodies: list[Body], masks: Sequence[Any], errors: dict[int, str], wanted: Wanted) -> None:
    for index, (body, mask) in enumerate(zip(bodies, masks, strict=True)):
        if isinstance(body, str) or not mask:
            continue
        if not isinstance(mask, list) or isinstance(mask[0], list):
            mask = [flag not in ("0", "0.0", "false") for flag in re.findall(r"[\w.]+", str(mask).lower())]
        if len(mask) == len(body) and not all(mask):
            bodies[index] = list(compress(body, mask)) or ""  # type: ignore[assignment]
            wanted.account.leave_out("padding")
            if not any(mask):
                errors[index] = "is all padding"
        elif len(mask) != len(body) and isinstance(body[0], int):  # beside words, it may be the mask of their pieces
            bodies[index], errors[index] = "", f"has {len(body):,} ids, but its {MASK} has {len(mask):,} places"


def records_in(batch: Columns, wanted: Wanted) -> Records:
    """Columns as records, with the text apart from the rest."""
    fields, errors = dict(batch.cells), dict(batch.errors)
    names = [name for name in wanted.names if name in fields] if batch.text is None else [batch.text]
    columns = {name: fields[name] for name in names}
    values: Sequence[Any] = fields.pop(names[0]) if names else [None] * batch.size
    bodies: list[Body] = list(values)
    is_prose = bool(names) and names[0] not in files.TOKEN_COLUMNS
    for index, value in enumerate(values):
        if is_prose and type(value) is str and value and value[0] != "[":
            continue
        name = next((name for name, cells in columns.items() if cells[index] is not None), None)
        value = name and columns[name][index]
        bodies[index] = (name and _body(value, name)) or ""
        if not bodies[index]:
            cause = f"its {name or (names or wanted.names)[0]} is {'not text' if value else 'empty'}"
            errors.setdefault(index, cause)
    if MASK in fields:
        _remove_padding(bodies, fields.pop(MASK), errors, wanted)
    if any(fields):
        wanted.account.leave_out("other columns")
    return Records(bodies, fields, errors)


def records_of(content: Content, options: ReadOptions, findings: Findings, *, size: int = 1000) -> Iterator[Records]:
    """The records of an open file. `NoTextColumn` is raised before the first batch, if at all."""
    found = formats()[options.format] if options.format not in (None, "frequencies") else found_format(content)
    format = found.name if found.holds == "records" else "csv"
    wanted = Wanted(options.text_column, size, is_list=options.format == "frequencies", account=findings.account)
    if format in ("json", "csv"):
        from wordlaws.readers.documents import plain

        lines = plain.lines_of(plain.pieces(content, options, findings))
        batches = (files.json_columns if format == "json" else files.delimited_columns)(lines, wanted)
    elif format == "xlsx":
        batches = files.workbook_columns(content.whole(), wanted)
    else:
        batches = files.parquet_columns(content.seekable(), wanted)
    return (records_in(batch, wanted) for batch in batches)


def read_records(
    source: Source,
    *,
    name: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    size: int = 1000,
    findings: Findings | None = None,
) -> Iterator[Records]:
    """The records of a file, streamed in batches of about `size`.

    A broken record has its error in the batch; a broken file raises. The arguments are those of `read`.
    """
    with opened(source, name=name) as content:
        options = ReadOptions(text_column=text_column, encoding=encoding)
        yield from records_of(content, options, findings or Findings(), size=size)
