"""Marks: the places in a text where a part begins or ends."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.errors import InputError
from wordlaws.text.ids import offsets_of

END = ""
"""The unit of a mark that only ends the open parts of its level and below."""
VOLUME_LEVEL, CHAPTER_LEVEL = 1, 2
"""The levels of plain headings. An act is a volume's, and a scene a chapter's. Markup may nest deeper."""
SPEECH_LEVEL, SAID_LEVEL, SENTENCE_LEVEL = 100, 101, 102
LONGEST_TITLE = 80
LONGEST_KEPT = 100_000_000
"""The characters of the longest string that a text keeps, to be divided later."""
TOO_LONG_TO_DIVIDE = f"has over {LONGEST_KEPT:,} characters, too many to divide; save it in pieces"

# Noncharacters, which no text should hold, set off a mark while a reader works on the string around it.
_OPENS, _BETWEEN, _CLOSES = "\ufdd3", "\ufdd4", "\ufdd5"
_OWN_SIGNS = re.compile(f"[{_OPENS}-{_CLOSES}]")
MARKED = rf"{_OPENS}[a-z]*{_BETWEEN}\d{{1,3}}(?:{_BETWEEN}[^{_OPENS}-{_CLOSES}]*)*{_CLOSES}"
_MARKED = re.compile(f"({MARKED})(\n\n)?")
_NUMBERED = ("volume", "chapter", "act", "scene")


class Mark(NamedTuple):
    """Where a part begins. It lasts until the next mark whose level is the same or a lower number.

    Attributes:
        unit: "volume", "chapter", "act", "scene", "speech", "said" or "sentence"; "heading" for one of markup, which
            may or may not be a chapter's; or `END`.
        facts: Cells for its row of metadata. All but the "title" go to the parts within it too.
    """

    offset: int
    unit: str
    level: int
    facts: Mapping[str, Any]


def marked(unit: str, level: int, **facts: str) -> str:
    """What a reader puts into its string for a mark, as a rule as a paragraph of its own. It is taken out again."""
    cells = (f"{name}={' '.join(_OWN_SIGNS.sub('', value).split())}" for name, value in facts.items())
    return _OPENS + _BETWEEN.join([unit, str(level), *cells]) + _CLOSES


def mark_of(written: str, offset: int) -> Mark:
    """The mark that `marked` wrote."""
    unit, level, *cells = written[1:-1].split(_BETWEEN)
    return Mark(offset, unit, int(level), {name: value for name, _, value in (cell.partition("=") for cell in cells)})


def unmarked(piece: str, start: int = 0) -> tuple[str, list[Mark]]:
    """A string without what `marked` put into it, and those marks, with their offsets counted on from `start`."""
    if _OPENS not in piece:
        return piece, []
    first, *rest = _MARKED.split(piece)
    kept, marks, offset = [first], list[Mark](), start + len(first)
    is_at_paragraph = first[-1:] in "\n"
    for written, gap, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        marks.append(mark_of(written, offset))
        kept.append(following if is_at_paragraph else (gap or "") + following)
        offset += len(kept[-1])
        is_at_paragraph = kept[-1][-1] == "\n" if kept[-1] else is_at_paragraph
    string = "".join(kept) if kept[-1] or gap else "".join(kept).removesuffix("\n\n")
    return string, [mark._replace(offset=min(mark.offset, start + len(string))) for mark in marks]


def among_kept(marks: Sequence[Mark], keep: NDArray[np.bool_]) -> list[Mark]:
    """Marks whose offsets count tokens, once only some of those are kept."""
    offsets = offsets_of(keep)[[mark.offset for mark in marks]].tolist() if marks else []
    return [Mark(offset, *mark[1:]) for offset, mark in zip(offsets, marks, strict=True)]


@dataclass(eq=False, repr=False)
class Outline:
    """What a text keeps so that it can be divided.

    Attributes:
        pieces: The string that it was read from, in which the marks' offsets count characters. None if its tokens were
            given, and the offsets count those.
        is_too_long: Whether the string was let go.
        is_needed: Whether the text is read only to be divided by its string, so that one too long is refused at once.
    """

    marks: list[Mark] = field(default_factory=list)
    pieces: list[str] | None = None
    is_too_long: bool = False
    is_needed: bool = False

    def keeping(self, pieces: Iterable[str]) -> Iterator[str]:
        """A reader's pieces without their marks. Both are kept here."""
        self.pieces, length = [], 0
        for piece in pieces:
            piece, marks = unmarked(piece, length)
            length += len(piece)
            self.marks += marks
            self.pieces.append(piece)
            if length > LONGEST_KEPT:
                if self.is_needed:
                    raise InputError(TOO_LONG_TO_DIVIDE)
                self.marks, self.pieces, self.is_too_long = [], [], True
            yield piece


class Span(NamedTuple):
    """A part, with its own facts and those of the parts that hold it."""

    start: int
    stop: int
    facts: Mapping[str, Any]


def spans_of(marks: Sequence[Mark], unit: str, end: int) -> list[Span]:
    """The parts of one unit. One that holds others of its unit ends where the first of those begins."""
    spans: list[Span] = []
    open_parts: list[tuple[int, dict[str, Any]]] = []
    counts: Counter[str] = Counter()
    open_level = None
    for mark in marks:
        if open_level is not None and (mark.level <= open_level or mark.unit == unit):
            spans[-1], open_level = spans[-1]._replace(stop=mark.offset), None
        open_parts = [part for part in open_parts if part[0] < mark.level]
        if mark.unit == END:
            continue
        counts[mark.unit] += 1
        counts["scene"] *= mark.unit != "act"
        inherited = {name: value for name, value in open_parts[-1][1].items() if name != "title"} if open_parts else {}
        number = {mark.unit: counts[mark.unit]} if mark.unit in _NUMBERED else {}
        open_parts.append((mark.level, {**inherited, **number, **mark.facts}))
        if mark.unit == unit:
            spans.append(Span(mark.offset, end, open_parts[-1][1]))
            open_level = mark.level
    return spans
