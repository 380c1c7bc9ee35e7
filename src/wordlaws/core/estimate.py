"""One number with what is known about it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordlaws.core.errors import TooLittleData

LEAST_P = 1e-300
Z_95 = 1.959963984540054
"""Half the width of a 95% normal interval, in standard errors."""


def format_number(value: float, digits: int = 4) -> str:
    """A number as people read it: thousands grouped, `digits` significant digits, a dash for NaN."""
    if math.isnan(value):
        return "–"
    if 10 ** (digits - 1) <= abs(value) < 1e15 or (value == int(value) if abs(value) < 1e15 else False):
        return f"{value + 0:,.0f}"
    return f"{value:#.{digits}g}".rstrip(".")


def format_bound(bound: float) -> str:
    """A p-value's upper bound in two digits. It is rounded up, so that it stays true."""
    unit = 10.0 ** (math.floor(math.log10(bound)) - 1)
    return f"{math.ceil(bound / unit - 1e-9) * unit:.2g}"


def decimals_for(low: float | None, high: float | None) -> int | None:
    """The decimals that an interval supports: its half-width keeps one digit, or two if it starts with 1 or 2."""
    if low is None or high is None or not 0 < high - low < math.inf:
        return None
    return -math.floor(math.log10((high - low) / 2 / 3))


def format_rounded(value: float, decimals: int | None) -> str:
    """A number to so many decimals, which may be negative, or as `format_number` gives it."""
    if decimals is None or decimals > 8 or not math.isfinite(value):
        return format_number(value)
    return f"{round(value, decimals):z,.{max(decimals, 0)}f}"


def _finite(values: ArrayLike | None) -> NDArray[np.float64]:
    array = np.asarray(() if values is None else values, dtype=float)
    return array[np.isfinite(array)]


@dataclass(frozen=True, eq=False, repr=False)
class Estimate(float):
    """A float that carries its 95% interval, its spread and its value on shuffled text.

    A number that the input cannot support is NaN, and `missing` gives the reason. `at_floor` marks a p-value that
    is the least its replicates could give, so that the true one may be far smaller.
    """

    value: float
    interval: tuple[float, float] | None = None
    sd: float | None = None
    shuffled: float | None = None
    shuffled_sd: float | None = None
    missing: str | None = None
    at_floor: bool | None = None

    def __new__(cls, value: float, *args: Any, **kwargs: Any) -> Self:
        return super().__new__(cls, value)

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", float(self.value))

    @classmethod
    def absent(cls, reason: str) -> Self:
        """A missing number."""
        return cls(math.nan, missing=reason)

    @classmethod
    def attempt(cls, measure: Callable[[], float]) -> "Estimate":
        """What `measure` returns, or a missing number if it finds too little data."""
        try:
            value = measure()
        except TooLittleData as error:
            return cls.absent(str(error))
        return value if isinstance(value, Estimate) else cls(value)

    @classmethod
    def normal(cls, value: float, standard_error: float) -> Self:
        """A value with the normal interval of its standard error."""
        margin = Z_95 * standard_error
        return cls(value, (float(value - margin), float(value + margin)), float(standard_error))

    @classmethod
    def of_share(cls, share: float, trials: int) -> Self:
        """A share of so many trials, with Wilson's interval."""
        pull = Z_95**2 / trials
        centre, margin = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
        return cls(share, (max((centre - margin) / (1 + pull), 0), min((centre + margin) / (1 + pull), 1)))

    @classmethod
    def from_replicates(cls, replicates: ArrayLike, value: float | None = None) -> Self:
        """`value`, by default the mean, with the spread and central 95% of the finite replicates."""
        finite = _finite(replicates)
        if value is None:
            if not finite.size:
                return cls.absent("no sample was large enough for this measure")
            value = float(finite.mean())
        if finite.size < 2:
            return cls(value)
        low, high = np.quantile(finite, [0.025, 0.975])
        return cls(value, (float(low), float(high)), float(finite.std(ddof=1)))

    def beside(self, shuffles: ArrayLike | None) -> Self:
        """This estimate with the mean and spread of the same measure on shuffled text."""
        finite = _finite(shuffles)
        if not finite.size:
            return self
        spread = float(finite.std(ddof=1)) if finite.size > 1 else None
        return replace(self, shuffled=float(finite.mean()), shuffled_sd=spread)

    def through(self, monotonic: Callable[[float], float]) -> Self:
        """The estimate of a monotonic function of this number, with the interval carried over."""
        if self.missing:
            return self
        ends = sorted(map(monotonic, self.interval or ()))
        return type(self)(monotonic(self.value), (ends[0], ends[1]) if ends else None)

    def side_of(self, baseline: float) -> int:
        """1 if its interval, or else its value, lies wholly above a baseline; −1 if below; and otherwise 0."""
        low, high = self.interval or (self.value, self.value)
        return int(low > baseline) - int(high < baseline)

    def details(self) -> dict[str, Any]:
        """Whatever is known besides the value."""
        known = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        return {name: detail for name, detail in known.items() if detail is not None}

    def columns(self, name: str) -> dict[str, Any]:
        """The cells of a table's row: the value under `name`, and its interval, baseline or reason."""
        low, high = self.interval or (None, None)
        beside = {"low": low, "high": high, "shuffled": self.shuffled, "missing": self.missing}
        return {name: self.value} | {f"{name}_{key}": cell for key, cell in beside.items() if cell is not None}

    def with_interval(self, word: str = "") -> str:
        """Such as "1.96 (1.92 to 2.01)", to the digits that the interval supports. `word` opens the bracket."""
        if self.interval is None:
            return format_number(self.value, 3)
        value, low, high = (format_rounded(each, decimals_for(*self.interval)) for each in (self, *self.interval))
        return f"{value} ({word}{low} to {high})"

    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        details = "".join(f", {name}={detail!r}" for name, detail in self.details().items())
        return f"Estimate({self.value!r}{details})"


def floored(p: float) -> Estimate:
    """A p-value, marked if it is too small for a float."""
    return Estimate(LEAST_P, at_floor=True) if p <= LEAST_P else Estimate(p)
