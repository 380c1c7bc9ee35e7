"""Figures compared between groups of documents."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wordlaws.comparison.significance.figure import Row
from wordlaws.comparison.significance.groups import GroupComparison
from wordlaws.core.estimate import Estimate, decimals_for, format_rounded
from wordlaws.core.tables import Table, Term
from wordlaws.measures import catalogue
from wordlaws.report.figure import Figure
from wordlaws.report.page import Finding, Section
from wordlaws.report.phrases import counted, label_of, p_value
from wordlaws.report.series import Axis, Series

MOST_FINDINGS = 4
_MOST_COLOURS = 11
_METHOD = (
    "Each group has its mean with a 95% interval. A difference has two effect sizes: Hedges' g, in standard "
    "deviations, and the AUC, which is how often an observation of the group is the higher. Its interval is a plain "
    "95% one. The verdict comes from the adjusted p-value, which allows for having looked at many measures, so a "
    "difference whose interval only just leaves out zero may still be chance."
)
_TESTS = (
    "Differences were tested with each {} as one observation, and p-values adjusted by Westfall and Young's (1993) "
    "step-down method."
)
_WESTFALL = "Westfall and Young (1993), Resampling-Based Multiple Testing"


def rows_of(table: Table) -> list[Row]:
    """A table's rows, with their estimates whole."""
    return [dict(zip(table.columns, row, strict=True)) for row in zip(*table.columns.values(), strict=True)]


def size_of(row: Row, key: str, unit: str = "") -> str:
    """A row's value with its interval, both as sizes in the direction of the value. The bracket is left open."""
    low, high = sorted(np.sign(row[key]) * np.array([row["low"], row["high"]]))
    decimals = decimals_for(low, high)
    while decimals is not None and low > 0 and not round(low, decimals):
        decimals += 1
    value, low, high = (format_rounded(each, decimals) for each in (abs(row[key]), low, high))
    return f"{value}{unit} (95% interval {low} to {high}"


def adjusted(p: Estimate) -> str:
    return f"adjusted {p_value(p)}"


def is_of_set(figure: str) -> bool:
    """Whether a figure is a measure of a whole set, which no document has by itself."""
    return figure in catalogue() and catalogue()[figure].needs == "documents"


def sampled_as(set_size: tuple[int, int]) -> str:
    return f"each set is a sample of {set_size[0]:,} documents, cut to {set_size[1]:,} words at a random place"


@dataclass(frozen=True)
class Basis:
    """What a comparison's observations were."""

    unit: str = "document"
    paired: bool = False
    single_texts: Collection[str] = ()
    set_size: tuple[int, int] | None = None
    unnested_groups: Collection[str] = ()

    def _side(self, group: str, observations: int) -> str:
        if group in self.single_texts:
            return "one text, judged by its own interval,"
        return counted(observations, "document" if group in self.unnested_groups else self.unit)

    def of(self, row: Row) -> str:
        """That for one row of the differences, as a clause."""
        groups, sizes = (row["group"], row["against"]), (row["observations"], row["against_observations"])
        if self.set_size and is_of_set(row["figure"]):
            return sampled_as(self.set_size)
        if all(group in self.single_texts for group in groups):
            return "each text is one observation, judged by its own interval"
        if self.paired and not any(group in self.single_texts for group in groups):
            return f"each of {counted(sizes[0], self.unit)} is one observation"
        if any(group in self.single_texts or group in self.unnested_groups for group in groups):
            return "the observations are " + " against ".join(map(self._side, groups, sizes)).rstrip(",")
        return f"each {self.unit} is one observation, {sizes[0]:,} against {sizes[1]:,}"


def _difference(row: Row, terms: Mapping[str, Term], basis: Basis, picture: Figure | None) -> Finding:
    label, side = label_of(row["figure"], terms, opening=True), "higher" if row["difference"] > 0 else "lower"
    effect = "" if np.isnan(row["hedges_g"]) else f"; g = {abs(row['hedges_g']):.1f}"
    return Finding(
        f"{label} is {side} in {row['group']} than in {row['against']}.",
        f"The difference is {size_of(row, 'difference')}{effect}; {adjusted(row['p_adjusted'])}; {basis.of(row)}).",
        picture,
    )


def _no_difference(tested: Sequence[Row], terms: Mapping[str, Term], basis: Basis, picture: Figure | None) -> Finding:
    if (count := len({row["figure"] for row in tested})) > 1:
        which = f"None of the {count} measures differs"
    else:
        which = f"{label_of(tested[0]['figure'], terms, opening=True)} does not differ"
    if len(pairs := {(row["group"], row["against"]) for row in tested}) == 1:
        which += " between {} and {}".format(*pairs.pop())
    return Finding(f"{which} by more than chance.", f"Here {basis.of(tested[0])}.", picture)


def _overall(comparison: GroupComparison, rows: Sequence[Row], tested: Sequence[Row], basis: Basis) -> Finding:
    top = rows[0]
    means = [row for row in rows_of(comparison.groups) if row["figure"] == top["figure"] and row["observations"]]
    means.sort(key=lambda row: row["mean"])
    share = "" if np.isnan(top["eta_squared"]) else f"they account for {top['eta_squared']:.0%} of its variance; "
    if basis.paired or is_of_set(top["figure"]):
        observed = basis.of(tested[0] | {"figure": top["figure"]})
    elif (count := sum(row["observations"] for row in means)) > len(means):
        observed = f"{count:,} observations, each one {basis.unit}{' or document' if basis.unnested_groups else ''}"
    else:
        observed = "each text judged by its interval"
    figures = len({row["figure"] for row in (*tested, *rows)})
    return Finding(
        f"The {top['groups']:,} groups differ in {len(rows)} of the {figures} measures.",
        f"Of those, they differ most in {label_of(top['figure'], comparison.groups.terms)}, whose mean is highest in "
        f"{means[-1]['group']} and lowest in {means[0]['group']} ({share}{adjusted(top['p_adjusted'])}; {observed}).",
    )


def difference_findings(
    comparison: GroupComparison, basis: Basis, most: int, pictures: Mapping[str, Figure]
) -> list[str]:
    """The largest real effects, one for each measure and beside its picture, or that there is none."""
    rows, terms = rows_of(comparison.differences), comparison.groups.terms
    if not (tested := [row for row in rows if not np.isnan(row["p_adjusted"])]):
        return [f"No difference could be tested: {row['untested']}." for row in rows[:1]]
    largest: dict[str, Row] = {}
    for row in sorted((row for row in rows if row["differs"]), key=lambda row: -abs(np.nan_to_num(row["hedges_g"]))):
        largest.setdefault(row["figure"], row)
    findings: list[str] = []
    if overall := [row for row in rows_of(comparison.overall) if row["differs"]]:
        overall.sort(key=lambda row: -np.nan_to_num(row["eta_squared"]))
        findings.append(Finding.of(_overall(comparison, overall, tested, basis), pictures.get(overall[0]["figure"])))
    # A set has no effect size to be ranked by, so the first that differs gets the last place.
    names = list(largest)[: max(most - len(findings), 0)]
    if len(names) > 1 and not is_of_set(names[-1]):
        names[-1] = next(filter(is_of_set, largest), names[-1])
    findings += [_difference(largest[name], terms, basis, pictures.get(name)) for name in names]
    return findings or [_no_difference(tested, terms, basis, pictures.get(tested[0]["figure"]))]


def by_group(groups: Sequence[str | None], x: Any, y: Any, names: Sequence[str]) -> list[Series]:
    """Documents as dots, with a colour and a shape for each of the largest groups."""
    labels, x, y, named = np.array(groups, object), np.asarray(x), np.asarray(y), np.array(names, object)
    sizes = Counter(filter(None, groups))
    largest = {group for group, size in sizes.most_common(_MOST_COLOURS) if size > 1 or len(sizes) <= _MOST_COLOURS}
    members = {"": np.array([group not in largest for group in groups], bool)}
    members |= {group: labels == group for group in sizes if group in largest}
    return [
        Series(str(label), x[own], y[own], names=named[own].tolist()) for label, own in members.items() if own.any()
    ]


def _dots(documents: Table, figure: str) -> list[Series]:
    groups = np.array([str(group or "") for group in documents["group"]], object)
    values, names = np.asarray(documents[figure], float), np.array(documents["document"], object)
    known = groups != ""
    return by_group(groups[known].tolist(), values[known], groups[known], names[known].tolist())


def means_figure(comparison: GroupComparison, figure: str, documents: Table | None = None) -> Figure:
    """Each group's mean and interval, over a dot for each of the `documents`."""
    rows, terms = [row for row in comparison.groups.to_dicts() if row["figure"] == figure], comparison.groups.terms
    mean, group, low, high = ([row[key] for row in rows] for key in ("mean", "group", "low", "high"))
    series = [Series("", mean, list(map(str, group)), low=low, high=high, names=["mean"] * len(rows))]
    has_dots = documents is not None and figure in documents.columns
    return Figure(
        f"groups_{figure}",
        f"{label_of(figure, terms, opening=True)} by group",
        Axis(label_of(figure, terms)),
        Axis(None, categories=True),
        [*_dots(documents, figure), *series] if documents and has_dots else series,
        caption="Each group's mean with its 95% interval." + (" Coloured dots are documents." if has_dots else ""),
    )


def by_effect(table: Table, size: Callable[[Row], float]) -> list[str]:
    """The figures of a table, those with the largest real effects first."""
    rows = sorted(rows_of(table), key=lambda row: (not row["differs"], -abs(np.nan_to_num(size(row)))))
    return list(dict.fromkeys(row["figure"] for row in rows))


def groups_section(
    comparison: GroupComparison, basis: Basis, documents: Table | None = None, most: int = MOST_FINDINGS
) -> Section:
    """The comparison, with a plot of each figure."""
    present = by_effect(comparison.differences, lambda row: row["hedges_g"])
    pictures = {name: means_figure(comparison, name, documents) for name in present}
    tests = [table for table in comparison.in_brief() if "p_adjusted" in table.columns]
    return Section(
        "Groups",
        findings=difference_findings(comparison, basis, most, pictures),
        text=[_METHOD],
        methods=[_TESTS.format(basis.unit)],
        sources=[_WESTFALL],
        figures=list(pictures.values()),
        tables=[
            *(table for table in tests if "slope" not in table.columns),
            comparison.groups,
            replace(comparison.differences, title="Every difference, in full"),
        ],
    )
