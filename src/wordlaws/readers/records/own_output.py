"""The files that wordlaws writes, which are never documents, wherever they lie."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from wordlaws.core.files import FilePath, write_file
from wordlaws.core.recipe import file_checksum

SUMMARY, JOURNAL, REPORT = "corpus.json", "journal.sqlite", "report.html"
DOCUMENTS, DOCUMENTS_CSV, FREQUENCIES = "documents.parquet", "documents.csv", "frequencies.parquet"
RESULTS = (SUMMARY, REPORT, DOCUMENTS, DOCUMENTS_CSV, FREQUENCIES)
"""What a corpus run leaves in its folder."""
MARKER = ".wordlaws"
"""A file in a folder that held nothing before wordlaws wrote there."""

_LISTING = ".wordlaws-outputs"
_SIGNED_SUFFIXES = (".html", ".json")
# A folder of figures has each in all these forms.
_FIGURE_SUFFIXES = (".svg", ".pdf", ".png", ".csv")
_SIGNATURE = re.compile(r'(?s)<!doctype html>.*? · wordlaws</title>|\{\s*"format_version": \d+,\s*"wordlaws_version"')
_SIGNED_WITHIN = 4096
_CORPUS_FILES = (*RESULTS, JOURNAL, f"{JOURNAL}-wal", f"{JOURNAL}-journal")


def _listed_in(folder: Path) -> dict[str, str]:
    """The checksums, by name, of the tables and pictures that wordlaws wrote into a folder of documents."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / _LISTING).read_bytes()))
    return {}


def remember_output(path: Path) -> None:
    """List a file that was written among documents. A page or a stored result needs no entry, as it is signed."""
    if path.suffix.lower() not in _SIGNED_SUFFIXES:
        write_file(path.with_name(_LISTING), json.dumps(_listed_in(path.parent) | {path.name: file_checksum(path)}))


def is_own_output(path: Path) -> bool:
    """Whether a file is one of our pages or stored results, a saved figure, or listed as ours and unchanged since."""
    if path.suffix in _FIGURE_SUFFIXES and all(path.with_suffix(suffix).exists() for suffix in _FIGURE_SUFFIXES):
        return True
    if path.suffix.lower() not in _SIGNED_SUFFIXES:
        listed = _listed_in(path.parent).get(path.name)
        return listed is not None and listed == file_checksum(path)
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return bool(_SIGNATURE.match(file.read(_SIGNED_WITHIN).decode(errors="replace")))
    return False


def _holds_results(folder: Path) -> bool:
    return (folder / JOURNAL).exists() or all((folder / name).exists() for name in (SUMMARY, DOCUMENTS, FREQUENCIES))


def exclusion(locations: Sequence[FilePath], others: Iterable[FilePath]) -> Callable[[str], bool]:
    """Tells the local files at `locations` that are no documents: the files and folders in `others`, and our own."""
    named = [Path(location).resolve() for location in locations]
    given = list(map(Path, others))
    excluded = {path.resolve() for path in given}
    names = {path.name for path in (*given, *excluded)}
    listed_in = cache(lambda parent: _listed_in(Path(parent)))

    @cache
    def is_passed_over(parent: str) -> bool:
        place = Path(parent).resolve()
        above = (each for each in (place, *place.parents) if not any(path.is_relative_to(each) for path in named))
        return any(each in excluded or (each / MARKER).exists() for each in above)

    def is_excluded(path: str) -> bool:
        parent, _, name = path.rpartition("/")
        may_be_ours = name.lower().endswith(_SIGNED_SUFFIXES + _FIGURE_SUFFIXES) or name in listed_in(parent)
        return (
            is_passed_over(parent)
            or (name in _CORPUS_FILES and _holds_results(Path(parent)))
            or (name in names and Path(path).resolve() in excluded)
            or (may_be_ours and is_own_output(Path(path)))
        )

    return is_excluded
