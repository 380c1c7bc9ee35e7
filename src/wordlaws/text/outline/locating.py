"""Where a text's parts lie among its tokens."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

import numpy as np

from wordlaws.core.errors import InputError
from wordlaws.text.corpus import Corpus
from wordlaws.text.ids import Offsets, offsets_of
from wordlaws.text.origin import Origin
from wordlaws.text.outline.marks import SENTENCE_LEVEL, TOO_LONG_TO_DIVIDE, Mark, Span, spans_of
from wordlaws.text.outline.speakers import without_directions
from wordlaws.text.outline.units import (
    spans_in,
    with_chapters,
)
from wordlaws.text.rule.scan_kernels import PARAGRAPH, SENTENCE
from wordlaws.text.text import Text, tokenize
from wordlaws.text.tokenizer.documents import tokenize_documents


def words_before(text: Text) -> Offsets:
    """For each token, and for the text's end, the number of words before it."""
    return offsets_of(text.is_word.take(text.ids))


def _spelled(text: Text) -> tuple[str, Offsets]:
    """The tokens as a string, and where each starts in it, so that given tokens are searched as any text is."""
    breaks = np.zeros(len(text), np.uint8) if text.breaks is None else text.breaks
    gaps = np.where(breaks & PARAGRAPH, "\n\n", np.where(breaks & SENTENCE, "\n", " ")).tolist()
    pieces = list(map(str.__add__, text.tokens(), [*gaps[1:], ""]))
    return "".join(pieces), offsets_of(list(map(len, pieces)))


def _of_given_tokens(text: Text, marks: Sequence[Mark], unit: str) -> tuple[Text, list[Span]]:
    if unit == "sentence":
        named = {mark.offset for mark in marks if mark.unit == unit}
        unnamed = [
            Mark(start, unit, SENTENCE_LEVEL, {}) for start in text.starts("sentence").tolist() if start not in named
        ]
        return text, spans_of(sorted([*marks, *unnamed], key=attrgetter("offset")), unit, len(text))
    string, places = _spelled(text)
    spans = spans_in(string, [mark._replace(offset=int(places[mark.offset])) for mark in marks], unit)
    return text, [
        Span(int(places.searchsorted(start)), int(places.searchsorted(stop)), own) for start, stop, own in spans
    ]


def _each_alone(pieces: Sequence[str], origin: Origin) -> Corpus:
    cut, failures = tokenize_documents(pieces, origin)
    for failure in failures.values():
        raise failure
    return cut


def _analysed_together(pieces: Sequence[str], origin: Origin) -> Corpus:
    """An analyser is slow to start on each piece. So all are one text, in which each opens a page with a mark."""
    pages = ("\f¶\n\n" + piece.replace("\f", "\n") + "\n\n" for piece in pieces)
    text = tokenize(pages, origin)
    opens = text.starts("page")
    if len(opens) != len(pieces) or text.is_word[text.ids[opens]].any():  # the mark was a stop word
        return _each_alone(pieces, origin)
    is_kept = np.ones(len(text), np.bool_)
    is_kept[opens] = False
    return Corpus(text.select(is_kept), np.append(opens, len(text)) - np.arange(len(opens) + 1), [""] * len(pieces))


def _split_anew(text: Text, string: str, spans: Sequence[Span]) -> tuple[Text, list[Span]]:
    """The string split into tokens again, a part at a time, and its spans counted in those."""
    edges = sorted({0, len(string), *map(attrgetter("start"), spans), *map(attrgetter("stop"), spans)})
    origin = text.origin
    # A short part may not show its language.
    options = replace(origin.options, first=None, language=origin.language)
    pieces = [string[start:stop] for start, stop in pairwise(edges)]
    cut = (_analysed_together if text.analysis else _each_alone)(pieces, replace(origin, options=options))
    token_at = dict(zip(edges, np.minimum(cut.offsets, origin.options.first or len(cut.text)).tolist(), strict=True))
    whole = replace(cut.text.head(token_at[len(string)]), origin=origin)
    return whole, [Span(token_at[start], token_at[stop], facts) for start, stop, facts in spans]


def token_spans(text: Text, unit: str) -> tuple[Text, list[Span]]:
    """The spans of the parts, and the text whose tokens they count."""
    outline = text.outline
    if outline is None or outline.pieces is None:
        return _of_given_tokens(text, outline.marks if outline else (), unit)
    if outline.is_too_long:
        raise InputError(f"{text.origin.name}: {TOO_LONG_TO_DIVIDE}")
    string = "".join(outline.pieces)
    spans = spans_in(string, outline.marks, unit)
    if spans and unit == "speech" and not any(mark.unit == unit for mark in outline.marks):
        string = without_directions(string)
    return _split_anew(text, string, spans) if spans else (text, [])


def _titles(spans: Sequence[Span], volumes: Sequence[Span]) -> list[str]:
    """Each chapter's title. Where titles repeat, the volume's comes before it, or else its number after it."""
    titles = [span.facts.get("title") or str(number) for number, span in enumerate(spans, start=1)]
    if len(set(titles)) < len(titles):
        of_volume = {volume.facts["volume"]: volume.facts.get("title") for volume in volumes}
        titles = [
            ", ".join(filter(None, [of_volume.get(span.facts.get("volume")), title]))
            for span, title in zip(spans, titles, strict=True)
        ]
    uses = Counter(titles)
    return [
        title if uses[title] == 1 else f"{title} (no. {at} of {len(titles)})"
        for at, title in enumerate(titles, start=1)
    ]


def chapter_starts(text: Text) -> list[tuple[int, str]]:
    """Each chapter's position among the words, with its title; or each act's. Nothing if the text has neither."""
    outline = text.outline
    if outline is None or outline.is_too_long:
        return []
    string = None if outline.pieces is None else "".join(outline.pieces)
    marks, end = (outline.marks, len(text)) if string is None else (with_chapters(string, outline.marks), len(string))
    spans = spans_of(marks, "chapter", end) or spans_of(marks, "act", end)
    titles = _titles(spans, spans_of(marks, "volume", end))
    if string is None or not spans:
        before = words_before(text)
    elif text.analysis is None:
        whole, spans = _split_anew(text, string, spans)
        before = words_before(whole)
    else:  # an analyser is too slow to run again, so the words are taken to be spread evenly
        before = np.linspace(0, text.word_frequencies().sum(), end + 1).astype(np.int64)
    return [
        (int(before[start]), title)
        for (start, stop, _), title in zip(spans, titles, strict=True)
        if before[stop] > before[start]
    ]
