"""Reading one batch of documents."""

import io
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any

import numpy as np

from wordlaws.core.errors import InputError
from wordlaws.core.notes import Note, left_out, some_of
from wordlaws.core.recipe import Recipe
from wordlaws.readers.reading import _options, given_options, read_text
from wordlaws.readers.records.collection import Batch, Content, Entry
from wordlaws.readers.records.source import Source
from wordlaws.readers.registry import formats
from wordlaws.text import Origin, Text
from wordlaws.text.corpus import Corpus
from wordlaws.text.ids import offsets_of
from wordlaws.text.languages import language_code
from wordlaws.text.rule.scan_kernels import PARAGRAPH, SENTENCE

_LONG_RECORD = 20_000
_NAMED = 3

Languages = Sequence[str | None]


def languages_of(batch: Batch) -> Languages | None:
    """The codes in a batch's column "language". A cell that is no code leaves the choice to the options."""
    cells = next((cells for name, cells in batch.columns.items() if name.strip().casefold() == "language"), None)
    if cells is None:
        return None
    codes: dict[str, str] = {}
    for cell in set(map(str, filter(None, cells))):
        with suppress(InputError):
            codes[cell] = language_code(cell)
    return [codes.get(str(cell)) for cell in cells]


def _leaves_records_plain(format: str | None) -> bool:
    """Whether a record's string is plain text under the option `format`. With "html", say, it is markup."""
    return format in (None, "text") or formats()[format].holds == "records"


def record_as_file(body: Any, options: Mapping[str, Any]) -> tuple[IO[bytes], dict[str, Any]]:
    """A record's string or tokens as a file, and the options that change for reading that."""
    is_string = isinstance(body, str)
    file = io.BytesIO((body if is_string else json.dumps({"tokens": body})).encode(errors="replace"))
    format = "json" if not is_string else "text" if _leaves_records_plain(options["format"]) else options["format"]
    return file, {"encoding": "utf-8", "format": format, "text_column": None}


def read_alone(name: str, content: Content, options: Any, workers: int | None, *, needs_string: bool = False) -> Text:
    if isinstance(content, Text):
        return content
    if isinstance(content, Entry):
        assert content.stored
        file = content.stored.open()
    else:
        file, changed = record_as_file(content, options)
        options = options | changed
    with file:
        return read_text(file, name, workers, options, needs_string=needs_string)


def _strings(strings: Sequence[str], origin: Origin, workers: int | None) -> tuple[Corpus, Mapping[int, Exception]]:
    from wordlaws.text.tokenizer.documents import tokenize_documents

    return tokenize_documents(strings, replace(origin, format="text"), workers=workers)


def _given_tokens(lists: Sequence[Any], origin: Origin) -> Corpus | None:
    """Lists of tokens or of ids, all at once, unless the options drop any."""
    from wordlaws.text.tokenizer.ready_made import Annotated, Column
    from wordlaws.text.tokenizer.under_options import text_of

    tokens, lengths = list(chain.from_iterable(lists)), list(map(len, lists))
    forms = Column.of(tokens) if isinstance(tokens[0], str) else Column.of_numbers(np.array(tokens))
    with suppress(InputError):
        text = text_of(Annotated.in_runs(forms, lengths, SENTENCE | PARAGRAPH), replace(origin, format="json"))
        if len(text) == len(tokens):
            return Corpus(text, offsets_of(lengths), [""] * len(lists))
    return None


def _needs_reading(string: str) -> bool:
    """Whether a record is long, or has what the reader of plain text cuts."""
    if len(string) > _LONG_RECORD or "\x1b" in string:
        return True
    return "G" in string and ("GUTENBERG" in string or "Gutenberg" in string)  # one letter is far quicker to seek


def read_documents(
    names: Sequence[str],
    contents: Sequence[Content],
    languages: Languages | None,
    options: Mapping[str, Any],
    *,
    one_by_one: bool = False,
    workers: int | None = None,
) -> tuple[Corpus, dict[int, Exception]]:
    """Documents under `checked_options`, and by position whatever went wrong. One that failed has no tokens.

    Records are tokenized together, which keeps only the chosen scheme of an analyser, unless `one_by_one`.
    """
    if isinstance(contents, Corpus):
        return replace(contents, names=names), {}
    is_plain = _leaves_records_plain(options["format"]) and not one_by_one
    keeps_tokens = not (options["pattern"] or options["split"] == "characters")
    kinds: list[Any] = [
        "string" if type(each) is str and is_plain and not _needs_reading(each)
        else type(each[0]) if type(each) is list and keeps_tokens else None
        for each in contents
    ]  # fmt: skip
    members: dict[Any, list[int]] = {}
    for position, key in enumerate(zip(kinds, languages or [None] * len(kinds), strict=True)):
        members.setdefault(key, []).append(position)
    parts: list[Corpus] = []
    failures: dict[int, Exception] = {}
    for (kind, language), positions in members.items():
        own = {**options, "language": language or options["language"]}
        origin, chosen = (
            Origin(encoding="utf-8", options=_options(own, workers)[1]),
            [contents[each] for each in positions],
        )
        part = None
        if kind == "string":
            part, failed = _strings(chosen, origin, workers)  # type: ignore[arg-type]
            failures |= {positions[place]: error for place, error in failed.items()}
        elif kind:
            part = _given_tokens(chosen, origin)
        if part is None:
            texts = [Text.from_tokens([])] * len(chosen)
            for place, (position, content) in enumerate(zip(positions, chosen, strict=True)):
                try:
                    if content is not None:
                        text = read_alone(names[position], content, own, workers)
                        if not text.has_order:
                            raise InputError("is a frequency list, and a corpus needs running text")
                        texts[place] = text
                except Exception as error:  # a file system or a library may raise anything
                    failures[position] = error
            part = Corpus.of(texts)
        parts.append(part)
    corpus = parts[0] if len(parts) == 1 else Corpus.joined(parts)[np.argsort(np.concatenate(list(members.values())))]
    return replace(corpus, names=names), failures


def failure_note(failures: Mapping[str, str], fate: str) -> Note:
    named = some_of([f"{name}: {cause}" for name, cause in islice(failures.items(), _NAMED)], len(failures))
    return left_out(f"{len(failures):,} of the documents could not be read, and {fate} ({named}).", "unread")


def recipe_of(source: Source, reading: Mapping[str, Any], corpus: Corpus) -> Recipe:
    analyser = corpus.text.origin.analyser
    return source.recipe(given_options(reading) | ({"analyser": analyser} if analyser else {}))
