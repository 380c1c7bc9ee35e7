"""Samples of documents and of their words, for the measures of a set."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordlaws.comparison.length import Length, common_length
from wordlaws.core.columns import Column
from wordlaws.core.parallel import generator
from wordlaws.stats.observations import Codes, members_by

SAMPLE_WORDS = 1_000_000
FEWEST_IN_A_SET, SHORTEST_IN_A_SET = 3, 10
_SHORTEST_EXCERPT = 2000
_FEWEST_UNCUT = 10


class Excerpts(NamedTuple):
    """Runs of documents' words: for each, the document, its first word there, and its length."""

    documents: Codes
    starts: Codes
    lengths: Codes

    @staticmethod
    def at_random(documents: Codes, words: Column, length: int, random: np.random.Generator) -> "Excerpts":
        """Up to `length` words at a random place in each document, as openings are not typical."""
        documents = np.sort(documents)
        lengths = np.minimum(whole := words[documents], length)
        return Excerpts(documents, random.integers(whole - lengths + 1), lengths)

    @staticmethod
    def joined(parts: Sequence["Excerpts"]) -> "Excerpts":
        return Excerpts(*map(np.concatenate, zip(*parts, strict=True)))


def words_for_each(sets: int) -> int:
    """The most words in the sample of each of so many sets. Together they get twice what one alone does."""
    return min(SAMPLE_WORDS, 2 * SAMPLE_WORDS // sets)


def sample_of(members: Codes, words: Column, budget: int, random: np.random.Generator) -> Excerpts:
    """The members, which all have words, whole; or if they have over `budget` words, excerpts of some."""
    if words[members].sum() <= budget:
        return Excerpts.at_random(members, words, budget, random)
    longest = max(budget // len(members), min(_SHORTEST_EXCERPT, budget // _FEWEST_UNCUT))
    members = random.permutation(members)[:budget].copy()
    fits = np.minimum(words[members], longest).cumsum() <= budget
    return Excerpts.at_random(members[fits], words, longest, random)


def equal_sets(sets: Codes, words: Codes, length: Length, seed: int) -> dict[int, Excerpts]:
    """For each set, equally many documents with one excerpt each, all of one length. Nothing if under two have enough.

    `sets` numbers each document's set, with −1 for none.
    """
    sizes = np.bincount(sets[words > 0] + 1, minlength=sets.max(initial=0) + 2)
    words = np.where((sets >= 0) & (sizes[sets + 1] >= FEWEST_IN_A_SET), words, 0)
    if isinstance(length, str):
        # Excerpts of a word or two have no phrases to share.
        if 2 * np.count_nonzero(words >= SHORTEST_IN_A_SET) < np.count_nonzero(words):
            return {}
        words = np.where(words < SHORTEST_IN_A_SET, 0, words)
    if (count := len(np.unique(sets[words > 0]))) < 2:
        return {}
    budget = words_for_each(count)
    common = common_length("equal" if length == "whole" else length, words, sets)
    cut = min(common or 1, budget // _FEWEST_UNCUT)
    members = members_by(sets, sets.max() + 1, words >= cut)
    # One tiny set must not cut all the others down to its size.
    usual = np.median([len(each) for each in members if len(each)] or [0])
    fewest = max(FEWEST_IN_A_SET, min(_FEWEST_UNCUT, usual / 2))
    kept = {number: each for number, each in enumerate(members) if len(each) >= fewest}
    size, drawn = min([budget // cut, *map(len, kept.values())]), {}
    for number, documents in kept.items():
        random = generator(seed)  # a set's sample does not depend on the order of the sets
        drawn[number] = Excerpts.at_random(random.permutation(documents)[:size], words, cut, random)
    return drawn if len(drawn) > 1 else {}
