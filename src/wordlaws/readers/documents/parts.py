"""Documents that are made of parts, one of which may be unreadable while the rest is whole."""

from collections.abc import Sequence

from wordlaws.core.notes import left_out, some_of
from wordlaws.readers.extraction import Findings

_MOST_NAMED = 10


def note_unread(names: Sequence[str], why: str, findings: Findings) -> None:
    """Name the parts whose text is not counted."""
    if names:
        named = some_of(list(map(repr, names)), most=_MOST_NAMED)
        findings.notes.append(left_out(f"Left out as {why}: {named}.", "parts"))
