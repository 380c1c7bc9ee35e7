"""How each measure is spread over a corpus's documents: its quartiles, its histogram and its dependence on length."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from wordlaws.core.columns import Column, InOrder, Marker, drawn, slices
from wordlaws.core.parallel import generator
from wordlaws.core.tables import Table
from wordlaws.measures import catalogue, terms_of
from wordlaws.stats.lines import rank_correlation
from wordlaws.stats.observations import Codes, Floats

MOST_SHOWN = 2000
_FEWEST_FOR_TRENDS, _MOST_FOR_TRENDS = 10, 50_000
_MOST_BINS, _LEAST_FOR_LOG_BINS = 40, 50


class Histogram(NamedTuple):
    """The documents in each bin, and the number `beyond` the last."""

    edges: Floats
    counts: Codes
    beyond: int
    is_log: bool


class Drawing(NamedTuple):
    """What a page draws of a measure. `dots` are the rows of all the documents that have it, or of some at random."""

    histogram: Histogram
    dots: Codes


def histogram(values: InOrder, *, is_whole: bool) -> Histogram:
    """Small whole numbers get bins of equal width, as logarithmic ones would hold one of them here and two there."""
    ranks = np.ceil(np.array([0, 0.25, 0.75, 0.99, 1]) * (len(values) - 1)).astype(int)
    low, first, third, top, highest = values.at(ranks)
    bins = min(_MOST_BINS, 2 + int(len(values) ** 0.5))
    if is_log := bool(is_whole and low > 0 and first >= _LEAST_FOR_LOG_BINS and low < highest):
        edges = np.geomspace(low, highest, bins + 1)
    else:
        # A few freaks would put all the others in one bar.
        high = max(top, *values.at(values.searchsorted([third + 3 * (third - first)], "right") - 1))
        if is_whole:
            width = np.ceil((high - low + 1) / bins)
            bins = int((high - low) // width) + 1
            low, high = low - 0.5, low - 0.5 + width * bins
        # A range that is only rounding cannot be cut into bins. NumPy widens one of no width.
        edges = np.histogram_bin_edges([], bins, (low, high if high - low > 1e-9 * abs(high) else low))
    reached = np.append(values.searchsorted(edges[:-1]), values.searchsorted(edges[-1], "right"))
    return Histogram(edges, np.diff(reached), len(values) - int(reached[-1]), is_log)


def _per_tenfold_length(column: Column, words: Column, is_counted: Marker, means: tuple[float, float]) -> float:
    """The least-squares slope on the logarithm of the length. Sums about `means` that are near enough stay precise."""
    sums = np.zeros(5)
    for rows in slices(len(words)):
        counted = is_counted(rows)
        values, logs = column[rows][counted] - means[0], np.log10(words[rows][counted]) - means[1]
        sums += len(values), values.sum(), logs.sum(), (values * logs).sum(), np.square(logs).sum()
    mean_value, mean_log, mean_product, mean_square = sums[1:] / sums[0]
    return float((mean_product - mean_value * mean_log) / (mean_square - mean_log**2))


def _dependence_on_length(column: Column, words: Column, is_counted: Marker, some: Codes) -> dict[str, float]:
    """`some` documents suffice for the ranks. The slope may hang on a few far ones, so it takes them all."""
    values, lengths = column[some], words[some]
    if len(some) < _FEWEST_FOR_TRENDS or not (np.ptp(values) and np.ptp(lengths)):
        return {}
    slope = _per_tenfold_length(column, words, is_counted, (values.mean(), np.log10(lengths).mean()))
    return {"length_correlation": rank_correlation(values, lengths), "per_tenfold_length": slope}


def distributions(
    columns: Mapping[str, Column], words: Column, is_set_aside: Column, scratch: Column
) -> tuple[Table, dict[str, Drawing]]:
    """A row and a drawing for each measure that any document has. `scratch` is as long a column of floats."""
    found, drawings = list[dict[str, Any]](), {}
    for name, column in columns.items():

        def is_counted(rows: slice, column: Column = column) -> Any:
            return np.isfinite(column[rows]) & ~is_set_aside[rows]

        values = InOrder((column[rows][is_counted(rows)] for rows in slices(len(words))), scratch)
        if not len(values):
            continue
        row = {"figure": name, "documents": len(values), "mean": values.sum / len(values)}
        row |= dict(zip(("q1", "median", "q3"), values.quantiles([0.25, 0.5, 0.75]), strict=True))
        some = drawn(len(words), is_counted, 0, _MOST_FOR_TRENDS)
        found.append(row if name == "words" else row | _dependence_on_length(column, words, is_counted, some))
        dots = np.sort(generator(0).choice(some, min(len(some), MOST_SHOWN), replace=False))
        drawings[name] = Drawing(histogram(values, is_whole=catalogue()[name].whole), dots)
    return Table.from_rows("Measures over the documents", found).explained(terms_of()), drawings
