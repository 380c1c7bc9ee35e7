"""Sentences for the user on what was chosen, left out or noticed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, Self, TypeAlias

Role: TypeAlias = Literal["choice", "left_out", "remark"]
MOST_NAMED = 5


class Note(str):
    """A sentence that says what it is, so that no code need read its wording.

    Attributes:
        kind: The same for notes that differ only in their names and numbers.
        role: Whether it tells of a choice that was made unasked, of something left out, or of neither.
        method: What a methods paragraph says in its place, if that differs. A paper names no options or stray files.
    """

    kind: str
    role: Role
    method: str | None

    def __new__(cls, sentence: str, kind: str | None = None, role: Role = "remark", method: str | None = None) -> Self:
        note = super().__new__(cls, sentence)
        note.kind, note.role, note.method = kind or str(sentence), role, method
        return note

    @staticmethod
    def of(sentence: str) -> "Note":
        """A note as it is. A bare string is a remark, and the only one of its kind."""
        return sentence if isinstance(sentence, Note) else Note(sentence)

    def reworded(self, sentence: str) -> "Note":
        """Another sentence of this kind and role."""
        return Note(sentence, self.kind, self.role, self.method)


def choice(sentence: str, kind: str | None = None, *, remedy: str = "") -> Note:
    """A note on something that was decided unasked. `remedy` is a clause on how to decide otherwise."""
    if remedy:
        return Note(f"{sentence.removesuffix('.')}; {remedy}.", kind, "choice", sentence)
    return Note(sentence, kind, "choice")


def left_out(sentence: str, kind: str | None = None, *, method: str | None = None) -> Note:
    """A note on something that is not counted."""
    return Note(sentence, kind, "left_out", method)


def encoding_notes(encoding: str | None) -> list[Note]:
    """A note that names an encoding, unless that is UTF-8 or part of it."""
    is_usual = encoding in (None, "ascii", "utf-8", "utf-8-sig")
    return [] if is_usual else [Note(f"Read in the encoding {encoding}.")]


def without_choices(notes: Iterable[str]) -> tuple[str, ...]:
    """The notes that a result lists itself. Its recipe has the choices."""
    return tuple(note for note in notes if Note.of(note).role != "choice")


def some_of(names: Sequence[str], total: int | None = None, most: int = MOST_NAMED) -> str:
    """Such as "a, b and 7 more". `names` may be only the first of `total`."""
    shown = list(names[:most])
    more = (len(names) if total is None else total) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def _with_others(note: Note, wordings: Counter[str]) -> Note:
    others, differing = wordings.total() - 1, ", with other values" if len(wordings) > 1 else ""
    return note.reworded(f"{note} Likewise for {others:,} more{differing}.") if others else note


def summed_notes(names: Iterable[str], notes: Iterable[Sequence[str]]) -> list[Note]:
    """The first note of each kind, with its document and how many others have one like it."""
    examples: dict[str, Note] = {}
    wordings: dict[str, Counter[str]] = {}
    for name, its_notes in zip(names, notes, strict=True):
        for kind, note in {note.kind: note for note in map(Note.of, its_notes)}.items():
            examples.setdefault(kind, note.reworded(f"{name}: {note}"))
            wordings.setdefault(kind, Counter())[note] += 1
    return [_with_others(note, wordings[kind]) for kind, note in examples.items()]
