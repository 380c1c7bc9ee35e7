"""Continuous distributions that describe whole numbers by rounding to the nearest one."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordlaws.stats.distribution import Distribution
from wordlaws.stats.histogram import Floats
from wordlaws.stats.power_law import check_exponent
from wordlaws.stats.special import log_one_minus_exp


class Rounded(Distribution):
    """A density in t = ln(x/xmin). When discrete, x takes the mass between x - ½ and x + ½."""

    @abstractmethod
    def _log_height(self, t: Floats) -> Floats:
        """The log density of t, up to a constant."""

    @abstractmethod
    def _log_mass(self, t: Floats, width: Floats) -> Floats:
        """The log mass from t to t + width, up to the same constant. A width may be infinite."""

    def _log_mass_from(self, start: Floats, length: Floats) -> Floats:
        return self._log_mass(np.log(start) - math.log(self.xmin), np.log1p(length / start))

    def _log_mass_above(self, start: Floats) -> Floats:
        return self._log_mass_from(start, self._top + self.discrete / 2 - start)

    @cached_property
    def _log_norm(self) -> float:
        return float(self._log_mass_above(np.array([self.xmin - self.discrete / 2]))[0])

    def logpdf_within(self, x: Floats) -> Floats:
        if self.discrete:
            # A fit calls this many times on few values, so the whole mass is found in the same pass.
            lengths = np.ones(x.size + 1)
            lengths[-1] = self._top + 1 - self.xmin
            masses = self._log_mass_from(np.concatenate((x, [self.xmin])) - 0.5, lengths)
            return masses[:-1] - masses[-1]
        log_x = np.log(x)
        return self._log_height(log_x - math.log(self.xmin)) - log_x - self._log_norm

    def _sf_within(self, x: Floats) -> Floats:
        return np.exp(self._log_mass_above(x + self.discrete / 2) - self._log_norm)


@dataclass(frozen=True)
class Lognormal(Rounded):
    """ln x is normal with mean `mu` and standard deviation `sigma`, before the range is cut."""

    positive = ("sigma",)

    mu: float
    sigma: float

    @property
    def _centre(self) -> float:
        return self.mu - math.log(self.xmin)

    def _log_height(self, t: Floats) -> Floats:
        # Relative to the highest point in range, which lies far out when the shape nears a power law.
        highest = min(max(self._centre, 0), math.log(self._top / self.xmin))
        steps = (t - highest) / self.sigma
        return -steps * ((highest - self._centre) / self.sigma + steps / 2)

    def _log_mass(self, t: Floats, width: Floats) -> Floats:
        from scipy.special import erfcx, ndtr

        def log_mills_ratio(z: Floats) -> Floats:
            return np.log(erfcx(z / math.sqrt(2)) * math.sqrt(math.pi / 2))

        z, steps = (t - self._centre) / self.sigma, width / self.sigma
        # An interval left of the mode is mirrored, so that the mass is always a difference of small tails.
        mirrored = z + steps / 2 < 0
        inner, z = np.where(mirrored, t + width, t), np.where(mirrored, -z - steps, z)
        mills = log_mills_ratio(z)
        fall = steps * (z + steps / 2) + mills - log_mills_ratio(z + steps)
        mass = self._log_height(inner) + math.log(self.sigma) + mills + log_one_minus_exp(fall)
        wide = z < -1  # such an interval holds the mode and most of the mass
        if wide.any():
            share = ndtr(z[wide] + steps[wide]) - ndtr(z[wide])
            at_mode = self._log_height(np.array([self._centre]))
            mass[wide] = at_mode + np.log(share * self.sigma * math.sqrt(2 * math.pi))
        flat = steps * (np.abs(z) + 1) < 1e-5
        if flat.any():
            mass[flat] = self._log_height(t[flat] + width[flat] / 2) + np.log(width[flat])
        return mass


@dataclass(frozen=True)
class StretchedExponential(Rounded):
    """The Weibull distribution: P(X > x) ∝ exp(-rate·(x/xmin)^beta), before the range is cut at xmax."""

    positive = ("beta", "rate")

    beta: float
    rate: float

    def _log_height(self, t: Floats) -> Floats:
        return math.log(self.rate) + math.log(self.beta) + self.beta * t - self.rate * np.expm1(self.beta * t)

    def _log_mass(self, t: Floats, width: Floats) -> Floats:
        growth = self.beta * t
        hazard = np.exp(math.log(self.rate) + growth) * np.expm1(self.beta * width)
        return log_one_minus_exp(hazard) - self.rate * np.expm1(growth)


@dataclass(frozen=True)
class RoundedPowerLaw(Rounded):
    """The continuous power law, rounded: the limit of discrete lognormals and stretched exponentials."""

    alpha: float

    def __post_init__(self) -> None:
        super().__post_init__()
        check_exponent(self.alpha, self.xmax)

    def _log_height(self, t: Floats) -> Floats:
        return (1 - self.alpha) * t

    def _log_mass(self, t: Floats, width: Floats) -> Floats:
        if self.alpha == 1:
            return np.log(width)
        rate = abs(1 - self.alpha)
        densest = t if self.alpha > 1 else t + width
        return self._log_height(densest) + log_one_minus_exp(rate * width) - math.log(rate)
