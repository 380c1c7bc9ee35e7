"""The laws of the whole set and of each group.

Sums over words are exact. Runs of words would take memory without bound, so a large set's are counted in a sample.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wordlaws.comparison.samples import Excerpts, sample_of, words_for_each
from wordlaws.comparison.sets import sampled_set
from wordlaws.comparison.significance.design import Design
from wordlaws.core.columns import Column, drawn, slices
from wordlaws.core.estimate import Estimate
from wordlaws.core.parallel import generator
from wordlaws.core.tables import Table
from wordlaws.corpora.pooling import Pooled
from wordlaws.laws.pool import spread_of
from wordlaws.measures import Measure, Settings, Subject, of_topic, shared, terms_of, values_of
from wordlaws.measures.engine import with_intervals
from wordlaws.measures.sets import SetSubject, SummarisedMembers
from wordlaws.measures.subject import BLOCKS
from wordlaws.stats.observations import members_by
from wordlaws.studies.text.frequency import FrequencyStudy
from wordlaws.text import Text
from wordlaws.text.ids import Ids
from wordlaws.text.text import CountedText

_CURVE_POINTS = 60


def law_samples(words: Column, design: Design, seed: int) -> dict[int | None, Excerpts]:
    """The excerpts for the laws of the whole, under None, and for those of each group that has several documents."""
    random, of_whole = generator(seed), drawn(len(words), lambda rows: words[rows] > 0, seed)
    samples: dict[int | None, Excerpts] = {None: sample_of(of_whole, words, words_for_each(1), random)}
    if not design.names:
        return samples
    words = words[:]
    by_group = members_by(design.groups, len(design.names), words > 0)
    members = {group: each for group, each in enumerate(by_group) if len(each) > 1 and len(by_group) > 1}
    return samples | {
        group: sample_of(each, words, words_for_each(len(members)), random) for group, each in members.items()
    }


class _Summed(SetSubject):
    """A set of which only the sums and sketches were kept."""

    @shared
    def rest(self) -> Text:
        return replace(self.documents.text, totals=spread_of(self).counts)  # type: ignore[call-arg]


def _estimates(subject: Subject, measures: Sequence[Measure]) -> dict[str, Estimate]:
    return with_intervals(subject, measures, values_of(subject, measures))


def _rows(group: str | None, estimates: Mapping[str, Estimate], documents: int, words: int) -> Iterator[dict[str, Any]]:
    for name, value in estimates.items():
        low, high = value.interval or (None, None)
        row = {"group": group, "figure": name, "value": float(value), "low": low, "high": high}
        yield row | {"documents": documents, "words": words, "missing": value.missing}


class SetLaws:
    """The laws of a corpus that has been pooled. `samples` has the `law_samples`, each with its words."""

    def __init__(
        self,
        pooled: Pooled,
        samples: Mapping[int | None, tuple[Excerpts, Ids]],
        design: Design,
        words: Column,
        block_of: Column,
        settings: Settings,
    ) -> None:
        self._pooled, self._samples, self._design = pooled, samples, design
        self._words, self._block_of, self._settings = words, block_of, replace(settings, intervals=True)
        self._summed = self._summed_set(None)

    def _summed_set(self, group: int | None) -> _Summed:
        """The words' sums by block are kept only for the whole, so a group has just its counts and its copies."""
        pooled, sizes, copies = self._pooled, [], []
        for rows in slices(len(self._words)):
            is_in_set = group is None or self._design.groups[rows] == group
            members = rows.start + np.flatnonzero(is_in_set & (self._words[rows] > 0))
            sizes.append(np.bincount(blocks := self._block_of[members], minlength=BLOCKS))
            copies.append(pooled.copies.by_block(members, blocks))
        pool = pooled.pool if group is None else None
        counts = pooled.pool.without(None).counts if group is None else pooled.by_group[group]
        text = CountedText(pooled.vocabulary, np.ones(len(counts), np.bool_), totals=counts)
        return _Summed(SummarisedMembers(text, self._settings, np.sum(sizes, axis=0), pool, sum(copies)))

    def _laws(self, group: int | None, measures: Sequence[Measure]) -> list[dict[str, Any]]:
        """The rows of a group or of the whole: from its summaries where those suffice, and else from its sample."""
        excerpts, ids = self._samples[group]
        if group is None:
            name, summed = None, self._summed
            exact = [each for each in measures if each.summary or each.needs == "counts"]
        else:
            name, summed = self._design.names[group], self._summed_set(group)
            exact = [each for each in measures if each.summary == "sketches"]
        sampled = sampled_set(excerpts, ids, self._design.nests_of(excerpts.documents), self._settings)
        others = [each for each in measures if each not in exact]
        rows = [
            *_rows(name, _estimates(summed, exact), summed.total(summed.documents.sizes), len(summed.documents.text)),
            *_rows(name, _estimates(sampled, others), len(excerpts.documents), len(ids)),
        ]
        names = [each.name for each in measures]
        return sorted(rows, key=lambda row: names.index(row["figure"]))

    def table(self, measures: Sequence[Measure]) -> Table:
        """A row for each law of the whole and of each group, with the documents and words that it was found in."""
        rows = (row for group in self._samples for row in self._laws(group, measures))
        return Table.from_rows("Laws of the set", rows).explained(terms_of())

    def frequency_study(self, replicates: int) -> FrequencyStudy:
        """The frequency laws of all the words, with intervals over documents."""
        subject = _Summed(self._summed.documents)
        subject.settings = replace(self._settings, replicates=replicates, intervals=False)
        study = FrequencyStudy.of(subject)
        estimates = with_intervals(self._summed, of_topic("frequency"), study.estimates)
        tail = study.tail and replace(study.tail, alpha=estimates["alpha"], xmin=estimates["xmin"])
        whole = study.whole and replace(study.whole, alpha=estimates["zeta_rho"].through(lambda rho: rho + 1))
        return replace(study, estimates=estimates, tail=tail, whole=whole)

    def growth(self) -> Table:
        words, types = spread_of(self._summed).growth(points=_CURVE_POINTS)
        return Table("Vocabulary growth of the set", {"words": words, "types": types})
