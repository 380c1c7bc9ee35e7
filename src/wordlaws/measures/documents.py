"""A measure's value in each of many documents."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.isolation import restart_clock
from wordlaws.measures.catalogue import Measure
from wordlaws.measures.engine import UNDEFINED, needs_more, value_of
from wordlaws.measures.subject import Settings, Subject
from wordlaws.text.corpus import Corpus, passage

Floats = NDArray[np.float64]
Shortcut = TypeVar("Shortcut", bound=Callable[[Subject], Floats])

_shortcuts: dict[str, Callable[[Subject], Floats]] = {}


class CorpusSubject(Subject):
    """Documents that are measured one by one, each with its own name and analysis."""

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        super().__init__(corpus.text, settings, corpus.offsets)
        self.corpus = corpus


def for_short_documents(name: str) -> Callable[[Shortcut], Shortcut]:
    """Declare a quicker way to a measure's value in many documents at once.

    Documents for which it has no value are measured one by one.
    """

    def declared(shortcut: Shortcut) -> Shortcut:
        _shortcuts[name] = shortcut
        return shortcut

    return declared


def by_document(subject: Subject, measure: Measure) -> tuple[Floats, dict[str, NDArray[np.int64]]]:
    """A measure's value in each of a subject's documents, and for each reason, the documents that lack one."""
    assert subject.offsets is not None
    seen = measure.seen_in(subject)
    is_short = np.diff(seen.word_offsets()) < measure.least
    lacking = {needs_more(measure): np.flatnonzero(is_short)}
    values = np.full(len(is_short), np.nan)
    if (at_once := measure.compute if measure.batched else _shortcuts.get(measure.name)) and not is_short.all():
        with np.errstate(divide="ignore", invalid="ignore"):
            values[:] = at_once(seen)
        values[is_short | ~np.isfinite(values)] = np.nan
    left = np.flatnonzero(np.isnan(values) & ~is_short)
    if measure.batched:
        lacking[UNDEFINED] = left
    else:
        reasons: dict[str | None, list[int]] = {}
        for document in left.tolist():
            value = values[document] = value_of(document_of(subject, document), measure)
            reasons.setdefault(value.missing, []).append(document)
        lacking |= {reason: np.array(documents) for reason, documents in reasons.items() if reason}
    return values, {reason: documents for reason, documents in lacking.items() if len(documents)}


def document_of(subject: Subject, number: int) -> Subject:
    """One document's own subject, which its measures share."""
    restart_clock()  # a time limit is for one document
    return subject.remembered((document_of, number), _document, subject, number)


def _document(subject: Subject, number: int) -> Subject:
    if isinstance(subject, CorpusSubject):
        return Subject(subject.corpus[number], subject.settings)
    assert subject.offsets is not None
    return Subject(passage(subject.text, *subject.offsets[number : number + 2].tolist()), subject.settings)
