"""The share of a vertex's arcs that leave it, and the laws that it may follow."""

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.errors import TooLittleData
from wordlaws.core.results import Result
from wordlaws.core.tables import Table

Floats = NDArray[np.float64]
Degrees = NDArray[np.int64]

LAWS = {
    "parabolic": "parabolic",
    "uniform": "uniform",
    "triangular": "triangular",
    "gaussian_fitted": "fitted Gaussian",
}
WELL_LINKED_ABOVE = 20
_FEWEST_RATIOS = 10
_BINS = 20


def well_linked_ratios(in_degrees: Degrees, out_degrees: Degrees) -> Floats:
    """k_out/(k_in + k_out), ascending, of the vertices with over 20 arcs; fewer allow too few values."""
    totals = in_degrees + out_degrees
    chosen = totals > WELL_LINKED_ABOVE
    return np.sort(out_degrees[chosen] / totals[chosen])


def _cumulative_laws(ratios: Floats, at: Floats) -> dict[str, Floats]:
    from scipy.special import ndtr

    if len(ratios) < _FEWEST_RATIOS or ratios[0] == ratios[-1]:
        raise TooLittleData(
            f"comparing laws needs {_FEWEST_RATIOS} vertices of degree above {WELL_LINKED_ABOVE}, "
            "with out-ratios that differ"
        )
    triangular = np.where(at < 0.5, 2 * at**2, 1 - 2 * (1 - at) ** 2)
    gaussian = ndtr((at - ratios.mean()) / ratios.std())
    return dict(zip(LAWS, (at**2 * (3 - 2 * at), at, triangular, gaussian), strict=True))


def out_ratio_distances(ratios: Floats) -> dict[str, float]:
    """The Kolmogorov-Smirnov distance of ascending ratios from each of `LAWS`."""
    steps = np.linspace(0, 1, len(ratios) + 1)
    return {
        law: float(max((steps[1:] - expected).max(), (expected - steps[:-1]).max()))
        for law, expected in _cumulative_laws(ratios, ratios).items()
    }


class OutRatios(Result, stored_as="out_ratios"):
    """The distribution of r = k_out/k.

    Attributes:
        histogram: The number of vertices in each bin of r: of all, and of those with k > 20.
        cumulative: The share of the latter up to each r, beside the four laws; None if they are too few.
    """

    histogram: Table
    cumulative: Table | None

    def summary(self) -> list[Table]:
        return [self.histogram]


def out_ratios(in_degrees: Degrees, out_degrees: Degrees) -> OutRatios:
    """The out-ratios of vertices that all have an arc."""
    totals = in_degrees + out_degrees
    bins = np.minimum(_BINS * out_degrees // totals, _BINS - 1)  # in whole numbers, so that 3/20 is not 0.1499
    edges = np.arange(_BINS + 1) / _BINS
    counts = {"all": bins, "well_linked": bins[totals > WELL_LINKED_ABOVE]}
    columns = {name: np.bincount(chosen, minlength=_BINS) for name, chosen in counts.items()}
    ratios, grid = well_linked_ratios(in_degrees, out_degrees), np.arange(51) / 50
    try:
        laws = _cumulative_laws(ratios, grid)
        observed = ratios.searchsorted(grid, side="right") / len(ratios)
        cumulative = Table("Cumulative out-ratios", {"ratio": grid, "observed": observed} | laws)
    except TooLittleData:
        cumulative = None
    histogram = Table("Out-ratios", {"low": edges[:-1], "high": edges[1:]} | columns)
    return OutRatios(histogram=histogram, cumulative=cumulative)
