"""From the journal to a corpus's study: what the rows show, and as much of the whole as was asked for."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from wordlaws.comparison.figures import FigureComparison
from wordlaws.comparison.length import Columns
from wordlaws.comparison.makeup import Repeats
from wordlaws.comparison.plan import Asked, Plan, plan_for
from wordlaws.comparison.road import Compared, compare_documents
from wordlaws.comparison.samples import Excerpts
from wordlaws.comparison.vectors import document_vectors
from wordlaws.core.errors import InputError
from wordlaws.core.notes import without_choices
from wordlaws.core.parallel import parallel_map
from wordlaws.core.recipe import Recipe
from wordlaws.core.recording import recipe_of_call
from wordlaws.core.tables import Table
from wordlaws.corpora import summary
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
from wordlaws.text.grouping import Lazy

_QUICK_REPLICATES = 300


def _to_test(run: Run, parts: Sequence[Part], words: Codes, wanted: Wanted) -> Excerpts:
    """The documents whose power law gets a quick test, for want of p-values."""
    is_wanted = wanted.pooled and run.rules.has("n_tail") and not run.rules.has("p_value")
    fitted = np.flatnonzero(np.isfinite(run.columns(parts, ["n_tail"])["n_tail"]) if is_wanted else [])
    documents = np.random.default_rng(run.rules.seed).permutation(fitted)[: summary.SAMPLE_TESTED]
    return Excerpts(documents, np.zeros_like(documents), words[documents])


def _compared(supply: JournalDocuments, plan: Plan, run: Run, names: Collection[str]) -> Compared | None:
    """The groups' comparison, if two of them have words."""
    if np.count_nonzero(plan.design.count_by_group(supply.words > 0)) < 2:
        return None
    measures = [each for each in chosen(names) if each.compared]
    settings = replace(run.rules.settings(run.workers), intervals=True)
    return compare_documents(supply, plan, measures, settings, defaults=chosen_by_default(names), with_distances=True)


def _outliers(supply: JournalDocuments, plan: Plan, repeats: Repeats, run: Run) -> Outliers:
    """The whole corpus is the reference for the documents' words, and a copy counts once in what is usual."""
    is_counted = ~repeats.is_dropped
    vectors = document_vectors(supply, plan.design, is_counted, repeats.is_copy, run.rules.settings(run.workers))
    return find_outliers(vectors, supply.words, plan.design, is_counted)


def _at_equal_length(compared: Compared | None, wanted: Sequence[Measure]) -> Columns:
    """The values on which the groups were compared, unless they are those of the whole documents."""
    if compared is None or compared.cutting.length is None:
        return {}
    absent = np.full(len(compared.cutting.stretches), np.nan)
    names = (each.name for each in wanted if each.compared and each.needs != "documents")
    return {name: compared.values.columns.get(name, absent) for name in names if name not in compared.noisy}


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
        "figure_comparison": FigureComparison.of(supply, compared, summary.shown_documents(len(supply.words))),
    }


def _of_table(
    table: StoredTable, words: Codes, run: Run, repeats: Repeats | None, tested: Sequence[Any]
) -> dict[str, Any]:
    """The members of a study that come from its table. Copies, if any are known, count once in the statistics."""
    set_aside, failed = np.flatnonzero(repeats.is_dropped if repeats else []), table.frame_of(table.rows_with("error"))
    errors = {name: failed[name].to_list() for name in ("document", "error")}
    columns = Lazy((each.name for each in run.rules.measures), partial(table.numbers, left_out=set_aside))
    return {
        "set_aside": set_aside,
        "failed": len(errors["error"]),
        "errors": Table("Documents that failed", errors if errors["error"] else {}),
        "distributions": summary.distributions(columns, words),
        "power_law": summary.power_law_survival(columns, tested, run.rules.seed, run.workers),
    }


def _of_copies(copies: Copies | None, listing: Listing) -> dict[str, Any]:
    if copies is None:
        return dict.fromkeys(("duplicates", "near_duplicates", "looping", "copies"))
    return {
        "duplicates": int(copies.is_exact.sum()),
        "near_duplicates": int(copies.is_near.sum()),
        "looping": int(copies.loops.sum()),
        "copies": summary.copies_table(copies, listing.names),
    }


def _of_outliers(outliers: Outliers | None, listing: Listing, source: Source, run: Run) -> dict[str, Any]:
    if outliers is None:
        return dict.fromkeys(("outliers", "outlier_reasons"))
    command_for = partial(showing_command, source, run.rules.reading)
    return {
        "outliers": outliers.table(listing.names),
        "outlier_reasons": outliers.reasons_table(listing.names, command_for),
    }


def _of_set(laws: SetLaws | None, run: Run, wanted: Wanted) -> dict[str, Any]:
    rules = run.rules
    replicates = rules.replicates if rules.has("p_value") else min(rules.replicates, _QUICK_REPLICATES)
    return {
        "pooled": laws.frequency_study(replicates) if laws and wanted.pooled else None,
        "sets": laws.table(wanted.laws) if laws and wanted.laws else Table("Laws of the set", {}),
        "growth": laws.growth() if laws and wanted.laws else Table("Vocabulary growth of the set", {}),
    }


def _pooled(
    supply: JournalDocuments, plan: Plan, run: Run, wanted: Wanted, tested: Excerpts
) -> tuple[Pooled, SetLaws | None, list[Any]]:
    """The pooled words, the laws of their set if it has any words, and the word counts of the `tested` documents."""
    words, design, seed = supply.words, plan.design, run.rules.seed
    block_of = np.zeros(len(words), np.int8)
    block_of[words > 0] = dealt(design.nests[words > 0], seed)
    samples = law_samples(words, design, seed) if wanted.laws else {}
    pooled = supply.pool(design, block_of, [*samples.values(), tested])
    taken = dict(zip(samples, zip(samples.values(), pooled.excerpts, strict=False), strict=True))
    laws = SetLaws(pooled, taken, design, words, block_of, run.rules.settings(run.workers)) if words.any() else None
    documents = np.split(pooled.excerpts.pop(), tested.lengths.cumsum())[:-1]
    return pooled, laws, [np.unique(ids, return_counts=True)[1] for ids in documents]


def studied(
    run: Run, source: Source, listing: Listing, parts: Sequence[Part], asked: Asked, wanted: Wanted, read: Recipe
) -> summary.CorpusStudy:
    """The study of the documents that have been measured. Nothing is pooled unless the run has kept their tokens."""
    if not parts:
        raise InputError("there are no documents" + (" at these locations" if source.locations else ""))
    rules, supply = run.rules, JournalDocuments(run, parts, listing, source.listed)
    plan, counts = plan_for(supply, asked, rules.seed), list[Any]()
    pooled = laws = compared = repeats = None
    if rules.keeps_tokens:
        pooled, laws, counts = _pooled(supply, plan, run, wanted, _to_test(run, parts, supply.words, wanted))
        compared = _compared(supply, plan, run, wanted.names)
        repeats = compared.repeats if compared else Repeats.of(supply, plan.design)
    run.close()
    copies = pooled.copies if pooled else None

    settings = rules.described | {name: value for name, value in vars(asked).items() if name != "trend"}
    settings |= {"text_column": rules.reading["text_column"], "of_the_whole": wanted.of_the_whole()}
    notes = [*read.left_out, *(compared or plan).notes, *supply.notes, *reading_notes(run, listing, parts)]

    def of_documents() -> dict[str, Any]:
        outliers = _outliers(supply, plan, repeats, run) if wanted.outliers and repeats else None
        at_equal_length = _at_equal_length(compared, chosen(wanted.names))
        table = document_table(run, listing, parts, plan.design, copies, outliers, at_equal_length, settings)
        return _of_outliers(outliers, listing, source, run) | {"table": table}

    def of_words() -> dict[str, Any]:
        found, groups = _of_set(laws, run, wanted), plan.design.names
        return found | {"frequencies": frequency_table(supply.known, pooled, groups, run.shelf.folder, settings)}

    halves = parallel_map(lambda job: job(), [of_documents, of_words], workers=run.workers)
    pooled = laws = None  # their sums make room for the table's columns
    return summary.CorpusStudy(
        documents=len(supply.words),
        words=int(supply.words.sum()),
        types=len(supply.known.totals),
        notes=without_choices(notes),
        settings=settings,
        made_by=recipe_of_call("corpus", read, {key: settings[key] for key in settings if key != "reading"}, notes),
        **_of_comparison(supply, plan, compared),
        **_of_copies(copies, listing),
        **_of_table(halves[0]["table"], supply.words, run, repeats, counts),
        **halves[0],
        **halves[1],
    )
