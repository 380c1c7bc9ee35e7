"""The table with a row per document, put together from the listing, the journal and what the whole set showed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from wordlaws.comparison.significance.design import Design
from wordlaws.core.notes import Note, summed_notes
from wordlaws.core.tables import Term
from wordlaws.corpora.folder import Part
from wordlaws.corpora.measuring import Run
from wordlaws.corpora.outliers import REASONS, Outliers
from wordlaws.corpora.table import Listing, StoredTable, strings
from wordlaws.corpora.worker import DESCRIPTIONS, unpacked_notes
from wordlaws.laws.copies import Copies
from wordlaws.measures import terms_of
from wordlaws.measures.documents import Floats, interval_columns

AT_EQUAL_LENGTH = "_equal_length"
_NAMED_AHEAD = 500_000
# No fact takes one of these names, even in a run that has no such column.
MARKS = ("duplicate", "duplicate_of", "loops", "outlier", "outlier_score", "outlier_reason")


def _joined_strings(parts: Sequence[tuple[int, Mapping[str, Any]]], name: str) -> Any:
    distinct: list[str | None] = []
    codes = []
    for size, rows in parts:
        cells, own = rows.get(name) or ([None], np.zeros(size, np.uint8))
        codes.append(own.astype(np.uint32) + len(distinct))
        distinct += cells
    return strings(distinct).gather(np.concatenate(codes))


def reading_notes(run: Run, listing: Listing, parts: Sequence[Part]) -> list[Note]:
    """What the readers noted, with each kind of note once."""
    numbers, notes, first = [], [], 0
    for part in parts:
        cells, codes = run.rows(part).get("typed_notes") or ([None], np.zeros(0, np.uint8))
        distinct = [unpacked_notes(cell) if cell else None for cell in cells]
        noted = np.flatnonzero(np.array(list(map(bool, distinct)))[codes])
        numbers += (first + noted).tolist()
        notes += [distinct[code] or [] for code in codes[noted].tolist()]
        first += part.size
    return summed_notes(listing.names(numbers), notes)


def _numbers(values: Floats) -> Any:
    return pl.Series(values, nan_to_null=True)


class _CopyMarks:
    """The columns of copies, for one slice after another. Originals' names take a pass, so many are sought at once."""

    def __init__(self, copies: Copies, listing: Listing) -> None:
        self._copies, self._listing, self._named_up_to = copies, listing, 0

    def of(self, own: slice) -> dict[str, Any]:
        copies = self._copies
        if own.stop > self._named_up_to:
            self._named_up_to = own.stop + _NAMED_AHEAD
            originals = copies.original[own.start : self._named_up_to]
            self._originals = np.unique(originals[originals >= 0])
            self._names = pl.concat([strings([None]), self._listing.named(self._originals)])
        return {
            "duplicate": strings([None, "exact", "near"]).gather(copies.is_exact[own] + 2 * copies.is_near[own]),
            "duplicate_of": self._names.gather(self._originals.searchsorted(copies.original[own], "right")),
            "loops": pl.Series(copies.loops[own]),
        }


def _outlier_marks(outliers: Outliers, own: slice) -> dict[str, Any]:
    return {
        "outlier": pl.Series(outliers.reasons[own] >= 0),
        "outlier_score": _numbers(outliers.scores[own].astype(float)),
        "outlier_reason": strings([None, *REASONS]).gather(outliers.reasons[own] + 1),
    }


def document_table(
    run: Run,
    listing: Listing,
    parts: Sequence[Part],
    design: Design,
    copies: Copies | None,
    outliers: Outliers | None,
    at_equal_length: Mapping[str, Floats],
    settings: Mapping[str, Any],
) -> StoredTable:
    """A fact whose name is taken gets the prefix `metadata_`."""
    measures = run.rules.measures
    numeric = [each.name for each in measures] + (interval_columns(measures) if run.rules.intervals else [])
    whole = {each.name for each in measures if each.whole}
    labels = strings([*design.names, None])
    copy_marks = copies and _CopyMarks(copies, listing)

    def frames() -> Iterator[Any]:
        remaining, first = iter(parts), 0
        for listed in listing.frames():
            own, found, size = slice(first, first + len(listed)), [], 0
            while size < len(listed):
                part = next(remaining)
                found.append((part.size, run.rows(part)))
                size += part.size
            columns = {"document": listed["document"], "group": labels.gather(design.groups[own] % len(labels))}
            for name in (*numeric, "ocr_confidence"):
                values = _numbers(np.concatenate([rows.get(name, np.full(count, np.nan)) for count, rows in found]))
                columns[name] = values.cast(pl.Int64) if name in whole else values
            columns |= {name + AT_EQUAL_LENGTH: _numbers(values[own]) for name, values in at_equal_length.items()}
            columns |= copy_marks.of(own) if copy_marks else {}
            columns |= _outlier_marks(outliers, own) if outliers else {}
            columns |= {name: _joined_strings(found, name) for name in ("error", "missing", "notes", *DESCRIPTIONS)}
            columns["error"] = listed["error"].fill_null(columns["error"])
            is_as_measured = columns["error"].is_not_null() | listed["encoding"].is_null()
            columns["encoding"] = columns["encoding"].zip_with(is_as_measured, listed["encoding"])
            for name, key in listing.facts.items():
                while name in columns or name in MARKS:
                    name = f"metadata_{name}"
                columns[name] = listed[key]
            yield pl.DataFrame(columns)
            first += len(listed)

    terms = terms_of(measures)
    for name in at_equal_length:
        meaning = f"{terms[name].meaning} The mean over the stretches on which groups were compared."
        terms[name + AT_EQUAL_LENGTH] = Term(f"{terms[name].label}, at equal length", meaning)
    return StoredTable.of("Documents", frames(), run.shelf.folder, settings, terms)
