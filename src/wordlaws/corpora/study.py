"""From the journal to a corpus's study: what the rows show, and as much of the whole as was asked for."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wordlaws.comparison.figures import FigureComparison
from wordlaws.comparison.length import Columns
from wordlaws.comparison.makeup import Repeats, is_long_copy
from wordlaws.comparison.plan import Asked, Plan, plan_for
from wordlaws.comparison.road import Compared, compare_documents
from wordlaws.comparison.samples import Excerpts
from wordlaws.comparison.significance.design import Design
from wordlaws.comparison.values import Cutting
from wordlaws.comparison.vectors import document_vectors
from wordlaws.core.columns import Column, drawn, filled, total
from wordlaws.core.errors import InputError
from wordlaws.core.notes import without_choices
from wordlaws.core.parallel import parallel_map
from wordlaws.core.recipe import Recipe
from wordlaws.core.recording import recipe_of_call
from wordlaws.core.tables import Table
from wordlaws.corpora import summary
from wordlaws.corpora.distributions import MOST_SHOWN, distributions
from wordlaws.corpora.folder import Part
from wordlaws.corpora.measuring import Run
from wordlaws.corpora.outliers import Outliers, find_outliers
from wordlaws.corpora.pooling import Pooled, frequency_table
from wordlaws.corpora.rows import document_table, reading_notes
from wordlaws.corpora.set_laws import SetLaws, law_samples
from wordlaws.corpora.supply import JournalDocuments
from wordlaws.corpora.table import Listing, StoredTable
from wordlaws.corpora.wanted import Wanted
from wordlaws.laws.copies import Copies
from wordlaws.measures import Measure, chosen
from wordlaws.measures.catalogue import chosen_by_default
from wordlaws.measures.sets import dealt
from wordlaws.readers.one_record import showing_command
from wordlaws.readers.records.source import Source
from wordlaws.stats.observations import Codes

_QUICK_REPLICATES = 300


class _Repeated(NamedTuple):
    """The two marks of `Repeats`, as columns."""

    is_copy: Column
    is_dropped: Column


def _to_test(supply: JournalDocuments, run: Run, wanted: Wanted) -> Excerpts:
    """The documents whose power law gets a quick test, for want of p-values."""
    fitted, words, seed = np.zeros(0, np.int64), supply.lengths, run.rules.seed
    if wanted.pooled and run.rules.has("n_tail") and not run.rules.has("p_value"):
        fitted = drawn(len(words), lambda rows: np.isfinite(supply.values["n_tail"][rows]), seed)
    documents = np.random.default_rng(seed).permutation(fitted)[: summary.SAMPLE_TESTED]
    return Excerpts(documents, np.zeros_like(documents), words[documents])


def _compared(supply: JournalDocuments, plan: Plan, run: Run, names: Collection[str]) -> Compared | None:
    """The groups' comparison, if two of them have words."""
    if not plan.design.pairs or np.count_nonzero(plan.design.count_by_group(supply.words > 0)) < 2:
        return None
    measures = [each for each in chosen(names) if each.compared]
    settings = replace(run.rules.settings(run.workers), intervals=True)
    return compare_documents(supply, plan, measures, settings, defaults=chosen_by_default(names), with_distances=True)


def _repeated(supply: JournalDocuments, design: Design, compared: Compared | None) -> _Repeated:
    """Without groups or pairs, every exact copy is one within its group, and nothing need be held to tell."""
    if design.names:
        repeats = compared.repeats if compared else Repeats.of(supply, design)
        return _Repeated(repeats.is_copy, repeats.is_dropped)
    is_copy = filled(supply.zeros(np.bool_), partial(is_long_copy, supply))
    return _Repeated(is_copy, is_copy)


def _outliers(supply: JournalDocuments, design: Design, repeated: _Repeated, run: Run) -> Outliers:
    """The whole corpus is the reference for the documents' words, and a copy counts once in what is usual."""
    is_peer = filled(supply.zeros(np.bool_), lambda rows: (supply.lengths[rows] > 0) & ~repeated.is_dropped[rows])
    vectors = document_vectors(supply, design, is_peer, repeated.is_copy, run.rules.settings(run.workers))
    return find_outliers(supply, design, vectors, is_peer)


def _at_equal_length(compared: Compared | None, wanted: Sequence[Measure]) -> Columns:
    """The values on which the groups were compared, unless they are those of the whole documents."""
    if compared is None or compared.cutting.length is None:
        return {}
    absent = np.full(len(compared.cutting.stretches), np.nan)
    names = (each.name for each in wanted if each.compared and each.needs != "documents")
    return {name: compared.values.columns.get(name, absent) for name in names if name not in compared.noisy}


def _shown(cutting: Cutting) -> Codes:
    """The documents that a page draws: all, or some at random. Where they were joined, each text has one."""
    count, random = len(cutting.stretches), np.random.default_rng(0)
    if cutting.joined is None or count <= MOST_SHOWN:
        return np.sort(random.choice(count, min(count, MOST_SHOWN), replace=False))
    order = random.permutation(np.flatnonzero((cutting.stretches > 0) | cutting.is_too_short))
    return np.sort(random.permutation(order[np.unique(cutting.joined[order], return_index=True)[1]])[:MOST_SHOWN])


def _of_comparison(supply: JournalDocuments, plan: Plan, compared: Compared | None) -> dict[str, Any]:
    """The members of a study that come from the comparison of its groups."""
    found = {"observation": plan.nesting.name if plan.nesting else "document", "paired_by": plan.paired_by}
    if compared is None:
        absent = ("comparison", "makeup", "length", "set_comparison", "set_size", "ranking", "figure_comparison")
        return found | dict.fromkeys(absent) | {"too_short": 0}
    return found | {
        "comparison": compared.of_documents if len(compared.of_documents.differences) else None,
        "makeup": compared.makeup,
        "length": compared.cutting.length,
        "too_short": int((compared.cutting.is_too_short & plan.design.takes_part()).sum()),
        "set_comparison": compared.sets.comparison,
        "set_size": compared.sets.size,
        "ranking": compared.ranked.ranking,
        "figure_comparison": FigureComparison.of(supply, compared, _shown(compared.cutting)),
    }


def _of_measures(
    supply: JournalDocuments, run: Run, repeated: _Repeated | None, tested: Sequence[Any]
) -> dict[str, Any]:
    """The members of a study that sum up the documents' measures. Copies, if any are known, count once in them."""
    is_set_aside = repeated.is_dropped if repeated else np.broadcast_to(False, len(supply.lengths))
    table, drawings = distributions(supply.values, supply.lengths, is_set_aside, supply.zeros(np.float64))
    return {
        "set_aside": total(is_set_aside),
        "distributions": table,
        "drawings": drawings,
        "power_law": summary.power_law_survival(supply.values, is_set_aside, tested, run.rules.seed, run.workers),
    }


def _of_table(table: StoredTable) -> dict[str, Any]:
    errors = table.filled_rows("document", "error")
    failed = len(errors["error"])
    return {"table": table, "failed": failed, "errors": Table("Documents that failed", errors if failed else {})}


def _of_copies(copies: Copies | None, listing: Listing) -> dict[str, Any]:
    if copies is None:
        return dict.fromkeys(("duplicates", "near_duplicates", "looping", "copies"))
    return {
        "duplicates": total(copies.is_exact),
        "near_duplicates": total(copies.is_near),
        "looping": total(copies.loops),
        "copies": summary.copies_table(copies, listing.names),
    }


def _of_outliers(outliers: Outliers | None, listing: Listing, source: Source, run: Run) -> dict[str, Any]:
    if outliers is None:
        return dict.fromkeys(("outliers", "outlier_reasons"))
    listed, reasons = outliers.tables(listing.names, partial(showing_command, source, run.rules.reading))
    return {"outliers": listed, "outlier_reasons": reasons}


def _of_set(laws: SetLaws | None, run: Run, wanted: Wanted) -> dict[str, Any]:
    rules = run.rules
    replicates = rules.replicates if rules.has("p_value") else min(rules.replicates, _QUICK_REPLICATES)
    return {
        "pooled": laws.frequency_study(replicates) if laws and wanted.pooled else None,
        "sets": laws.table(wanted.laws) if laws and wanted.laws else Table("Laws of the set", {}),
        "growth": laws.growth() if laws and wanted.laws else Table("Vocabulary growth of the set", {}),
    }


def _blocks(supply: JournalDocuments, design: Design, seed: int) -> Column:
    """The block of each document that has words."""
    block_of = supply.zeros(np.int8)
    for rows in design.slices():
        documents = rows.start + np.flatnonzero(supply.lengths[rows])
        block_of[documents] = dealt(design.nests_of(documents), seed)
    return block_of


def _pooled(
    supply: JournalDocuments, plan: Plan, run: Run, wanted: Wanted, tested: Excerpts
) -> tuple[Pooled, SetLaws | None, list[Any]]:
    """The pooled words, the laws of their set if it has any words, and the word counts of the `tested` documents."""
    words, design, seed = supply.lengths, plan.design, run.rules.seed
    block_of = _blocks(supply, design, seed)
    samples = law_samples(words, design, seed) if wanted.laws else {}
    pooled = supply.pool(design, block_of, [*samples.values(), tested])
    taken = dict(zip(samples, zip(samples.values(), pooled.excerpts, strict=False), strict=True))
    laws = SetLaws(pooled, taken, design, words, block_of, run.rules.settings(run.workers)) if total(words) else None
    documents = np.split(pooled.excerpts.pop(), tested.lengths.cumsum())[:-1]
    return pooled, laws, [np.unique(ids, return_counts=True)[1] for ids in documents]


def studied(
    run: Run, source: Source, listing: Listing, parts: Sequence[Part], asked: Asked, wanted: Wanted, read: Recipe
) -> summary.CorpusStudy:
    """The study of the documents that have been measured. Nothing is pooled unless the run has kept their tokens."""
    if not parts:
        raise InputError("there are no documents" + (" at these locations" if source.locations else ""))
    rules, supply = run.rules, JournalDocuments(run, parts, listing, source.listed, asked)
    plan, counts = plan_for(supply, asked, rules.seed), list[Any]()
    pooled = laws = compared = repeated = None
    if rules.keeps_tokens:
        pooled, laws, counts = _pooled(supply, plan, run, wanted, _to_test(supply, run, wanted))
        compared = _compared(supply, plan, run, wanted.names)
        repeated = _repeated(supply, plan.design, compared)
    run.close()
    copies = pooled.copies if pooled else None

    settings = rules.described | {name: value for name, value in vars(asked).items() if name != "trend"}
    settings |= {"text_column": rules.reading["text_column"], "of_the_whole": wanted.of_the_whole()}
    notes = [*read.left_out, *(compared or plan).notes, *supply.notes, *reading_notes(run, listing, parts)]
    notes += source.table_notes()

    def of_documents() -> dict[str, Any]:
        outliers = _outliers(supply, plan.design, repeated, run) if wanted.outliers and repeated else None
        at_equal_length = _at_equal_length(compared, chosen(wanted.names))
        table = document_table(run, listing, parts, plan.design, copies, outliers, at_equal_length, settings)
        return _of_outliers(outliers, listing, source, run) | _of_table(table)

    def of_words() -> dict[str, Any]:
        found, groups = _of_set(laws, run, wanted), plan.design.names
        found["frequencies"] = frequency_table(supply.known, pooled, groups, run.shelf.folder, settings)
        return found | _of_measures(supply, run, repeated, counts)

    halves = parallel_map(lambda job: job(), [of_documents, of_words], workers=run.workers)
    return summary.CorpusStudy(
        documents=listing.size,
        words=total(supply.lengths),
        types=len(supply.known.totals),
        notes=without_choices(notes),
        settings=settings,
        made_by=recipe_of_call("corpus", read, {key: settings[key] for key in settings if key != "reading"}, notes),
        **_of_comparison(supply, plan, compared),
        **_of_copies(copies, listing),
        **halves[0],
        **halves[1],
    )
