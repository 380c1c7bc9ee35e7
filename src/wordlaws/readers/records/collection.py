"""The documents in folders, globs and tables, on any file system that fsspec knows."""

import glob
import hashlib
import io
import os
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, islice, takewhile
from pathlib import Path
from typing import IO, Any, TypeAlias, cast
from urllib.parse import unquote

from wordlaws.core.errors import InputError, MissingExtra, WordlawsError
from wordlaws.core.extras import require
from wordlaws.core.files import FilePath
from wordlaws.core.notes import encoding_notes
from wordlaws.core.recipe import Input, checksum_of, file_checksum
from wordlaws.readers.extraction import Findings
from wordlaws.readers.files.archive import CLUTTER, Archive
from wordlaws.readers.files.source import can_seek
from wordlaws.readers.records.record_files import Body, holds_records, read_records, record_labels, short_cells
from wordlaws.text import Text
from wordlaws.text.grouping import FOLDER

_CHANGE_MARKERS = re.compile(r"(?i)time|modified|created|updated|etag|md5|crc|sha|generation")
_CHANGES_ON_READING = re.compile(r"(?i)access|(?<![a-z])a_?time|expir")
_NO_FILE = re.compile(r"/[?#]|/\.\.?/")
_FILES_AT_ONCE = 1000
RECORDS_AT_ONCE = 25_000


def _is_web(system: Any) -> bool:
    return "http" in system.protocol


@dataclass(frozen=True)
class Stored:
    """Where a document's bytes are: at a local path, on another file system, or right here."""

    path: str = ""
    system: Any = None
    content: bytes | None = None

    def open(self) -> IO[bytes]:
        if self.content is not None:
            return io.BytesIO(self.content)
        if self.system is None:
            return Path(self.path).open("rb")
        # Many web servers cannot send a part of a file.
        file: IO[bytes] = self.system.open(self.path, "rb", **({"block_size": 0} if _is_web(self.system) else {}))
        return file


@dataclass(frozen=True)
class Entry:
    """One file of a collection.

    Attributes:
        name: Its path below the folder that holds the whole collection.
        fingerprint: Changes whenever the document does.
        stored: None if `error` says why it cannot be read.
    """

    name: str
    folder: str
    fingerprint: str = ""
    size: int = 0
    stored: Stored | None = None
    error: str | None = None


Content: TypeAlias = Body | Entry | Text | None
"""A document: its string, tokens or ids, its file, or its text; or nothing, if it cannot be had."""


@dataclass(frozen=True)
class Batch:
    """Consecutive documents, with columns of facts about them, and by position why any cannot be read.

    `steps` is their part of the `extent` of the whole collection. `encoding` is that of their table, unless UTF-8.
    """

    names: Sequence[str]
    contents: Sequence[Content]
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    errors: Mapping[int, str] = field(default_factory=dict)
    steps: int = 0
    encoding: str | None = None

    def __len__(self) -> int:
        return len(self.names)


def digest(content: bytes) -> str:
    """A short name for some bytes."""
    return hashlib.sha256(content).hexdigest()[:32]


@dataclass(frozen=True)
class _File:
    system: Any
    path: str
    info: Mapping[str, Any]

    def name(self, below: str) -> str:
        name = without_secrets(self.path)[len(without_secrets(below)) :].lstrip("/")
        return unquote(name) if _is_web(self.system) else name.encode(errors="backslashreplace").decode()

    def is_local(self) -> bool:
        return "file" in self.system.protocol

    def _is_access_time(self, key: str) -> bool:
        # SFTP and SMB call it "time", beside "mtime".
        return bool(_CHANGES_ON_READING.search(key)) or (key == "time" and "mtime" in self.info)

    def entry(self, name: str) -> Entry:
        folder = posixpath.dirname(name)
        if self.info["type"] != "file":
            return Entry(name, folder, error="is not a regular file")
        keys = (key for key in self.info if _CHANGE_MARKERS.search(key) and not self._is_access_time(key))
        markers = sorted((key, str(self.info[key])) for key in keys)
        stored = Stored(self.path, None if self.is_local() else self.system)
        fingerprint = digest(ascii((self.path, self.info["size"], markers)).encode())
        # Other processes cannot see this one's memory, and without a date only the content shows a change.
        if "memory" in self.system.protocol or not markers:
            content = self.system.cat_file(self.path)
            stored, fingerprint = Stored(content=content), digest(name.encode(errors="replace") + content)
        return Entry(name, folder, fingerprint, self.info["size"] or 0, stored)


def without_secrets(address: FilePath) -> str:
    """An address less any user name, password and query."""
    return re.sub(r"(?<=://)[^/]*@", "", re.sub(r"(://[^?]*)\?\S*=.*", r"\1", os.fspath(address)))


def cause_of(error: Exception, name: str) -> str:
    """An error as the row of the document `name` gives it."""
    if isinstance(error, WordlawsError):
        return str(error).removeprefix(f"{name}: ")
    return f"{type(error).__name__}: {getattr(error, 'strerror', None) or without_secrets(str(error))}"


def _below(system: Any, folder: str) -> dict[str, Mapping[str, Any]]:
    """The files in a folder, at any depth. A web page also links to itself, sorted in other ways."""
    if not _is_web(system):
        return system.find(folder, detail=True, on_error="raise")
    folder = folder.rstrip("/") + "/"
    found: dict[str, Mapping[str, Any]] = {}
    for info in system.ls(folder, detail=True):
        link = info["name"]
        if link.startswith(folder) and link != folder and not _NO_FILE.search(link):
            found |= _below(system, link) if link.endswith("/") else {link: info}
    return found


def _listing(location: FilePath) -> tuple[Any, str, dict[str, Mapping[str, Any]]]:
    """A location's file system, the folder that it starts from, and its files."""
    import fsspec

    if re.match(r"https?://", os.fspath(location)):
        require("aiohttp", extra="corpus", purpose="A web address")
    system, path = fsspec.url_to_fs(os.fspath(location))
    if system.isdir(path) and (path.endswith("/") or not _is_web(system)):
        return system, path, _below(system, path)
    if system.exists(path) or not glob.has_magic(path):
        return system, posixpath.dirname(path), {path: system.info(path)}
    root = posixpath.dirname(re.split(r"[*?\[]", path)[0])
    found: dict[str, Mapping[str, Any]] = {}
    for match, info in system.glob(path, detail=True).items():
        if _is_web(system) and _NO_FILE.search(match):
            continue
        is_folder = info["type"] == "directory"
        found |= {} if is_folder and "**" in path else _below(system, match) if is_folder else {match: info}
    return system, root, found


def _detailed(system: Any, path: str, info: Mapping[str, Any]) -> Mapping[str, Any]:
    """A listing tells nothing of a link's target, and a web page's nothing of the files that it links to."""
    is_bare = info.get("islink") or info["size"] is None
    return system.info(path) if is_bare and system.exists(path) else info


def _files(location: FilePath) -> tuple[str, list[_File]]:
    shown = without_secrets(location)
    try:
        system, root, found = _listing(location)
        files = [
            _File(system, path, _detailed(system, path, info))
            for path, info in found.items()
            if len(found) == 1 or not CLUTTER.search(path[len(root) :])
        ]
    except MissingExtra:
        raise
    except FileNotFoundError as error:
        raise InputError(f"{shown}: no such file or folder; check the path") from error
    except Exception as error:  # each file system has errors of its own
        raise InputError(f"{shown}: cannot be listed: {without_secrets(str(error))}") from error
    if not files:
        raise InputError(f"{shown}: holds no files")
    return root, files


def _common_folder(roots: Sequence[str]) -> str:
    levels = zip(*(root.rstrip("/").split("/") for root in roots), strict=False)
    return "/".join(level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels))


class Collection:
    """The documents at some locations, in order of name. Each pass streams the tables of records anew."""

    def __init__(
        self,
        locations: Sequence[FilePath],
        *,
        text_column: str | None = None,
        encoding: str | None = None,
        is_excluded: Callable[[str], bool] = lambda path: False,
    ) -> None:
        """`is_excluded` is asked about each local path."""
        if not locations:
            raise InputError("name at least one folder, glob or file of documents")
        self._text_column, self._encoding = text_column, encoding
        self.table_notes: dict[str, list[str]] = {}
        roots, listings = zip(*map(_files, locations), strict=True)
        self.folder = shared = _common_folder(roots)
        self._listings = list(zip(locations, roots, listings, strict=True))
        distinct = {(id(file.system), file.path): file for files in listings for file in files}
        named = [
            (file.name(shared), file) for file in distinct.values() if not (file.is_local() and is_excluded(file.path))
        ]
        self._files = sorted(named, key=lambda pair: pair[0])

    def inputs(self) -> Iterator[Input]:
        """Each location with its checksum. That of several files is of their own checksums and names, a line each."""
        kept = {file.path for _, file in self._files}
        for location, root, files in self._listings:
            name = posixpath.basename(without_secrets(location).replace("\\", "/").rstrip("/"))
            if not all(file.is_local() for file in files):
                yield Input(name)
            elif Path(location).is_file():
                yield Input(name, file_checksum(location))
            else:
                own = sorted((file.name(root), file.path) for file in files if file.path in kept)
                lines = "".join(f"{file_checksum(path)}  {below}\n" for below, path in own)
                yield Input(Path(location).resolve().name, checksum_of(lines))

    def _holds_many(self) -> bool:
        return any(holds_records(name) or name.lower().endswith(".zip") for name, _ in self._files)

    def is_files(self) -> bool:
        """Whether each document is a file that a pass only lists, and does not fetch."""
        return not self._holds_many() and all(file.is_local() for _, file in self._files)

    def extent(self) -> int:
        """The number of files or, if any may hold many documents, their bytes."""
        return sum(file.info["size"] or 1 for _, file in self._files) if self._holds_many() else len(self._files)

    def __iter__(self) -> Iterator[Batch]:
        by_bytes = self._holds_many()
        found = (each for name, file in self._files for each in self._documents(name, partial(file.entry, name)))
        for kind, run in groupby(found, type):
            if kind is Batch:
                yield from cast(Iterator[Batch], run)
            while entries := list(islice(cast(Iterator[Entry], run), _FILES_AT_ONCE)):
                folders = [entry.folder or None for entry in entries]
                yield Batch(
                    [entry.name for entry in entries],
                    [None if entry.error else entry for entry in entries],
                    {FOLDER: folders} if any(folders) else {},
                    {position: entry.error for position, entry in enumerate(entries) if entry.error},
                    sum(entry.size for entry in entries) if by_bytes else len(entries),
                )

    def _documents(self, name: str, fetch: Callable[[], Entry], *, may_be_zip: bool = True) -> Iterator[Entry | Batch]:
        """The file itself, or its records or members; and a row for whatever goes wrong."""
        try:
            entry = fetch()
            if entry.stored and holds_records(name):
                yield from self._records(entry)
            elif entry.stored and may_be_zip and name.lower().endswith(".zip"):
                yield from self._members(entry)
            else:
                yield entry
        except Exception as error:  # each file system has errors of its own
            yield Entry(name, posixpath.dirname(name), error=cause_of(error, name))

    def _members(self, packed: Entry) -> Iterator[Entry | Batch]:
        """A zip file of several documents is a folder. One that is the whole collection adds nothing to the names."""
        assert packed.stored
        with packed.stored.open() as file:
            archive = Archive(file if can_seek(file) else io.BytesIO(file.read()), packed.name)
            members = [] if archive.kind() else archive.documents()
            if len(members) < 2 and not any(map(holds_records, members)):
                yield packed
                return

            def fetch(member: str, name: str) -> Entry:
                content = archive.read(member)
                return Entry(name, posixpath.dirname(name), digest(content), len(content), Stored(content=content))

            is_all = len(self._files) == 1
            root = _common_folder(list(map(posixpath.dirname, members))) if is_all else ""
            for member in sorted(members):
                name = member[len(root) :].lstrip("/") if is_all else f"{packed.name}/{member}"
                yield from self._documents(name, partial(fetch, member, name), may_be_zip=False)

    def _records(self, table: Entry) -> Iterator[Batch]:
        assert table.stored
        reading: Any = {"text_column": self._text_column, "encoding": self._encoding, "size": RECORDS_AT_ONCE}
        count, reached, findings = 0, 0, Findings()
        with table.stored.open() as file:
            for records in read_records(file, name=table.name, findings=findings, **reading):
                size, prefix, before = len(records.bodies), f"{table.name}#", reached
                with suppress(OSError, ValueError):
                    reached = min(max(file.tell(), reached), table.size)
                names = [f"{prefix}{label}" for label in record_labels(records.fields, count, size)]
                facts = {name: cells for name, raw in records.fields.items() if any(cells := short_cells(raw))}
                columns = ({FOLDER: [table.folder] * size} if table.folder else {}) | facts
                bodies = [body or None for body in records.bodies]
                encoding = findings.encoding if encoding_notes(findings.encoding) else None
                yield Batch(names, bodies, columns, records.errors, reached - before, encoding)
                count += size
        self.table_notes[table.name] = [*encoding_notes(findings.encoding), *findings.notes]
        if not count:
            raise InputError("holds no records")
