"""One figure's values in each group, and the tests that are made on them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from wordlaws.comparison.significance import differences
from wordlaws.comparison.significance.design import Design, Mask, Pair
from wordlaws.comparison.significance.differences import Mean
from wordlaws.comparison.significance.resampling import Resampler
from wordlaws.comparison.significance.trends import slope_of_documents, slope_of_sets
from wordlaws.comparison.significance.verdicts import ALPHA, Tested, student_point
from wordlaws.core.estimate import floored
from wordlaws.stats.observations import Floats, means_by, split_by

_UNEVENLY_MISSING = 0.2

Row: TypeAlias = dict[str, Any]


@dataclass(frozen=True, eq=False)
class FigureValues:
    """What is known of one figure.

    Attributes:
        values: One for each document, or NaN.
        expected: The documents that should have a value; by default all.
        alone: By group, a mean that brings its own error, as that of a single text or of a set does.
        along: For a measure of a set, its mean at each place of the trend.
        is_share: The values say yes or no. A rare yes makes Welch's t erratic, so they are never permuted.
    """

    values: Floats
    expected: Mask | None = None
    alone: Mapping[Any, Mean] = field(default_factory=dict)
    along: Mapping[float, Mean] | None = None
    is_share: bool = False


def _beaten(values: Floats, ordered: Floats) -> float:
    """How many of the `ordered` values lie below each of `values`, in all. A tie counts half."""
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")).sum() / 2


def _sides(first: Mean, second: Mean) -> Row:
    return {
        "group_mean": first.mean,
        "against_mean": second.mean,
        "observations": first.size,
        "against_observations": second.size,
        "hedges_g": differences.hedges_g(first, second),
    }


class Observed:
    """One figure's observations in each group. Its methods give the rows of the tables, each with any test."""

    def __init__(self, figure: FigureValues, design: Design, resampler: Resampler | None) -> None:
        self._figure, self._design = figure, design
        self._resampler = None if figure.is_share else resampler
        groups, has_value = design.group_of_observation, np.isfinite(figure.values)
        means = means_by(figure.values, design.observation, len(groups))
        self._by_group = split_by(means, np.where(np.isnan(means), -1, groups), len(design.names))
        self._ordered = [np.sort(each) for each in self._by_group]
        self._all_ordered = np.sort(np.concatenate([[], *self._by_group]))
        self._whole = Mean.of(self._all_ordered)
        self._means = [
            figure.alone.get(name) or Mean.of(own) for name, own in zip(design.names, self._by_group, strict=True)
        ]
        self._expected = design.count_by_group(design.groups >= 0 if figure.expected is None else figure.expected)
        is_alone = [name in figure.alone for name in design.names]
        self._known = np.where(is_alone, self._expected, design.count_by_group(has_value))
        # Figures that the same documents have can share their permutations.
        self._pattern = np.packbits(has_value).tobytes()

    def described(self) -> Iterator[Row]:
        for group in np.flatnonzero(self._expected).tolist():
            mean, values = self._means[group], self._by_group[group]
            margin = math.sqrt(mean.error) * student_point(mean.freedom, ALPHA) if mean.freedom else math.nan
            yield {
                "group": self._design.names[group],
                "documents": int(self._known[group]),
                "observations": mean.size,
                "mean": mean.mean,
                "low": mean.mean - margin,
                "high": mean.mean + margin,
                "median": float(np.median(values)) if len(values) else math.nan,
                "standard_error": math.sqrt(mean.error),
            }

    def _rest(self, group: int) -> Mean:
        if not len(self._all_ordered):  # measures of whole sets: the others' mean, as unsure as they are unlike
            others = Mean.of(np.array([each.mean for at, each in enumerate(self._means) if at != group and each.size]))
            return others._replace(error=others.error + others.variance, variance=math.nan)
        rest = self._whole.without(Mean.of(self._by_group[group]))
        # A single text is one more like the others, so it is no surer than any of them.
        return rest._replace(error=rest.error + rest.variance) if self._means[group].size == 1 else rest

    def _has_own_error(self, *groups: int | None) -> bool:
        return any(group is not None and self._design.names[group] in self._figure.alone for group in groups)

    def _independent(self, pair: Pair) -> tuple[Row, Tested]:
        group, other = pair
        first, values = self._means[group], self._by_group[group]
        if other is None:
            second, beaten = self._rest(group), _beaten(values, self._all_ordered) - len(values) ** 2 / 2
        else:
            second, beaten = self._means[other], _beaten(values, self._ordered[other])
        tested = differences.independent(first, second)
        if self._resampler and other is not None and not self._has_own_error(*pair):
            tested = self._resampler.independent(tested, (pair, self._pattern), values, self._by_group[other])
        auc = beaten / (first.size * second.size) if first.size * second.size > 1 and len(values) else math.nan
        return {"auc": auc} | _sides(first, second), tested

    def _paired(self, pair: Pair) -> tuple[Row, Tested]:
        first, second = self._design.by_item(self._figure.values, self._design.sides(pair, self._design.groups))
        tested = differences.paired(first - second)
        if self._resampler:
            tested = self._resampler.paired(tested, (pair, self._pattern), first - second)
        auc = (np.sign(first - second).mean() + 1) / 2 if len(first) else math.nan
        return {"auc": auc} | _sides(Mean.of(first), Mean.of(second)), tested

    def differences(self) -> Iterator[tuple[Row, Tested]]:
        design = self._design
        for pair in design.pairs:
            is_paired = design.items is not None and not self._has_own_error(*pair)
            row, tested = self._paired(pair) if is_paired else self._independent(pair)
            if not (row["observations"] and row["against_observations"]):
                continue
            sides = design.sides(pair, np.arange(len(design.names)))
            shares = [self._known[side].sum() / self._expected[side].sum() for side in sides]
            if abs(shares[0] - shares[1]) > _UNEVENLY_MISSING + 1e-9:
                reason = f"{shares[0]:.0%} and {shares[1]:.0%} of the documents have a value, which biases the means"
                tested = Tested.withheld(tested.value, reason)
            yield design.labels(pair) | {"difference": tested.value} | row, tested

    def overall(self) -> Iterator[tuple[Row, Tested]]:
        present = [at for at, mean in enumerate(self._means) if mean.size]
        if len(present) < 3:
            return
        design, means = self._design, [self._means[at] for at in present]
        p = differences.overall_p(means)
        if design.items is not None and not self._figure.alone:
            table = design.by_item(self._figure.values, [design.groups == at for at in present])
            if (items := table.shape[1]) > 1:
                p = differences.box_p(table.mean(axis=1), np.cov(table) / items, None, items)
        within, total = sum(mean.squares() for mean in means), self._whole.squares()
        share = 1 - within / total if total and not self._figure.alone else math.nan
        yield {"groups": len(present), "eta_squared": share}, Tested(math.nan, (), floored(p))

    def trends(self) -> Iterator[tuple[Row, Tested]]:
        design, figure = self._design, self._figure
        if figure.along is not None:
            slope = slope_of_sets(figure.along)
        elif design.places is not None and design.trend_nests is not None:
            slope = slope_of_documents(design.places, figure.values, design.trend_nests, design.items)
        else:
            return
        row = {"slope": slope.tested.value, "intercept": slope.intercept, "r": slope.r}
        yield row | {"observations": slope.observations}, slope.tested
