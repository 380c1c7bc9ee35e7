"""Cutting Project Gutenberg's header and licence from a stream of text."""

import re
from collections.abc import Iterable, Iterator

from wordlaws.core.notes import left_out

# The longest header or licence, with room to spare. More text than this is never cut.
MOST_BOILERPLATE = 1 << 16

_MARKER = re.compile(
    r"\*\*\* ?(?:(?P<start>START)|END) OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"(?:[^*\n]*\n[^*\n]+\*\*\*)?.*\n?"  # A long title wraps.
    r"|\*END\*? ?THE SMALL PRINT(?P<old_start>).*\n?",
    re.IGNORECASE,
)
_CLOSING_LINE = re.compile(r"\nEnd of (?:[Tt]he |this )?Project Gutenberg(?:'s| E[Bb]ook| E[Tt]ext).*")
_LICENCE_END = re.compile(r"newsletter to hear about new eBooks\.")


def _markers(text: str) -> Iterator[re.Match[str]]:
    # Finding one character is many times faster than searching for the pattern.
    return _MARKER.finditer(text, first) if (first := text.find("*")) >= 0 else iter(())


def _whole_paragraphs(pieces: Iterable[str]) -> Iterator[str]:
    """The same text, cut so that no marker lies across two pieces."""
    held = ""
    for piece in pieces:
        if held and piece:
            cut = held.rfind("\n*", max(0, len(held) - 400))
            cut = cut if cut >= 0 else held.rfind("\n", max(0, len(held) - 400))
            if len(held) < 400:
                cut = 0
            if cut >= 0:
                held, piece = held[:cut], held[cut:] + piece
            yield held
        held = piece or held
    yield held


def without_boilerplate(pieces: Iterable[str], notes: list[str]) -> Iterator[str]:
    """The text between each START line and END line, or all of a text that has neither."""
    outside: str | None = ""  # Text that is boilerplate if a START line or, after an END line, the end is near.
    after_end = started = False

    def note_cut() -> None:
        note = left_out("Project Gutenberg's header and licence were cut.")
        if note not in notes:
            notes.append(note)

    for piece in _whole_paragraphs(pieces):
        position = 0
        for marker in [*_markers(piece), None]:
            passage = piece[position : marker.start() if marker else len(piece)]
            if outside is not None:
                outside += passage
                passage = ""
                is_body = marker is not None and marker.lastgroup is None and not after_end
                if len(outside) > MOST_BOILERPLATE or is_body:
                    licence = _LICENCE_END.search(outside, 0, MOST_BOILERPLATE) if after_end else None
                    passage, outside = outside[licence.end() if licence else 0 :], None
            if not started and (closing := _CLOSING_LINE.search(passage, max(0, len(passage) - 400))):
                passage = passage[: closing.start()] + passage[closing.end() :]
                note_cut()
            yield passage
            if marker:
                note_cut()
                position = marker.end()
                after_end = marker.lastgroup is None
                started = started or not after_end
                outside = "" if after_end else None
    if outside and not after_end:
        yield outside
