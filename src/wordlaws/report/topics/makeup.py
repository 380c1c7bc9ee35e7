"""What the groups are made of: their documents' length, and their shares of those that are odd or left out."""

from dataclasses import replace

import numpy as np

from wordlaws.comparison.figures import FigureComparison
from wordlaws.comparison.makeup import SHORTEST_COPY
from wordlaws.comparison.significance.figure import Row
from wordlaws.core.estimate import format_number
from wordlaws.report.figure import Figure
from wordlaws.report.page import Finding, Section
from wordlaws.report.phrases import label_of
from wordlaws.report.topics.groups import (
    ADJUSTED,
    TEST_OF_GROUPS,
    TEST_OF_PAIRS,
    adjusted,
    among_pairs,
    means_figure,
    rows_of,
    size_of,
)
from wordlaws.report.topics.trends import trend_finding

_ROOM = 2
_LEFT_OUT = "They are left out, so the measures describe only the rest."
# For each share: what its documents are or do, and what becomes of them.
_SHARES = {
    "empty": ("are empty or unreadable", _LEFT_OUT),
    "too_short": ("are too short to measure", _LEFT_OUT),
    "duplicated": (
        "are exact copies of another",
        f"That counts copies of {SHORTEST_COPY} words or more within a group. They stay in the measures of a set.",
    ),
    "looping": ("loop", "They stay in the measures."),
}
_METHOD = (
    "Documents' lengths, and the shares of empty, short, copied and looping ones, were tested like the measures, but "
    "the shares never by permutation."
)
_TEXT = (
    "A group can differ in what cannot be measured, as a model does that refuses some of its prompts. So the groups "
    "are also compared in the length of their documents, and in their shares of empty, too short, copied and looping "
    "ones."
)


def _percent(share: float) -> str:
    if 0 < share < 0.001:
        return f"{format_number(100 * share, 2)}%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def _averaged(comparison: FigureComparison) -> str:
    """Where documents are nested, a group's mean is that of its nests' means."""
    return "" if comparison.observation in ("document", "pair") else f", for the average {comparison.observation}"


def _share_finding(comparison: FigureComparison, row: Row, picture: Figure) -> Finding:
    state, fate = _SHARES[row["figure"]]
    sides = (row["group_mean"], row["group"]), (row["against_mean"], row["against"])
    (less, other), (more, group) = sorted(sides, key=lambda side: side[0])
    share = f"{_averaged(comparison)}, {_percent(more)} of the documents"
    if comparison.is_joined and row["figure"] == "too_short":  # an observation loses all its documents or none
        share = f", {_percent(more)} of the joined texts, one for each {comparison.observation},"
    return Finding(
        f"In {group}{share} {state}, against {_percent(less)} in {other}{among_pairs(comparison.makeup, row)}.",
        f"That is more than chance ({adjusted(row['p_adjusted'])}). {fate}",
        picture,
    )


def _length_finding(comparison: FigureComparison, row: Row, picture: Figure) -> Finding:
    decimals = 0 if abs(row["difference"]) >= 10 else 1
    own, others = (f"{mean:,.{decimals}f}" for mean in (row["group_mean"], row["against_mean"]))
    side = "longer" if row["difference"] > 0 else "shorter"
    is_cut = comparison.length is not None and comparison.has_measured_documents()
    return Finding(
        f"Documents are {side} in {row['group']} than in {row['against']}{_averaged(comparison)}.",
        f"They have {own} words on average, against {others}{among_pairs(comparison.makeup, row)}: a difference of "
        f"{size_of(row, 'difference')}; {adjusted(row['p_adjusted'])})."
        + (" The measures are compared at equal length." if is_cut else ""),
        picture,
    )


def _findings(comparison: FigureComparison, pictures: dict[str, Figure]) -> dict[str, Finding]:
    """For each figure in its order, the largest real difference, or else a real trend."""
    makeup, findings = comparison.makeup, {}
    differences = [row for row in rows_of(makeup.differences) if row["differs"]]
    trends = {row["figure"]: row for row in rows_of(makeup.trends) if row["differs"]}
    for name in makeup.groups.terms:
        if rows := [row for row in differences if row["figure"] == name]:
            finding = _share_finding if name in _SHARES else _length_finding
            findings[name] = finding(comparison, max(rows, key=lambda row: abs(row["difference"])), pictures[name])
        elif row := trends.get(name):
            label, observed = f"The {label_of(name, makeup.groups.terms)}", f"{row['observations']:,} observations"
            findings[name] = trend_finding(row, label, comparison.trend or "", comparison.trend_unit, observed, None)
    return findings


def makeup_sections(comparison: FigureComparison) -> list[Section]:
    """Nothing if none of it could be tested, as between single texts."""
    makeup = comparison.makeup
    if not np.isfinite([*makeup.differences["p_value"], *makeup.trends["p_value"]]).any():
        return []
    pictures = {
        name: replace(means_figure(makeup, name, comparison.documents), name=f"makeup_{name}")
        for name in dict.fromkeys(makeup.differences["figure"])
    }
    if comparison.is_joined and (short := pictures.get("too_short")):
        share = "share of joined texts too short"
        pictures["too_short"] = replace(short, title=f"{share.capitalize()} by group", x=replace(short.x, title=share))
    tables = [table for table in makeup.in_brief() if "eta_squared" not in table.columns]
    findings = _findings(comparison, pictures)
    tests = [TEST_OF_PAIRS if comparison.paired_by else TEST_OF_GROUPS] if len(makeup.differences) else []
    section = Section(
        "Length, and what was left out",
        findings=list(findings.values()),
        text=[_TEXT],
        methods=[_METHOD, *tests, ADJUSTED] if findings else [],
        figures=list(pictures.values()),
        tables=tables,
    )
    # Every share leads. The length, which comes last and often follows from them, does so only if there is room.
    return [section.folded(max(len(findings.keys() & _SHARES), _ROOM))]
