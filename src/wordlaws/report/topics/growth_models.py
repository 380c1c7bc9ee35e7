"""The growth models of word networks."""

from collections.abc import Iterator
from dataclasses import replace

from wordlaws.report.figure import Figure
from wordlaws.report.page import Section, heading, sections
from wordlaws.report.topics.model_names import model_name, model_rule
from wordlaws.report.topics.network_curves import curve_figure, scatter_figure
from wordlaws.studies.growth_models import GrowthComparison

_OVERLAID = ("zipf", "degree_distribution", "clustering_by_degree", "repeated_bigrams")


def _findings(comparison: GrowthComparison) -> Iterator[str]:
    for figure, subject, form in (
        ("clustering", f"Grown to {comparison.tokens:,} tokens, the models' clustering", ".3f"),
        ("repeated_share", "The share of repeated bigrams", ".0%"),
    ):
        means = ", ".join(f"{run.means[figure].value:{form}} for {model_name(run.model)}" for run in comparison.runs)
        real = comparison.text[figure] if comparison.text else None
        against = "" if real is None or real.missing else f", against the text's {real.value:{form}}"
        yield f"{subject} is {means}{against}."


def _figures(comparison: GrowthComparison) -> Iterator[Figure]:
    caption = f"A model's line is its mean over {comparison.samples:,} sample{'s' * (comparison.samples > 1)}."
    for name in _OVERLAID:
        figure = curve_figure("models", name, comparison.curves[name], caption)
        yield replace(figure, title=f"Growth models: {figure.title.lower()}")
    for run in comparison.runs:
        shown = {label: table for label, table in comparison.scatters.items() if label in ("text", run.model)}
        yield scatter_figure("models_scatter", shown)


@sections.register
def _(comparison: GrowthComparison) -> list[Section]:
    rules = " ".join(model_rule(run.model) for run in comparison.runs)
    return [
        Section(
            "Growth models",
            findings=[" ".join(_findings(comparison))],
            text=[f"In these models the t-th new word brings m(t) edges. {rules}"],
            figures=list(_figures(comparison)),
            tables=comparison.summary(),
        )
    ]


@heading.register
def _(comparison: GrowthComparison) -> str:
    return "Growth of a word network" + (f", beside {comparison.origin.name}" if comparison.origin else "")
