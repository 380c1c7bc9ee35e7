"""The words that one group uses more than another, tested over observations and not over tokens."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wordlaws.comparison.significance.design import Design, Mask, Pair
from wordlaws.comparison.significance.differences import welch_freedom
from wordlaws.comparison.significance.verdicts import ALPHA, false_discovery_rates, student_p
from wordlaws.comparison.word_counts import WordCounts
from wordlaws.core.estimate import LEAST_P, Z_95
from wordlaws.core.tables import Table, Term
from wordlaws.stats.contingency import table_g2
from wordlaws.stats.observations import Codes, Floats

FEWEST_USES = 10
"""A keyword has so many uses on the two sides together. A handful can pass by having no spread in a small group."""
FEWEST_OBSERVATIONS = 3
"""Any two documents share some rare words, so a group of two has no keywords."""
_FEWEST_LISTED_USES = _FEWEST_USERS = 5
_OTHERS_LISTED, _FEWEST_LISTED = 2000, 20
_NUMBERS = "log_ratio g2 count against_count dispersion p_value".split()
_TERMS = {
    "log_ratio": Term(
        "log ratio", "log₂ of the word's rate in the group over that in the other; 1 is twice as common."
    ),
    "g2": Term("G²", "The log-likelihood ratio of the counts. It takes tokens as independent, so it only ranks words."),
    "dispersion": Term("dispersion", "1 less Gries's DP, on the side that uses the word more; 1 is perfectly even."),
    "q_value": Term("q-value", "The share of false keywords to expect among those at least this clear."),
}


class _Moments(NamedTuple):
    """For each word, sums over some observations: of its values, of their squares, and of those that have it.

    `noise` sums the observations' variances from counting alone, each as a share of one window's.
    """

    size: int
    noise: float
    sums: Floats
    squares: Floats
    users: Floats

    @classmethod
    def of(cls, rows: Any, noise: Floats, types: Codes) -> "_Moments":
        def summed(values: Any) -> Any:
            return np.bincount(rows.indices, values, rows.shape[1])[types]

        return cls(rows.shape[0], noise.sum(), summed(rows.data), summed(rows.data**2), summed(rows.data != 0))

    def without(self, part: "_Moments") -> "_Moments":
        return _Moments(*(own - other for own, other in zip(self, part, strict=True)))  # type: ignore[operator]

    def scatter(self) -> Floats:
        scatter = self.squares - self.sums**2 / self.size
        return scatter * (scatter > 1e-10 * self.squares)


class _Tests(NamedTuple):
    """Each word's difference, with squared errors and their freedoms of which the most cautious rules."""

    gap: Floats
    is_tested: Mask
    errors: list[tuple[Floats, Any]]

    def p_values(self, wanted: Mask) -> Floats:
        """Exact for the `wanted` words and wherever it may be under 0.05, and 1 elsewhere, which saves most time."""
        least_t = np.abs(self.gap) / np.sqrt(np.max([error for error, _ in self.errors], axis=0))
        rows, p = self.is_tested & (wanted | (least_t > Z_95)), np.where(self.is_tested, 1.0, np.nan)
        found = [
            student_p(self.gap[rows] / np.sqrt(error[rows]), np.broadcast_to(freedom, rows.shape)[rows])
            for error, freedom in self.errors
        ]
        p[rows] = np.fmax.reduce(found)
        return p


def _independent(first: _Moments, second: _Moments, counting: Floats, own_counting: Sequence[Floats]) -> _Tests:
    """Welch's test fails where a small group lacks a word, and the pooled one where a small group has it.

    Both fail where short documents lack a word that long ones have. So no error is taken to be less than the noise
    from `counting` that the shorter side has beyond the other's. Nor is it less than each side's `own_counting` gives:
    a few documents may have one count by chance, and are then no surer for it.
    """
    sides, size, fewest = (first, second), first.size + second.size, min(first.size, second.size)
    scatters = [side.scatter() for side in sides]
    own = [scatter / (side.size * (side.size - 1)) for scatter, side in zip(scatters, sides, strict=True)]
    inverse_sizes = np.divide(1, [first.size, second.size])
    noises = inverse_sizes * [first.noise, second.noise]
    alone = [each * side.noise / np.square(side.size) for each, side in zip(own_counting, sides, strict=True)]
    errors = [
        (own[0] + own[1], welch_freedom(own, [side.size - 1 for side in sides])),
        ((scatters[0] + scatters[1]) / (size - 2) * inverse_sizes.sum(), size - 2),
        (counting * (abs(noises[0] - noises[1]) / sides[noises.argmax()].size + 1 / max(size, 1) ** 2), np.inf),
        (alone[0] + alone[1], np.inf),
    ]
    is_tested = (first.users + second.users >= min(_FEWEST_USERS, fewest)) & (fewest >= FEWEST_OBSERVATIONS)
    return _Tests(first.sums / first.size - second.sums / second.size, is_tested, errors)


def _paired(found: _Moments, counting: Floats) -> _Tests:
    """Student's test of the differences within items."""
    size = np.float64(found.size)
    # Identical differences are still no surer than one use more or less in one item.
    errors = [(found.scatter() / (size * (size - 1)), size - 1), (counting * max(found.noise, 1) / size**2, np.inf)]
    return _Tests(found.sums / size, (found.users >= min(_FEWEST_USERS, size)) & (size >= FEWEST_OBSERVATIONS), errors)


def _dispersion(words: WordCounts, pieces: Mask, totals: Floats) -> Floats:
    rows, shares = words.counts[np.flatnonzero(pieces)], words.sizes[pieces] / words.sizes[pieces].sum()
    excess = rows.data / totals[rows.indices] - np.repeat(shares, np.diff(rows.indptr))
    evenness: Any = 1 - np.bincount(rows.indices, np.maximum(excess, 0), len(totals))
    return evenness if rows.shape[0] > 1 else np.full(len(totals), np.nan)


def _log_ratios(first: Floats, second: Floats, sizes: tuple[float, float]) -> Floats:
    """Half a use stands in for none, or less where that would still be as high a rate as the other side's."""
    first_rate, second_rate = first / sizes[0], second / sizes[1]
    return np.log2(
        np.where(first > 0, first_rate, np.minimum(0.5 / sizes[0], second_rate / 2))
        / np.where(second > 0, second_rate, np.minimum(0.5 / sizes[1], first_rate / 2))
    )


class _Search:
    """Tests some `types` in one pair of groups after another. They are picked from the sums, which spares a copy."""

    def __init__(self, words: WordCounts, design: Design, totals: Floats, types: Codes) -> None:
        self._words, self._design, self._totals, self._types = words, design, totals, types
        self._roots, self._noise, self._groups = words.observed_roots()

    @cached_property
    def _all_moments(self) -> _Moments:
        return self._moments(self._groups >= 0)

    def _moments(self, chosen: Mask) -> _Moments:
        return _Moments.of(self._roots[np.flatnonzero(chosen)], self._noise[chosen], self._types)

    def _counting(self, rates: Floats) -> Floats:
        """The root of a Poisson count has about the variance of the count if that is small, and else of a quarter."""
        return np.minimum(rates * self._words.window, 0.25)

    def _tests(self, pair: Pair, counts: tuple[Floats, Floats], sizes: tuple[float, float]) -> _Tests:
        counting = self._counting(np.add(*counts) / sum(sizes))
        if self._words.is_paired(self._design, pair):
            return _paired(_Moments.of(*self._words.paired_roots(self._design, pair), self._types), counting)
        own = self._moments(self._groups == pair[0])
        other = self._all_moments.without(own) if pair[1] is None else self._moments(self._groups == pair[1])
        own_counting = [self._counting(uses / size) for uses, size in zip(counts, sizes, strict=True)]
        return _independent(own, other, counting, own_counting)

    def rows(self, pair: Pair, others: int) -> tuple[dict[str, Any], int]:
        """The words with p under 0.05 and the `others` of largest G², strongest first; and how many were tested."""
        words, sides = self._words, self._design.sides(pair, self._words.groups)
        own, sizes = words.total(sides[0]), (words.sizes[sides[0]].sum(), words.sizes[sides[1]].sum())
        against = self._totals - own if pair[1] is None else words.total(sides[1])
        first, second = own[self._types], against[self._types]
        tests, ratio = self._tests(pair, (first, second), sizes), _log_ratios(first, second, sizes)
        g2, is_higher = table_g2(first, first + second, sizes[0], sum(sizes)), ratio > 0
        is_common = first + second >= _FEWEST_LISTED_USES
        is_listed = is_common & (g2 >= np.sort(g2[is_common])[-others:].min(initial=np.inf))
        # The test is on roots and the ratio on counts. A keyword's direction must be the same by both.
        agrees = np.where(is_higher, tests.gap > 1e-12, (tests.gap < -1e-12) & (ratio < 0))
        p = np.maximum(tests.p_values(is_listed), np.where(agrees, LEAST_P, 1))
        p[first + second < FEWEST_USES] = np.nan
        ids = np.flatnonzero(is_listed | (p < ALPHA))
        ids = ids[np.argsort(-g2[ids], kind="stable")]
        against_dispersion = np.nan if pair[1] is None else _dispersion(words, sides[1], against)[self._types]
        dispersion = np.where(is_higher, _dispersion(words, sides[0], own)[self._types], against_dispersion)
        columns = zip(_NUMBERS, (ratio, g2, first.astype(int), second.astype(int), dispersion, p), strict=True)
        found = {name: cells[ids] for name, cells in columns} | {"id": ids, "place": np.arange(len(ids))}
        return found, int(np.isfinite(p).sum())


def _q_values(p_values: Floats, tests: int, *, has_all: bool) -> Floats:
    """Benjamini and Hochberg's q-values, with Storey's factor if the table `has_all` the p-values.

    Otherwise only those under 0.05 are all here, so only the q-values under 0.05 are exact.
    """
    if not has_all or not tests:
        return false_discovery_rates(np.where(p_values < ALPHA, p_values, np.nan), tests)
    # Storey's estimate of the share of words that do not differ. Two novels differ in most.
    alike = min(2 * (1 + (p_values > 0.5).sum()) / tests, 1)
    return np.maximum(alike * false_discovery_rates(p_values, tests), p_values)


def keywords(vocabulary: Sequence[str], words: WordCounts, design: Design, pairs: Sequence[Pair]) -> Table:
    """Each pair's keywords, strongest first, and then its other words: all of one pair, or the leading ones of many.

    The false discovery rate is held over all the pairs together.
    """
    totals = words.total(words.groups >= 0)
    common = np.flatnonzero(totals >= _FEWEST_LISTED_USES)
    common = np.array(sorted(common.tolist(), key=vocabulary.__getitem__), np.int64)  # so that ties go by spelling
    others = len(common) if len(pairs) == 1 else max(_OTHERS_LISTED // len(pairs), _FEWEST_LISTED)
    search = _Search(words, design, totals, common)
    found, tests = zip(*(search.rows(pair, others) for pair in pairs), strict=True)
    table = {name: np.concatenate([each[name] for each in found]) for name in found[0]}
    pair_of = np.repeat(np.arange(len(pairs)), [len(each["id"]) for each in found])
    table["q_value"] = _q_values(table["p_value"], sum(tests), has_all=len(pairs) == 1)
    table["is_key"] = table["q_value"] < ALPHA
    order = np.lexsort((table["place"], ~table["is_key"], pair_of))
    order = order[(table["is_key"] | (table["place"] < others))[order]]
    labels = [design.labels(pair) for pair in pairs]
    named = {"word": [vocabulary[at] for at in common[table["id"][order]].tolist()]}
    named |= {key: [labels[at][key] for at in pair_of[order].tolist()] for key in ("group", "against")}
    return Table("Keywords", named | {name: table[name][order] for name in (*_NUMBERS, "q_value", "is_key")}, _TERMS)


def leading(table: Table, count: int) -> Table:
    """Of each comparison's rows, the first `count` in each direction."""
    seen: Counter[tuple[str, str, bool]] = Counter()
    rows = []
    is_more = np.greater(table["log_ratio"], 0).tolist()
    for at, side in enumerate(zip(table["group"], table["against"], is_more, strict=True)):
        seen[side] += 1
        if seen[side] <= count:
            rows.append(at)
    return table.taken(rows)
