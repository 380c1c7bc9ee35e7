"""Documents by Delta: their map, their tree, and the groups that they lie nearest to."""

from collections import Counter
from dataclasses import replace

import numpy as np

from wordlaws.comparison.compare import Comparison
from wordlaws.comparison.delta import DeltaDistances
from wordlaws.core.tables import Table
from wordlaws.report.figure import Figure
from wordlaws.report.page import Finding, Section
from wordlaws.report.series import Axis, Series, by_group
from wordlaws.report.topics.groups import rows_of

_MOST_LABELLED, _MOST_LEAVES, _MOST_PLACED = 12, 120, 3
_DELTA = (
    "Documents' nearest neighbours were found by Burrows' Delta (Burrows, 2002) and cosine Delta (Evert et al., 2017), "
    "on the {:,} commonest words."
)
_PLACING = (
    "A document's distance to a group is its mean cosine Delta to the group's other documents. To see how often the "
    "nearest is right, the middle of each labelled document was cut to the same length and placed alike."
)
_NO_VERDICT = "This is no verdict: a text from none of these groups is nearest to one of them too."


def _tree_figure(distances: DeltaDistances) -> list[Figure]:
    """Of the documents or, if they are too many to name, of their groups."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    names, groups, matrix = list(distances.names), list(distances.neighbours["group"]), distances.cosine
    if are_groups := len(names) > _MOST_LEAVES:
        names = list(filter(None, dict.fromkeys(groups)))
        members = np.array([[group == name for name in names] for group in groups]).reshape(len(groups), -1)
        shares = members / np.maximum(members.sum(axis=0), 1)
        groups, matrix = [None] * len(names), shares.T @ matrix @ shares
    if not 3 <= len(names) <= _MOST_LEAVES:
        return []
    joins = linkage(squareform(matrix, checks=False), "average")
    order = leaves_list(joins).tolist()
    # Each branch is drawn in the row of one of its leaves: its height, that leaf, and how many leaves it has.
    nodes, lines = [(0.0, name, 1) for name in names], [(0.0, names[at], 0.0, names[at]) for at in order]
    for first, second, height, _ in joins.tolist():
        pair = nodes[int(first)], nodes[int(second)]
        lines += [(start, row, height, row) for start, row, _ in pair] + [(height, pair[0][1], height, pair[1][1])]
        nodes.append((height, max(pair, key=lambda node: node[2])[1], pair[0][2] + pair[1][2]))
    dots = (replace(each, names=None) for each in by_group(groups, np.zeros(len(names)), names, names))
    x, y, x_end, y_end = zip(*lines, strict=True)
    series = [Series("", x, y, "link", x_end=x_end, y_end=y_end), *dots]
    leaves = "groups" if are_groups else "documents"
    axes = Axis("cosine Delta", zero=True), Axis(None, categories=True)
    caption = f"Two branches join at the mean distance between their {leaves} (average linkage)."
    return [Figure("delta_tree", f"Tree of the {leaves}, by cosine Delta", *axes, series, caption=caption, width=640)]


def _placed_findings(nearest: Table | None) -> list[Finding]:
    """On the documents that have no label; or on one or two that are alone in their group, among larger groups."""
    if nearest is None or "right" not in nearest.columns:
        return []
    lone = [row for row in nearest.to_dicts() if row["right"] is not None and row["second"] is not None]
    if not (rows := [row for row in lone if row["group"] is None] or (lone if len(lone) < _MOST_PLACED else [])):
        return []
    shortest = min(rows, key=lambda row: row["words"])
    if len(rows) <= _MOST_PLACED:
        answer = "By Delta, " + "; ".join(f"{row['document']} is nearest to {row['nearest']}" for row in rows) + "."
        evidence = " ".join(
            f"For {row['document']}, {row['second']} is next, {row['margin']:.2f} further." for row in rows
        )
    else:
        (group, count), *others = Counter(row["nearest"] for row in rows).most_common()
        answer = (
            f"Of the {len(rows):,} unlabelled documents, {count if others else 'all'} are nearest to {group} by Delta."
        )
        margins = [row["margin"] for row in rows]
        evidence = f"The margins to the next group run from {min(margins):.2f} to {max(margins):.2f}."
    record = (
        f"Cut to about {'that length' if len(rows) == 1 else 'the shortest length'} ({shortest['words']:,} words), "
        f"{shortest['right']:,.0f} of {shortest['tried']:,.0f} labelled documents are nearest to their own group."
    )
    if right := [row["margin"] for row in nearest.to_dicts() if row["group"] == row["nearest"] and row["margin"]]:
        record += f" Whole ones that are placed rightly have a median margin of {np.median(right):.2f}."
    return [Finding(answer, f"{evidence} {record} {_NO_VERDICT}")]


def _nearest_finding(comparison: Comparison, neighbours: Table, figure: Figure) -> list[Finding]:
    """Only documents count that could be nearest to one of their own group, and could fail to be."""
    if not (rows := [row for row in rows_of(neighbours) if 0 < row["by_chance"] < 1]):
        return []
    cosine, burrows = (sum(row[key] == row["group"] for row in rows) for key in ("cosine_group", "burrows_group"))
    related = comparison.paired_by if comparison.observation == "pair" else comparison.observation
    aside = "" if related == "document" else f", those of the same {related} aside"
    answer = (
        f"{cosine / len(rows):.0%} of the documents are most like another of their own group by cosine Delta, where "
        f"chance would give {np.mean([row['by_chance'] for row in rows]):.0%}."
    )
    evidence = (
        f"Of {len(rows):,} documents with another in their group{aside}, {cosine:,} are nearest to one of those. "
        f"By Burrows' Delta, {burrows:,} are ({burrows / len(rows):.0%})."
    )
    return [Finding(answer, evidence, figure)]


def delta_sections(comparison: Comparison) -> list[Section]:
    """The map of the documents, and how often each one's nearest is of its own group."""
    if (distances := comparison.distances) is None:
        return []
    table = distances.neighbours
    series = by_group(table["group"], table["x"], table["y"], table["document"])
    if len(table) <= _MOST_LABELLED:
        series.append(Series("", table["x"], table["y"], "text", names=table["document"]))
    caption = f"Near documents use the {distances.words:,} commonest words alike. "
    caption += f"The axes hold {distances.variance_mapped:.0%} of the variance."
    figure = Figure(
        "delta_map",
        "Map of the documents, by cosine Delta",
        Axis("first axis"),
        Axis("second axis"),
        series,
        caption=caption,
        height=420,
    )
    findings = _nearest_finding(comparison, table, figure)
    hidden = ("x", "y", "by_chance")
    shown = {name: cells for name, cells in table.columns.items() if name not in hidden and set(cells) != {None}}
    tables = [*filter(None, [distances.nearest_groups]), Table(table.title, shown, table.terms)]
    placed = _placed_findings(distances.nearest_groups)
    is_told = findings or placed or not any(table["group"])  # without groups, Delta is all that there is
    methods = [_DELTA.format(distances.words)] if is_told else []
    methods += [_PLACING] if placed else []
    figures = [figure, *_tree_figure(distances)]
    return [Section("Documents", findings=[*placed, *findings], figures=figures, tables=tables, methods=methods)]
