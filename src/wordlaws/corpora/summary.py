"""What a corpus's table of documents shows."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordlaws.comparison.figures import FigureComparison
from wordlaws.comparison.significance.groups import GroupComparison
from wordlaws.core.columns import Column, first_marked, slices
from wordlaws.core.estimate import Estimate
from wordlaws.core.parallel import parallel_map
from wordlaws.core.results import Result, bulk
from wordlaws.core.tables import Table
from wordlaws.corpora.distributions import Drawing
from wordlaws.corpora.table import Names, StoredTable
from wordlaws.laws.copies import Copies
from wordlaws.stats import fit_power_law
from wordlaws.stats.goodness import quick_verdict, verdict_of
from wordlaws.studies.text.frequency import FrequencyStudy

SAMPLE_TESTED, SAMPLE_REPLICATES = 100, 200
_MOST_COPIES = 1000


class PowerLawSurvival(Result, stored_as="power_law_survival"):
    """On how many documents a power law survives its test.

    Attributes:
        share: Of the tested documents, those where it is plausible, with Wilson's 95% interval.
        sampled: Whether a random sample of the documents was tested, for want of p-values in the table.
    """

    share: Estimate
    plausible: int
    rejected: int
    inconclusive: int
    sampled: bool


class CorpusStudy(Result, stored_as="corpus_study"):
    """A corpus, summed up. Duplicates, outliers and `pooled` are None, and `sets` is empty, if they were not sought.

    Attributes:
        documents, failed: The number of rows, and of those with an error.
        distributions: Each measure's quartiles, and its dependence on length: Spearman's correlation with
            the number of words, in up to 50,000 documents, and its change when they grow tenfold.
        outliers: The `document`, `reason` and `score` of up to 1,000 outliers of each reason. `table` marks them all.
        outlier_reasons: Each reason with its number of `documents`, its furthest `example`, and if that is in a local
            file, the `command` that shows it.
        ranking: If `against` names a group, the others' distances from it, as in `FigureComparison`.
        duplicates, near_duplicates, looping: The numbers of such documents. `copies` lists the first thousand of each.
        sets: The laws of the whole set, whose group is None, and of each group.
        comparison, makeup: How the groups differ in their documents' measures, and in what they are made of, just as
            `compare` finds it.
        length, too_short: The words in a stretch on which groups were compared, and how many documents lack them.
        observation, paired_by: What the comparison counted as one observation, and the column that paired them.
        set_comparison, set_size: The groups' laws at one size, and that size in documents and in words of each.
        notes: What a reader should know of the groups, and of what was cut or left unread.
        table, frequencies: A row per document, and per word.
        growth: Heaps' curve of the set.
        set_aside: How many rows `distributions` leaves out, as exact copies of ten words or more within a group.
        drawings: For each of the `distributions`, its `histogram`, and the rows of up to 2,000 documents as its `dots`.
        power_law: On how many documents a power law survives its test. The summary calls that `power_law_share`.
        figure_comparison: The three comparisons as one result, whose `documents` are a sample of up to 2,000.
    """

    documents: int
    failed: int
    words: int
    types: int
    distributions: Table
    set_aside: int
    power_law: PowerLawSurvival | None
    outliers: Table | None
    outlier_reasons: Table | None
    ranking: Table | None
    duplicates: int | None
    near_duplicates: int | None
    looping: int | None
    copies: Table | None
    pooled: FrequencyStudy | None
    sets: Table
    comparison: GroupComparison | None
    makeup: GroupComparison | None
    length: int | None
    too_short: int
    observation: str
    paired_by: str | None
    set_comparison: GroupComparison | None
    set_size: tuple[int, int] | None
    errors: Table
    notes: tuple[str, ...]
    settings: dict[str, Any]
    table: StoredTable = bulk()
    frequencies: StoredTable = bulk()
    growth: Table = bulk()
    drawings: dict[str, Drawing] = bulk()
    figure_comparison: FigureComparison | None = bulk()

    def summary(self) -> list[Table]:
        counts = ("documents", "failed", "words", "types", "duplicates", "near_duplicates", "looping")
        figures: dict[str, float] = {name: getattr(self, name) for name in counts if getattr(self, name) is not None}
        if self.power_law:
            figures["power_law_share"] = self.power_law.share
        if self.comparison and self.length:
            figures |= {"words_compared": self.length, "too_short_to_compare": self.too_short}
        groups = self.figure_comparison.summary() if self.figure_comparison else []
        tables = [
            Table.of_estimates("Corpus", figures),
            *groups,
            self.outlier_reasons,
            self.distributions,
            self.laws_of(None),
            *(self.pooled.summary() if self.pooled and not self.sets else ()),
        ]
        return [table for table in (*tables, self.errors.head(10)) if table]

    def laws_of(self, group: str | None) -> Table:
        """The rows of `sets` for one group, or for the whole."""
        rows = [row for row in self.sets.to_dicts() if row["group"] == group]
        filled = [{key: cell for key, cell in row.items() if cell is not None and key != "group"} for row in rows]
        return Table.from_rows(self.sets.title + (f": {group}" if group else ""), filled).explained(self.sets.terms)

    def tables(self) -> dict[str, Table]:
        names = ("distributions", "outliers", "outlier_reasons", "copies", "sets")
        tables: dict[str, Table] = {"documents": self.table}
        tables |= {name: table for name in names if (table := getattr(self, name)) is not None}
        tables |= self.comparison.tables() if self.comparison else {}
        tables |= self.figure_comparison.distance_tables() if self.figure_comparison else {}
        of_sets = self.set_comparison.tables() if self.set_comparison else {}
        makeup = self.makeup.tables() if self.makeup else {}
        tables |= {f"set_{name}": table for name, table in of_sets.items()}
        return tables | {f"makeup_{name}": table for name, table in makeup.items()}


def copies_table(copies: Copies, names_of: Names) -> Table:
    """The first of the documents that copy another or loop."""
    rows = []
    for kind, marked in (("duplicate", copies.is_exact), ("near duplicate", copies.is_near), ("loop", copies.loops)):
        listed = first_marked(marked, _MOST_COPIES)
        originals = [None] * len(listed) if kind == "loop" else names_of(copies.original[listed])
        pairs = zip(names_of(listed), originals, strict=True)
        rows += [{"document": name, "kind": kind, "duplicate_of": original} for name, original in pairs]
    return Table.from_rows("Duplicates and loops", rows)


def _quick_verdict(counts: NDArray[np.int64], seed: int) -> str:
    return quick_verdict(partial(fit_power_law(counts).test, rng=seed, workers=1), SAMPLE_REPLICATES)


def power_law_survival(
    figures: Mapping[str, Column],
    is_set_aside: Column,
    sample: Sequence[NDArray[np.int64]],
    seed: int,
    workers: int | None,
) -> PowerLawSurvival | None:
    """From the table's p-values or, without them, from a quick test of a `sample` of the documents' word counts."""
    verdicts: Counter[str] = Counter()
    if "p_value" in figures:
        for rows in slices(len(is_set_aside)):
            tested = zip(*(figures[name][rows][~is_set_aside[rows]] for name in ("p_value", "n_tail")), strict=True)
            verdicts.update(verdict_of(p, int(tail)) for p, tail in tested if math.isfinite(p + tail))
    else:
        verdicts.update(parallel_map(partial(_quick_verdict, seed=seed), sample, workers=workers))
    if not verdicts:
        return None
    return PowerLawSurvival(
        share=Estimate.of_share(verdicts["plausible"] / verdicts.total(), verdicts.total()),
        plausible=verdicts["plausible"],
        rejected=verdicts["rejected"],
        inconclusive=verdicts["inconclusive"],
        sampled="p_value" not in figures,
    )
