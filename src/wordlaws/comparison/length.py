"""The one length rule: documents are compared on the mean of their disjoint stretches of one length in words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np

from wordlaws.comparison.significance.design import Mask
from wordlaws.core import progress
from wordlaws.core.errors import check_choice, check_count
from wordlaws.core.parallel import parallel_map
from wordlaws.measures import Measure, Settings, Subject
from wordlaws.measures.documents import measure_each
from wordlaws.measures.subject import Offsets
from wordlaws.stats.observations import Codes, Floats, means_by, split_by
from wordlaws.text import Text
from wordlaws.text.corpus import Corpus
from wordlaws.text.ids import in_batches
from wordlaws.text.stretches import Stretches, stretches

Length: TypeAlias = int | Literal["equal", "whole"]

Columns: TypeAlias = dict[str, Floats]
"""By measure, a value for each document."""

SHORTEST_STRETCH, LONGEST_STRETCH = 50, 5000
NEVER_A_STUB = 1000
LONGEST_WINDOW = 2000
"""Of those in which words are counted for their tests."""
_TOKENS_AT_ONCE = 1 << 17


def check_length(length: Length) -> None:
    """Refuse anything but a number of words, "equal" or "whole"."""
    if isinstance(length, str):
        check_choice("length", length, ("equal", "whole"))
    else:
        check_count("length", length)


def _counts_by_group(word_counts: Offsets, groups: Codes | None) -> list[Offsets]:
    """The lengths of each group's documents that have words. Those in no group make one more."""
    codes = np.zeros(len(word_counts), np.int64) if groups is None else groups + 1
    by_group = split_by(word_counts, np.where(word_counts > 0, codes, -1), codes.max(initial=0) + 1)
    return [counts for counts in by_group if len(counts)]


def _median(counts: Offsets) -> int:
    return int(np.partition(counts, len(counts) // 2)[len(counts) // 2])


def short_groups(word_counts: Offsets, groups: Codes | None, fewest: int = SHORTEST_STRETCH) -> list[bool]:
    """For each group that has words, whether most of its documents have under `fewest`: by default, for any stretch."""
    return [_median(counts) < fewest for counts in _counts_by_group(word_counts, groups)]


def usual_shortest(word_counts: Offsets, groups: Codes | None = None) -> int | None:
    """The length of the shortest document that is no stub; None if no document has words.

    A stub has under 50 words, unless most documents of every group do; or under 1,000 and under half the median of its
    group.
    """
    if not all(short_groups(word_counts, groups)):
        word_counts = np.where(word_counts < SHORTEST_STRETCH, 0, word_counts)
    shortest = [
        int(counts[counts >= min(_median(counts) / 2, NEVER_A_STUB)].min())
        for counts in _counts_by_group(word_counts, groups)
    ]
    return min(shortest, default=None)


def common_length(
    length: Length, word_counts: Offsets, groups: Codes | None = None, needs: Iterable[int] = ()
) -> int | None:
    """The number of words at which documents are compared, or None to compare them whole.

    "equal" is the `usual_shortest`, up to 5,000 words: longer stretches waste text, and give a single book too few. It
    goes beyond that only to the largest of the measures' `needs` that the documents can meet.
    """
    check_length(length)
    if not isinstance(length, str):
        return int(length)
    if length == "whole" or not (shortest := usual_shortest(word_counts, groups)):
        return None
    return max([min(shortest, LONGEST_STRETCH), *(need for need in needs if need <= shortest)])


def extent_sentence(length: int | None, *, is_joined: bool) -> str:
    """At what length the documents were compared."""
    if length is None:
        return "Documents are compared whole, so a difference may be one of length."
    measured = "Each text of joined documents" if is_joined else "Each document"
    return f"{measured} is measured as the mean of its stretches of {length:,} words."


def _batch_values(
    text: Text, starts: Offsets, stops: Offsets, measures: Sequence[Measure], settings: Settings
) -> Floats:
    text = text.part(int(starts[0]), int(stops[-1]))
    edges = np.column_stack([starts, stops]).ravel() - starts[0]
    if text.analysis is None:
        kept = np.repeat(np.arange(len(edges) - 1) % 2 == 0, np.diff(edges))
        subject = Subject(text if kept.all() else text.select(kept), settings, np.append(0, np.cumsum(stops - starts)))
        step = 1
    else:  # `select` would lose the analyser's other schemes, so the gaps are measured too, and passed over
        subject, step = Subject(text, settings, edges), 2
    return np.column_stack(list(measure_each(subject, measures).columns.values()))[::step]


def stretch_values(text: Text, found: Stretches, measures: Sequence[Measure], settings: Settings) -> Floats:
    """A row for each stretch and a column for each measure, with NaN where it has no value."""
    if not len(found.starts) or not measures:
        return np.empty((len(found.starts), len(measures)))
    each = replace(settings, workers=1)

    def measured(batch: slice) -> Floats:
        return _batch_values(text, found.starts[batch], found.stops[batch], measures, each)

    batches = in_batches(found.starts, _TOKENS_AT_ONCE)
    return np.vstack(parallel_map(measured, batches, workers=settings.workers, label="Measuring at equal length"))


def own_stretches(found: Stretches, corpus: Corpus, document: int) -> tuple[slice, Stretches]:
    """One document's rows, and its stretches as places in its own text."""
    rows, start = slice(*found.documents.searchsorted([document, document + 1])), corpus.offsets[document]
    return rows, Stretches(found.starts[rows] - start, found.stops[rows] - start, found.documents[rows])


def corpus_values(corpus: Corpus, found: Stretches, measures: Sequence[Measure], settings: Settings) -> Floats:
    """`stretch_values` of a corpus. A document with an analyser's other schemes is measured alone, to keep them."""
    needs_text = not all(each.batched for each in measures)
    apart = [at for at, (_, analysis) in corpus.own.items() if analysis and needs_text]
    together, values = ~np.isin(found.documents, apart), np.empty((len(found.starts), len(measures)))
    values[together] = stretch_values(corpus.text, found.where(together), measures, settings)
    with progress.task("Measuring at equal length", len(apart)) as advance:
        for document in apart:
            rows, own = own_stretches(found, corpus, document)
            values[rows] = stretch_values(corpus[document], own, measures, settings)
            advance(1)
    return values


def means_of_stretches(values: Floats, found: Stretches, measures: Sequence[Measure], documents: int) -> Columns:
    """Each measure's mean over each document's rows of `values`; NaN for a document that has none."""
    return {each.name: means_by(values[:, at], found.documents, documents) for at, each in enumerate(measures)}


def stretch_means(
    corpus: Corpus, measures: Sequence[Measure], length: int | None, settings: Settings, wanted: Mask | None = None
) -> Columns:
    """Each measure's mean over each document's stretches of `length` words, for the `wanted` documents or all."""
    found = stretches(corpus.text, corpus.offsets, length)
    found = found if wanted is None else found.where(wanted[found.documents])
    return means_of_stretches(corpus_values(corpus, found, measures, settings), found, measures, len(corpus))
