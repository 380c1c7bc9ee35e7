"""When `Composite`'s new words fall due."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordlaws.laws.growth import FITTED_FROM, heaps_exponent, vocabulary_growth
from wordlaws.stats import fit_line, log_spaced
from wordlaws.text import Text

_LONGEST_PASSAGE = 500
_CURVE_POINTS = 400


class Schedule(NamedTuple):
    """The position at which each new word falls due, and each passage's end and pace."""

    due: NDArray[np.float64]
    ends: NDArray[np.float64]
    paces: NDArray[np.float64]


def _terms(lengths: NDArray[np.number]) -> NDArray[np.float64]:
    """A row for each length: 1, x and −x², where x = ln(length/1,000)."""
    x = np.log(lengths / FITTED_FROM)
    return np.column_stack([np.ones_like(x), x, -x * x])


def fit_growth(text: Text) -> dict[str, float]:
    """The least-squares curve among those that have the text's final vocabulary and Heaps exponent."""
    scored = np.geomspace(FITTED_FROM, len(text), 30)
    slopes = [fit_line(np.log(scored), term).slope for term in _terms(scored).T]
    constraints = np.array([_terms(scored)[-1], slopes])
    wanted = [np.log(len(text.vocabulary)), heaps_exponent(text.ids)]
    lengths = log_spaced(100, len(text), 60)
    terms, logs = _terms(lengths), np.log(vocabulary_growth(text.ids, lengths))
    lagrange = np.block([[terms.T @ terms, constraints.T], [constraints, np.zeros((2, 2))]])
    level, growth, slowing = np.linalg.solve(lagrange, np.r_[terms.T @ logs, wanted])[:3].tolist()
    return {"vocabulary": float(np.exp(level)), "growth": growth, "slowing": slowing}


def _curve(lengths: NDArray[np.float64], vocabulary: float, growth: float, slowing: float) -> NDArray[np.float64]:
    """The expected vocabulary at each length."""
    types = np.exp(np.minimum(_terms(lengths) @ [np.log(vocabulary), growth, slowing], np.log(lengths)))
    # A parabola turns, and a vocabulary never shrinks.
    return np.minimum.accumulate(types[::-1])[::-1] if slowing < 0 else np.maximum.accumulate(types)


def draw_schedule(
    size: int, vocabulary: float, growth: float, slowing: float, contrast: float, random: np.random.Generator
) -> Schedule:
    """A Poisson process along the growth curve, whose clock runs at the pace of each passage.

    Passages come in pairs of one length and opposite paces, so the clock is right again after each pair.
    """
    lengths = np.geomspace(1, size, _CURVE_POINTS)
    curve = _curve(lengths, vocabulary, growth, slowing)
    on_the_clock = np.interp(np.sort(random.uniform(0, curve[-1], random.poisson(curve[-1]))), curve, lengths)
    # A last pair as long as the text makes sure that the passages cover it.
    passages = np.append(random.uniform(0, _LONGEST_PASSAGE, 4 * size // _LONGEST_PASSAGE + 10), size).repeat(2)
    surplus = random.choice([-contrast, contrast], len(passages) // 2)
    paces, ends = 1 + np.column_stack([surplus, -surplus]).ravel(), np.cumsum(passages)
    return Schedule(np.interp(on_the_clock, np.r_[0, np.cumsum(passages * paces)], np.r_[0, ends]), ends, paces)
