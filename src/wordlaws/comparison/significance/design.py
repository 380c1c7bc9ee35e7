"""Which documents are in which group, which count as one observation, and which groups are set against which."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.columns import slices
from wordlaws.core.errors import InputError, check_count, option
from wordlaws.stats.observations import Codes, Floats, Labels, coded, means_by, nest_codes, observations

MOST_GROUPS = 1000
MOST_PAIRED_UNASKED, MOST_PAIRED = 30, 100
EVERY_PAIR, EACH_AGAINST_REST = "each", "rest"
REST = "all others"

Mask: TypeAlias = NDArray[np.bool_]
Pair: TypeAlias = tuple[int, int | None]
"""A group's number, and that of the group that it is set against, or None for all the others."""


def reference_of(names: Sequence[Any], against: Any) -> int | None:
    """The number of the group that `against` names, in any letter case; None if it names none."""
    if against is None:
        return None
    alike = (at for at, name in enumerate(names) if str(name).casefold() == str(against).casefold())
    return names.index(against) if against in names else next(alike, None)


def pairs_of(names: Sequence[Any], against: Any = None) -> list[Pair]:
    """The comparisons that `against` asks for. It names a group, or is "each" or "rest"."""
    count = len(names)
    check_count("the number of groups", count, least=0, most=MOST_GROUPS)
    if (reference := reference_of(names, against)) is not None:
        return [(at, reference) for at in range(count) if at != reference]
    if against is None:
        wanted = EVERY_PAIR if count <= MOST_PAIRED_UNASKED else EACH_AGAINST_REST
    else:
        wanted = str(against).casefold()
    if wanted == EACH_AGAINST_REST and count > 2:
        return [(at, None) for at in range(count)]
    if wanted not in (EVERY_PAIR, EACH_AGAINST_REST):
        choices = f"choose from {', '.join(map(str, names[:20]))}" if names else f"give {option('group_by')}"
        raise InputError(f"{option('against', against)} names no group; {choices}")
    if count > MOST_PAIRED:
        raise InputError(f"at most {MOST_PAIRED} groups can be compared in pairs, and there are {count:,}")
    return list(combinations(range(count), 2))


@dataclass(frozen=True, eq=False)
class Design:
    """The layout of a comparison. Each array has a number for each document.

    Attributes:
        groups: Its place in `names`, or −1 if it is in no group.
        nested: Its nest, or cluster; None if each is its own. A group's documents of one nest are one observation.
        items: Its item, such as a prompt, or −1; None unless documents are paired.
        places, trend_nests: Its place along the trend, or NaN; and its nest there. None without a trend.
    """

    names: list[Any]
    groups: Codes
    pairs: list[Pair]
    nested: Codes | None = None
    items: Codes | None = None
    places: Floats | None = None
    trend_nests: Codes | None = None

    @staticmethod
    def of(
        groups: Labels, against: Any = None, nested_in: Labels | None = None, paired_by: Labels | None = None
    ) -> "Design":
        """From a label for each document. Groups keep the order of their first documents."""
        names, codes = coded(groups)
        items = None if paired_by is None else coded(paired_by)[1]
        nested = None if nested_in is None else nest_codes(nested_in, len(codes))
        return Design(names, codes, pairs_of(names, against), nested, items)

    @staticmethod
    def plain(count: int) -> "Design":
        """Documents with no groups. It takes no memory, however many they are."""
        return Design([], np.broadcast_to(np.int64(-1), count), [])

    def along(self, places: Floats, nested_in: Labels | None) -> "Design":
        """This design with a trend."""
        return replace(self, places=places, trend_nests=nest_codes(nested_in, len(places)))

    def nests_of(self, documents: Codes) -> Codes:
        return documents if self.nested is None else self.nested[documents]

    @cached_property
    def nests(self) -> Codes:
        return self.nests_of(np.arange(len(self.groups)))

    def slices(self) -> list[slice]:
        """The documents in runs that no nest or item reaches beyond."""
        size = len(self.groups)
        return slices(size) if self.nested is None and self.items is None else [slice(0, size)]

    @cached_property
    def _observations(self) -> tuple[Codes, Codes]:
        return observations(self.groups, self.nests)

    @property
    def observation(self) -> Codes:
        """Each document's observation."""
        return self._observations[0]

    @property
    def group_of_observation(self) -> Codes:
        return self._observations[1]

    def takes_part(self) -> Mask:
        """Which documents are in a group or on the trend; all of them, if there is neither."""
        if self.places is not None:
            return (self.groups >= 0) | np.isfinite(self.places)
        return self.groups >= 0 if self.names else np.ones(len(self.groups), np.bool_)

    def count_by_group(self, chosen: Mask) -> Codes:
        """How many of the chosen documents each group has."""
        return np.bincount(self.groups[chosen & (self.groups >= 0)], minlength=len(self.names))

    def alone_in_group(self, chosen: Mask) -> Mask:
        """Those of the chosen documents whose group has no other."""
        return chosen & np.append(self.count_by_group(chosen) == 1, False)[self.groups]

    def group_names(self, documents: Codes) -> list[Any]:
        """The name of each of these documents' group, or None."""
        return np.array([*self.names, None], object)[self.groups[documents]].tolist()

    def labels(self, pair: Pair) -> dict[str, Any]:
        return {"group": self.names[pair[0]], "against": REST if pair[1] is None else self.names[pair[1]]}

    def sides(self, pair: Pair, groups: Codes) -> tuple[Mask, Mask]:
        """Which of the things in these `groups` are on each side."""
        first = groups == pair[0]
        return first, (groups >= 0) & ~first if pair[1] is None else groups == pair[1]

    def matched(self, sides: Sequence[Mask]) -> tuple[list[Codes], Codes]:
        """For each side, each document's item if all sides have that, or −1; and each item's nest."""
        assert self.items is not None
        items, count = self.items, self.items.max(initial=-1) + 1
        sides = [side & (items >= 0) for side in sides]
        is_shared = np.append(np.all([np.bincount(items[side], minlength=count) for side in sides], axis=0), False)
        number, nestings = np.cumsum(is_shared) - 1, []
        codes = [np.where(side & is_shared[items], number[items], -1) for side in sides]
        for each in codes:
            nests = np.empty(is_shared.sum(), np.int64)
            nests[each[each >= 0]] = self.nests[each >= 0]
            nestings.append(np.unique(nests, return_inverse=True)[1])
        return codes, min(nestings, key=lambda nests: nests.max(initial=0))

    def by_item(self, values: Floats, sides: Sequence[Mask]) -> Floats:
        """A row for each side, and a column for each item that all have, or for each nest of such items."""
        codes, nests = self.matched([side & np.isfinite(values) for side in sides])
        count = nests.max(initial=-1) + 1
        return np.array([means_by(means_by(values, each, len(nests)), nests, count) for each in codes])
