"""The directed fitness model."""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordlaws.core.errors import BadValue, InputError, TooLittleData, check_choice, check_count, check_range
from wordlaws.core.labels import ChosenLabels
from wordlaws.core.parallel import Seed, generator
from wordlaws.core.tables import Table
from wordlaws.models.fitness_arcs import draw_arcs, within_largest_component
from wordlaws.models.model import Model
from wordlaws.networks import Network

Floats: TypeAlias = NDArray[np.float64]
Weights: TypeAlias = Mapping[Any, float] | ArrayLike
RatioLaw = Literal["parabolic", "uniform"]
OutRatioChoice: TypeAlias = RatioLaw | Weights

MOST_NODES = 50_000_000
MOST_PASSING_PAIRS = 400_000_000
_WEIGHT_LIMITS = 1e-100, 1e100


def _numbers(values: Any, name: str) -> Floats:
    try:
        return np.array(list(values.values()) if isinstance(values, Mapping) else values, np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the {name} must be numbers ({error})") from error


def _checked_weights(weights: Weights) -> Floats:
    values = _numbers(weights, "weights")
    if values.ndim != 1:
        raise InputError("the weights must be one column of numbers, or a mapping of label to number")
    low, high = _WEIGHT_LIMITS
    unusable = values[~((values >= low) & (values <= high)) & (values != 0)]
    if len(unusable):
        raise InputError(f"weights must be positive, from {low:g} to {high:g}, and one is {unusable[0]:g}")
    if (positive := np.count_nonzero(values)) < 2:
        raise TooLittleData(f"the model needs at least 2 positive weights, not {positive}")
    return values


def power_law_weights(nodes: int, *, exponent: float) -> Floats:
    """Evenly spaced quantiles of the density x^-exponent on x ≥ 1, falling."""
    check_count("nodes", nodes, least=2, most=MOST_NODES)
    check_range("exponent", exponent, 1.1, 100)
    return ((np.arange(nodes) + 0.5) / nodes) ** (-1 / (exponent - 1))


def _fixed_ratios(out_ratios: OutRatioChoice, labels: Sequence[Hashable]) -> Floats:
    """Each node's given out-ratio, or NaN if it is to be drawn."""
    if isinstance(out_ratios, str):
        check_choice("out_ratios", out_ratios, get_args(RatioLaw))
        return np.full(len(labels), np.nan)
    given = _numbers(out_ratios, "out-ratios")
    if not np.all((given >= 0) & (given <= 1)):
        raise InputError("out-ratios must lie between 0 and 1")
    if isinstance(out_ratios, Mapping):
        if not any(label in out_ratios for label in labels):
            raise InputError("no out-ratio has the label of a weight; label both alike")
        return np.array([out_ratios.get(label, np.nan) for label in labels], np.float64)
    if given.shape not in ((), (len(labels),)):
        raise InputError(f"there are {len(labels):,} weights but {given.size:,} out-ratios; give one for each")
    return np.broadcast_to(given, len(labels))


def _passing_sums(strengths: Floats, shares: Floats) -> Floats:
    """For each node i, Σ min(1, sᵢsⱼ)·shareⱼ over the other nodes j. The strengths s fall."""
    certain = np.searchsorted(-strengths, -1 / strengths)
    heads = np.r_[0, shares.cumsum()]
    # Node i's own term is kept out of the sums, as taking it off afterwards could cancel all the rest.
    tails = np.r_[(strengths * shares)[::-1].cumsum()[::-1], 0]
    nodes = np.arange(len(strengths))
    after = tails[np.maximum(certain, nodes + 1)]
    before = tails[np.minimum(certain, nodes)] - tails[:-1]
    return heads[certain] - shares * (nodes < certain) + strengths * (before + after)


class DirectedFitness(Model[Network]):
    """Nodes link by their importance, and each link takes a direction from the nodes' out-ratios.

    A pair passes with probability min(1, c·xᵢxⱼ), and then gets the arc i→j with probability rᵢ(1 − rⱼ), or
    j→i with rⱼ(1 − rᵢ). See Yamamoto and Yamazaki (2014), section III.
    Sampling is exact, in time proportional to nodes plus edges.

    Args:
        weights: The importance x of each node: positive numbers, or a mapping of label to number. A node of
            weight 0 could never link, and is left out.
        mean_degree: The `expected_mean_degree` to which `c` is calibrated.
        c: The coefficient itself, in place of `mean_degree`.
        out_ratios: The law of r, "parabolic" (density 6r(1 − r)) or "uniform", drawn anew for each sample;
            or fixed values: one for all, one for each weight, or a mapping by label. Labels that a mapping
            lacks draw from the parabolic law.

    Attributes:
        weights, labels: Those of the nodes, the most important first. Unlabelled nodes are numbered from 0.
    """

    def __init__(
        self,
        weights: Weights,
        *,
        mean_degree: float | None = None,
        c: float | None = None,
        out_ratios: OutRatioChoice = "parabolic",
    ) -> None:
        values = _checked_weights(weights)
        labels = list(weights) if isinstance(weights, Mapping) else range(len(values))
        order = np.argsort(-values, kind="stable")[: np.count_nonzero(values)]
        self._given_labels, self._order = labels, order
        self.weights = values[order]
        self.labels = ChosenLabels(labels, order)
        self.out_ratios = out_ratios if isinstance(out_ratios, str) else "given"
        self._fixed = _fixed_ratios(out_ratios, labels)[order]
        if c is None and mean_degree is not None:
            c = self._calibrated(mean_degree)
        elif c is None or mean_degree is not None:
            raise InputError("give either a mean degree or the coefficient c")
        if not 0 < c < math.inf:
            raise BadValue("c", f"must be a positive, finite number, not {c:g}")
        self.c = float(c)
        self._passing_pairs = _passing_sums(self._strengths(c), np.ones(len(self))).sum() / 2
        if self._passing_pairs > MOST_PASSING_PAIRS:
            raise InputError(
                f"about {self._passing_pairs:,.0f} pairs would pass, and the limit is "
                f"{MOST_PASSING_PAIRS:,}; ask for a lower mean degree or c"
            )

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"<DirectedFitness: {len(self):,} nodes, c = {self.c:.6g}, {self.out_ratios} out-ratios>"

    @property
    def parameters(self) -> dict[str, Any]:
        return {"c": self.c, "out_ratios": self.out_ratios}

    def _strengths(self, c: float) -> Floats:
        return math.sqrt(c) * self.weights

    def expected_degrees(self, c: float | None = None) -> Floats:
        """The expected degree of each node of `labels`, at this model's c or at another."""
        strengths = self._strengths(self.c if c is None else c)
        if self.out_ratios != "given":
            return _passing_sums(strengths, np.full(len(self), 0.5))
        ratios = np.nan_to_num(self._fixed, nan=0.5)
        return ratios * _passing_sums(strengths, 1 - ratios) + (1 - ratios) * _passing_sums(strengths, ratios)

    def expected_mean_degree(self, c: float | None = None) -> float:
        """Σ E[kᵢ] / Σ (1 − exp(−E[kᵢ])): the mean degree of the nodes that get an edge.

        It is that of the largest component when few edges lie outside it, as from about 4 upwards.
        """
        degrees = self.expected_degrees(c)
        linked = -np.expm1(-degrees).sum()
        return float(degrees.sum() / linked) if linked > 0 else 1.0

    def calibration_curve(self) -> Table:
        """`expected_mean_degree` against c, from a hundredth of this model's c to ten times it."""
        coefficients = self.c * np.logspace(-2, 1, 25)
        degrees = [self.expected_mean_degree(c) for c in coefficients]
        return Table("Calibration", {"c": coefficients, "mean_degree": degrees})

    def _calibrated(self, target: float) -> float:
        from scipy.optimize import brentq

        if not 1 <= target < math.inf:
            raise InputError(f"the mean degree must be a finite number above 1, not {target:g}")
        # No edge is to be expected at the one end, and every pair passes at the other.
        log_low, log_high = -2 * math.log(self.weights.sum()) - 30, 1 - 2 * math.log(self.weights[-1])

        def excess(log_c: float) -> float:
            return math.log(self.expected_mean_degree(math.exp(log_c)) / target)

        if not excess(log_low) < 0 < excess(log_high):
            raise TooLittleData(
                f"with these {len(self):,} weights and out-ratios the mean degree lies between 1 and "
                f"{self.expected_mean_degree(math.exp(log_high)):.4g}, so it cannot be {target:.4g}; "
                "give more weights, or another mean degree"
            )
        return math.exp(brentq(excess, log_low, log_high, xtol=1e-9))

    def _draw_ratios(self, size: int, random: "np.random.Generator") -> Floats:
        ratios = random.random(size)
        if self.out_ratios != "uniform":
            ratios = 0.5 + np.sin(np.arcsin(2 * ratios - 1) / 3)  # the inverse of 3r² − 2r³
        return np.where(np.isnan(self._fixed[:size]), ratios, self._fixed[:size])

    def sample(self, size: int | None = None, *, rng: Seed = None, whole: bool = False) -> Network:
        """The largest component of one random network or, with `whole`, all its nodes.

        `size` lets only that many nodes take part, the most important ones.
        """
        size = len(self) if size is None else size
        check_count("size", size, least=2, most=len(self))
        random = generator(rng)
        strengths, ratios = self._strengths(self.c)[:size], self._draw_ratios(size, random)
        # About half of the passing pairs get an arc.
        sources, targets = draw_arcs(strengths, ratios, int(0.52 * self._passing_pairs), random)
        members = np.arange(size)
        if not whole:
            sources, targets, members = within_largest_component(sources, targets, size)
        return Network.from_ids(sources, targets, ChosenLabels(self._given_labels, self._order[members]))
