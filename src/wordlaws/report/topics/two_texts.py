"""One text against another, on the scorecard."""

from dataclasses import replace

from wordlaws.report.figure import Figure
from wordlaws.report.page import Section, heading, sections
from wordlaws.report.phrases import label_of
from wordlaws.report.series import Axis, Series
from wordlaws.report.topics.comparison import figure_sections
from wordlaws.studies.models.two_texts import TextComparison


def _deviations_figure(texts: TextComparison) -> Figure:
    terms, series = texts.comparison.groups.terms, []
    rows = texts.comparison.differences.to_dicts()
    for label, verdict in (("differs", True), ("within chance", False)):
        own = [row for row in rows if row["differs"] == verdict and texts.first[row["figure"]]]
        value, low, high = (
            [None if row[key] is None else 100 * row[key] / abs(texts.first[row["figure"]]) for row in own]
            for key in ("difference", "low", "high")
        )
        series.append(Series(label, value, [label_of(row["figure"], terms) for row in own], low=low, high=high))
    axes = Axis("second text against first, %", zero=True), Axis(None, categories=True)
    caption = f"How far {texts.names[1]} lies above or below {texts.names[0]}, with intervals."
    return Figure("differences", "Differences at equal length", *axes, series, caption=caption)


@sections.register
def _(texts: TextComparison) -> list[Section]:
    tested, *others = figure_sections(texts.comparison, most=5)
    average = (
        f"Chance included, {texts.names[1]} lies {texts.error:.1%} from {texts.names[0]} on average over the nine "
        f"statistics, and {texts.unfitted_error:.1%} over the further ones."
    )
    return [
        replace(
            tested,
            title="Scorecard",
            findings=[*tested.findings, average],
            text=[*texts.notes, *tested.text],
            figures=[_deviations_figure(texts), *tested.figures],
            tables=texts.summary(),
        ),
        *others,
    ]


@heading.register
def _(texts: TextComparison) -> str:
    return f"{texts.names[1]} against {texts.names[0]}"
