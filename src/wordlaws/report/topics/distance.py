"""The groups' distances from a reference: their ranking, what makes them up, and their course along a trend."""

import numpy as np

from wordlaws.comparison.figures import FigureComparison
from wordlaws.comparison.significance.energy import BLOCKS, PERMUTATIONS
from wordlaws.comparison.significance.figure import Row
from wordlaws.comparison.significance.verdicts import ALPHA
from wordlaws.comparison.vectors import TRAITS
from wordlaws.core.estimate import Estimate
from wordlaws.core.notes import some_of
from wordlaws.core.tables import Table
from wordlaws.report.figure import Figure
from wordlaws.report.page import Finding, Section
from wordlaws.report.phrases import listed, p_value, with_interval
from wordlaws.report.series import Axis, Series
from wordlaws.report.topics.groups import adjusted, rows_of
from wordlaws.report.topics.trends import along_axis, trend_finding
from wordlaws.stats import fit_line

_PARTS_NAMED, _PARTS_DRAWN, _MOST_GROUPS_DRAWN = 3, 5, 8
_NAMES = Axis(None, categories=True)
_SCOPE = (
    "The distance measures the surface of text. It knows nothing of truth or meaning, and is no detector of who wrote "
    "one document. Two samples of one source lie at about zero, and by chance a little below it."
)
_METHOD = (
    f"Each document, even an empty one, had {len(TRAITS)} measures of its surface, scaled by the reference's "
    "standard deviation and compressed by the inverse hyperbolic sine. A distance is the sum of the measures' unbiased "
    f"Cramér distances, which is half a city-block energy distance. Its 95% interval is from a jackknife over {BLOCKS} "
    f"blocks of observations, and its p-value from {PERMUTATIONS} permutations. The groups were split into ranks "
    "at the widest gaps, until the jackknife told no two groups of one rank apart, with the p-values adjusted for the "
    "number of pairs (Holm, 1979)."
)


def distance_of(row: Row) -> str:
    """A row's distance with its interval."""
    return with_interval(Estimate(row["distance"], (row["low"], row["high"])))


def name_of(comparison: FigureComparison, row: Row) -> str:
    """Whose distance a row has: a group's or, along a trend, such as "base at step 8000"."""
    place = f"{comparison.trend} {row['trend']:.{6 if comparison.trend_unit else 12}g}" if "trend" in row else None
    return " at ".join(filter(None, (row["group"], place)))


def _parts_of(comparison: FigureComparison, group: str) -> list[Row]:
    assert comparison.distance_parts
    return [row for row in rows_of(comparison.distance_parts) if row["group"] == group]


def largest_parts(comparison: FigureComparison, group: str) -> str:
    """A sentence on the largest parts of a group's distance, with the way that the group lies in each measure."""
    first, *others = _parts_of(comparison, group)[:_PARTS_NAMED]
    named = [
        f"{TRAITS[row['figure']].label.lower()} ({'higher' if row['shift'] > 0 else 'lower'}; adds {row['part']:#.2g})"
        for row in (first, *(row for row in others if row["part"] > first["part"] / 4))
    ]
    return f"What adds most to its distance: {listed(named)}."


def _parts_finding(comparison: FigureComparison, group: str) -> Finding:
    rows = _parts_of(comparison, group)[:_PARTS_DRAWN]
    labels = [TRAITS[row["figure"]].label for row in rows]
    bars, axis = [Series("", [row["part"] for row in rows], labels, "bar")], Axis("part of the distance", zero=True)
    picture = Figure("distance_largest_parts", f"The largest parts for {group}", axis, _NAMES, bars)
    answer = f"The group {group} departs from {comparison.reference} most in {labels[0].lower()}."
    return Finding(answer, largest_parts(comparison, group), picture)


def _ranking_findings(comparison: FigureComparison, rows: list[Row], picture: Figure) -> list[Finding]:
    """Which group is nearest, and what sets apart the furthest that differs."""
    reference, first = comparison.reference, rows[0]
    nearest = [row["group"] for row in rows if row["rank"] == 1]
    differing = [row for row in rows if row["p_value"] < ALPHA]
    if len(rows) == 1 and differing:
        answer = f"The group {first['group']} lies further from {reference} than chance would put it."
    elif len(rows) == 1:
        answer = f"The group {first['group']} cannot be told from {reference} by its distance."
    elif len(nearest) == 1:
        answer = f"Of the {len(rows):,} other groups, {first['group']} is nearest to {reference}."
    else:
        answer = f"Of the {len(rows):,} other groups, these tie for nearest to {reference}: {some_of(nearest)}."
    evidence = (
        f"The distance of {first['group']} is {distance_of(first)}, with {p_value(first['p_value'])}, over "
        f"{first['observations']:,} observations."
    )
    if len(rows) > 1:
        verdict = "differs" if first["p_value"] < ALPHA else "cannot be told"
        why = f" {largest_parts(comparison, first['group'])}" if first["p_value"] < ALPHA else ""
        evidence += f" So it {verdict} from {reference}.{why}"
    if len(nearest) < len(rows):
        evidence += f" The furthest group is {rows[-1]['group']}, at {distance_of(rows[-1])}."
    return [Finding(answer, evidence, picture), *(_parts_finding(comparison, row["group"]) for row in differing[-1:])]


def _ranking_figures(comparison: FigureComparison, rows: list[Row]) -> list[Figure]:
    groups, distances, low, high = ([row[key] for row in rows] for key in ("group", "distance", "low", "high"))
    title = f"Distance from {comparison.reference}"
    points = [Series("", distances, groups, low=low, high=high)]
    # The furthest groups have the largest parts, and the furthest of all sets their order.
    drawn = {group: _parts_of(comparison, group) for group in groups[::-1][:_MOST_GROUPS_DRAWN]}
    parts = [
        Series(group, [row["part"] for row in own], [TRAITS[row["figure"]].label for row in own])
        for group, own in drawn.items()
    ]
    caption = "A group's parts add up to its distance."
    if len(drawn) < len(groups):
        caption += f" These are the {len(drawn)} furthest groups; the table has all."
    return [
        Figure("distance", title, Axis("distance", zero=True), _NAMES, points, caption="Bars are 95% intervals."),
        Figure(
            "distance_parts", "What makes up each distance", Axis("part", zero=True), _NAMES, parts, caption=caption
        ),
    ]


def _trend_figure(comparison: FigureComparison, along: Table) -> Figure:
    series = []
    for group in dict.fromkeys(along["group"]):
        own = [row for row in rows_of(along) if row["group"] == group]
        x, y, low, high = ([row[key] for row in own] for key in ("trend", "distance", "low", "high"))
        series += [Series(group or "", x, y, "line"), Series(group or "", x, y, low=low, high=high)]
    return Figure(
        "trend_distance",
        f"Distance from {comparison.reference} by {comparison.trend}",
        along_axis(comparison.trend or "", comparison.trend_unit, np.array(along["trend"])),
        Axis("distance", zero=True),
        series,
        caption="Bars are 95% intervals.",
    )


def _is_straight(places: list[Row]) -> bool:
    """Whether a straight line passes each place within the width of its interval."""
    x, y, low, high = (np.array([row[key] for row in places]) for key in ("trend", "distance", "low", "high"))
    line = fit_line(x, y)
    return bool(np.all(abs(y - line.intercept - line.slope * x) <= high - low))


def _trend_finding(comparison: FigureComparison, along: Table, trends: Table, picture: Figure) -> Finding:
    """The clearest trend, or that there is none; and the furthest place, as no slope shows a sudden collapse."""
    top = max(rows_of(along), key=lambda row: row["distance"])
    furthest = f"The largest distance is that of {name_of(comparison, top)}, {distance_of(top)}."
    row = min(rows_of(trends), key=lambda row: np.nan_to_num(row["p_adjusted"], nan=2))
    whose = "" if row["group"] is None else f" of {row['group']}"
    label, observed = f"The distance{whose} from {comparison.reference}", f"{row['places']:,} places"
    if row["differs"]:
        trend, unit = comparison.trend or "", comparison.trend_unit
        found = trend_finding(row | {"figure": "distance"}, label, trend, unit, observed, picture)
        unsteady = f"It does not move steadily, so a rate would mislead ({adjusted(row['p_adjusted'])}; {observed})."
        is_steady = _is_straight([place for place in rows_of(along) if place["group"] == row["group"]])
        return Finding(found.answer, f"{found.evidence if is_steady else unsteady} {furthest}", picture, found.measures)
    evidence = f"It has {observed}" + (
        ", too few for a test." if row["untested"] else f" ({adjusted(row['p_adjusted'])})."
    )
    return Finding(f"{label} shows no clear trend with {comparison.trend}.", f"{evidence} {furthest}", picture)


def distance_sections(comparison: FigureComparison) -> list[Section]:
    """A clear trend leads, and else the ranking. Nothing if no group or place has a distance."""
    findings, figures = list[Finding](), list[Figure]()
    if comparison.distance_along_trend and comparison.distance_trends:
        along = comparison.distance_along_trend.taken(np.isfinite(comparison.distance_along_trend["distance"]))
        figures.append(_trend_figure(comparison, along))
        findings.append(_trend_finding(comparison, along, comparison.distance_trends, figures[0]))
    if comparison.ranking and (rows := [row for row in rows_of(comparison.ranking) if row["rank"]]):
        pictures = _ranking_figures(comparison, rows)
        ranked = _ranking_findings(comparison, rows, pictures[0])
        has_trend = comparison.distance_trends and any(comparison.distance_trends["differs"])
        findings = findings + ranked if has_trend else ranked + findings
        figures += pictures
    if not findings:
        return []
    tables = list(comparison.distance_tables().values())
    section = Section(
        "Distance", findings=findings, text=[_SCOPE, _METHOD], figures=figures, tables=tables, methods=[_METHOD]
    )
    # Along a trend, the page's few findings are needed for the measures that change.
    return [section.folded(1) if comparison.distance_trends else section]
