"""The growth models of word networks: simulated, and laid over a text."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wordlaws.comparison.models import ModelRun, run_model, sample_subject, side_by_side
from wordlaws.core.errors import InputError, TooLittleData, check_count
from wordlaws.core.estimate import Estimate
from wordlaws.core.parallel import Seed, fixed_seed, generator
from wordlaws.core.recording import recorded
from wordlaws.core.results import Result, bulk
from wordlaws.core.tables import Table
from wordlaws.laws.repetition import bigrams_of
from wordlaws.laws.word_network import local_clustering_of, network_of
from wordlaws.measures import (
    Settings,
    Subject,
    chosen,
    values_of,
)
from wordlaws.models.accelerated import MOST_TOKENS, AcceleratedGrowth, DorogovtsevMendes
from wordlaws.models.attachment import HubAttachment, LocalAttachment
from wordlaws.readers.given import TextLike, as_text
from wordlaws.studies.networks.curves import curve_tables, structure_curves
from wordlaws.text import Origin

GROWTH_MODELS: tuple[type[AcceleratedGrowth[Any]], ...] = (DorogovtsevMendes, LocalAttachment, HubAttachment)
PAPER_VERTICES = 8992

# Masucci and Rodgers judge their models by these.
_SCORECARD = (
    "vertices clustering reciprocity repeated_share new_bigram_share degree_exponent zipf_slope hub_share "
    "hub_edge_share clustering_crossover neighbour_crossover"
).split()


class GrowthComparison(Result, stored_as="growth_comparison"):
    """Growth models at one length, beside a text if there is one.

    Attributes:
        text: The text's own values.
        curves: The binned curves, with a column for the text and for each model's mean.
        scatters: The frequency and clustering of each vertex of the text, and of one sample of each model.
    """

    tokens: int
    samples: int
    text: dict[str, Estimate] | None
    runs: tuple[ModelRun, ...]
    curves: dict[str, Table] = bulk()
    scatters: dict[str, Table] = bulk()
    origin: Origin | None
    settings: dict[str, Any]

    def _parameters(self) -> Table:
        return Table.from_rows("Parameters", ({"model": run.model, **run.parameters} for run in self.runs))

    def summary(self) -> list[Table]:
        title = f"Growth models at {self.tokens:,} tokens, mean of {self.samples:,} sample" + "s" * (self.samples > 1)
        versions = ({"text": self.text} if self.text else {}) | {run.model: run.means for run in self.runs}
        return [side_by_side(title, chosen(_SCORECARD), versions), self._parameters()]

    def tables(self) -> dict[str, Table]:
        means, parameters = self.summary()
        return {"means": means, "parameters": parameters, **self.curves}


def _scatter(subject: Subject) -> Table:
    subject = subject.with_marks()
    columns = {"frequency": network_of(subject).frequencies(), "out_clustering": local_clustering_of(subject)}
    return Table("Vertices", columns)


def grow_beside(
    text: Subject | None,
    settings: Settings,
    samples: int,
    models: Sequence[AcceleratedGrowth[Any]] | None = None,
    size: int | None = None,
) -> GrowthComparison:
    """`simulate_growth`, beside a text that is being measured already."""
    if text is not None and not text.size():
        raise TooLittleData(f"{text.text.origin.name}: holds no tokens")
    if models is None:
        models = [kind.from_bigrams(bigrams_of(text.with_marks())) if text else kind() for kind in GROWTH_MODELS]
    if (
        not isinstance(models, Sequence)
        or not models
        or not all(isinstance(each, AcceleratedGrowth) for each in models)
    ):
        raise InputError("give a list of DorogovtsevMendes, LocalAttachment or HubAttachment models")
    if size is None:
        size = text.size() if text else models[0].tokens_for(PAPER_VERTICES)
    check_count("the number of tokens", size, least=2, most=MOST_TOKENS)
    measures, random = chosen(_SCORECARD), generator(settings.seed)
    curves, scatters = ({"text": [structure_curves(text)]}, {"text": _scatter(text)}) if text else ({}, {})
    runs: list[ModelRun] = []
    for model in models:
        label = f"{model.name} {len(runs) + 1}" if model.name in curves else model.name
        run = run_model(model, size, measures, settings, samples=samples, rng=random, keep=structure_curves)
        runs.append(replace(run, model=label))
        curves[label], scatters[label] = run.kept, _scatter(sample_subject(model, size, settings, random))
    return GrowthComparison(
        tokens=size,
        samples=samples,
        text=values_of(text, measures) if text else None,
        runs=tuple(runs),
        curves=curve_tables(curves),
        scatters=scatters,
        origin=text.text.origin if text else None,
        settings={"samples": samples, "seed": settings.seed},
    )


@recorded
def simulate_growth(
    models: Sequence[AcceleratedGrowth[Any]] | None = None,
    *,
    text: TextLike | None = None,
    size: int | None = None,
    samples: int = 20,
    rng: Seed = 0,
    workers: int | None = None,
) -> GrowthComparison:
    """Sample growth models and measure their networks, beside that of `text` if it is given.

    Each model starts from a chain of 20 words. The t-th word brings m(t) edges, rounded up or down at random, and no
    word links to itself. The samplers are exact, and take time close to linear in the length.

    Args:
        models: By default all three, fitted to the text, or without one as Masucci and Rodgers print them.
        size: The tokens in a sample. By default those of the text, or else the number at which the first
            model has the 8,992 vertices of their novel.
    """
    settings = Settings(seed=fixed_seed(rng), workers=workers)
    return grow_beside(None if text is None else Subject(as_text(text), settings), settings, samples, models, size)
