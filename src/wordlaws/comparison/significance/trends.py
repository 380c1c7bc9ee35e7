"""The slope of a figure along a trend, tested so that neighbours may be alike."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from wordlaws.comparison.significance.differences import NO_SPREAD, Mean, welch_freedom, without_spread
from wordlaws.comparison.significance.verdicts import Tested
from wordlaws.stats.observations import Codes, Floats, means_by, observations

RUNS = 8
_FEWEST_OBSERVATIONS, _FEWEST_AT_A_LEVEL = 3, 5
_MOST_AUTOCORRELATION = 0.95
_TOO_FEW = "it needs three observations, at different places"

Error: TypeAlias = tuple[float, float]
"""A standard error and its degrees of freedom."""


class Slope(NamedTuple):
    """A fitted line: its tested slope, its value at zero, the correlation, and the number of observations."""

    tested: Tested
    intercept: float = math.nan
    r: float = math.nan
    observations: int = 0


class _Series(NamedTuple):
    """The distinct places in rising order, each with its observations' mean, its squared error and their number."""

    places: Floats
    means: Floats
    errors: Floats
    sizes: Codes

    @staticmethod
    def of(places: Floats, place_of: Codes, y: Floats) -> "_Series":
        means, sizes = means_by(y, place_of, len(places)), np.bincount(place_of)
        errors = np.bincount(place_of, np.square(y - means[place_of])) / (sizes * (sizes - 1))
        return _Series(places, means, errors, sizes)

    def is_steady(self, slope: float) -> bool:
        """Whether each place has several observations, and the means move one way from first to last.

        That is no chance wandering, however curved. Among a few well-filled places, such as grades or checkpoints, a
        step may go the other way if it is within its error.
        """
        if self.sizes.min() < 2:
            return False
        steps = np.sign(slope) * np.diff(self.means)
        if len(self.places) < RUNS and self.sizes.min() >= _FEWEST_AT_A_LEVEL:
            steps += 2 * np.sqrt(self.errors[1:] + self.errors[:-1])
        return bool((steps > 0).all())

    def drift_errors(self) -> list[Error]:
        """The slope's errors if neighbours are alike: from the residuals' autocorrelation, and from eight runs."""
        count, (residuals, spread) = len(self.places), _residuals(self.places, self.means)
        squares = residuals @ residuals
        r = float(residuals[1:] @ residuals[:-1] / squares) if squares else 0.0
        # Residuals understate the autocorrelation, and the more so the fewer they are. So much more keeps false
        # trends under 8% in AR(1) series of any length with φ up to 0.8.
        r = min(max(r + (5 + 4 * r) / count, 0), _MOST_AUTOCORRELATION)
        freedom = max(count * (1 - r) / (1 + r) - 2, 1)
        errors = [(math.sqrt(squares / freedom / spread), freedom)]
        if count >= RUNS:
            runs = np.arange(count) * RUNS // count
            residuals, spread = _residuals(means_by(self.places, runs, RUNS), means_by(self.means, runs, RUNS))
            errors.append((math.sqrt(residuals @ residuals / (RUNS - 2) / spread), RUNS - 2))
        return errors

    def tested(self, slope: float, own: Error) -> Tested:
        """The slope against the most cautious of its `own` error, from the observations, and those of drift."""
        errors = [(max(own[0], NO_SPREAD * abs(slope)), own[1])]
        if not self.is_steady(slope):
            if len(self.places) < _FEWEST_OBSERVATIONS:
                return Tested.withheld(slope, _TOO_FEW)
            errors += self.drift_errors()
        return Tested.by_student(slope, *errors)


def _residuals(x: Floats, y: Floats) -> tuple[Floats, float]:
    """The residuals of the least-squares line, and the sum of squares of x."""
    x, y = x - x.mean(), y - y.mean()
    return y - x * (x @ y) / (x @ x), float(x @ x)


def _weighted_line(x: Floats, y: Floats, weights: Floats, clusters: Codes) -> tuple[float, float, Error | None]:
    """The slope, the correlation, and the error from leaving out each cluster in turn, if the slope survives that."""
    x, y = x - np.average(x, weights=weights), y - np.average(y, weights=weights)
    sums = np.array([np.bincount(clusters, weights * term) for term in (1, x, y, x * x, x * y, y * y)])
    *_, xx, xy, yy = totals = sums.sum(axis=1)
    slope, r, count = xy / xx, xy / math.sqrt(xx * yy) if yy else math.nan, sums.shape[1]
    rest_weight, rest_x, rest_y, rest_xx, rest_xy, _ = totals[:, None] - sums
    spreads = rest_xx - rest_x**2 / rest_weight
    if spreads.min() <= NO_SPREAD * xx:
        return slope, r, None
    slopes = (rest_xy - rest_x * rest_y / rest_weight) / spreads
    # A few clusters that carry most of the weight are worth only so many degrees of freedom.
    influence = np.bincount(clusters, np.square(weights * x))
    freedom = min(count - 2, influence.sum() ** 2 / np.square(influence).sum())
    return slope, r, (slopes.std() * math.sqrt(count - 1), freedom)


def _numbered(values: Codes | Floats) -> Codes:
    return np.unique(values, return_inverse=True)[1]


def _less_own_mean(values: Floats, items: Codes) -> Floats:
    return values - means_by(values, items, items.max() + 1)[items]


def _slopes(x: Floats, columns: Iterable[Floats], clusters: Codes, items: Codes | None = None) -> Iterator[Slope]:
    """For each column, the line through the places' means or, with `items`, the line that they share."""
    clusters = _numbered(clusters)
    count = int(clusters.max(initial=-1)) + 1
    # A cell is one cluster at one of its places.
    places, place_of = np.unique(x, return_inverse=True)
    cells, cluster_of_cell = observations(clusters, place_of)
    place_of_cell = np.empty_like(cluster_of_cell)
    place_of_cell[cells] = place_of
    cell_weights = 1 / np.bincount(place_of_cell)[place_of_cell]

    def slope_of(y: Floats) -> Slope:
        if count < _FEWEST_OBSERVATIONS or len(places) < 2:
            return Slope(Tested.withheld(math.nan, _TOO_FEW), observations=count)
        if np.ptp(y) <= NO_SPREAD * abs(y.mean()):
            return Slope(without_spread(0, 1), y.mean(), observations=count)
        if items is None:
            means = means_by(y, cells, len(place_of_cell))
            slope, r, error = _weighted_line(places[place_of_cell], means, cell_weights, cluster_of_cell)
        else:
            own_x, own_y = _less_own_mean(x, items), _less_own_mean(y, items)
            slope, r, error = _weighted_line(own_x, own_y, np.ones(len(x)), clusters)
            # Each item is moved onto the shared line, so that the series shows only what the places have in common.
            levelled = y.mean() + slope * (x - x.mean()) + own_y - slope * own_x
            means = means_by(levelled, cells, len(place_of_cell))
        series = _Series.of(places, place_of_cell, means)
        tested = series.tested(slope, error) if error else Tested.withheld(slope, "it rests on one observation")
        return Slope(tested, series.means.mean() - slope * series.places.mean(), r, count)

    return map(slope_of, columns)


def slopes_of_documents(x: Floats, columns: Iterable[Floats], nests: Codes, items: Codes | None) -> Iterator[Slope]:
    """The trend in each column of finite values. Items that stand at several places are compared with themselves."""
    if items is None or not len(x):
        return _slopes(x, columns, nests)
    items = _numbered(np.where(items < 0, -1 - np.arange(len(x)), items))
    # A nest is the observation only if it holds whole items.
    holds_items = len(observations(items, nests)[1]) == items.max() + 1
    clusters = nests if holds_items else items
    moves = np.bincount(observations(items, _numbered(x))[1]) > 1
    if moves.sum() < _FEWEST_OBSERVATIONS:
        return _slopes(x, columns, clusters)
    paired = moves[items]
    return _slopes(x[paired], (y[paired] for y in columns), clusters[paired], _numbered(items[paired]))


def slope_of_documents(x: Floats, y: Floats, nests: Codes, items: Codes | None) -> Slope:
    """The trend in a value for each document, among those that have it and a place."""
    known = np.isfinite(x) & np.isfinite(y)
    return next(slopes_of_documents(x[known], [y[known]], nests[known], None if items is None else items[known]))


def slope_of_sets(means: Mapping[float, Mean]) -> Slope:
    """The trend in a measure of the set of documents at each place, each of which brings its own error."""
    known = {place: mean for place, mean in sorted(means.items()) if mean.freedom}
    if len(known) < 2:
        return Slope(Tested.withheld(math.nan, "it needs sets of documents at two places"))
    sizes, y, errors, freedoms, _ = np.array(list(known.values()), float).T
    x = np.array(list(known))
    if not np.ptp(y):
        return Slope(without_spread(0, 1), y[0], observations=len(x))
    weights = (x - x.mean()) / np.square(x - x.mean()).sum()
    slope, parts = weights @ y, weights**2 * errors
    error = math.sqrt(parts.sum()), welch_freedom(list(parts), list(freedoms)) if parts.any() else freedoms.min()
    tested = _Series(x, y, errors, sizes.astype(np.int64)).tested(slope, error)
    return Slope(tested, y.mean() - slope * x.mean(), np.corrcoef(x, y)[0, 1], len(x))
