"""All that is measured on the largest component of a dictionary's network, or of a model's."""

from collections.abc import Mapping
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.estimate import Estimate
from wordlaws.core.parallel import Seed, fixed_seed
from wordlaws.core.results import Result, attempt, bulk
from wordlaws.core.tables import Table, Term
from wordlaws.laws.compounds import DIRECTIONS, LOW_DEGREES_BELOW, SCORES, directed_degrees_of, scores_of
from wordlaws.laws.word_network import NetworkSubject
from wordlaws.measures import Measure, Settings, catalogue, evaluate, of_topic, values_of
from wordlaws.networks import Network
from wordlaws.networks.out_ratios import LAWS, OutRatios, out_ratios
from wordlaws.stats import Histogram, PowerLawFit, Rivals, fit_power_law
from wordlaws.stats.bins import BinnedLaw, binned_law
from wordlaws.stats.histogram import tally
from wordlaws.stats.rivals import describe_parameters

# The columns of Yamamoto and Yamazaki's Tables 1 and 3, and the catalogue's names where they differ.
TABLE_ROW = ("nodes", "edges", "mean_degree", "path_length", "clustering", "random_clustering", "gamma_low_degree")
_NAMES = {"nodes": "vertices", "edges": "links", "clustering": "undirected_clustering"}
_REWIRED = ("path_length", "clustering")
_LEADERS = 10
_FIT_TERMS = {
    "tail_alpha": Term("Tail exponent", "The exponent of a power law fitted to the tail by maximum likelihood."),
    "xmin": Term("Tail from", "The least degree in that tail."),
    "n_tail": Term("In the tail", "The number of vertices in that tail."),
    "best_from_1": Term("Best law", "The law that fits all the degrees best, by BIC."),
}


class DegreeDistribution(Result, stored_as="degree_distribution"):
    """One kind of degree, with its fits. A fit is None if it was not wanted, or the degrees are too few.

    Attributes:
        binned: The doubling bins, and Yamamoto and Yamazaki's slope through those below 128.
        power_law: The likelihood fit to the tail that the Kolmogorov-Smirnov scan chooses.
        rivals: Likelihood fits to all degrees from 1, the best by BIC first.
    """

    binned: BinnedLaw
    power_law: PowerLawFit | None
    rivals: Rivals | None
    missing: dict[str, str]
    histogram: Histogram = bulk()

    def row(self) -> dict[str, Any]:
        """The fits, as a row of a table."""
        row: dict[str, Any] = {"gamma_low_degree": self.binned.exponent}
        if fit := self.power_law:
            row |= {"tail_alpha": fit.alpha, "xmin": fit.xmin, "n_tail": fit.n_tail}
        if self.rivals:
            best = self.rivals.best
            row |= {"best_from_1": best.name, "parameters": describe_parameters(best.parameters)}
        return row

    def summary(self) -> list[Table]:
        return [Table.from_rows("Degree distribution", [self.row()])]


def _degree_distribution(degrees: NDArray[np.int64], fits: bool) -> DegreeDistribution:
    missing: dict[str, str] = {}
    return DegreeDistribution(
        binned=binned_law(degrees, below=LOW_DEGREES_BELOW),
        power_law=attempt(partial(fit_power_law, degrees), "power_law", missing) if fits else None,
        rivals=attempt(lambda: fit_power_law(degrees, xmin=1).rivals(), "rivals", missing) if fits else None,
        missing=missing,
        histogram=tally(degrees)[0],
    )


def measures() -> dict[str, Measure]:
    """What is measured on a dictionary and on each sample of its model, by its key in the results."""
    named = {key: catalogue()[_NAMES.get(key, key)] for key in TABLE_ROW}
    return named | {each.name: each for each in of_topic("compounds") if each.is_ours}


def by_key(estimates: Mapping[str, Estimate]) -> dict[str, Estimate]:
    """The estimates of `measures`, under their keys."""
    return {key: estimates[measure.name] for key, measure in measures().items()}


def terms() -> dict[str, Term]:
    """The labels and meanings of `measures`."""
    return {key: Term(measure.label, measure.meaning) for key, measure in measures().items()}


def correlation_rows(estimates: Mapping[str, Estimate]) -> dict[str, list[Estimate]]:
    """For "in" and "out", the correlation with each of `SCORES`."""
    return {direction: [estimates[f"{direction}_{score}"] for score in SCORES] for direction in DIRECTIONS}


def law_distances(estimates: Mapping[str, Estimate]) -> dict[str, Estimate]:
    """The out-ratios' distances, by law."""
    return {law: estimates[f"ks_{law}"] for law in LAWS}


def correlation_table(title: str, correlations: Mapping[str, Mapping[str, list[Estimate]]]) -> Table:
    """Yamamoto and Yamazaki's Tables 2 and 4, for networks by name."""
    rows = (
        {"network": name, "degree": direction} | dict(zip(SCORES, row, strict=True))
        for name, by_direction in correlations.items()
        for direction, row in by_direction.items()
    )
    headings = {
        score: Term(name[0].upper() + name[1:], f"Pearson's r with the {name}.") for score, name in SCORES.items()
    }
    return Table.from_rows(title, rows).explained(headings)


class Component(Result, stored_as="component"):
    """The small-world, degree, ranking and direction measures of a network's largest component.

    `gamma_low_degree` is minus the least-squares slope of ln(count/width) on ln √(lo·(hi − 1)), over the bins [2^i,
    2^(i+1)) below 128. `out_ratios` has histograms of r = k_out/(k_in + k_out), which `out_ratio_ks` sets against the
    parabolic law 6r(1 − r), and the uniform, triangular and fitted Gaussian laws. PageRank teleports with probability
    1/2, and reversed PageRank follows the arcs backwards.

    Attributes:
        arcs: Directed, with loops. The others up to `gamma_low_degree` are of the simple undirected network.
        random_clustering: ⟨k⟩/(n − 1), the clustering of a random network of the same size.
        correlations: Of "in" and "out" degree with authority, hub, PageRank and reversed PageRank.
        out_ratio_ks: The distance from each law of the out-ratios of vertices with over 20 arcs.
        degrees: The distributions of "in", "out", "total" (their sum) and "undirected" degree.
        top: The ten leading vertices by each score.
        vertices: Each vertex's degrees, out-ratio and scores.
        estimates: All of `measures`, by key.
        network: The component itself.
    """

    nodes: int
    arcs: int
    edges: int
    mean_degree: Estimate
    path_length: Estimate
    clustering: Estimate
    random_clustering: Estimate
    gamma_low_degree: Estimate
    correlations: dict[str, list[Estimate]]
    out_ratio_ks: dict[str, Estimate]
    degrees: dict[str, DegreeDistribution]
    out_ratios: OutRatios
    top: dict[str, list[Any]]
    vertices: Table = bulk()
    estimates: dict[str, Estimate] = bulk()
    network: Network = bulk()

    def row(self) -> dict[str, float]:
        """A row of Yamamoto and Yamazaki's Table 1."""
        return {name: getattr(self, name) for name in TABLE_ROW}

    def degree_table(self) -> Table:
        """The fits to each kind of degree."""
        rows = ({"degree": kind} | found.row() for kind, found in self.degrees.items())
        return Table.from_rows("Degree distributions", rows).explained(terms() | _FIT_TERMS)

    def top_table(self) -> Table:
        """The leading vertices by each score."""
        leaders = {score: list(map(str, labels)) for score, labels in self.top.items()}
        return Table("Highest scores", {"rank": range(1, min(_LEADERS, self.nodes) + 1)} | leaders)

    def summary(self) -> list[Table]:
        return [Table.from_rows("Largest component", [self.row()]).explained(terms())]


def component_settings(rng: Seed, workers: int | None, rewirings: int = 0) -> Settings:
    """A generator is left as it is, for the model's samples."""
    return Settings(seed=fixed_seed(deepcopy(rng)), workers=workers, shuffles=rewirings)


def measure_component(network: Network, settings: Settings, *, fits: bool = True) -> Component:
    """Measure the largest weakly connected component of any network, beside as many rewirings as the settings ask.

    Without `fits`, the degrees get no likelihood fits.
    """
    subject, named = NetworkSubject(network.largest_component(), settings), measures()
    rewired = evaluate(subject, [named[key] for key in _REWIRED], shuffles=settings.shuffles or 0).estimates
    estimates = by_key(values_of(subject, named.values()) | rewired)
    network, scores, (inward, outward) = subject.network, scores_of(subject), directed_degrees_of(subject)
    degrees = {"in": inward, "out": outward, "total": inward + outward, "undirected": network.degrees()}
    labels = network.labels[:]
    columns = {f"{kind}_degree": values for kind, values in degrees.items()}
    row: dict[str, Any] = {key: int(estimates[key]) if named[key].whole else estimates[key] for key in TABLE_ROW}
    return Component(
        **row,
        arcs=network.arc_count(),
        estimates=estimates,
        correlations=correlation_rows(estimates),
        out_ratio_ks=law_distances(estimates),
        degrees={kind: _degree_distribution(values, fits) for kind, values in degrees.items()},
        out_ratios=out_ratios(inward, outward),
        top={
            score: [labels[vertex] for vertex in np.argsort(-values, kind="stable")[:_LEADERS]]
            for score, values in scores.items()
        },
        vertices=Table("Vertices", {"label": labels, **columns, "out_ratio": outward / degrees["total"], **scores}),
        network=network,
    )
