"""Tests of the differences between means."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from wordlaws.comparison.significance.verdicts import Tested
from wordlaws.core.estimate import Estimate, floored
from wordlaws.stats.observations import Floats

TOO_FEW = "it needs two observations on each side, or a single text's interval"
NO_SPREAD = 1e-12  # of the values' size: what rounding leaves of none


class Mean(NamedTuple):
    """A mean with the square of its standard error, that error's freedom, and the variance between observations."""

    size: int
    mean: float
    error: float = math.nan
    freedom: float = 0
    variance: float = math.nan

    @classmethod
    def of(cls, values: Floats) -> "Mean":
        if len(values) < 2:
            return cls(len(values), values[0] if len(values) else math.nan)
        return cls.of_moments(len(values), values.mean(), values.var(ddof=1))

    @classmethod
    def of_moments(cls, size: int, mean: float, variance: float) -> "Mean":
        variance = variance if variance > (NO_SPREAD * mean) ** 2 else 0.0
        return cls(size, mean, variance / size, size - 1, variance)

    def without(self, part: "Mean") -> "Mean":
        """The sample of the other observations."""
        size = self.size - part.size
        if not part.size or not size:
            return self if size else Mean(0, math.nan)
        mean = self.mean + (self.mean - part.mean) * part.size / size
        squares = self.squares() - part.squares() - (mean - part.mean) ** 2 * size * part.size / self.size
        squares *= squares > NO_SPREAD * self.squares()
        return Mean.of_moments(size, mean, squares / (size - 1)) if size > 1 else Mean(1, mean)

    def is_of_values(self) -> bool:
        """Whether its error comes from the spread of its observations, and was not brought along."""
        return self.size > 1 and not math.isnan(self.variance)

    def squares(self) -> float:
        return self.variance * (self.size - 1) if self.size > 1 else 0.0


def welch_freedom(errors: Sequence[Any], freedoms: Sequence[Any]) -> Any:
    """The degrees of freedom of a sum of squared standard errors."""
    return np.divide(sum(errors) ** 2, sum(error**2 / each for error, each in zip(errors, freedoms, strict=True)))


def hedges_g(first: Mean, second: Mean) -> float:
    """The difference in pooled standard deviations, less its bias in small samples. A single text has none."""
    freedom = first.freedom + second.freedom
    squares = sum(each.variance * each.freedom for each in (first, second) if each.freedom)
    if not squares > 0:
        return math.nan
    return (first.mean - second.mean) / math.sqrt(squares / freedom) * (1 - 3 / (4 * freedom - 1))


def _gap(first: float, second: float) -> float:
    return 0.0 if math.isclose(first, second, rel_tol=NO_SPREAD) else first - second


def without_spread(difference: float, chance: float) -> Tested:
    """Every observation shows one difference, as it would by `chance` if they were dealt at random."""
    if not difference:
        return Tested(0.0, ((0.0, 1),), Estimate(1))
    return Tested(difference, ((0.0, 1),), floored(chance))


def _chance_of_split(first: int, second: int) -> float:
    """The chance that groups of these sizes, dealt at random, part two kinds of observation exactly."""
    ways = math.lgamma(first + second + 1) - math.lgamma(first + 1) - math.lgamma(second + 1)
    return math.exp(-ways) * (1 + (first == second))


def independent(first: Mean, second: Mean) -> Tested:
    """Welch's test or the pooled one, whichever is more cautious: Welch's alone fails on small skewed groups."""
    difference, size = _gap(first.mean, second.mean), first.size + second.size
    if not (first.freedom and second.freedom):
        return Tested.withheld(difference, TOO_FEW)
    if not first.error + second.error:
        return without_spread(difference, _chance_of_split(first.size, second.size))
    errors = first.error, second.error
    welch = math.sqrt(sum(errors)), welch_freedom(errors, (first.freedom, second.freedom))
    if not (first.is_of_values() and second.is_of_values()):
        return Tested.by_student(difference, welch)
    pooled = (first.squares() + second.squares()) / (size - 2) * (1 / first.size + 1 / second.size)
    return Tested.by_student(difference, welch, (math.sqrt(pooled), size - 2))


def paired(differences: Floats) -> Tested:
    """Student's test of the differences within pairs."""
    sample = Mean.of(differences)
    if sample.size < 2:
        return Tested.withheld(sample.mean, "it needs two pairs")
    if not sample.error:
        return without_spread(sample.mean, 0.5 ** (sample.size - 1))
    return Tested.by_student(sample.mean, (math.sqrt(sample.error), sample.freedom))


def box_p(means: Floats, covariance: Floats, freedom: float | None, items: int = 0) -> float:
    """The p-value of equal means, by Box's approximation to F (Brunner, Dette and Munk, 1997).

    Without `freedom`, the means are of the same `items`, and this is the test of Greenhouse and Geisser.
    """
    from scipy.special import fdtrc

    centred = covariance - covariance.mean(axis=0) - covariance.mean(axis=1)[:, None] + covariance.mean()
    if not (trace := centred.trace()) > 0:
        return math.nan
    between = trace**2 / np.square(centred).sum()
    return fdtrc(between, freedom or between * (items - 1), np.square(means - means.mean()).sum() / trace)


def overall_p(samples: Sequence[Mean]) -> float:
    """The p-value of equal means in independent groups: with their own variances or a pooled one, the larger."""
    samples = [each for each in samples if each.freedom]
    if len(samples) < 2:
        return math.nan
    sizes, means, errors, freedoms, _ = np.array(samples, float).T
    own = box_p(means, np.diag(errors), welch_freedom(list(errors), list(freedoms)))
    if not all(each.is_of_values() for each in samples):
        return own
    pooled = sum(each.squares() for each in samples) / freedoms.sum()
    return max(own, box_p(means, np.diag(pooled / sizes), freedoms.sum()))
