"""From what the user asks for, and the metadata, to the design of a comparison."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from wordlaws.comparison.length import Length, check_length
from wordlaws.comparison.likeness import likeness
from wordlaws.comparison.nesting import Nesting, find_nesting, spelled_alike
from wordlaws.comparison.parts import nesting_of_parts, without_minor_groups
from wordlaws.comparison.places import places_in
from wordlaws.comparison.significance.design import MOST_GROUPS, MOST_PAIRED_UNASKED, Design, reference_of
from wordlaws.comparison.supply import Supply
from wordlaws.core.errors import InputError, option
from wordlaws.core.notes import MOST_NAMED, choice, left_out, some_of
from wordlaws.stats.observations import Codes, Floats, Labels
from wordlaws.text.grouping import PART_OF, Lazy, choose_groups, group_column, labels_of, name_among

_FEW_OBSERVATIONS, _MANY_DOCUMENTS = 3, 10

_PASSAGES = "A group that comes from one text is cut into eight or more passages."

Column: TypeAlias = str | Labels
"""The name of a column of the metadata, or a value for each document."""


@dataclass(frozen=True, kw_only=True)
class Asked:
    """How the user wants documents to be compared. The fields are keywords of `compare`."""

    group_by: str | None = None
    against: str | None = None
    nested_in: Column | None = None
    paired_by: Column | None = None
    trend: Column | None = None
    length: Length = "equal"

    def __post_init__(self) -> None:
        check_length(self.length)

    def is_plain(self) -> bool:
        """Whether no option says how the documents are related."""
        return all(each is None for each in (self.group_by, self.against, self.nested_in, self.paired_by, self.trend))


@dataclass(frozen=True, eq=False)
class Plan:
    """A design, with the names of the columns that it came from.

    Attributes:
        nesting, trend_nesting: What counts as one observation within a group, and along the trend.
        unnested_groups: The groups of several documents in which `nesting` has no nests.
        trend_unit: "year" or "day" if the trend's column holds dates.
        has_parts: Whether the documents are parts of texts.
        notes: What was chosen unasked, and what the design leaves out.
    """

    asked: Asked
    design: Design
    nesting: Nesting | None = None
    trend_nesting: Nesting | None = None
    unnested_groups: tuple[str, ...] = ()
    paired_by: str | None = None
    trend: str | None = None
    trend_unit: str | None = None
    has_parts: bool = False
    notes: tuple[str, ...] = ()

    def has_tests(self) -> bool:
        return bool(self.design.pairs or self.trend)


def _column(supply: Supply, given: Column, keyword: str, unnamed: str) -> tuple[str, Sequence[Any]]:
    """The name and cells of the column that an option names or gives."""
    if isinstance(given, str):
        name = name_among(supply.columns, given)
        return name, supply.columns[name]
    count = len(supply.words)
    cells = list(given) if isinstance(given, Iterable) else []
    if len(cells) == np.count_nonzero(supply.words) < count:  # the user does not see the documents that were not read
        remaining = iter(cells)
        cells = [next(remaining) if words else None for words in supply.words.tolist()]
    if len(cells) != count:
        raise InputError(f"{option(keyword)} takes a column's name, or a value for each of the {count:,} documents")
    return unnamed, cells


def _groups(supply: Supply, asked: Asked, given: Labels | None, used: Sequence[str], notes: list[str]) -> Labels:
    """Each document's group, as given or from a column that is not `used` for something else; or else no labels."""
    count = len(supply.lengths)
    if given is not None:
        is_list_of_files = asked.trend is not None and len(set(given)) == count
        return [] if is_list_of_files else given
    listed = [name for name in supply.listed if name not in used]
    column = group_column(supply.columns, asked.group_by, listed)
    # A play's speakers are its groups, even when they are pooled into one document each.
    by = column if PART_OF in supply.columns and column in listed else asked.group_by
    groups = choose_groups(supply.columns, count, by, listed=listed, notes=notes) if column else []
    names = set(groups) - {None}
    if len(names) > MOST_GROUPS:
        notes.append(f"The {len(names):,} groups by {column} are too many to compare.")
        return []
    if len(names) > 1 and asked.group_by is None:
        notes.append(choice(f"The groups are taken from the column {column}."))
    if len(names) < 2 and listed and asked.trend is None:
        notes.append(f"To compare groups, give {option('group_by')} with one of: {', '.join(listed)}.")
    return groups


def _nesting(
    supply: Supply, asked: Asked, groups: Labels, used: Sequence[str], seed: int, items: Labels | None = None
) -> Nesting | None:
    columns, nested_in = supply.columns, asked.nested_in
    has_parts = nested_in is None and PART_OF in columns
    if nested_in is None:
        # A part's title is no book's: many chapters are called "Chapter I".
        used = [*used, PART_OF, "title", "part_title"] if has_parts else used
        columns = Lazy((name for name in columns if name not in used), columns.__getitem__)
    elif not isinstance(nested_in, str):
        columns, nested_in = dict([_column(supply, nested_in, "nested_in", "nest")]), "nest"
    found = find_nesting(columns, groups, nested_in, partial(likeness, supply, seed=seed))
    return nesting_of_parts(found, groups, supply.columns[PART_OF], items, supply.words) if has_parts else found


def _trend_nesting(supply: Supply, asked: Asked, used: Sequence[str], seed: int) -> Nesting | None:
    nesting = _nesting(supply, asked, [0] * len(supply.words), used, seed)
    # Two folders are two groups, and no slope could be tested on them.
    return nesting if nesting and (asked.nested_in is not None or len(set(nesting.labels)) > 2) else None


def _unpartnered(design: Design, item: str) -> list[str]:
    """Notes on the documents that have no partner. Groups that share no item are refused."""
    notes: list[str] = []
    for pair in design.pairs:
        sides = design.sides(pair, design.groups)
        codes, nests = design.matched(sides)
        first, second = design.labels(pair).values()
        if not len(nests):
            raise InputError(f"{first} and {second} share no {item}, so they cannot be paired by it")
        lone = sum(int((side & (each < 0)).sum()) for side, each in zip(sides, codes, strict=True))
        if lone and pair[1] is not None:
            said = f"{lone:,} documents of {first} and {second} have no partner, and are left out of their tests."
            notes.append(left_out(said))
    return notes


def _unplaced(supply: Supply, trend: str, cells: Sequence[Any], lacking: Codes) -> list[str]:
    """A note on the documents that have no place on the trend."""
    if not len(lacking):
        return []
    shown = lacking[:MOST_NAMED]
    examples = zip(supply.names(shown), labels_of(cells[at] for at in shown.tolist()), strict=True)
    named = some_of([f"{name} has {repr(cell) if cell else 'none'}" for name, cell in examples], len(lacking))
    return [
        left_out(f"The trend leaves out {len(lacking):,} of the documents, whose {trend} it cannot place ({named}).")
    ]


def pooling_notes(groups: Labels, places: Floats) -> list[str]:
    """A note if a trend runs through several groups together. Groups that are just its places are not pooled."""
    cells = dict.fromkeys(cell for cell in zip(groups, places, strict=True) if cell[0] and np.isfinite(cell[1]))
    names = list(dict.fromkeys(str(group) for group, _ in cells))
    if len(names) < 2 or len(cells) == len(names) == len({place for _, place in cells}):
        return []
    said = f"The trends of measures and words pool the groups ({some_of(names)}), so opposite changes can cancel"
    return [f"{said}. To follow one group, read only its documents, with {option('where')}."]


def _unnested_groups(design: Design, nesting: Nesting | None) -> tuple[str, ...]:
    if nesting is None:
        return ()
    is_nested = np.array([label is not None for label in nesting.labels])
    counts = zip(design.names, design.count_by_group(is_nested), design.count_by_group(~is_nested), strict=True)
    return tuple(name for name, nested, others in counts if not nested and others > 1)


def _thinned_groups(design: Design, nesting: Nesting | None) -> list[str]:
    """A note on the groups whose many documents are only a few observations."""
    documents = design.count_by_group(design.groups >= 0)
    nests = np.bincount(design.group_of_observation + 1, minlength=len(design.names) + 1)[1:]
    thinned = [
        f"{name} ({few} of {many:,} documents)"
        for name, few, many in zip(design.names, nests.tolist(), documents.tolist(), strict=True)
        if few <= _FEW_OBSERVATIONS and many >= _MANY_DOCUMENTS
    ]
    if nesting is None or not thinned:
        return []
    said = f"Nested by {nesting.name}, these groups have so few observations that a real difference may be missed"
    return [choice(f"{said}: {some_of(thinned)}.")]


def _choices(
    asked: Asked, design: Design, nesting: Nesting | None, trend_nesting: Nesting | None, has_parts: bool
) -> list[str]:
    notes: list[str] = []
    if asked.nested_in is None:
        undo = f"{option('nested_in', 'none')} takes them as independent"
        if nesting:
            said = f"{'Parts' if has_parts else 'Documents'} of one {nesting.name} count as one observation."
            said = f"{_PASSAGES} {said}" if nesting.finer else said
            notes += [choice(said, remedy=undo), *_thinned_groups(design, nesting)]
        if trend_nesting and not (nesting and nesting.name == trend_nesting.name):
            said = f"Along the trend, documents of one {trend_nesting.name} count as one observation."
            notes.append(choice(said, remedy=undo))
    if asked.against is None and len(design.names) > MOST_PAIRED_UNASKED:
        said = f"Each of the {len(design.names):,} groups is set against all the others together"
        notes.append(choice(f"{said}.", remedy=f"{option('against', 'each')} compares them in pairs"))
    return notes


def plan_for(supply: Supply, asked: Asked, seed: int, groups: Labels | None = None) -> Plan:
    """The design that the options ask for, with any groups and nests that the metadata show.

    `groups` has each document's group if the user gave the documents group by group.
    """
    item, items = (None, ()) if asked.paired_by is None else _column(supply, asked.paired_by, "paired_by", "item")
    trend, cells = (None, ()) if asked.trend is None else _column(supply, asked.trend, "trend", "the trend's column")
    used, notes = list(filter(None, (item, trend))), list[str]()
    groups = _groups(supply, asked, groups, used, notes)
    count, has_parts = len(supply.lengths), PART_OF in supply.columns
    if not len(groups) and asked.is_plain() and not has_parts:
        return Plan(asked, Design.plain(count), notes=tuple(notes))
    groups = groups if len(groups) else [None] * count
    if has_parts:
        groups = without_minor_groups(groups, supply.words, asked.length, notes)
    has_groups, pairing = len(set(groups) - {None}) > 1, spelled_alike(items) if item else None
    if not has_groups and (asked.against or (item and not trend)):
        needs = option("against" if asked.against else "paired_by")
        raise InputError(f"{needs} needs two or more groups; name their column with {option('group_by')}")
    is_nested = has_groups or asked.nested_in is not None
    nesting = _nesting(supply, asked, groups, used, seed, pairing) if is_nested else None
    design = Design.of(groups, asked.against, nesting and nesting.labels, pairing)
    notes += _unpartnered(design, item) if item else []
    trend_nesting = unit = None
    if trend:
        # A reference, such as people's text beside a model's checkpoints, need have no place.
        is_reference = design.groups == reference_of(design.names, asked.against)
        places, unit = places_in(trend, cells, needed=~is_reference)
        notes += _unplaced(supply, trend, cells, np.flatnonzero(np.isnan(places) & ~is_reference))
        # Nor is it part of the trend, unless the groups are the places.
        if np.isfinite(places[is_reference]).any() and (asked.group_by or "").casefold() != trend.casefold():
            places = np.where(is_reference, np.nan, places)
            notes.append(left_out(f"The trend leaves out the reference group, {asked.against}."))
        notes += pooling_notes(groups, places)
        trend_nesting = _trend_nesting(supply, asked, used, seed)
        design = design.along(places, trend_nesting and trend_nesting.labels)
    notes += _choices(asked, design, nesting, trend_nesting, has_parts)
    if (unnested := _unnested_groups(design, nesting)) and nesting:
        said = f"The column {nesting.name} does not divide {some_of(unnested)}"
        notes.append(choice(f"{said}, so there each document is an observation."))
    return Plan(asked, design, nesting, trend_nesting, unnested, item, trend, unit, has_parts, tuple(notes))
