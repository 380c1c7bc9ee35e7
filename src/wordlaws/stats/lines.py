"""Least-squares lines, and correlation."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordlaws.core.errors import InputError, TooLittleData
from wordlaws.core.results import Result


class Line(Result, stored_as="line"):
    """y = intercept + slope·x. `slope_error` is the slope's standard error, NaN with only two points."""

    slope: float
    intercept: float
    slope_error: float


def dot(x: NDArray[np.number], y: NDArray[np.number]) -> np.float64:
    """x·y. From 10,000 terms, `@` wakes BLAS's threads, which then spin for far longer than the sum takes."""
    return np.einsum("i,i", x, y)


def rank_correlation(x: NDArray[np.number], y: NDArray[np.number]) -> float:
    """Spearman's correlation. Tied values share their mean rank."""

    def ranks(values: NDArray[np.number]) -> NDArray[np.float64]:
        _, classes, sizes = np.unique(values, return_inverse=True, return_counts=True)
        return (np.cumsum(sizes) - sizes / 2)[classes]

    return np.corrcoef(ranks(x), ranks(y))[0, 1]


def fit_line(x: ArrayLike, y: ArrayLike) -> Line:
    """The ordinary least-squares line of y on x."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    if x.ndim != 1 or x.shape != y.shape:
        raise InputError(f"a line needs one y for each x, not {y.size:,} for {x.size:,}")
    if not (np.isfinite(x).all() and np.isfinite(y).all()):
        raise InputError("a line needs finite coordinates; remove those that are NaN or infinite")
    if x.size < 2 or x.min() == x.max():
        raise TooLittleData("a line needs points at two or more different positions")
    across, up = x - x.mean(), y - y.mean()
    spread = float(across @ across)
    slope = float(across @ up) / spread
    residuals = up - slope * across
    error = math.sqrt(residuals @ residuals / (x.size - 2) / spread) if x.size > 2 else math.nan
    return Line(slope=slope, intercept=float(y.mean() - slope * x.mean()), slope_error=error)


def fit_log_line(x: ArrayLike, y: ArrayLike) -> Line:
    """The least-squares line of ln y on ln x, so that y ≈ exp(intercept)·x^slope.

    Points with a zero coordinate have no logarithm, and are left out.
    """
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    if x.shape != y.shape or (x < 0).any() or (y < 0).any():
        raise InputError("a line on logarithmic axes needs one y for each x, and neither may be negative")
    kept = (x != 0) & (y != 0)
    return fit_line(np.log(x[kept]), np.log(y[kept]))


def log_spaced(low: float, high: float, count: int) -> NDArray[np.int64]:
    """Up to `count` distinct whole numbers from `low` to `high`, evenly spaced in the logarithm."""
    if high < low:
        return np.empty(0, dtype=np.int64)
    return np.unique(np.rint(np.geomspace(low, high, count)).astype(np.int64))
