"""Measures of whole sets, such as Self-BLEU, compared at one size between groups and along a trend."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from wordlaws.comparison.length import Length
from wordlaws.comparison.makeup import Repeats
from wordlaws.comparison.plan import Plan
from wordlaws.comparison.samples import FEWEST_IN_A_SET, SHORTEST_IN_A_SET, Excerpts, equal_sets
from wordlaws.comparison.significance.design import Design
from wordlaws.comparison.significance.differences import Mean
from wordlaws.comparison.significance.figure import FigureValues
from wordlaws.comparison.significance.groups import GroupComparison, tested_together
from wordlaws.comparison.significance.trends import RUNS
from wordlaws.comparison.supply import Supply
from wordlaws.core.notes import left_out, some_of
from wordlaws.core.tables import Table
from wordlaws.measures import Measure, Settings, terms_of, values_of
from wordlaws.measures.engine import on_deletions
from wordlaws.measures.intervals import jackknife_error
from wordlaws.measures.sets import Members, SetSubject, dealt
from wordlaws.stats.observations import Codes, Floats, means_by
from wordlaws.text import Text
from wordlaws.text.ids import Ids, offsets_of

_MOST_PLACES = 50
_TOO_FEW = (
    f"it needs two groups, or places on a trend, of {FEWEST_IN_A_SET} or more documents, most of which have "
    f"{SHORTEST_IN_A_SET} words or more"
)


@dataclass(frozen=True, eq=False)
class _Sets:
    """Measures of sets of one `size`, in documents and in words of each: by measure and set, or why there is none."""

    size: tuple[int, int] | None = None
    means: dict[str, dict[int, Mean]] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class ComparedSets:
    """The outcome for the measures of a set.

    Attributes:
        size: The documents in each set, and the words of each document.
        along, size_along: Each measure's value at each place of the trend, and the size of the sets there.
    """

    comparison: GroupComparison | None = None
    size: tuple[int, int] | None = None
    along: Table | None = None
    missing: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    size_along: tuple[int, int] | None = None


def sampled_set(excerpts: Excerpts, ids: Ids, nests: Codes, settings: Settings) -> SetSubject:
    """The set that some excerpts make. Those that share one of their `nests` are left out together."""
    blocks = dealt(nests, settings.seed)
    return SetSubject(Members(Text.from_ids(ids), settings, offsets_of(excerpts.lengths), blocks))


def _measured(
    supply: Supply, sets: Codes, nests: Codes, length: Length, measures: Sequence[Measure], settings: Settings
) -> _Sets:
    """Measure an equal sample of each set. `sets` numbers each document's set, with −1 for none."""
    samples = equal_sets(sets, np.where(supply.has_order, supply.words, 0), length, settings.seed)
    if not samples:
        return _Sets()
    everything = Excerpts.joined(list(samples.values()))
    found = _Sets((len(everything.documents) // len(samples), int(everything.lengths[0])))
    words = np.split(supply.excerpt_words(everything), len(samples))
    for (number, excerpts), ids in zip(samples.items(), words, strict=True):
        subject = sampled_set(excerpts, ids, own_nests := nests[excerpts.documents], settings)
        estimates, count = values_of(subject, measures), len(np.unique(own_nests))
        known = [each for each in measures if not estimates[each.name].missing]
        found.missing.update({name: value.missing for name, value in estimates.items() if value.missing})
        rows = on_deletions(subject, lambda rest, known=known: values_of(rest, known))  # type: ignore[misc]
        for name in (each.name for each in known):
            # An error of zero is real: a set of copies has a Self-BLEU of 1 whichever are left out.
            error = jackknife_error([row[name] for row in rows]) ** 2 if rows else math.nan
            freedom = len(rows) - 1 if math.isfinite(error) else 0
            found.means.setdefault(name, {})[number] = Mean(count, float(estimates[name]), error, freedom)
    return found


def has_filled_places(places: Floats) -> bool:
    """Whether a trend has few places, most with enough documents for a set, as checkpoints or grades do."""
    sizes = np.unique(places[np.isfinite(places)], return_counts=True)[1]
    return bool(1 < len(sizes) <= _MOST_PLACES and np.median(sizes) >= FEWEST_IN_A_SET)


def sets_along(places: Floats) -> Codes:
    """Each document's set: its place or, where places hold too few, one of eight runs of neighbouring places."""
    sets, known = np.full(len(places), -1), np.isfinite(places)
    _, place_of, sizes = np.unique(places[known], return_inverse=True, return_counts=True)
    run_of_place = (np.cumsum(sizes) - sizes) * RUNS // max(sizes.sum(), 1)
    sets[known] = place_of if has_filled_places(places) else run_of_place[place_of]
    return sets


def _table_along(along: Mapping[str, Mapping[float, Mean]]) -> Table:
    rows = (
        {"figure": name, "trend": place, "value": mean.mean, "standard_error": math.sqrt(mean.error)}
        for name, means in along.items()
        for place, mean in means.items()
    )
    return Table.from_rows("Measures of the set at each place", rows).explained(terms_of())


def compare_sets(
    supply: Supply, plan: Plan, repeats: Repeats, measures: Sequence[Measure], settings: Settings
) -> ComparedSets:
    """Compare the groups, and the places of a trend, as sets of one size.

    Copies stay, since they are what such measures are to find; each is in the nest of its original.
    """
    design, length, names = plan.design, plan.asked.length, plan.design.names
    groups, places, along = _Sets(), _Sets(), {}
    if design.pairs and measures:
        groups = _measured(supply, design.groups, design.nests[repeats.original], length, measures, settings)
    if design.places is not None and design.trend_nests is not None and measures:
        sets = sets_along(design.places)
        places = _measured(supply, sets, design.trend_nests[repeats.original], length, measures, settings)
        centres = means_by(design.places, sets, sets.max() + 1).tolist()
        along = {name: {centres[at]: mean for at, mean in means.items()} for name, means in places.means.items()}
    sampled = sorted({number for means in groups.means.values() for number in means})
    # Here a "document" of the design is one of a group's sample, and only the set as a whole has a value.
    members = np.repeat(sampled, groups.size[0] if groups.size else 0).astype(np.int64)
    no_values, figures, missing = np.full(len(members), np.nan), {}, {}
    for name in (each.name for each in measures):
        alone = {names[number]: mean for number, mean in groups.means.get(name, {}).items()}
        if alone or name in along:
            figures[name] = FigureValues(no_values, alone=alone, along=along.get(name))
        else:
            missing[name] = groups.missing.get(name) or places.missing.get(name) or _TOO_FEW
    if not figures:
        return ComparedSets(missing=missing)
    [comparison] = tested_together(Design(names, members, design.pairs, members), figures, seed=settings.seed)
    lost = [str(name) for number, name in enumerate(names) if sampled and number not in sampled]
    notes = [left_out(f"These groups have too few documents to be compared as sets: {some_of(lost)}.")] if lost else []
    size, table = groups.size or places.size, _table_along(along) if along else None
    return ComparedSets(comparison.explained(terms_of(measures)), size, table, missing, tuple(notes), places.size)
