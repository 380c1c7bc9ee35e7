"""Documents that are parts of texts. Those of one text are alike, and the more so the nearer they stand."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wordlaws.comparison.length import LONGEST_STRETCH, LONGEST_WINDOW, NEVER_A_STUB, Length
from wordlaws.comparison.nesting import Nesting
from wordlaws.core.notes import left_out, some_of
from wordlaws.measures.subject import BLOCKS
from wordlaws.stats.observations import Codes, Labels, coded, members_by, observations

_MOST_NAMED = 40
_FEWEST_RUNS = 50


def without_minor_groups(groups: Labels, words: Codes, length: Length, notes: list[str]) -> list[Any]:
    """The groups less those of too few words, such as a play's messengers, to whose length the rest would be cut.

    The two largest always stay. A `length` that the user sets keeps every group that has two stretches.
    """
    names, codes = coded(groups)
    if len(names) <= 2:
        return list(groups)
    sizes = np.bincount(codes + 1, words)[1:]
    fewest = int(min(NEVER_A_STUB if isinstance(length, str) else 2 * length, np.sort(sizes)[-2]))
    minor = [names[at] for at in np.argsort(-sizes, kind="stable").tolist() if sizes[at] < fewest]
    if minor:
        said = f"Groups of under {fewest:,} words were left out"
        notes.append(left_out(f"{said}: {some_of(minor, most=_MOST_NAMED)}.", method=f"{said}."))
    is_major = np.append(sizes >= fewest, False)[codes]
    return [group if major else None for group, major in zip(groups, is_major.tolist(), strict=True)]


def _passages(words: Codes) -> Codes:
    """For consecutive parts, the number of the passage that each falls in. Passages are of about equal length."""
    total = int(words.sum())
    count = max(BLOCKS, total // LONGEST_STRETCH)
    if len(words) <= count:
        return np.arange(len(words))
    return ((np.cumsum(words) - words / 2) * count // max(total, 1)).astype(np.int64)


def _paired_nests(groups: Codes, items: Codes, words: Codes) -> Nesting:
    """Partners must fall into the same passage, so the items are cut into passages, and not each group's parts."""
    has_item = (items >= 0) & (groups >= 0)
    if len(observations(groups[has_item], items[has_item])[1]) < np.count_nonzero(has_item) / 2:
        return Nesting("pair", [item if item >= 0 else None for item in items.tolist()])
    sizes = np.bincount(items[has_item], words[has_item], items.max() + 1) // (groups.max() + 1)
    passages = _passages(sizes.astype(np.int64)).tolist()
    return Nesting("passage", [f"passage {passages[item] + 1}" if item >= 0 else None for item in items.tolist()])


def _parts_in_a_run(groups: Codes, words: Codes) -> int:
    """For keywords: two, or as many as leave the smallest group fifty runs, but no more than a block of a text holds.

    It is the same for all groups, so that each weighs by its size where several are taken together.
    """
    leaving_enough = max(int(np.bincount(groups[groups >= 0]).min()) // _FEWEST_RUNS, 2)
    return max(min(leaving_enough, round(LONGEST_WINDOW / max(words[groups >= 0].mean(), 1))), 1)


def _unpaired_nests(groups: Labels, texts: Sequence[Any], words: Codes) -> Nesting:
    """A group's texts are its observations. If it has only one, the passages of that are."""
    (names, codes), kinds = coded(groups), set()
    labels, finer = np.array(texts, object), np.array(texts, object)
    in_a_run = _parts_in_a_run(codes, words)
    for name, members in zip(names, members_by(codes, len(names)), strict=True):
        texts_used = set(labels[members])
        kinds.add("passage" if len(texts_used) == 1 else "text")
        if len(texts_used) == 1:
            of = name or texts_used.pop()
            labels[members] = [f"{of}, passage {at + 1}" for at in _passages(words[members]).tolist()]
            finer[members] = [f"{of}, run {at // in_a_run + 1}" for at in range(len(members))]
    return Nesting(
        " or ".join(sorted(kinds, reverse=True)), labels.tolist(), finer.tolist() if "passage" in kinds else None
    )


def nesting_of_parts(
    found: Nesting | None, groups: Labels, texts: Sequence[Any], items: Labels | None, words: Codes
) -> Nesting | None:
    """Nests for the parts that those `found` in the metadata, such as authors, leave without one."""
    codes = coded(groups)[1]
    if codes.max() < 0 or (found and None not in np.array(found.labels, object)[codes >= 0]):
        return found
    own = _unpaired_nests(groups, texts, words) if items is None else _paired_nests(codes, coded(items)[1], words)
    if found:

        def filled(others: Sequence[Any]) -> list[Any]:
            return [other if label is None else label for label, other in zip(found.labels, others, strict=True)]

        return Nesting(f"{found.name} or {own.name}", filled(own.labels), own.finer and filled(own.finer))
    nests = observations(codes, coded(own.labels)[1] + 1)[0][codes >= 0]
    return own if np.bincount(nests).max() > 1 else None
