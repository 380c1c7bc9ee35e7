"""A corpus folder: its files, its lock, and the journal from which a run resumes."""

import hashlib
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import filelock
import numpy as np
import polars as pl

from wordlaws.core.errors import InputError
from wordlaws.core.files import SCRATCH_SUFFIX, FilePath, replacing_all, writing
from wordlaws.core.results import FORMAT_VERSION, load
from wordlaws.corpora.outcome import Outcome, PackedTokens
from wordlaws.corpora.summary import CorpusStudy
from wordlaws.readers.records.collection import digest
from wordlaws.readers.records.own_output import (
    DOCUMENTS,
    DOCUMENTS_CSV,
    FREQUENCIES,
    JOURNAL,
    MARKER,
    REPORT,
    RESULTS,
    SUMMARY,
)

LOCK = ".lock"


class Part(NamedTuple):
    """One outcome in the journal: its job, its place in that, its number of documents, and its tokens' digest."""

    job: str
    number: int
    size: int
    tokens: str | None


def _masked(content: bytes, secret: str) -> bytes:
    """Masking twice with one secret gives the content back."""
    mask = hashlib.shake_128(secret.encode()).digest(len(content))
    return (np.frombuffer(content, np.uint8) ^ np.frombuffer(mask, np.uint8)).tobytes()


class Journal:
    """The outcomes of every job so far, under a key made of its documents and the settings.

    Tokens are stored once, however many jobs share them. Folders get passed around, so tokens are masked with their
    documents' fingerprint, which is not stored: only a run that has the documents can read them.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._fingerprints: dict[str, str] = {}
        self._reading = threading.Lock()

    def key(self, fingerprint: str, settings: str) -> str:
        """The key of the job that reads these documents under these settings."""
        key = digest(f"{fingerprint} {settings}".encode())
        self._fingerprints[key] = fingerprint
        return key

    def __contains__(self, key: str) -> bool:
        """Whether the job is done, with nothing to try again."""
        return bool(self._connection.execute("SELECT min(is_final) FROM parts WHERE job = ?", (key,)).fetchone()[0])

    def add(self, key: str, outcomes: Sequence[Outcome]) -> None:
        """Store all of a job's outcomes or none."""
        with self._connection as connection:
            connection.execute("DELETE FROM parts WHERE job = ?", (key,))
            for number, each in enumerate(outcomes):
                name = None
                if each.tokens:
                    name = digest(b"".join([self._fingerprints[key].encode(), *each.tokens]))
                    masked = self._masking(key, name, PackedTokens._fields, each.tokens)
                    connection.execute("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?)", (name, *masked))
                row = key, number, each.size, each.is_final, name, each.rows
                connection.execute("INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?)", row)

    def parts(self, key: str) -> list[Part]:
        """Where a job's outcomes are, in the order of its documents."""
        found = self._connection.execute("SELECT number, size, tokens FROM parts WHERE job = ? ORDER BY number", (key,))
        return [Part(key, *row) for row in found]

    def rows(self, part: Part) -> bytes:
        return self._one_row("SELECT rows FROM parts WHERE job = ? AND number = ?", part.job, part.number)[0]

    def all_tokens(self, part: Part) -> PackedTokens:
        return PackedTokens(*self.tokens(part, *PackedTokens._fields))

    def tokens(self, part: Part, *fields: str) -> tuple[bytes, ...]:
        """The named fields of a part's `PackedTokens`."""
        query = f"SELECT {', '.join(fields)} FROM tokens WHERE digest = ?"
        return self._masking(part.job, part.tokens, fields, self._one_row(query, part.tokens))

    def _one_row(self, query: str, *values: Any) -> Any:
        with self._reading:  # several threads may pass over the journal
            return self._connection.execute(query, values).fetchone()

    def _masking(self, key: str, name: str | None, fields: Sequence[str], cells: Sequence[bytes]) -> tuple[bytes, ...]:
        secret = f"{self._fingerprints[key]} {name}"
        return tuple(_masked(cell, f"{secret} {field}") for field, cell in zip(fields, cells, strict=True))


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    # The exclusive mode needs no shared memory, so the log also works on network file systems. It must come first.
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise InputError(f"{path}: format {version} comes from a newer wordlaws; upgrade, or use another folder")
    connection.executescript(
        "PRAGMA page_size = 4096; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        "DROP TABLE IF EXISTS outcomes;"  # format 1's rows, which only their own version could use
        "CREATE TABLE IF NOT EXISTS parts (job, number, size, is_final, tokens, rows, PRIMARY KEY (job, number));"
        "CREATE TABLE IF NOT EXISTS tokens (digest PRIMARY KEY, types, ids, rest);"
        f"PRAGMA user_version = {FORMAT_VERSION};"
    )


def refuse_as_input(path: FilePath, folder: Path) -> None:
    """Refuse a file that the run would replace."""
    if Path(path).resolve() in [folder.resolve() / name for name in RESULTS]:
        raise InputError(f"{path}: would be replaced by the results; copy it to another name")


def _claim(folder: Path) -> None:
    """Make the folder, unless that would mean writing over files that are not ours."""
    if not (folder / JOURNAL).exists():
        if (folder / SUMMARY).exists():
            load_corpus(folder)
        elif taken := [name for name in RESULTS if (folder / name).exists()]:
            raise InputError(f"{folder}: holds a {taken[0]} that wordlaws did not write; use another folder")
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        (folder / MARKER).touch()


@contextmanager
def working_in(folder: Path) -> Iterator[Journal]:
    """Hold the folder against other runs, and give its journal."""
    try:
        _claim(folder)
        with (
            filelock.FileLock(folder / LOCK, blocking=False),
            closing(sqlite3.connect(folder / JOURNAL, check_same_thread=False)) as connection,
        ):
            for leftover in folder.glob(f".*{SCRATCH_SUFFIX}"):
                if leftover.is_dir():
                    shutil.rmtree(leftover)
                else:
                    leftover.unlink()
            _prepare(connection, folder / JOURNAL)
            yield Journal(connection)
    except filelock.Timeout as error:
        raise InputError(f"{folder}: another run is using this folder; wait for it, or use another") from error
    except sqlite3.OperationalError as error:
        raise InputError(f"{folder}: cannot be written ({error}); make room, and run again to resume") from error
    except sqlite3.DatabaseError as error:
        raise InputError(f"{folder / JOURNAL}: is damaged ({error}); delete it to measure afresh") from error
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}; run again to resume") from error


def has_results(folder: Path) -> bool:
    """Whether an earlier run measured any document into this folder."""
    try:
        stored = load(folder / SUMMARY)
        return bool(stored["documents"] > stored["failed"])
    except (InputError, KeyError):
        return False


def write_results(folder: Path, study: CorpusStudy, workers: int | None) -> None:
    """Replace all the earlier results, or none."""
    writers: dict[str, Callable[[Path], object]] = {
        DOCUMENTS_CSV: lambda path: study.table.write_csv(path, workers),
        DOCUMENTS: study.table.write_parquet,
        FREQUENCIES: study.frequencies.write_parquet,
        SUMMARY: lambda path: path.write_text(study.to_json() + "\n", encoding="utf-8"),
    }
    try:
        with replacing_all([folder / name for name in writers]) as scratches:
            for (name, write), scratch in zip(writers.items(), scratches, strict=True):
                with writing(folder / name):
                    write(scratch)
        with writing(folder / REPORT):  # it describes the earlier results
            (folder / REPORT).unlink(missing_ok=True)
    except InputError as error:
        raise InputError(f"{error}; run again to resume") from error


def load_corpus(folder: FilePath) -> dict[str, Any]:
    """Open a corpus folder of this or any earlier release.

    The result is corpus.json, with `table` (a row per document) and `frequencies` as polars frames.
    """
    stored = load(Path(folder, SUMMARY))
    try:
        frames = {"table": Path(folder, DOCUMENTS), "frequencies": Path(folder, FREQUENCIES)}
        return stored | {name: pl.read_parquet(path, glob=False) for name, path in frames.items()}
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{folder}: its tables cannot be read ({error}); run the corpus again") from error
