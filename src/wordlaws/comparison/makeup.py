"""What each group is made of: the length of its documents, and its shares of those that are odd or left out."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordlaws.comparison.significance.design import Design, Mask
from wordlaws.comparison.significance.figure import FigureValues
from wordlaws.comparison.supply import Supply
from wordlaws.comparison.values import Cutting
from wordlaws.core.notes import MOST_NAMED, choice, left_out, some_of
from wordlaws.core.tables import Term
from wordlaws.stats.observations import Codes

MAKEUP_TERMS = {
    "empty": Term("Share of empty documents", "Documents that hold no words, or could not be read."),
    "too_short": Term("Share of documents too short", "Documents that have words, but fewer than one stretch."),
    "duplicated": Term(
        "Share of copies", "Documents with the same ten or more words as an earlier one of their group."
    ),
    "looping": Term("Share of documents that loop", "Documents that repeat a phrase three or more times in a row."),
    "words": Term("Length in words", "The length of the documents that have words. A copy counts once."),
}
SHORTEST_COPY = 10
"""Two people may write the same few words, such as "thank you", and neither copy the other."""
# Samples that were cut to one size still differ by a few words. That is no news, and its test would cost the others
# power.
_LEAST_SPREAD_OF_LENGTH = 0.05
_EXAMPLES_OF_MANY = 2


def is_long_copy(supply: Supply, rows: slice) -> Mask:
    """Which of these documents have the same words as an earlier one of any group, and enough to be a copy."""
    return supply.copies().is_exact[rows] & supply.has_order[rows] & (supply.lengths[rows] >= SHORTEST_COPY)


def _first_alike(*keys: Codes) -> Codes:
    """For each document, the first that has the same value of every key."""
    order = np.lexsort(keys)
    opens_run = np.any([np.diff(key[order], prepend=key.min(initial=0) - 1) != 0 for key in keys], axis=0)
    firsts = np.empty(len(order), np.int64)
    firsts[order] = order[opens_run][np.cumsum(opens_run) - 1]
    return firsts


@dataclass(frozen=True, eq=False)
class Repeats:
    """Exact duplicates within a group, or at one place of a trend.

    Attributes:
        original: For each document, the first there that has its words; itself, if it is no copy.
        is_copy: The documents whose original is another.
        is_dropped: The copies that are no observations. Those that answer different items of a pairing all count.
    """

    original: NDArray[Any]
    is_copy: Mask
    is_dropped: Mask

    @staticmethod
    def of(supply: Supply, design: Design) -> "Repeats":
        copies = supply.copies().held()
        is_alike = copies.is_exact.copy()
        is_alike[copies.original[copies.is_exact]] = True
        alike = np.flatnonzero(is_alike & supply.has_order & (supply.words >= SHORTEST_COPY))
        keys = [np.where(copies.is_exact[alike], copies.original[alike], alike), design.groups[alike]]
        if design.places is not None:
            keys.append(np.unique(design.places[alike], return_inverse=True)[1])
        found = Repeats(np.arange(len(is_alike), dtype=np.int32), *np.zeros((2, len(is_alike)), np.bool_))
        found.original[alike] = alike[_first_alike(*keys)]
        found.is_copy[alike] = found.original[alike] != alike
        if design.items is None:
            return replace(found, is_dropped=found.is_copy)
        found.is_dropped[alike] = alike[_first_alike(*keys, design.items[alike])] != alike
        return found


def makeup_figures(supply: Supply, design: Design, repeats: Repeats, is_too_short: Mask) -> dict[str, FigureValues]:
    """Each share that is above zero anywhere, and the length unless it hardly varies."""
    is_empty, takes_part = supply.words == 0, design.takes_part()
    marks = {
        "empty": is_empty,
        "too_short": is_too_short,
        "duplicated": repeats.is_copy,
        "looping": supply.copies().loops[:] & supply.has_order,
    }
    shares = {
        name: FigureValues(marked.astype(float), is_share=True)
        for name, marked in marks.items()
        if marked[takes_part].any()
    }
    is_counted = ~is_empty & ~repeats.is_dropped
    lengths = supply.words[is_counted & takes_part]
    if not len(lengths) or lengths.std() < _LEAST_SPREAD_OF_LENGTH * lengths.mean():
        return shares
    return shares | {"words": FigureValues(np.where(is_counted, supply.words, np.nan), is_counted)}


def left_out_notes(supply: Supply, design: Design, repeats: Repeats, cutting: Cutting) -> list[str]:
    """Sentences that count and name the documents which are in no measure."""
    takes_part, notes = design.takes_part(), list[str]()

    def add(kind: str, reason: str, documents: Codes, names: list[str]) -> None:
        if count := len(documents):
            said = f"Left out {reason}: {count:,} of the {takes_part.sum():,} documents"
            method = (
                f"Of the {takes_part.sum():,} documents, {count:,} {'were' if count > 1 else 'was'} left out {reason}."
            )
            named = some_of(names if count <= MOST_NAMED else names[:_EXAMPLES_OF_MANY], count)
            notes.append(left_out(f"{said} ({named}).", kind, method=method))

    empty = np.flatnonzero(takes_part & (supply.words == 0))
    add("unread", "as empty or unreadable", empty, supply.names(empty[:MOST_NAMED]))
    short = np.flatnonzero(takes_part & cutting.is_too_short)
    too_few = f"under {cutting.length or 0:,} words{'' if cutting.joined is None else ' even when joined'}"
    add("too short", f"of the measures for having {too_few}", short, supply.names(short[:MOST_NAMED]))
    copies = np.flatnonzero(takes_part & repeats.is_dropped)
    pairs = zip(supply.names(copies[:MOST_NAMED]), supply.names(repeats.original[copies[:MOST_NAMED]]), strict=True)
    add("copies", "as exact copies", copies, [f"{copy} copies {original}" for copy, original in pairs])
    return notes


def lost_partners_notes(design: Design, cutting: Cutting) -> list[str]:
    """Sentences on the measured documents whose partners, though they have some, are not measured."""
    if design.items is None:
        return []
    notes, is_measured = list[str](), cutting.stretches > 0
    for pair in (each for each in design.pairs if each[1] is not None):
        sides = design.sides(pair, design.groups)
        partnered, tested = design.matched(sides)[0], design.matched([side & is_measured for side in sides])[0]
        if lost := np.count_nonzero(is_measured & (np.array(partnered) >= 0) & (np.array(tested) < 0)):
            first, second = design.labels(pair).values()
            said = f"Left out of the tests of measures, as their partners are not measured: {lost:,} of the documents"
            notes.append(left_out(f"{said} of {first} and {second}."))
    return notes


def shared_documents_notes(supply: Supply, design: Design) -> list[str]:
    """A sentence on the texts that stand in several groups, and so make those more alike."""
    copies, groups, is_copy = supply.copies().held(), design.groups, is_long_copy(supply, slice(None))
    others = groups[copies.original]
    shared = np.flatnonzero(is_copy & (groups >= 0) & (others >= 0) & (groups != others))
    if not len(shared):
        return []
    pairs = zip(supply.names(shared[:MOST_NAMED]), supply.names(copies.original[shared[:MOST_NAMED]]), strict=True)
    named = some_of([f"{copy} copies {original}" for copy, original in pairs], len(shared))
    return [choice(f"Some documents are exact copies of one in another group, and count in both ({named}).")]
