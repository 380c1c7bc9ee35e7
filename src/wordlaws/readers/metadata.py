"""A user's table of facts about the documents of a corpus."""

import posixpath
import unicodedata
from collections import Counter
from collections.abc import Sequence

from wordlaws.errors import InputError
from wordlaws.extras import require
from wordlaws.files import FilePath
from wordlaws.readers.source import read_bytes, source_name
from wordlaws.readers.table import parse_rows


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./").casefold()


def _ways_to_name(document: str) -> list[str]:
    """A document's path, its file name and that name without extensions; or a record's id."""
    path = _key(document)
    base = posixpath.basename(path)
    stems = [posixpath.splitext(path)[0], posixpath.splitext(base)[0], base.partition(".")[0]]
    return [path, base, path.partition("#")[2]] if "#" in path else [path, base, *stems]


def _table(source: FilePath) -> list[list[str]]:
    name, data = source_name(source), read_bytes(source)
    if data.startswith(b"PAR1"):
        frame = require("polars", extra="corpus", purpose="Reading Parquet").read_parquet(data)
        return [frame.columns, *(["" if cell is None else str(cell) for cell in row] for row in frame.rows())]
    rows = parse_rows(data, name).cells
    # A title above the header fills one cell.
    return rows[next((index for index, row in enumerate(rows) if sum(map(bool, row)) > 1), len(rows)) :]


def read_metadata(source: FilePath, documents: Sequence[str]) -> dict[str, list[str | None]]:
    """Each column of a table, with a cell for each document; None where the table has none.

    The column that names the most documents is the key, and is left out.
    """
    header, *rows = _table(source) or [[]]
    rows = [row + [""] * (len(header) - len(row)) for row in rows]
    names = [_ways_to_name(document) for document in documents]
    matches: list[list[int | None]] = []
    repeated: list[list[str]] = []
    for column in range(len(header)):
        # A path in the table may start higher up than the corpus does, so each of its endings counts too.
        places: dict[str, list[int]] = {}
        for index, row in enumerate(rows):
            parts = _key(row[column]).split("/")
            for start in range(len(parts) if row[column] else 0):
                places.setdefault("/".join(parts[start:]), []).append(index)
        found = [next((places[way] for way in ways if way in places), []) for ways in names]
        matches.append([each[0] if each else None for each in found])
        repeated.append([rows[each[0]][column] for each in found if any(rows[i] != rows[each[0]] for i in each[1:2])])
    scores = Counter({column: len(set(found) - {None}) for column, found in enumerate(matches)})
    if not scores.total():
        example = f", such as {documents[0]!r}" if documents else ""
        raise InputError(f"{source}: no column names the documents{example}; give each row a path, file name or id")
    key = scores.most_common(1)[0][0]
    if repeated[key]:
        raise InputError(f"{source}: {repeated[key][0]!r} has several rows that differ; keep one")
    return {
        heading: [None if index is None else rows[index][column] or None for index in matches[key]]
        for column, heading in enumerate(header)
        if heading and column != key
    }
