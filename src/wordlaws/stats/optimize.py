"""Maxima of cheap functions of a few variables, without the slow import of scipy.optimize."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from wordlaws.stats.histogram import Floats

_GOLDEN = (math.sqrt(5) - 1) / 2
_TOLERANCE = 1e-12
_MOST_STEPS = 400
_MOST_RESTARTS = 6


def maximize_between(function: Callable[[float], float], low: float, high: float) -> float:
    """Where a function with one peak in [low, high] is highest, to within 1e-7, by golden sections."""
    left, right = high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
    at_left, at_right = function(left), function(right)
    while high - low > 1e-7:
        if at_left >= at_right:
            high, right, at_right = right, left, at_left
            left = high - _GOLDEN * (high - low)
            at_left = function(left)
        else:
            low, left, at_left = left, right, at_right
            right = low + _GOLDEN * (high - low)
            at_right = function(right)
    return (low + high) / 2


def _nelder_mead(function: Callable[..., float], start: Floats, step: float) -> tuple[float, Floats]:
    def vertex(point: Floats) -> tuple[float, Floats]:
        return function(*point.tolist()), point

    simplex = [vertex(point) for point in (start, *(start + step * np.eye(start.size)))]
    for _ in range(_MOST_STEPS):
        simplex.sort(key=lambda corner: -corner[0])
        (highest, best), (lowest, worst) = simplex[0], simplex[-1]
        if not highest - lowest > _TOLERANCE:
            break
        centre = sum((point for _, point in simplex[1:-1]), best) / start.size
        trial = vertex(2 * centre - worst)
        if trial[0] > highest:
            expanded = vertex(3 * centre - 2 * worst)
            trial = expanded if expanded[0] > trial[0] else trial
        elif trial[0] <= simplex[-2][0]:
            trial = vertex((centre + (trial[1] if trial[0] > lowest else worst)) / 2)
        if trial[0] > lowest:
            simplex[-1] = trial
        else:
            simplex[1:] = [vertex((best + point) / 2) for _, point in simplex[1:]]
    return max(simplex, key=lambda corner: corner[0])


def maximize(function: Callable[..., float], start: Sequence[float]) -> list[float]:
    """A local maximum of a function whose arguments and values are of order 1, and never NaN.

    The simplex method of Nelder and Mead can stall, so it starts afresh until that gains nothing.
    """
    height, point = _nelder_mead(function, np.array(start, dtype=float), 0.2)
    for _ in range(_MOST_RESTARTS):
        previous = height
        height, point = _nelder_mead(function, point, 1e-3)
        if not height - previous > 100 * _TOLERANCE:
            break
    return point.tolist()
