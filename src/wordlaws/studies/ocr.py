"""Recognising a scan, and scoring Tesseract's engines against its true text."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np
import regex

from wordlaws.core import progress
from wordlaws.core.errors import InputError, TooLittleData
from wordlaws.core.extras import require
from wordlaws.core.recording import recorded
from wordlaws.core.results import Result, bulk
from wordlaws.core.tables import Table
from wordlaws.readers import Document, extract
from wordlaws.readers.extraction import Engine
from wordlaws.readers.files.source import Source, read_bytes, shown_name, source_name
from wordlaws.readers.ocr.tessdata import DataUnavailable
from wordlaws.text import Origin
from wordlaws.text.rule.characters import normalise
from wordlaws.text.rule.hyphens import BREAK, undo_hyphenation

_LINES_SHOWN = 5
_LINE_END_HYPHEN = re.compile(r"(?<=\w)-\n(?=\w)")
_WRAPS_ANYWHERE = r"[\p{Hangul}\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}]"
_GAP = regex.compile(rf"((?<={_WRAPS_ANYWHERE})\n\f?|\n\f?(?={_WRAPS_ANYWHERE}))(?!\s)|\s+")
_NO_GAP, _LINE_END, _SPACE = range(3)


class ErrorRates(Result, stored_as="error_rates"):
    """How far a recognised text lies from the truth.

    Attributes:
        distance: The Levenshtein distance in characters, spaces aside.
        characters: The number of characters in the truth, spaces aside.
        character_error_rate: `distance` over `characters`.
        character_error_rate_with_spaces: The same with one space between words.
        word_distance: The Levenshtein distance in spaced words.
        words: The number of spaced words in the truth.
        word_error_rate: `word_distance` over `words`.
    """

    distance: int
    characters: int
    character_error_rate: float
    character_error_rate_with_spaces: float
    word_distance: int
    words: int
    word_error_rate: float


def _letters_and_gaps(text: str) -> tuple[str, np.ndarray]:
    """A text without its white space, and the kind of gap before each of its characters."""
    text = undo_hyphenation(_LINE_END_HYPHEN.sub(BREAK, normalise(text).strip()))
    letters = _GAP.sub("", text)
    gaps = np.full(len(letters), _NO_GAP)
    removed = 0
    for gap in _GAP.finditer(text):
        gaps[gap.start() - removed] = _LINE_END if gap[1] else _SPACE
        removed += len(gap[0])
    return letters, gaps


def _spaced(letters: str, gaps: np.ndarray, other_gaps: np.ndarray) -> str:
    spaces = (gaps == _SPACE) | ((gaps == _LINE_END) & (other_gaps == _SPACE))
    return "".join(" " * space + letter for space, letter in zip(spaces.tolist(), letters, strict=True))


@recorded
def error_rates(recognised: str, truth: str) -> ErrorRates:
    """The Levenshtein distance of two strings, and their character and word error rates.

    Each rate is the least number of insertions, deletions and substitutions over the length of the truth.
    Both strings are normalised to NFC, so a Korean syllable block is one character. In scripts whose lines
    wrap inside words, a line end counts as a space only where the other string has one.
    """
    levenshtein = require("rapidfuzz.distance.Levenshtein", extra="ocr", purpose="Scoring OCR")
    ours, our_gaps = _letters_and_gaps(recognised)
    true, true_gaps = _letters_and_gaps(truth)
    if not true:
        raise TooLittleData("the true text is empty")
    beside_ours, beside_true = np.zeros_like(our_gaps), np.zeros_like(true_gaps)
    # The hint lets long, similar texts be compared within a band.
    edits = levenshtein.editops(ours, true, score_hint=64)
    for kind, start, stop, true_start, true_stop in edits.as_opcodes():
        if kind in ("equal", "replace"):
            beside_ours[start:stop] = true_gaps[true_start:true_stop]
            beside_true[true_start:true_stop] = our_gaps[start:stop]
    our_spaced, true_spaced = _spaced(ours, our_gaps, beside_ours), _spaced(true, true_gaps, beside_true)
    true_words = true_spaced.split()
    word_distance = levenshtein.distance(our_spaced.split(), true_words, score_hint=64)
    spaced_distance = levenshtein.distance(our_spaced, true_spaced, score_hint=64)
    return ErrorRates(
        distance=len(edits),
        characters=len(true),
        character_error_rate=len(edits) / len(true),
        character_error_rate_with_spaces=spaced_distance / len(true_spaced),
        word_distance=word_distance,
        words=len(true_words),
        word_error_rate=word_distance / len(true_words),
    )


class Recognition(Result, stored_as="recognition"):
    """One engine's reading of a scan.

    Attributes:
        text: What it read, with hyphenation undone.
        confidence: The mean confidence of the words, from 0 to 1.
        errors: Its distance from the true text, if that was given.
        pages: Each page's status, language and confidence.
    """

    text: str
    confidence: float | None
    errors: ErrorRates | None
    pages: Table = bulk()


class OcrStudy(Result, stored_as="ocr_study"):
    """A scan as one or both of Tesseract's engines read it.

    Attributes:
        origin: The file, with the confidence and notes of the first engine.
        engines: Each engine's reading.
        missing: Why an engine could not be run.
        settings: The options that were given.
    """

    origin: Origin
    engines: dict[str, Recognition]
    missing: dict[str, str]
    settings: dict[str, Any]

    @property
    def text(self) -> str:
        """What the first engine read."""
        return next(iter(self.engines.values())).text

    def _engine_table(self) -> Table:
        rows = []
        for engine, reading in self.engines.items():
            row = {"engine": engine, "pages": len(reading.pages), "confidence": reading.confidence}
            if errors := reading.errors:
                row |= {"distance": errors.distance, "character error rate": errors.character_error_rate}
                row |= {"with spaces": errors.character_error_rate_with_spaces}
                row |= {"word error rate": errors.word_error_rate}
            rows.append(row)
        return Table.from_rows(f"{self.origin.name}: recognition", rows)

    def summary(self) -> list[Table]:
        opening = [line for line in self.text.splitlines() if line][:_LINES_SHOWN]
        return [self._engine_table(), Table("First lines", {"text": opening})]

    def tables(self) -> dict[str, Table]:
        pages = ({"engine": name} | row for name, each in self.engines.items() for row in each.pages.to_dicts())
        return {"engines": self._engine_table(), "pages": Table.from_rows("Pages", pages)}


def _recognition(document: Document, truth: str | None) -> Recognition:
    rows = (
        {"page": page.number, "status": page.status, "language": page.language, "confidence": page.confidence}
        for page in document.scanned
    )
    return Recognition(
        text=document.text,
        confidence=document.origin.ocr_confidence,
        errors=None if truth is None else error_rates(document.text, truth),
        pages=Table.from_rows("Pages", rows),
    )


@recorded
def recognise(
    source: Source,
    *,
    truth: Source | None = None,
    language: str | None = None,
    engine: Engine | None = None,
    workers: int | None = None,
) -> OcrStudy:
    """Recognise every page of an image or a PDF, headers included, and score it if its truth is given.

    A page is read as one block, because Tesseract's layout analysis can lose most of a clean page. Where a blank strip
    shows columns, the layout analysis runs too, and is used if it keeps 95% of the characters. The script is detected
    on the first page that is not blank, and again, with the orientation, on any that scores under 0.8.

    Language data is looked for in `TESSDATA_PREFIX`, in the folders that Debian, Fedora, conda, Homebrew and the
    Windows installer use, and in the user's cache. On Windows, Tesseract can open only names that the system's code
    page can spell, so other data is copied to a temporary or the public folder while it loads.
    That is tested only on Linux, with the code page simulated.

    Args:
        source: The scan. A PDF's own text layer is ignored.
        truth: A file with the true text.
        language: An ISO 639 code, or Tesseract's name for its data. By default the script decides.
        engine: "lstm" or "legacy". By default the first; with a truth both, to compare them.
        workers: The number of pages to recognise at a time. By default, one for each core.
    """
    true_text = None if truth is None else extract(truth, keep_boilerplate=True).text
    if truth is not None and not normalise(true_text or "").strip():
        raise TooLittleData(f"{source_name(truth)}: holds no text to compare the scan with")
    engines: Sequence[Engine] = [engine or "lstm"] if engine or truth is None else get_args(Engine)
    name, data = source_name(source), read_bytes(source)

    def read_with(engine: Engine) -> Document:
        return extract(
            io.BytesIO(data),
            name=name,
            language=language,
            engine=engine,
            workers=workers,
            ocr="always",
            keep_boilerplate=True,
        )

    first = read_with(engines[0])
    if not first.scanned:
        raise InputError(f"{name}: is not an image or a PDF; `wordlaws text` shows its text")
    if not first.text.strip():
        raise TooLittleData(f"{name}: no text was recognised. {' '.join(first.origin.notes)}")
    readings: dict[str, Recognition] = {engines[0]: _recognition(first, true_text)}
    missing: dict[str, str] = {}
    # The engines are compared in one language, where the first found only one.
    found = {page.language for page in first.scanned if page.status == "read"}
    settings = {"language": language, "engines": list(engines), "truth": truth and shown_name(truth)}
    language = found.pop() if len(found) == 1 else language
    for other in engines[1:]:
        try:
            readings[other] = _recognition(read_with(other), true_text)
        except DataUnavailable as error:
            # The remedy names the user's folders, which a result that is passed on must not.
            progress.notice(str(error))
            missing[other] = str(error).removeprefix(f"{name}: ").rpartition("; ")[0]
    origin = replace(first.origin, name=shown_name(source))
    return OcrStudy(origin=origin, engines=readings, missing=missing, settings=settings)
