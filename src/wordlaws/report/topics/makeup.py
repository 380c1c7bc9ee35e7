"""What the groups are made of: their documents' length, and their shares of those that are odd or left out."""

from dataclasses import replace

import numpy as np

from wordlaws.comparison.figures import FigureComparison
from wordlaws.comparison.significance.figure import Row
from wordlaws.report.figure import Figure
from wordlaws.report.page import Finding, Section
from wordlaws.report.phrases import label_of
from wordlaws.report.topics.groups import adjusted, means_figure, rows_of, size_of
from wordlaws.report.topics.trends import trend_finding

_MOST_FINDINGS = 2
_LEFT_OUT = "They are left out, so the measures describe only the rest."
# For each share: what its documents are or do, and what becomes of them.
_SHARES = {
    "empty": ("are empty or unreadable", _LEFT_OUT),
    "too_short": ("are too short to measure", _LEFT_OUT),
    "duplicated": ("are exact copies of another", "Copies stay in the measures of a set."),
    "looping": ("loop", "They stay in the measures."),
}
_TEXT = (
    "A group can differ in what cannot be measured, as a model does that refuses some of its prompts. So the groups "
    "are "
    "also compared in the length of their documents, and in their shares of empty, too short, copied and looping ones."
)


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def _share_finding(row: Row, picture: Figure) -> Finding:
    (state, fate), sides = (
        _SHARES[row["figure"]],
        [(row["group_mean"], row["group"]), (row["against_mean"], row["against"])],
    )
    (less, other), (more, group) = sorted(sides, key=lambda side: side[0])
    return Finding(
        f"In {group}, {_percent(more)} of the documents {state}, against {_percent(less)} in {other}.",
        f"That is more than chance ({adjusted(row['p_adjusted'])}). {fate}",
        picture,
    )


def _length_finding(row: Row, picture: Figure, *, is_cut: bool) -> Finding:
    means = f"They have {row['group_mean']:,.0f} words on average, against {row['against_mean']:,.0f}"
    return Finding(
        f"Documents are {'longer' if row['difference'] > 0 else 'shorter'} in {row['group']} than in {row['against']}.",
        f"{means}: a difference of {size_of(row, 'difference')}; {adjusted(row['p_adjusted'])})."
        + (" The measures are compared at equal length." if is_cut else ""),
        picture,
    )


def _findings(comparison: FigureComparison, pictures: dict[str, Figure]) -> list[Finding]:
    """For each figure in its order, the largest real difference, or else a real trend."""
    makeup, findings = comparison.makeup, []
    differences = [row for row in rows_of(makeup.differences) if row["differs"]]
    trends = {row["figure"]: row for row in rows_of(makeup.trends) if row["differs"]}
    for name in makeup.groups.terms:
        if rows := [row for row in differences if row["figure"] == name]:
            row, is_cut = max(rows, key=lambda row: abs(row["difference"])), comparison.length is not None
            is_share = name in _SHARES
            findings.append(
                _share_finding(row, pictures[name]) if is_share else _length_finding(row, pictures[name], is_cut=is_cut)
            )
        elif name in trends:
            label = f"The {label_of(name, makeup.groups.terms)}"
            observed = f"{trends[name]['observations']:,} observations"
            findings.append(
                trend_finding(trends[name], label, comparison.trend or "", comparison.trend_unit, observed, None)
            )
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
    tables = [table for table in makeup.in_brief() if "eta_squared" not in table.columns]
    section = Section(
        "Length, and what was left out",
        findings=_findings(comparison, pictures),
        text=[_TEXT],
        figures=list(pictures.values()),
        tables=tables,
    )
    return [section.folded(_MOST_FINDINGS)]
