"""One verdict for each of many tests, which allows for how many there are and how alike."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wordlaws.core.estimate import Estimate, floored
from wordlaws.core.parallel import generator
from wordlaws.stats.observations import Floats

ALPHA = 0.05
_NORMAL_DRAWS = 9999


def student_point(freedom: Any, alpha: float) -> Any:
    """The size of t that has the two-sided p-value `alpha`."""
    from scipy.special import stdtrit

    return -stdtrit(freedom, alpha / 2)


def student_p(t: Any, freedom: Any) -> Any:
    """The two-sided p-value of t."""
    from scipy.special import stdtr

    return 2 * stdtr(freedom, -np.abs(t))


def score_of(p: float) -> float:
    """The size of the normal deviate that has this two-sided p-value."""
    from scipy.special import ndtri

    return -ndtri(p / 2)


class Joint(NamedTuple):
    """What ties a test to the others that are made on the same observations. It has one of the last two members.

    Attributes:
        family: The same for all such tests.
        score: Its statistic, as the size of a normal deviate.
        permuted: Its score under each of the family's permutations.
        residuals: The observations less their means, scaled to length 1, which give the tests' correlations.
    """

    family: Hashable
    score: float
    permuted: Floats | None = None
    residuals: Floats | None = None


class Tested(NamedTuple):
    """A value tested against zero. Of its `errors`, each a standard error and its freedom, the most cautious rules."""

    value: float
    errors: tuple[tuple[float, float], ...] = ()
    p: Estimate = Estimate(math.nan)
    joint: Joint | None = None

    @classmethod
    def by_student(cls, value: float, *errors: tuple[float, float]) -> "Tested":
        usable = tuple((error, freedom) for error, freedom in errors if error > 0 and freedom > 0)
        p_values = [student_p(value / error, freedom) for error, freedom in usable]
        return cls(value, usable, floored(max(p_values, default=math.nan)))

    @classmethod
    def withheld(cls, value: float, reason: str) -> "Tested":
        return cls(value, (), Estimate.absent(reason))

    def is_constant(self) -> bool:
        """Whether every observation is alike, so that no deal of them could show a difference."""
        return self.value == 0 and bool(self.errors) and not any(error for error, _ in self.errors)

    def margin(self) -> float:
        """Half the width of the 95% interval, which leaves out zero just if p is under 0.05."""
        if not self.errors:
            return math.nan
        margin, freedom = max((error * student_point(freedom, ALPHA), freedom) for error, freedom in self.errors)
        if (abs(self.value) > margin) != (self.p < ALPHA):  # a permutation test disagrees, and rules
            return abs(self.value) * student_point(freedom, ALPHA) / student_point(freedom, min(self.p, 0.5))
        return margin


def holm(p_values: Floats) -> Floats:
    """Holm's corrected p-values. NaN is no test."""
    order = np.argsort(p_values)[: np.isfinite(p_values).sum()]
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return corrected


def _null_scores(joints: Sequence[Joint], seed: int) -> Floats:
    """The scores that chance gives a family's tests together: a row for each draw, and a column for each test."""
    if joints[0].permuted is not None:
        return np.array([joint.permuted for joint in joints]).T
    residuals = np.array([joint.residuals for joint in joints])
    variances, axes = np.linalg.eigh(residuals @ residuals.T)
    # The symmetric root is unique, so the draws do not depend on the signs that the library gives the axes.
    root = axes * np.sqrt(np.maximum(variances, 0)) @ axes.T
    return np.abs(generator(seed).standard_normal((_NORMAL_DRAWS, len(joints))) @ root)


def _chance_in_family(joints: dict[int, Joint], scores: Floats, alone: Floats, seed: int) -> Floats:
    """For each step, how often some test of the family that is still open would score as high by chance.

    `joints` has the family's tests by their steps, and `alone` is the chance of each score in a single test.
    """
    null, chance, start = _null_scores(list(joints.values()), seed), np.zeros(len(scores)), 0
    largest_from = np.maximum.accumulate(null[:, ::-1], axis=1)[:, ::-1]
    for closed, (step, joint) in enumerate(joints.items()):
        steps = slice(start, step + 1)
        hits = len(null) - np.sort(largest_from[:, closed]).searchsorted(scores[steps] * (1 - 1e-6) - 1e-9)
        if joint.permuted is None:  # Bonferroni's bound reaches further than the draws
            chance[steps] = np.minimum((hits + 1) / (len(null) + 1), (len(joints) - closed) * alone[steps])
        else:
            chance[steps] = np.maximum(hits, 1) / len(null)
        start = step + 1
    return chance


def adjusted_p_values(tests: Sequence[Tested], seed: int) -> Floats:
    """Westfall and Young's step-down: the chance of so high a score in any test that is no clearer than this one.

    Within a family the tests' correlations are allowed for, and the chances of the families add up. Where permutations
    are too few to show a small chance, Holm's correction carries on.
    """
    from scipy.special import ndtr

    is_constant = np.array([test.is_constant() for test in tests], np.bool_)
    p_values = np.array([test.p for test in tests], float)
    scores = np.array([test.joint.score if test.joint else score_of(test.p) for test in tests], float)
    p_values[is_constant] = scores[is_constant] = np.nan
    order = np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
    families: dict[Hashable, dict[int, Joint]] = {}
    is_alone = np.ones(len(order), np.bool_)
    for step, joint in enumerate(tests[at].joint for at in order):
        if joint:
            families.setdefault(joint.family, {})[step], is_alone[step] = joint, False
    alone = 2 * ndtr(-scores[order])
    chance = np.cumsum(is_alone[::-1])[::-1] * alone
    for joints in families.values():
        chance += _chance_in_family(joints, scores[order], alone, seed)
    adjusted = holm(p_values)
    adjusted[order] = np.clip(np.maximum.accumulate(chance), p_values[order], adjusted[order])
    return np.where(is_constant, 1.0, adjusted)


def judged(tests: Sequence[Tested], seed: int) -> list[dict[str, Any]]:
    """Each test's 95% interval, its p-value, and its verdict once that is adjusted over them all."""
    rows = []
    for test, adjusted in zip(tests, adjusted_p_values(tests, seed).tolist(), strict=True):
        margin = test.margin()
        rows.append(
            {
                "low": test.value - margin,
                "high": test.value + margin,
                "p_value": test.p,
                "p_adjusted": replace(test.p, value=adjusted),
                "differs": adjusted < ALPHA,
                "untested": test.p.missing,
            }
        )
    return rows


def false_discovery_rates(p_values: Floats, tests: int | None = None) -> Floats:
    """Benjamini and Hochberg's q-values. NaN is no test. The p-values may be the smallest of more `tests`."""
    order = np.argsort(p_values)[: np.isfinite(p_values).sum()][::-1]
    rates = np.full(len(p_values), np.nan)
    rates[order] = np.minimum.accumulate(p_values[order] * (tests or len(order)) / np.arange(len(order), 0, -1))
    return np.minimum(rates, 1)
