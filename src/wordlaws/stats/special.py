"""Special functions in forms that keep their precision."""

import numpy as np

from wordlaws.stats.histogram import Floats


def log_one_minus_exp(x: Floats | float) -> Floats:
    """ln(1 - exp(-x)), for x ≥ 0."""
    return np.log(-np.expm1(-x))


def _stirling_rest(x: Floats) -> Floats:
    inverse = 1 / x
    return inverse * (1 / 12 - inverse**2 / 360)


def log_gamma_ratio(x: Floats, step: Floats) -> Floats:
    """ln Γ(x + step) - ln Γ(x). For large x, Stirling's series avoids subtracting nearly equal numbers."""
    from scipy.special import gammaln

    end = x + step
    series = (x - 0.5) * np.log1p(step / x) + step * (np.log(end) - 1)
    series += _stirling_rest(end) - _stirling_rest(x)
    small = x < 200
    series[small] = gammaln(end[small]) - gammaln(x[small])
    return series
