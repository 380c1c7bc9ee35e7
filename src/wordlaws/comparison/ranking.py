"""Each group's distance from the reference group, the groups in order of it, and the distance along a trend."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wordlaws.comparison.makeup import Repeats
from wordlaws.comparison.plan import Plan
from wordlaws.comparison.sets import has_filled_places, sets_along
from wordlaws.comparison.significance.design import Design, Mask, reference_of
from wordlaws.comparison.significance.differences import Mean
from wordlaws.comparison.significance.energy import MOST_OBSERVATIONS, Distance, Side, block_error, distance
from wordlaws.comparison.significance.trends import slope_of_sets
from wordlaws.comparison.significance.verdicts import ALPHA, holm, judged, student_p, student_point
from wordlaws.comparison.supply import Supply
from wordlaws.comparison.vectors import TRAITS, Vectors, document_vectors
from wordlaws.core.errors import option
from wordlaws.core.notes import left_out, some_of
from wordlaws.core.parallel import parallel_map
from wordlaws.core.tables import Table, Term
from wordlaws.measures import Settings
from wordlaws.stats.observations import Codes, means_by

FEWEST_OBSERVATIONS = 3
_MOST_UNPARTNERED = 0.05
_UNPAIRED = f"Where over {_MOST_UNPARTNERED:.0%} of a side has no partner, the distance is unpaired and counts all."
# The documents of a small reference score each other, so these traits vary up to twice as much as permutations show.
_SMALL_REFERENCE = 30
_WEIGHTS_IF_SMALL = np.where(np.isin(list(TRAITS), ["unknown_words", "common_words", "word_order"]), 0.5, 1)
_LEAST_SPREADS = np.array([trait.least_spread for trait in TRAITS.values()])
_TERMS = {name: Term(trait.label, trait.meaning) for name, trait in TRAITS.items()}
_TERMS["shift"] = Term("shift", "How much higher the group lies, in about the reference's standard deviations.")
_ESTIMATE = ("distance", "low", "high", "p_value")


@dataclass(frozen=True, eq=False)
class Ranked:
    """The distances from a `reference`. `FigureComparison` describes the tables; any that does not apply is None."""

    reference: str | None = None
    ranking: Table | None = None
    distance_parts: Table | None = None
    distance_along_trend: Table | None = None
    distance_trends: Table | None = None


def _vectors(supply: Supply, design: Design, is_reference: Mask, repeats: Repeats, settings: Settings) -> Vectors:
    """The documents' vectors in memory, as each group's distance reads them again."""
    columns = document_vectors(supply, design, is_reference, repeats.is_copy, settings)
    return {name: columns[name][:] for name in TRAITS}


def _distance(vectors: Vectors, design: Design, sides: Sequence[Mask], seed: int, notes: set[str]) -> Distance | None:
    """The first side's distance from the second; None if either has too few observations."""
    members, is_paired = list(map(np.flatnonzero, sides)), False
    if design.items is not None:
        items, nest_of_item = design.matched(sides)
        # Pairs would leave out the documents that have no partner, which may be the very ones that went wrong.
        lone = (np.count_nonzero(each[own] < 0) / max(len(own), 1) for each, own in zip(items, members, strict=True))
        is_paired = all(share <= _MOST_UNPARTNERED for share in lone)
    if is_paired:
        members = [np.flatnonzero(each >= 0) for each in items]
        observations = [nest_of_item[each[each >= 0]] for each in items]
    else:
        observations = [np.unique(design.nests[each], return_inverse=True)[1] for each in members]
    group, reference = (
        Side(np.column_stack([vectors[name][documents] for name in TRAITS]), numbers)
        for documents, numbers in zip(members, observations, strict=True)
    )
    if min(group.size(), reference.size()) < FEWEST_OBSERVATIONS:
        return None
    if design.items is not None and not is_paired:
        notes.add(_UNPAIRED)
    weights = _WEIGHTS_IF_SMALL if reference.size() < _SMALL_REFERENCE else 1
    return distance(group, reference, _LEAST_SPREADS, seed, is_paired=is_paired, test_weights=weights)


def _estimate(found: Distance | None) -> dict[str, Any]:
    """The distance with its interval and p-value. Near zero the test is surer than the jackknife, and rules."""
    if found is None:
        return dict.fromkeys(_ESTIMATE, math.nan)
    margin = float(block_error(found.without_blocks) * student_point(found.freedom, ALPHA))
    low = max(found.value - margin, min(found.value, 0)) if found.p < ALPHA else min(found.value - margin, 0)
    # The variance grows with the distance, so the truth may lie further above the estimate than below it.
    high = max(found.value + margin + margin**2 / (2 * max(found.value, margin, 1e-9)), 0)
    return {"distance": found.value, "low": low, "high": high, "p_value": found.p}


def _ranks(rising: Sequence[Distance]) -> list[int]:
    """The groups are split into ranks at the widest gaps, until no two groups of one rank can be told apart."""
    values, freedoms = np.array([each.value for each in rising]), np.array([each.freedom for each in rising])
    without_blocks = np.array([each.without_blocks for each in rising])
    p_values = np.full((len(rising), len(rising)), np.nan)
    for at in range(1, len(rising)):
        # The same block of the reference is left out for every group, so what they have in common cancels.
        errors = np.maximum(block_error(without_blocks[at] - without_blocks[:at]), 1e-9)
        p_values[at, :at] = student_p((values[at] - values[:at]) / errors, np.minimum(freedoms[:at], freedoms[at]))
    is_apart = holm(p_values.ravel()).reshape(p_values.shape) < ALPHA
    ranks = np.ones(len(rising), int)
    for at in np.argsort(-np.diff(values), kind="stable") + 1:
        if is_apart[at:, :at].any():
            is_apart[at:, :at], ranks[at] = False, at + 1
    return np.maximum.accumulate(ranks).tolist()


def _ranking(found: Mapping[str, Distance | None], reference: str) -> tuple[Table, Table]:
    """The groups, nearest first, and the parts of their distances, largest first."""
    known = dict(sorted(((name, each) for name, each in found.items() if each), key=lambda pair: pair[1].value))
    ranks = dict(zip(known, _ranks(list(known.values())), strict=True))
    rows = (
        {"group": name, **_estimate(each), "rank": ranks.get(name), "observations": each and each.observations}
        for name, each in {**known, **found}.items()
    )
    parts = (
        {"group": name, "figure": list(TRAITS)[at], "part": each.parts[at], "shift": each.shifts[at]}
        for name, each in known.items()
        for at in np.argsort(-each.parts, kind="stable")
    )
    ranking = Table.from_rows(f"Distance from {reference}", rows)
    return ranking, Table.from_rows("The parts of each distance", parts).explained(_TERMS)


def _series(design: Design, is_followed: Mask, sets: Codes) -> dict[str | None, Mask]:
    """Each group that has several places is followed by itself. Groups of one place each make one series together."""
    groups = {name: is_followed & (design.groups == number) for number, name in enumerate(design.names)}
    spanning = {name: own for name, own in groups.items() if len(np.unique(sets[own])) > 1}
    return spanning or {None: is_followed}


def _along(
    vectors: Vectors, design: Design, is_reference: Mask, is_followed: Mask, seed: int, notes: set[str]
) -> dict[str, Table]:
    """The distance at each place and, if a series has one at two places, its slope."""
    assert design.places is not None
    sets = sets_along(np.where(is_followed, design.places, np.nan))
    places = means_by(design.places, sets, sets.max() + 1)
    rows, slopes = [], {}
    for name, members in _series(design, is_followed & (sets >= 0), sets).items():
        means = {}
        for number in np.unique(sets[members]).tolist():
            found = _distance(vectors, design, (members & (sets == number), is_reference), seed, notes)
            largest = found and list(TRAITS)[found.parts.argmax()]
            rows.append({"group": name, "trend": places[number], **_estimate(found), "largest_part": largest})
            if found:
                error = float(block_error(found.without_blocks))
                means[places[number]] = Mean(found.freedom + 1, found.value, error**2, found.freedom)
        if len(means) > 1:
            slopes[name] = slope_of_sets(means)
    verdicts = judged([slope.tested for slope in slopes.values()], seed)
    trends = [
        {"group": name, "slope": slope.tested.value, **verdict, "r": slope.r, "places": slope.observations}
        for (name, slope), verdict in zip(slopes.items(), verdicts, strict=True)
    ]
    tables = {"distance_along_trend": Table.from_rows("The distance at each place", rows)} if rows else {}
    return tables | ({"distance_trends": Table.from_rows("Trend of the distance", trends)} if trends else {})


def _from_first_place(supply: Supply, plan: Plan, repeats: Repeats, settings: Settings, notes: set[str]) -> Ranked:
    """Along a trend of checkpoints or the like that has no reference group, the first place stands in for one."""
    places, nests = plan.design.places, plan.design.trend_nests
    if places is None or nests is None or not has_filled_places(places):
        return Ranked()
    design, first = replace(plan.design, nested=nests), np.nanmin(places)
    is_first, is_later = (places == first) & supply.has_order, (places > first) & supply.has_order
    vectors = _vectors(supply, design, is_first, repeats, settings)
    tables = _along(vectors, design, is_first, is_later, settings.seed, notes)
    return Ranked(f"the first {plan.trend}", **tables) if "distance_trends" in tables else Ranked()


def rank_groups(supply: Supply, plan: Plan, repeats: Repeats, settings: Settings) -> tuple[Ranked, list[str]]:
    """The distances that the plan calls for, and notes on them. Empty, short and copied documents all count."""
    design, number, on_pairs = plan.design, reference_of(plan.design.names, plan.asked.against), set[str]()
    if number is None:
        return _from_first_place(supply, plan, repeats, settings, on_pairs), list(on_pairs)
    groups, name = np.where(supply.has_order, design.groups, -1), str(design.names[number])
    is_reference = groups == number
    vectors = _vectors(supply, design, is_reference, repeats, settings)

    def distance_of(other: int) -> Distance | None:
        return _distance(vectors, design, (groups == other, is_reference), settings.seed, on_pairs)

    others = [other for other, _ in design.pairs]
    distances = parallel_map(distance_of, others, workers=settings.workers, label="Measuring distances")
    found = {design.names[other]: each for other, each in zip(others, distances, strict=True)}
    along = {}
    if design.places is not None:
        along = _along(vectors, design, is_reference, (groups >= 0) & ~is_reference, settings.seed, on_pairs)
    notes = list(on_pairs)
    if any(distances) and not supply.words[groups >= 0].all():
        notes.append("Empty and unreadable documents still count in the distance.")
    if lacking := [str(group) for group, each in found.items() if each is None]:
        said = f"A distance needs {FEWEST_OBSERVATIONS} observations on each side, so there is none for"
        notes.append(f"{said} {some_of(lacking)}. Long texts can be cut into parts with {option('divide', 1000)}.")
    if np.bincount(design.group_of_observation + 1)[1:].max() > MOST_OBSERVATIONS:
        notes.append(left_out(f"A distance takes at most {MOST_OBSERVATIONS:,} observations a side, drawn at random."))
    return Ranked(name, *_ranking(found, name), **along), notes
