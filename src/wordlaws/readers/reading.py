"""From a file to its string, its `Text` or its word counts."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, replace
from itertools import chain
from typing import TYPE_CHECKING, Any, Unpack

from wordlaws.core.errors import InputError, TooLittleData, option
from wordlaws.core.recording import recorded
from wordlaws.readers.documents import aozora
from wordlaws.readers.documents.gutenberg import records_without_boilerplate, without_boilerplate
from wordlaws.readers.extraction import Document, Findings, ReadKeywords, ReadOptions
from wordlaws.readers.files.source import Source, checksum_of_source, opened, shown_name
from wordlaws.readers.formats import format_of
from wordlaws.text import Origin, Text, TextOptions, Vocabulary
from wordlaws.text.options import not_default
from wordlaws.text.outline.marks import Outline, unmarked
from wordlaws.text.text import tokenize
from wordlaws.text.vocabulary import count

if TYPE_CHECKING:
    from wordlaws.text.tokenizer.ready_made import Annotated, Counted


@dataclass(frozen=True)
class _Reading:
    pieces: Iterator[str]
    origin: Origin
    findings: Findings
    ready: "Annotated | Counted | None" = None

    def text(self, workers: int | None, *, needs_string: bool = False) -> Text:
        from wordlaws.text.tokenizer.under_options import text_of

        if self.ready:
            return text_of(self.ready, self.origin)
        outline = Outline(is_needed=needs_string)
        return replace(tokenize(self.strings(outline), self.origin, workers=workers), outline=outline)

    def strings(self, outline: Outline | None = None) -> Iterator[str]:
        """The pieces without their marks, which go to any `outline`."""
        pieces = outline.keeping(self.pieces) if outline else (unmarked(piece)[0] for piece in self.pieces)
        return self.findings.account.keeping(pieces)

    def completed(self, origin: Origin) -> Origin:
        """`origin` with what the reader has learnt by now."""
        found = self.findings
        notes = (*found.all_notes(), *origin.notes)
        origin = replace(origin, checksum=self.origin.checksum, left_out=found.account.shares())
        return replace(origin, encoding=found.encoding, ocr_confidence=found.ocr_confidence(), notes=notes)

    def no_words(self) -> InputError:
        remarks = "".join(f" {note}" for note in self.findings.all_notes())
        size = self.origin.options.ngrams
        lack = "words to count" if size == 1 else f"sentence or record long enough for {option('ngrams', size)}"
        return TooLittleData(f"holds no {lack}.{remarks}".removesuffix("."))


def _options(keywords: Any, workers: int | None) -> tuple[ReadOptions, TextOptions]:
    if isinstance(path := keywords.get("stop_words"), os.PathLike):
        from wordlaws.readers.stop_words import stop_words_in

        keywords = keywords | {"stop_words": stop_words_in(path)}
    text_names = {each.name for each in fields(TextOptions)}
    text_options = TextOptions(**{key: value for key, value in keywords.items() if key in text_names})
    own = {key: value for key, value in keywords.items() if key not in text_names}
    return ReadOptions(**own, language=text_options.language, workers=workers), text_options


def given_options(keywords: Any) -> dict[str, Any]:
    """The options of `read` that differ from their defaults."""
    options, text_options = _options(keywords, None)
    return not_default(options) | not_default(text_options)


def checked_options(keywords: ReadKeywords) -> dict[str, Any]:
    """Every option of `read`, defaults included, in one form however it was given."""
    options, text_options = _options(keywords, None)
    return {key: value for key, value in (asdict(options) | asdict(text_options)).items() if key != "workers"}


@contextmanager
def _reading(source: Source, name: str | None, workers: int | None, keywords: Any) -> Iterator[_Reading]:
    options, text_options = _options(keywords, workers)
    findings = Findings()
    with opened(source, name=name) as content:
        format = format_of(content, options, findings)
        assert format.read
        if text_options.split == "words" and text_options.pattern is None:
            text_options = replace(text_options, split=format.split)
        found = format.read(content, options, findings)
        origin = Origin(name=name or shown_name(source), format=findings.format or format.name, options=text_options)
        origin = replace(origin, checksum=checksum_of_source(source), read_options=not_default(options))
        if not isinstance(found, Iterable):
            # Given tokens are split anew only if the user asks for another kind of token.
            splits_anew = text_options.pattern or text_options.split == "characters"
            ready = None if splits_anew and origin.format != "frequencies" else found
            findings.account.kept = found.letters() if any(findings.account.shares().values()) else 1
            yield _Reading((each.string() for each in [found]), origin, findings, ready)
            return
        pieces = iter(found)
        if format.name == "text" and options.format is None:
            first = next(pieces)
            pieces = chain([first], pieces)
            if aozora.has_markup(first):
                origin, pieces = replace(origin, format="aozora"), aozora.without_markup(pieces, findings.account)
        if not options.keep_boilerplate:
            cut = records_without_boilerplate if format.holds == "records" else without_boilerplate
            pieces = cut(pieces, findings.account)
        yield _Reading(pieces, origin, findings)


@recorded
def extract(
    source: Source, *, name: str | None = None, workers: int | None = None, **options: Unpack[ReadKeywords]
) -> Document:
    """The exact string that `read` analyses, and where it came from. The arguments are those of `read`.

    These rules settle what a layout leaves open.

    **Raised type.** `tide¹²`, `1914³` and a raised `[2]` are note marks, and go. Digits after a lone letter, a unit of
    length or 10 are an exponent (`x²`, `km²`, `10⁶`), and letters are part of the word (`4th`). In HTML and EPUB a mark
    is also known by its `epub:type`, role or class, or as a link whose label is bracketed or touches a word. In a PDF,
    only marks in digits are found, and letters that start a note.

    **Web pages.** EPUB chapters and `.xhtml` files are parsed as XML, or as HTML if they are not well-formed. No DTD or
    external entity is fetched. A menu is a `nav` element, has a menu's role, or is named as one (`menu`, `sidebar`,
    `breadcrumb`) and is 60% links. A footer is known by its element, role or name; that of a quotation stays. Side bars
    and linked headers outside a `main` or `article` element go too. A page that holds nothing else is read whole, and a
    menu that was left open, and so holds most of the page's prose, stays.

    **Word processors.** A deleted paragraph end joins two paragraphs. A text box follows the paragraph that it is
    anchored in, and notes follow the body. A drop cap joins its word. A file that Word merges on opening (`altChunk`:
    HTML, MHT, RTF, text or DOCX) is read in its place.

    **Aozora Bunko.** Rare characters come from their JIS or Unicode codes, and `〔e'te'〕` becomes `été`.
    A repeat mark is spelled out: `いろ／＼` is `いろいろ`, and `しみ／″＼` is `しみじみ`. It is taken to repeat two
    syllables, a katakana word, or one of some forty longer words such as `かはる`.

    **A PDF's glyphs.** Ligatures, Arabic presentation forms and CJK radicals become the characters that they stand for.
    Accents drawn apart, letters set wide and right-to-left words drawn backwards are mended; a gap of over one em still
    parts Chinese or Japanese. A drop cap starts its word, but `A`, `I` and `O` stay words if the rest of the document
    shows that they are. Columns drawn row by row are each read whole, if most lines are full and run on; a table is
    read by row. Footnotes in smaller type, or under a broken word, follow the paragraph that runs over them. A
    paragraph starts at a gap or an indent, unless the sentence plainly runs on.

    **Running headers** are up to three rows at the top or the foot whose text recurs, or whose number rises with the
    page. They must recur on 40% of the pages, or be set apart by a gap and recur within two pages. A bare number set
    apart at the foot is a page number.

    **A hyphen at a line end** is settled by the first rule that applies:

    1. The spelling elsewhere in the document: `well-` `known` keeps its hyphen if `well-known` occurs.
    2. The word's form: it stays beside a digit or another hyphen, and where the case changes (`Anglo-Saxon`).
    3. In a document that is seen to split words, it goes.
    4. Otherwise it stays if both halves occur as words. One half fewer is needed for each sign that the typesetter
       splits no words: a browser or word processor made the file, under 3% of lines end in a hyphen, or three such
       breaks are already known to be compounds.

    Plain text follows the same rules, and looks for a spelling in all the text before it and at least two million
    tokens after it.

    **Project Gutenberg.** The text between the `*** START OF` and `*** END OF` lines is kept, for each book if several
    are joined. Neither a header nor a licence is cut if it would be longer than 65,536 characters, nor a header that
    does not name the project. Project Gutenberg Australia's notice is cut too.

    **Stray brackets.** In HTML and Markdown, a `<` that opens no tag, or only words such as `<your name here>`, is
    text. A comment or script that is never closed, and so would take paragraphs with it, is an error.

    **Encodings.** XML and mail declare theirs. Valid UTF-8 is taken as such. For other files chardet names it, from the
    first megabyte that holds anything beyond ASCII. A few stray bytes in UTF-8 become U+FFFD, with their place in a
    note; any other invalid byte is an error that gives its place.
    """
    with _reading(source, name, workers, options) as reading:
        text = "".join(reading.strings())
        if reading.findings.scanned and not text.strip():
            raise reading.no_words()
        return Document(text=text, origin=reading.completed(reading.origin), scanned=reading.findings.scanned)


def read(
    source: Source, *, name: str | None = None, workers: int | None = None, **options: Unpack[ReadKeywords]
) -> Text:
    """Read and tokenize a document, a scan, a treebank, a table of records, token ids or a frequency list.

    Args:
        source: A path, "-" for standard input, or a file open in binary mode. It may be compressed.
        name: What results and messages call the source. Its extension helps to tell the format.
        workers: The number of threads for analysers and OCR. By default, one for each core.
        options: The fields of `ReadOptions` and `TextOptions`. `stop_words` may be the `Path` of a list.

    Example:
        >>> text = wl.read("book.txt", drop_numbers=True, first=1000)
        >>> len(text), text.origin.format
        (1000, 'text')
    """
    return read_text(source, name, workers, options)


def read_text(
    source: Source, name: str | None, workers: int | None, options: Any, *, needs_string: bool = False
) -> Text:
    """`read`. If the text is of no use without its string, reading ends as soon as that is too long to keep."""
    with _reading(source, name, workers, options) as reading:
        text = reading.text(workers, needs_string=needs_string)
        if not text.is_word.any():
            raise reading.no_words()
        return replace(text, origin=reading.completed(text.origin))


@recorded
def count_words(
    source: Source, *, name: str | None = None, workers: int | None = None, **options: Unpack[ReadKeywords]
) -> Vocabulary:
    """The word counts of `read`. For plain text without `ngrams`, memory grows only with the vocabulary."""
    with _reading(source, name, workers, options) as reading:
        if reading.ready or reading.origin.options.ngrams > 1:
            vocabulary = Vocabulary.of(reading.text(workers))
        else:
            vocabulary = count(reading.strings(), reading.origin, workers=workers)
        if not vocabulary.words:
            raise reading.no_words()
        return replace(vocabulary, origin=reading.completed(vocabulary.origin))
