"""What a reader is asked for, and what it gives."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, get_args

from wordlaws.errors import check_choice
from wordlaws.text import Origin, TextKeywords

Format = Literal["text", "markdown", "html", "aozora", "pdf", "epub", "docx", "hwp", "hwpx", "image"]
OcrUse = Literal["auto", "always", "never"]
Engine = Literal["lstm", "legacy"]


class ReadKeywords(TextKeywords, total=False):
    """The fields of `ReadOptions` and `TextOptions`, as keyword arguments."""

    encoding: str | None
    format: Format | None
    keep_boilerplate: bool
    ocr: OcrUse
    engine: Engine


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How a file is turned into a string.

    Attributes:
        encoding: The character encoding, in place of the detected one.
        format: The format, in place of the one that the content or the extension tells.
        keep_boilerplate: Keep Project Gutenberg's header and licence, and a PDF's running headers.
        ocr: Which pages of a PDF to recognise: those without text ("auto"), all, or none.
        engine: Tesseract's neural engine ("lstm"), or its older one ("legacy").
        language: The language of a scan. By default its script decides.
        workers: The number of pages to recognise at a time. By default, one for each core.
    """

    encoding: str | None = None
    format: Format | None = None
    keep_boilerplate: bool = False
    ocr: OcrUse = "auto"
    engine: Engine = "lstm"
    language: str | None = None
    workers: int | None = None

    def __post_init__(self) -> None:
        if self.format is not None:
            check_choice("format", self.format, get_args(Format))
        check_choice("ocr", self.ocr, get_args(OcrUse))
        check_choice("engine", self.engine, get_args(Engine))


@dataclass
class Findings:
    """What a reader learns on its way through a file. It is complete once the last piece is taken."""

    encoding: str | None = None
    ocr_confidence: float | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Document:
    """The exact string that is analysed. A blank line ends a paragraph, and a form feed ends a page."""

    text: str = field(repr=False)
    origin: Origin


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    """The paragraphs that hold anything, with a blank line between them."""
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))
