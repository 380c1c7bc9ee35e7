"""The options that commands share."""

from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

from cyclopts import Group, Parameter

import wordlaws as wl
from wordlaws.cli.terminal import say
from wordlaws.core.errors import InputError
from wordlaws.core.notes import encoding_notes
from wordlaws.readers.extraction import Engine, OcrUse
from wordlaws.text import Origin, Text
from wordlaws.text.options import Scheme, Split

if TYPE_CHECKING:
    from wordlaws.readers.parts import Parting

_PARTING = ("divide", "where", "pool")
_MOST_SIDE_BY_SIDE = 30

File: TypeAlias = str
"""An input's path, or - for standard input."""


def announce(origin: Origin) -> None:
    """Say how a document was decoded, unless as UTF-8, and what was cut from it."""
    for note in (*encoding_notes(origin.encoding), *origin.notes):
        say(f"{origin.name}: {note}")


@Parameter(name="*", group=Group("Reading", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class Reading:
    """How a document is read.

    Parameters
    ----------
    language
        ISO 639 code, such as en, fr or ko. By default the script decides.
    encoding
        The file's character encoding. By default it is detected.
    format
        The file's format, such as text, csv or tei. By default its extension tells.
    text_column
        The column of a table that holds the text; by default text, content, body or tokens.
    keep_boilerplate
        Keep Project Gutenberg's header and licence, running headers, TEI's front matter, and a play's directions.
    ocr
        Which pages of a PDF to recognise; auto means those without text.
    engine
        Tesseract's engine.
    split
        Words, the runs between spaces (for text that is already segmented), or characters.
    pattern
        A regular expression whose matches are the words.
    scheme
        Which of an analyser's morphemes count as words.
    keep_case
        Count "The" and "the" apart.
    drop_numbers
        Leave out words that have no letter.
    stop_words
        A file of words to leave out.
    tags
        Keep only these part-of-speech tags, or prefixes of tags, separated by commas.
    lemmas
        Count dictionary forms.
    ngrams
        Count overlapping runs of N words or characters, within sentences or records.
    first
        Use only the first N tokens.
    divide
        Take the parts as documents: chapter, act, scene, speech, dialogue, page, paragraph, sentence, a number of
        words, or a regular expression for headings.
    where
        COLUMN=VALUE keeps only such documents or parts, as in speaker=Hamlet. May be repeated.
    pool
        Join the documents or parts that share their value in this column, or in several separated by commas.
    """

    language: str | None = None
    encoding: str | None = None
    format: str | None = None
    text_column: str | None = None
    keep_boilerplate: bool = False
    ocr: OcrUse = "auto"
    engine: Engine = "lstm"
    split: Split = "words"
    pattern: str | None = None
    scheme: Scheme | None = None
    keep_case: bool = False
    drop_numbers: bool = False
    stop_words: Path | None = None
    tags: str | None = None
    lemmas: bool = False
    ngrams: int = 1
    first: int | None = None
    divide: str | None = None
    where: Annotated[tuple[str, ...], Parameter(consume_multiple=False, show_default=False)] = ()
    pool: str | None = None

    @cached_property
    def _stop_list(self) -> list[str]:
        from wordlaws.readers.stop_words import stop_words_in

        return stop_words_in(self.stop_words) if self.stop_words else []

    def keywords(self) -> dict[str, Any]:
        """The keyword arguments of `wl.read`."""
        given = {name: value for name, value in asdict(self).items() if value is not None and name not in _PARTING}
        return given | {"stop_words": self._stop_list, "tags": (self.tags or "").replace(",", " ")}

    def is_parted(self) -> bool:
        """Whether texts are to be divided, selected or pooled."""
        return bool(self.divide is not None or self.where or self.pool)

    def parting(self) -> "Parting":
        """The further keyword arguments of `wl.read_corpus`."""
        from wordlaws.readers.parts import Parting

        where: dict[str, list[str]] = {}
        for condition in self.where:
            column, _, value = condition.partition("=")
            if not (column.strip() and value.strip()):
                raise InputError(f"--where takes COLUMN=VALUE, such as speaker=Hamlet, not {condition!r}")
            where.setdefault(column, []).append(value)
        return Parting(self.divide, where or None, self.pool.split(",") if self.pool else None)

    def own_files(self) -> list[Path]:
        """The files that these options name, which are no documents."""
        return [self.stop_words] if self.stop_words else []

    def read_corpus(self, locations: Any, running: "Running", metadata: Path | None = None) -> "wl.Corpus":
        """Read the documents at some locations, or their parts."""
        options = self.keywords() | vars(self.parting())
        return wl.read_corpus(
            locations, metadata=metadata, exclude=self.own_files(), workers=running.workers, **options
        )

    def whole(self, file: Any, running: "Running") -> Text:
        """Read a document undivided, and say what was cut from it."""
        text = wl.read(file, workers=running.workers, **self.keywords())
        announce(text.origin)
        return text

    def read_parts(self, file: Any, running: "Running") -> "wl.Corpus":
        """The parts or records of one file, or of standard input."""
        is_path = isinstance(file, str) and file != "-"
        return self.read_corpus([Path(file) if is_path else self.whole(file, running)], running)

    def read_each(self, file: File, running: "Running", most: int = _MOST_SIDE_BY_SIDE) -> list[Text]:
        """A document, or its parts as texts of their own."""
        if not self.is_parted():
            return [self.whole(file, running)]
        parts = self.read_parts(file, running)
        for note in parts.notes:
            say(note)
        return self.parting().texts_of(parts, most)

    def read(self, file: File, running: "Running") -> Text:
        """A document, or the one text that its selected parts make."""
        return self.read_each(file, running, most=1)[0]


@Parameter(name="*", group=Group("Running", sort_key=2))
@dataclass(frozen=True, kw_only=True)
class Running:
    """How random and parallel work is done.

    Parameters
    ----------
    seed
        Seed of everything random.
    workers
        Cores to use; all by default. The result does not depend on it.
    scheduler
        Address of a Dask scheduler that runs corpora and model ensembles.
    """

    seed: int = 0
    workers: int | None = None
    scheduler: str | None = None

    def keywords(self) -> dict[str, Any]:
        """The `rng` and `workers` arguments of the library."""
        return {"rng": self.seed, "workers": self.workers}


DEFAULT_READING, DEFAULT_RUNNING = Reading(), Running()
