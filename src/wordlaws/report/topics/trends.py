"""Figures along a trend."""

from collections.abc import Mapping

import numpy as np

from wordlaws.comparison.figures import FigureComparison
from wordlaws.comparison.plan import pooling_notes
from wordlaws.comparison.significance.figure import Row
from wordlaws.comparison.significance.groups import GroupComparison
from wordlaws.core.tables import Table, Term
from wordlaws.report.figure import Figure
from wordlaws.report.page import Finding, Section
from wordlaws.report.phrases import counted, label_of, share_of, subject_of
from wordlaws.report.series import Axis, Series, by_group
from wordlaws.report.topics.groups import adjusted, by_effect, is_of_set, rows_of, sampled_as, size_of, tested_among
from wordlaws.stats.observations import Floats
from wordlaws.stats.smoothing import Course

_PLAIN_TO_THE_EYE = 0.5
_UNITS = ("year", "decade", "month", "week", "day", "step", "epoch", "generation", "grade", "level")
_GOING = {1: "rise", 0: "stay nearly flat", -1: "fall"}
BAND = "The band is the smoother's 95% interval. "
SMOOTHER = (
    "The smoother fits local straight lines under Gaussian weights, whose standard deviation is a sixteenth of the "
    "range, or more where places are sparse. A line was said to mislead where two joined lines fit clearly better, "
    "or where two fifths of it lie outside the smoother's band."
)
_METHOD = (
    "Each slope is that of the least-squares line through the mean at each place{}. "
    "Its error is the most cautious of a jackknife over the observations and, unless the means move one way "
    "throughout, two that allow for neighbours being alike: from the residuals' autocorrelation, and from the means of "
    "eight contiguous runs. The slopes' p-values are adjusted for the number of tests (Holm, 1979)."
)


def trend_finding(row: Row, label: str, along: str, per: str | None, observed: str, picture: Figure | None) -> Finding:
    """A real trend in the figure that is called `label`. `per` is the unit of a column of dates."""
    verb = "rises" if row["slope"] > 0 else "falls"
    step = f" per {per or along}" if per or along.casefold() in _UNITS else f" per unit of {along}"
    return Finding(
        f"{label} {verb} with {along}.",
        f"It {verb} by {size_of(row, 'slope', step)}; r = {row['r']:.2f}; {adjusted(row['p_adjusted'])}; {observed}).",
        picture,
        [row["figure"]],
    )


def _tally(changing: int, tested: int) -> str:
    steady = tested - changing
    rest = {0: "", 1: ", and none in the other"}.get(steady, f", and none in the other {steady}")
    return f"There is a clear trend in {share_of(changing, tested, 'measure')}{rest}." if tested > 1 else ""


def trend_findings(
    comparison: GroupComparison, along: str, unit: str, most: int, pictures: Mapping[str, Figure]
) -> list[str]:
    """The strongest real trends, or that there is none. That of a set comes first, as no document shows it."""
    rows = rows_of(comparison.trends)
    set_size = getattr(comparison, "trend_set_size", None) or getattr(comparison, "set_size", None)
    if not (tested := tested_among(rows)):
        return [f"No trend could be tested: {row['untested']}." for row in rows[:1]]

    def is_set(row: Row) -> bool:
        return bool(set_size) and is_of_set(row["figure"])

    def observed(row: Row) -> str:
        if set_size and is_set(row):
            return sampled_as(set_size)
        return f"the test takes each of {counted(row['observations'], unit)} as one observation"

    def finding(row: Row) -> Finding:
        label = subject_of(row["figure"], comparison.trends.terms, opening=not is_set(row))
        label = f"In the documents taken as a set, {label}" if is_set(row) else label
        per = getattr(comparison, "trend_unit", None)
        return trend_finding(row, label, along, per, observed(row), pictures.get(row["figure"]))

    of_sets = [row for row in tested if row["differs"] and is_set(row)]
    others = sorted((row for row in tested if row["differs"] and not is_set(row)), key=lambda row: -abs(row["r"]))
    if real := [*of_sets[:1], *others, *of_sets[1:]]:
        first, *rest = map(finding, real[:most])
        tally = _tally(len(real), len(tested))
        return [Finding(first.answer, f"{first.evidence} {tally}", first.figure, first.measures), *rest]
    closest = max(tested, key=lambda row: abs(row["r"]))
    subject = subject_of(closest["figure"], comparison.trends.terms, opening=True)
    said = f"None of the {len(tested)} measures changes" if len(tested) > 1 else f"{subject} does not change"
    evidence = f"Here {observed(closest)}."
    if abs(closest["r"]) >= _PLAIN_TO_THE_EYE:
        doubt = "It may well have changed, but a" if closest["p_adjusted"] < 1 else "A"
        evidence += (
            f" {subject} follows it {'most ' if len(tested) > 1 else ''}closely "
            f"(r = {closest['r']:.2f}; {adjusted(closest['p_adjusted'])}). "
            f"{doubt} series whose neighbours are alike can drift so far without a trend."
        )
    said += f" with {along} by more than chance."
    is_named = len(tested) == 1 or abs(closest["r"]) >= _PLAIN_TO_THE_EYE
    return [Finding(said, evidence, pictures.get(closest["figure"]), [closest["figure"]] if is_named else [])]


def smoother_series(course: Course | None, least: float = -np.inf) -> list[Series]:
    """The smoother with its band, which goes no lower than is possible."""
    if course is None:
        return []
    x, y, low, high = course.smoothed()
    return [
        Series("smoother", x, np.maximum(y, least), "band", low=np.maximum(low, least), high=np.maximum(high, least))
    ]


def bend_sentence(course: Course | None) -> str:
    """How the values go, if a straight line would mislead."""
    if course is None or not ((bend := course.bend()) or course.leaves_line()):
        return ""
    if not (bend and bend.tells_all):
        return "A straight line would mislead: the values change course, as the smoother shows."
    # A bend is placed only roughly.
    place = f"{round(bend.place, -int(np.log10(np.ptp(course.places) / 20) // 1)):g}"
    before, after = _GOING[bend.before], _GOING[bend.after]
    if bend.before == bend.after:
        after += " faster" if bend.is_steeper_after else " more slowly"
    return f"A straight line would mislead: the values {before} until about {place}, and then {after}."


def along_axis(name: str, unit: str | None, places: Floats) -> Axis:
    """The axis of a trend."""
    if unit == "day":
        return Axis(f"{name}, in days from the first")
    # Places of up to four digits may be years, whatever their column is called.
    return Axis(name, plain=bool(np.nanmax(places) < 10_000))


def _course(comparison: FigureComparison, figure: str) -> Course | None:
    documents = comparison.documents
    if figure not in documents.columns:
        return None
    return Course.of(np.asarray(documents["trend"], float), np.asarray(documents[figure], float))


def _dots(comparison: FigureComparison, figure: str) -> tuple[list[Series], str]:
    documents = comparison.documents
    if figure in documents.columns:
        dots = by_group(documents["group"], documents["trend"], documents[figure], documents["document"])
        return dots, "documents, each at the value of its joined text" if comparison.is_joined else "documents"
    sets = comparison.sets_along_trend or Table("", {"figure": [], "trend": [], "value": []})
    own = sets.taken(np.flatnonzero(np.array(sets["figure"], object) == figure))
    return [Series("", own["trend"].astype(float), own["value"].astype(float))], "sets of one size"


def _trend_figure(comparison: FigureComparison, row: Row, terms: Mapping[str, Term]) -> Figure:
    figure = row["figure"]
    series, dots = _dots(comparison, figure)
    series += smoother_series(course := _course(comparison, figure))
    if not np.isnan(row["intercept"]):
        ends = np.array([np.nanmin(comparison.documents["trend"]), np.nanmax(comparison.documents["trend"])])
        series.append(
            Series("trend", ends, row["intercept"] + row["slope"] * ends, "line" if row["differs"] else "dashed")
        )
    verdict = "more than chance" if row["differs"] else "not tested" if row["untested"] else "within chance"
    return Figure(
        f"trend_{figure}",
        f"{label_of(figure, terms, opening=True)} by {comparison.trend}",
        along_axis(comparison.trend or "", comparison.trend_unit, comparison.documents["trend"]),
        Axis(label_of(figure, terms)),
        series,
        caption=f"Dots are {dots}. The slope is {verdict}. {BAND * bool(course)}{bend_sentence(course)}".strip(),
    )


def _with_cautions(finding: Finding, comparison: FigureComparison) -> Finding:
    pooled = pooling_notes(comparison.documents["group"], comparison.documents["trend"])
    bends = (bend_sentence(_course(comparison, name)) for name in finding.measures)
    return Finding(
        finding.answer, " ".join([finding.evidence, *filter(None, bends), *pooled]), finding.figure, finding.measures
    )


def trends_section(comparison: FigureComparison, most: int) -> Section:
    """Each figure's trend, with at most so many findings."""
    trends = comparison.trends
    rows = {row["figure"]: row for row in rows_of(trends)}
    pictures = {
        name: _trend_figure(comparison, rows[name], trends.terms) for name in by_effect(trends, lambda row: row["r"])
    }
    findings = trend_findings(comparison, comparison.trend or "", comparison.trend_observation or "", most, pictures)
    findings = [_with_cautions(Finding.of(finding), comparison) for finding in findings]
    design = (
        f"Trends along {comparison.trend} were tested in {counted(len(trends), 'measure')}, with each "
        f"{comparison.trend_observation} as one observation."
    )
    figures = list(pictures.values())
    method = _METHOD.format(", taken within the paired documents" if comparison.paired_by else "")
    methods = [method, SMOOTHER] if any(_course(comparison, name) for name in pictures) else [method]
    return Section(
        "Trends", findings=findings, text=methods, methods=[design, *methods], figures=figures, tables=[trends]
    )
