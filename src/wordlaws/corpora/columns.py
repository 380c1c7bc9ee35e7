"""The measures that a corpus has for each document."""

import marshal
from collections.abc import Collection, Sequence
from contextlib import suppress
from inspect import unwrap
from pathlib import Path

import cloudpickle
import numpy as np

from wordlaws.core.estimate import Estimate
from wordlaws.corpora.outcome import Strings
from wordlaws.measures import Measure, Subject, chosen
from wordlaws.measures.documents import Floats, by_document, document_of
from wordlaws.measures.engine import with_intervals
from wordlaws.readers.records.collection import digest


def measures_for(names: Collection[str]) -> tuple[Measure, ...]:
    """The sizes, and the named measures of one document. A p-value comes with the size of its tail."""
    found = {measure.name: measure for measure in (*chosen("size"), *chosen(names)) if measure.needs != "documents"}
    return tuple(chosen([*found, *["n_tail"] * ("p_value" in found)]))


def identity(measure: Measure) -> str:
    """What tells a measure in the journal. A user's changes with its code, and with the file that holds it."""
    if measure.is_ours:
        return measure.name
    known = cloudpickle.dumps(measure)
    with suppress(AttributeError, OSError):
        code = unwrap(measure.compute).__code__
        known += marshal.dumps(code, 2)
        known += Path(code.co_filename).read_bytes()
    return f"{measure.name} {digest(known)}"


def measured_columns(subject: Subject, measures: Sequence[Measure]) -> tuple[dict[str, Floats], Strings]:
    """Each document's values, with the ends of their intervals if the settings ask, and why any are missing."""
    assert subject.offsets is not None
    size = len(subject.offsets) - 1
    values: dict[str, Floats] = {}
    absent: list[dict[str, list[str]]] = [{}]
    codes = np.zeros(size, np.int64)
    for measure in measures:
        values[measure.name], lacking = by_document(subject, measure)
        for reason, documents in lacking.items():
            before, kind = np.unique(codes[documents], return_inverse=True)
            codes[documents] = len(absent) + kind
            absent += [absent[each] | {reason: [*absent[each].get(reason, ()), measure.name]} for each in before]
    if subject.settings.intervals:
        values |= _interval_ends(subject, measures, values)
    used, codes = np.unique(codes, return_inverse=True)
    said = ["; ".join(f"{', '.join(names)}: {why}" for why, names in absent[each].items()) or None for each in used]
    return values, Strings(said, codes.astype(np.min_scalar_type(len(said))))


def interval_columns(measures: Sequence[Measure]) -> list[str]:
    """The names of the columns for the ends of the measures' intervals."""
    return [f"{each.name}_{end}" for each in measures if each.factor for end in ("low", "high")]


def _interval_ends(subject: Subject, measures: Sequence[Measure], values: dict[str, Floats]) -> dict[str, Floats]:
    names = interval_columns(measures)
    ends = np.full((len(names), len(values["words"])), np.nan)
    for number in np.flatnonzero(values["words"] > 0).tolist():
        estimates = {each.name: Estimate(values[each.name][number]) for each in measures}
        known = [each for each in measures if np.isfinite(estimates[each.name])]
        document = document_of(subject, number)
        found = with_intervals(document, known, estimates)
        ends[:, number] = np.ravel([found[each.name].interval or (np.nan, np.nan) for each in measures if each.factor])
        document.forget()
    return dict(zip(names, ends, strict=True))
