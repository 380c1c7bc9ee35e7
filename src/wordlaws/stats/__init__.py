"""Distributions, fits and resampling, on plain numbers."""

from wordlaws.stats.distribution import Distribution
from wordlaws.stats.fit import GoodnessOfFit, PowerLawFit, PowerLawIntervals, fit_power_law
from wordlaws.stats.histogram import Histogram
from wordlaws.stats.lines import Line, fit_line, fit_log_line, log_spaced
from wordlaws.stats.power_law import PowerLaw

__all__ = [
    "Distribution",
    "GoodnessOfFit",
    "Histogram",
    "Line",
    "PowerLaw",
    "PowerLawFit",
    "PowerLawIntervals",
    "fit_line",
    "fit_log_line",
    "fit_power_law",
    "log_spaced",
]
