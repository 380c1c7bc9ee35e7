"""Ensembles of the directed fitness model."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wordlaws.comparison.models import run_model
from wordlaws.core.errors import TooLittleData
from wordlaws.core.estimate import Estimate
from wordlaws.core.parallel import Seed, recorded_seed, workers_for
from wordlaws.core.recording import recorded
from wordlaws.core.results import Result, attempt, bulk
from wordlaws.core.tables import Table
from wordlaws.measures import Settings, Subject
from wordlaws.models import DirectedFitness
from wordlaws.models.fitness import OutRatioChoice, Weights
from wordlaws.stats.bins import BinnedLaw, binned_law
from wordlaws.stats.histogram import is_whole
from wordlaws.studies.compounds.component import (
    TABLE_ROW,
    Component,
    by_key,
    component_settings,
    correlation_rows,
    correlation_table,
    law_distances,
    measure_component,
    measures,
    terms,
)

DEFAULT_SAMPLES = 100
_LOW_WEIGHTS_BELOW = 1024


class FitnessEnsemble(Result, stored_as="fitness_ensemble"):
    """The measures of a `Component`, each the mean of `samples` networks, with their spread as `sd`.

    Attributes:
        correlations: A row for in-degree and one for out-degree.
        means, values: Every measure's mean, and its value in each sample.
    """

    c: float
    out_ratios: str
    samples: int
    nodes: Estimate
    edges: Estimate
    mean_degree: Estimate
    path_length: Estimate
    clustering: Estimate
    random_clustering: Estimate
    gamma_low_degree: Estimate
    correlations: list[list[Estimate]]
    out_ratio_ks: dict[str, Estimate]
    means: dict[str, Estimate] = bulk()
    values: Table = bulk()

    @property
    def label(self) -> str:
        """What tables and figures call it."""
        return f"model, {self.out_ratios}"

    def json_members(self) -> dict[str, Any]:
        spreads = [[mean.sd for mean in row] for row in self.correlations]
        return super().json_members() | {"correlations_sd": spreads}

    def rows(self) -> Iterator[dict[str, Any]]:
        """A row of Yamamoto and Yamazaki's Table 3, and one of its standard deviations."""
        means = {name: getattr(self, name) for name in TABLE_ROW}
        yield {"network": self.label} | means
        if self.samples > 1:
            yield {"network": f"{self.label}: sd"} | {name: mean.sd for name, mean in means.items()}

    def summary(self) -> list[Table]:
        return [Table.from_rows(f"Mean of {self.samples:,} samples", self.rows())]


def _sample_row(subject: Subject) -> list[float]:
    """The measures share their work, so this repeats none."""
    row = []
    for measure in measures().values():
        try:
            row.append(float(measure.compute(subject)))
        except TooLittleData:
            row.append(np.nan)
    return row


def _ensemble(model: DirectedFitness, samples: int, rng: Seed, workers: int | None) -> FitnessEnsemble:
    settings = Settings(workers=workers_for(len(model) + round(model.expected_degrees().sum() / 2), workers))
    run = run_model(model, len(model), list(measures().values()), settings, samples=samples, rng=rng, keep=_sample_row)
    means = by_key(run.means)
    row: dict[str, Any] = {name: means[name] for name in TABLE_ROW}
    return FitnessEnsemble(
        c=model.c,
        out_ratios=model.out_ratios,
        samples=samples,
        **row,
        correlations=list(correlation_rows(means).values()),
        out_ratio_ks=law_distances(means),
        means=means,
        values=Table("Samples", dict(zip(means, np.transpose(run.kept), strict=True))),
    )


class FitnessStudy(Result, stored_as="fitness_study"):
    """The directed fitness model on some weights.

    Attributes:
        model: The ensemble with parabolic out-ratios, or with those that were asked for.
        model_uniform: The ensemble with uniform out-ratios, unless others were asked for.
        importance: The distribution of the weights, with its exponent below 1,024.
        calibration: The expected mean degree against c.
        sample: One network of `model`, measured for the figures; None if it has no edge.
    """

    settings: dict[str, Any]
    model: FitnessEnsemble
    model_uniform: FitnessEnsemble | None
    expected_mean_degree: float
    importance: BinnedLaw
    calibration: Table
    sample: Component | None = bulk()

    def ensembles(self) -> list[FitnessEnsemble]:
        """The one or two ensembles."""
        return [self.model, *filter(None, [self.model_uniform])]

    def rows(self) -> list[dict[str, Any]]:
        """The model's rows of Yamamoto and Yamazaki's Table 3."""
        return [row for ensemble in self.ensembles() for row in ensemble.rows()]

    def caption(self) -> str:
        """The model's size and coefficient, in words."""
        return f"{self.model.samples:,} samples, {self.settings['weights']:,} weights, c = {self.model.c:.4g}"

    def correlation_table(self) -> Table:
        """Yamamoto and Yamazaki's Table 4, as means over the samples."""
        means = {each.label: correlation_rows(each.means) for each in self.ensembles()}
        return correlation_table("Correlations of degree with scores, in the model", means)

    def spread_table(self) -> Table:
        """Every measure's mean, standard deviation and central 95% over the samples."""
        rows = (
            {"network": each.label, "figure": name, "mean": mean, "sd": mean.sd}
            | dict(zip(("low", "high"), mean.interval or (None, None), strict=True))
            for each in self.ensembles()
            for name, mean in each.means.items()
        )
        return Table.from_rows("Mean, spread and central 95% of the samples", rows).explained(terms())

    def summary(self) -> list[Table]:
        return [
            Table.from_rows(f"Directed fitness model ({self.caption()})", self.rows()).explained(terms()),
            self.correlation_table(),
        ]

    def tables(self) -> dict[str, Table]:
        samples = {f"samples_{each.out_ratios}": each.values for each in self.ensembles()}
        return {
            "model": self.summary()[0],
            "model_correlations": self.correlation_table(),
            "model_spreads": self.spread_table(),
            "calibration": self.calibration,
        } | samples


@recorded
def study_fitness(
    weights: Weights,
    *,
    mean_degree: float | None = None,
    c: float | None = None,
    out_ratios: OutRatioChoice | None = None,
    samples: int = DEFAULT_SAMPLES,
    rng: Seed = 0,
    workers: int | None = None,
) -> FitnessStudy:
    """Calibrate `DirectedFitness` and measure an ensemble of it.

    Without `out_ratios` there are two ensembles, parabolic and uniform, as in Yamamoto and Yamazaki's Table 3.

    c solves Σ E[kᵢ] / Σ (1 − exp(−E[kᵢ])) = `mean_degree`, that of the nodes that get an edge. A sample is the largest
    component, whose own comes out about 0.1 higher on character counts, and 0.2 higher at a target of 3. It is drawn by
    sorting the weights and skipping geometrically, after Miller and Hagberg. The exponent of the importance is fitted
    as γ is, below 1,024; weights that are not whole numbers are taken in units of the smallest.
    """
    first = "parabolic" if out_ratios is None else out_ratios
    model = DirectedFitness(weights, mean_degree=mean_degree, c=c, out_ratios=first)
    uniform = DirectedFitness(weights, c=model.c, out_ratios="uniform") if out_ratios is None else None
    # The bins are for counts, so other weights are taken in units of the smallest.
    counts = model.weights if is_whole(model.weights) else np.rint(model.weights / model.weights[-1])
    settings = {"weights": len(model), "target_mean_degree": mean_degree, "samples": samples}
    return FitnessStudy(
        settings=settings | {"seed": recorded_seed(rng)},
        model=_ensemble(model, samples, rng, workers),
        model_uniform=None if uniform is None else _ensemble(uniform, samples, rng, workers),
        expected_mean_degree=model.expected_mean_degree(),
        importance=binned_law(counts, below=_LOW_WEIGHTS_BELOW),
        calibration=model.calibration_curve(),
        sample=attempt(
            lambda: measure_component(model.sample(rng=rng), component_settings(rng, workers), fits=False), "sample", {}
        ),
    )
