"""Telling a file's format: by its signature or its structure where it has one, and otherwise by its extension."""

import re
from collections.abc import Iterable
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING

from wordlaws.core.errors import InputError, option
from wordlaws.core.notes import choice
from wordlaws.readers.extraction import Findings, ReadOptions
from wordlaws.readers.files.source import Content
from wordlaws.readers.sniffing import structure_of

if TYPE_CHECKING:
    from wordlaws.text.tokenizer.ready_made import Annotated, Counted

TABLES = ("json", "csv", "xlsx", "parquet")

_SUFFIXES = {
    "text": ".txt .text",
    "markdown": ".md .markdown .mdown .mkd .rmd .qmd",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "epub": ".epub",
    "docx": ".docx",
    "odt": ".odt",
    "rtf": ".rtf",
    "latex": ".tex .latex .ltx",
    "hwp": ".hwp",
    "hwpx": ".hwpx",
    "image": ".png .jpg .jpeg .tif .tiff .webp .gif .bmp",
    "xml": ".xml .tei .sgm .sgml",
    "conllu": ".conllu",
    "subtitles": ".srt .vtt .ass .ssa",
    "email": ".eml .mbox",
    "json": ".json .jsonl .ndjson",
    "csv": ".csv .tsv",
    "xlsx": ".xlsx .xlsm .xlsb .xls .ods",
    "parquet": ".parquet",
    "npy": ".npy",
    "notebook": ".ipynb",
    "network": ".edgelist .edges .gml .graphml .gexf",
    "settings": ".yaml .yml .toml",
    "bibliography": ".bib .ris",
}
_FORMAT_OF_SUFFIX = {suffix: format for format, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_MODULE = {"text": "plain", "frequencies": "records"} | dict.fromkeys(TABLES, "records")

_SIGNATURES = {
    "pdf": rb"(?:\xef\xbb\xbf)?\s*%PDF-\d",
    "image": rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF.{4}WEBP|BM.{4}\0{4}.{5}\0{3}",
    "hwp": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "hwp3": rb"HWP Document File V",
    "rtf": rb"(?:\xef\xbb\xbf)?\s*\{\\rtf\d",
    "tar": rb".{257}ustar(?:\0|  \0)",
    "parquet": rb"PAR1\x15",
    "npy": rb"\x93NUMPY",
    "database": rb"SQLite format 3\0|ARROW1\0|\x89HDF|\x80[\x02-\x05][\x95\]}(c]",
}
# Formats whose files are not made of characters.
_BINARY = ("pdf", "epub", "docx", "odt", "hwp", "hwpx", "image", "xlsx", "parquet", "npy")
# What these formats may look like, and still be themselves.
_MAY_RESEMBLE = {
    "markdown": ("fragment", "xml", "csv", "latex", "wiki", "numbers", "settings", "email"),
    "html": ("fragment", "xml", "csv", "latex", "wiki", "numbers", "tagged"),
    "latex": ("csv", "wiki", "numbers", "bibliography"),
    "xml": ("fragment", "csv", "numbers"),
    "csv": ("fragment", "xml", "latex", "wiki", "numbers", "tagged", "python", "email"),
    "json": ("csv", "numbers", "xml", "wiki", "latex"),
    "conllu": ("csv",),
    "network": ("csv", "numbers"),
    "subtitles": ("csv", "xml", "numbers"),
}

_UNSUPPORTED = {
    "hwp3": "is in the HWP 3 format; save it as HWP 5, HWPX or PDF",
    "tar": "is a tar archive; unpack it, then name one file or use `wordlaws corpus`",
    "presentation": "is a presentation; save it as PDF",
    "opendocument": "is an OpenDocument presentation or drawing; save it as PDF",
    "database": "is a database or a pickle, not a text; export its texts as JSON Lines, CSV or Parquet",
    "notebook": "is a Jupyter notebook; export the cells that you want counted as Markdown",
    "network": "is a network, such as an edge list, and not a text",
    "wiki": "is wiki markup; extract its text first, for example with WikiExtractor",
    "python": "is data in Python's notation; save it as JSON",
    "bibliography": "is a bibliography (BibTeX or RIS); export the titles or abstracts as CSV",
    "settings": "is YAML or TOML data; save its texts as JSON",
    "trees": "is a treebank in brackets; convert it to CoNLL-U",
    "tagged": "has a tag beside each word; convert it to CoNLL-U, or give the pairs to `Text.from_tokens`",
    "numbers": (
        "is mostly numbers, not prose; `wordlaws fit` reads numbers, and {as_text} counts all of it as it stands"
    ),
}


def _suffix(name: str) -> str:
    return PurePath(name).suffix.lower()


def format_of_name(name: str) -> str | None:
    """The format that a file's extension tells."""
    return _FORMAT_OF_SUFFIX.get(_suffix(name))


def _by_signature(content: Content, named: str | None) -> str | None:
    head = content.head[:4096]
    if content.archive:
        return content.archive.kind()
    if named == "pdf" and b"%PDF-" in head[:1024]:
        return "pdf"
    found = next((key for key, pattern in _SIGNATURES.items() if re.match(pattern, head, re.DOTALL)), None)
    # An old workbook has the same container as HWP.
    return named if (named, found) == ("xlsx", "hwp") or (named == "parquet" and head[:4] == b"PAR1") else found


def found_format(content: Content, encoding: str | None = None) -> str | None:
    """The format that a file's content shows, which may be one that is refused; None if it shows none."""
    named = format_of_name(content.inner_name)
    if signed := _by_signature(content, named):
        return signed
    found = structure_of(content.head, encoding)
    return named if found in _MAY_RESEMBLE.get(named or "", ()) else "html" if found == "fragment" else found


def _check_given(content: Content, format: str) -> None:
    signed = _by_signature(content, format)
    fits = (format, *TABLES, None) if format == "frequencies" else (format,) if format in _BINARY else (format, None)
    if signed not in fits and (format, signed) != ("text", "rtf"):
        raise InputError(f"is not in the {format} format; leave out {option('format')}")


def format_of(content: Content, options: ReadOptions, findings: Findings) -> str:
    """The format to read a file in. A file that cannot be what its name or `options` say is refused."""
    if options.format:
        _check_given(content, options.format)
        return options.format
    suffix, named = _suffix(content.inner_name), format_of_name(content.inner_name)
    found = found_format(content, options.encoding)
    if named in _BINARY and found in (None, "html", "xml"):
        actual = "a web page, as after a failed download" if found else f"not in the {named.upper()} format"
        raise InputError(f"is named {suffix} but its content is {actual}; rename it or get a fresh copy")
    format = found or (named if named != "rtf" else None) or "text"
    if format in _UNSUPPORTED:
        raise InputError(_UNSUPPORTED[format].format(as_text=option("format", "text")))
    if found and named and found != named and (named, found) != ("xml", "tei"):
        findings.notes.append(choice(f"The file is named {suffix} but its content is {found.upper()}.", "format"))
    return format


def pieces_of(
    content: Content, format: str, options: ReadOptions, findings: Findings
) -> "Iterable[str] | Annotated | Counted":
    """The text of a file, or its own tokens or counts, from the module of its format. Only that is imported."""
    findings.format = format
    module = import_module(f"wordlaws.readers.documents.{_MODULE.get(format, format)}")
    return module.pieces(content, options, findings)
