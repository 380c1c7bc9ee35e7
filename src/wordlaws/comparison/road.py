"""The one road from documents to their differences. Every job that sets documents beside each other takes it.

A supply gives the documents, and a plan their design. Then copies are set aside, the rest are cut into stretches and
measured, sets are sampled, all of it is tested, and the groups are ranked by their distance from a reference.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordlaws.comparison.length import extent_sentence
from wordlaws.comparison.makeup import (
    MAKEUP_TERMS,
    Repeats,
    left_out_notes,
    lost_partners_notes,
    makeup_figures,
    shared_documents_notes,
)
from wordlaws.comparison.plan import Plan
from wordlaws.comparison.ranking import Ranked, rank_groups
from wordlaws.comparison.sets import ComparedSets, compare_sets
from wordlaws.comparison.significance.figure import FigureValues
from wordlaws.comparison.significance.groups import GroupComparison, tested_together
from wordlaws.comparison.supply import Supply
from wordlaws.comparison.values import Cutting, Values, cutting_for, measure_documents
from wordlaws.core.errors import option
from wordlaws.core.notes import choice, left_out, some_of
from wordlaws.core.tables import Table
from wordlaws.measures import Measure, Settings, terms_of
from wordlaws.stats.observations import Floats


@dataclass(frozen=True, eq=False)
class Compared:
    """All that a comparison found.

    Attributes:
        of_documents, makeup: The tests of the documents' measures, and of what the groups are made of. Their p-values
            are adjusted together.
        sets: Those of the measures of a set, which are made on another sample, and adjusted among themselves.
        ranked: The distances from a reference, if they were wanted.
        noisy: The default measures that were left out, as mostly noise at this length.
        notes: What was chosen unasked, and what was left out.
    """

    plan: Plan
    repeats: Repeats
    cutting: Cutting
    values: Values
    of_documents: GroupComparison
    makeup: GroupComparison
    sets: ComparedSets
    ranked: Ranked
    noisy: tuple[str, ...]
    notes: tuple[str, ...]


def _cut_to(table: Table, least: Floats, most: Floats) -> Table:
    cut = {"low": np.maximum(table["low"], least).tolist(), "high": np.minimum(table["high"], most).tolist()}
    return replace(table, columns={**table.columns, **cut})


def _within_bounds(comparison: GroupComparison, bounds: dict[str, tuple[float, float]]) -> GroupComparison:
    """The comparison with its intervals cut to the values that each figure, and a difference in it, can take."""
    groups, differences = comparison.groups, comparison.differences
    least, most = np.reshape([bounds[name] for name in groups["figure"]], (-1, 2)).T
    spans = np.array([bounds[name][1] - bounds[name][0] for name in differences["figure"]])
    return replace(comparison, groups=_cut_to(groups, least, most), differences=_cut_to(differences, -spans, spans))


def _without_point_intervals(table: Table) -> Table:
    """That none of a few documents is empty does not show that the share lies between 0 and 0."""
    is_point = np.equal(table["low"], table["high"])
    ends = {end: np.where(is_point, np.nan, table[end]).tolist() for end in ("low", "high")}
    return replace(table, columns={**table.columns, **ends})


def _unmeasured_groups(plan: Plan, cutting: Cutting) -> list[str]:
    measured = plan.design.count_by_group(cutting.stretches > 0)
    absent = [str(name) for name, count in zip(plan.design.names, measured, strict=True) if not count]
    if not absent or cutting.refusal:
        return []
    return [left_out(f"No document of {some_of(absent)} is long enough for the measures.")]


def _one_sided_measures(plan: Plan, values: Values, found: GroupComparison) -> list[str]:
    compared = set(found.differences.columns.get("figure", ()))
    if not (lacking := [name for name in values.columns if name not in compared and plan.design.pairs]):
        return []
    said = (
        f"These measures have a value in one group only, and are not compared: {some_of(lacking, most=len(lacking))}."
    )
    return [left_out(f"{said} Longer stretches, which {option('length')} sets, may give them one.", method="")]


def _noisy(supply: Supply, cutting: Cutting, measures: Sequence[Measure], defaults: Collection[str]) -> tuple[str, ...]:
    """The default measures that are mostly noise in a stretch or, if documents are whole, in the median one."""
    if not (is_measured := cutting.stretches > 0).any():
        return ()
    length = cutting.length or np.median(supply.words[is_measured])
    return tuple(each.name for each in measures if each.name in defaults and length < each.noisy_below)


def _measuring_notes(
    plan: Plan, cutting: Cutting, values: Values, measures: Sequence[Measure], noisy: Sequence[str]
) -> list[str]:
    notes: list[str] = []
    if values.columns and plan.asked.length == "equal":
        notes.append(choice(extent_sentence(cutting.length, is_joined=cutting.joined is not None)))
    if noisy:
        said = f"These measures are mostly noise at this length, and are not compared: {', '.join(noisy)}."
        notes.append(choice(said, remedy=f"naming them in {option('measures')} brings them back"))
    if values.missing and values.columns:
        absent = [each for each in measures if each.name in values.missing]
        lacking = some_of(list(values.missing), most=len(values.missing))
        said = f"These measures have no value for these documents, and are not compared: {lacking}."
        if plan.asked.length == "equal" and any(each.least > (cutting.length or 0) for each in absent):
            said += f" Some need longer stretches, which {option('length')} sets."
        notes.append(left_out(said, method=""))
    return notes


def compare_documents(
    supply: Supply,
    plan: Plan,
    measures: Sequence[Measure],
    settings: Settings,
    *,
    defaults: Collection[str] = (),
    with_distances: bool = False,
) -> Compared:
    """Measure the documents as the plan has it, and test every difference and trend.

    `defaults` names the measures that the user did not ask for, which are left out where they do not suit the length.
    """
    design, repeats = plan.design, Repeats.of(supply, plan.design)
    of_sets = [each for each in measures if each.needs == "documents"]
    of_one = [each for each in measures if each.needs != "documents"]
    needs = [settings.window, *(each.least for each in of_one)]
    cutting = cutting_for(supply, plan, design.takes_part() & ~repeats.is_dropped, needs)
    noisy = _noisy(supply, cutting, of_one, defaults)
    of_one = [each for each in of_one if each.name not in noisy]
    values = measure_documents(supply, design, cutting, of_one, settings)
    figures = {
        name: FigureValues(column, cutting.stretches > 0, values.alone.get(name, {}))
        for name, column in values.columns.items()
    }
    shares = makeup_figures(supply, design, repeats, cutting.is_too_short)
    if plan.has_parts and plan.nesting:  # passages of equal length would give long parts far too much weight
        shares.pop("words", None)
    of_documents, makeup = tested_together(design, figures, shares, seed=settings.seed)
    sets = compare_sets(supply, plan, repeats, of_sets, settings)
    ranked, distance_notes = rank_groups(supply, plan, repeats, settings) if with_distances else (Ranked(), [])

    bounds = {each.name: each.bounds for each in measures}
    of_documents = _within_bounds(of_documents, bounds).explained(terms_of(of_one))
    makeup_bounds = {name: (0.0, 1.0 if figure.is_share else np.inf) for name, figure in shares.items()}
    makeup = _within_bounds(makeup, makeup_bounds).explained(MAKEUP_TERMS)
    makeup = replace(makeup, groups=_without_point_intervals(makeup.groups))
    sets = replace(sets, comparison=sets.comparison and _within_bounds(sets.comparison, bounds))
    notes = [
        *plan.notes,
        *cutting.notes,
        *left_out_notes(supply, design, repeats, cutting),
        *lost_partners_notes(design, cutting),
        *shared_documents_notes(supply, design),
    ]
    if plan.has_tests():
        notes += _measuring_notes(plan, cutting, values, of_one, noisy)
    else:
        notes.append("No measure is compared, as the documents have neither two groups nor a trend.")
    notes += [*_unmeasured_groups(plan, cutting), *_one_sided_measures(plan, values, of_documents), *sets.notes]
    return Compared(
        plan, repeats, cutting, values, of_documents, makeup, sets, ranked, noisy, (*notes, *distance_notes)
    )
