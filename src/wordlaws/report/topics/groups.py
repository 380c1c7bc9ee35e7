"""Figures compared between groups of documents."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordlaws.comparison.significance.figure import Row
from wordlaws.comparison.significance.groups import GroupComparison
from wordlaws.core.estimate import Estimate, decimals_for, format_rounded
from wordlaws.core.later import Later
from wordlaws.core.notes import some_of
from wordlaws.core.tables import Table, Term
from wordlaws.measures import catalogue
from wordlaws.report.figure import Figure
from wordlaws.report.page import Finding, Section
from wordlaws.report.phrases import counted, label_of, listed, p_value, share_of, subject_of
from wordlaws.report.series import Axis, Series, by_group

MOST_FINDINGS = 4
_METHOD = (
    "Each group has its mean with a 95% interval. A difference has two effect sizes: Hedges' g, in standard "
    "deviations, and the AUC, which is how often an observation of the group is the higher. Its interval is a plain "
    "95% one. The verdict comes from the adjusted p-value, which allows for having looked at many measures, so a "
    "difference whose interval only just leaves out zero may still be chance."
)
ADJUSTED = "The p-values were adjusted for all the measures by a step-down method (Westfall and Young, 1993)."
TEST_OF_GROUPS = (
    "Differences were tested by the more cautious of Welch's t test (Welch, 1947) and the pooled one, or by "
    "permutations of Welch's t where a group had under 30 observations. Beyond the most extreme permutation, the "
    "p-value is the t test's. The 95% intervals follow the same test."
)
TEST_OF_PAIRS = "Differences were tested within pairs by Student's t, or by flipping their signs among under 30 pairs."
_TEST_OF_TEXTS = (
    "A group of one text was judged by the error of its own mean, from eight contiguous parts of it, calibrated for "
    "each measure on novels, speeches, essays and verse."
)
_TEST_OF_ALL = "Whether the groups differ at all was tested by Box's approximation to F (Brunner et al., 1997)."
_EFFECT_SIZE = "The effect size is g (Hedges, 1981)."
_MEASURES_NAMED, _FEW_OBSERVATIONS = 3, 6


def rows_of(table: Table) -> list[Row]:
    """A table's rows, with their estimates whole."""
    return [dict(zip(table.columns, row, strict=True)) for row in zip(*table.columns.values(), strict=True)]


def tested_among(rows: Sequence[Row]) -> list[Row]:
    """The rows that have a p-value."""
    return [row for row in rows if not np.isnan(row["p_adjusted"])]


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
        if self.are_single_texts(groups):
            return "each text is one observation, judged by its own interval"
        if self.paired and not any(group in self.single_texts for group in groups):
            return f"each of {counted(sizes[0], self.unit)} is one observation"
        if any(group in self.single_texts or group in self.unnested_groups for group in groups):
            return "the observations are " + " against ".join(map(self._side, groups, sizes)).rstrip(",")
        return f"each {self.unit} is one observation, {sizes[0]:,} against {sizes[1]:,}"

    def are_single_texts(self, groups: Iterable[str]) -> bool:
        return all(group in self.single_texts for group in groups)

    def of_all(self, rows: Sequence[Row]) -> str:
        """That for rows of one kind of measure. The sizes of one pair of groups would not be those of another."""
        is_all_single = self.are_single_texts(row[side] for row in rows for side in ("group", "against"))
        if _sides_of(rows) or is_of_set(rows[0]["figure"]) or self.paired or is_all_single:
            return self.of(rows[0])
        others = {"single text": self.single_texts, "other document": self.unnested_groups}
        return f"each {' or '.join([self.unit, *filter(others.get, others)])} is one observation"


def means_of(comparison: GroupComparison, figure: str) -> dict[str, Row]:
    """Each group's mean of a figure, with its interval. The picture and its sentences both come from these."""
    return {row["group"]: row for row in comparison.groups.to_dicts() if row["figure"] == figure}


def among_pairs(comparison: GroupComparison, row: Row) -> str:
    """A clause for a difference whose means are not those of the picture, as some documents are in no pair."""
    means, sides = means_of(comparison, row["figure"]), ("group", "against")
    is_whole = all(np.isclose(means[row[side]]["mean"], row[f"{side}_mean"]) for side in sides if row[side] in means)
    return "" if is_whole else " in the complete pairs"


def _difference(comparison: GroupComparison, row: Row, basis: Basis, picture: Figure | None) -> Finding:
    subject = subject_of(row["figure"], comparison.groups.terms, opening=True)
    effect = "" if np.isnan(row["hedges_g"]) else f"; g = {abs(row['hedges_g']):.1f}"
    means, decimals = means_of(comparison, row["figure"]), decimals_for(row["low"], row["high"])
    sides = [format_rounded(row[f"{side}_mean"], decimals) for side in ("group", "against") if row[side] in means]
    values = f"It is {sides[0]} against {sides[1]}{among_pairs(comparison, row)}. " if len(sides) == 2 else ""
    within = " within pairs" if basis.paired and not is_of_set(row["figure"]) else ""
    return Finding(
        f"{subject} is {'higher' if row['difference'] > 0 else 'lower'} in {row['group']} than in {row['against']}.",
        f"{values}The difference{within} is {size_of(row, 'difference')}{effect}; {adjusted(row['p_adjusted'])}; "
        f"{basis.of(row)}).",
        picture,
        [row["figure"]],
    )


def _sides_of(rows: Sequence[Row]) -> str | None:
    """Such as "a and b", if the rows are all of one pair of groups."""
    pairs = {(row["group"], row["against"]) for row in rows}
    return "{} and {}".format(*pairs.pop()) if len(pairs) == 1 else None


def _small_sides(row: Row) -> list[str]:
    sides = {row["group"]: row["observations"], row["against"]: row["against_observations"]}
    return [str(name) for name, count in sides.items() if count < _FEW_OBSERVATIONS]


def _no_difference(tested: Sequence[Row], terms: Mapping[str, Term], basis: Basis, picture: Figure | None) -> Finding:
    names = list(dict.fromkeys(row["figure"] for row in tested))
    which = f"None of the {len(names)} measures differs"
    if len(names) == 1:
        which = f"{subject_of(names[0], terms, opening=True)} does not differ"
    between = f" between {sides}" if (sides := _sides_of(tested)) else ""
    evidence = f"Here {basis.of_all(tested)}."
    small = list(map(_small_sides, tested))
    if all(small):
        evidence += " With so few observations, only a large difference would show."
    elif names_of_small := list(dict.fromkeys(name for each in small for name in each)):
        evidence += f" With so few observations in {some_of(names_of_small)}, only a large difference would show there."
    return Finding(
        f"{which}{between} by more than chance.",
        evidence,
        picture,
        names if len(names) == 1 else [],
    )


def _tally(who: str, differing: Collection[str], tested: Collection[str]) -> str:
    """In how many measures the groups differ, and in how many they do not."""
    if len(tested) == 1:
        return f"{who} differ by more than chance."
    alike = len(tested) - len(differing)
    rest = {0: "", 1: ", and not clearly in the other"}.get(alike, f", and not clearly in the other {alike}")
    return f"{who} differ in {share_of(len(differing), len(tested), 'measure')}{rest}."


def _extremes(comparison: GroupComparison, top: Row, tested: Row, basis: Basis, *, is_only: bool) -> str:
    """Which of many groups lie furthest apart in the measure that parts them most."""
    means = [row for row in means_of(comparison, top["figure"]).values() if row["observations"]]
    means.sort(key=lambda row: row["mean"])
    share = "" if np.isnan(top["eta_squared"]) else f"they account for {top['eta_squared']:.0%} of its variance; "
    if basis.paired or is_of_set(top["figure"]):
        observed = basis.of(tested | {"figure": top["figure"]})
    elif (count := sum(row["observations"] for row in means)) > len(means):
        observed = f"{count:,} observations, each one {basis.unit}{' or document' if basis.unnested_groups else ''}"
    else:
        observed = "each text judged by its interval"
    verb = "differ" if is_only else "differ most" if share else "differ most clearly"
    return (
        f"They {verb} in {subject_of(top['figure'], comparison.groups.terms)}, whose mean is highest in "
        f"{means[-1]['group']} and lowest in {means[0]['group']} ({share}{adjusted(top['p_adjusted'])}; {observed})."
    )


def _opening(comparison: GroupComparison, tested: Sequence[Row], largest: Sequence[str], basis: Basis) -> list[Finding]:
    """The count of the measures that differ, unless the one difference that follows says it all."""
    terms, overall = comparison.groups.terms, [row for row in rows_of(comparison.overall) if row["differs"]]
    overall.sort(key=lambda row: (-np.nan_to_num(row["eta_squared"]), row["p_value"]))
    differing = list(dict.fromkeys([*(row["figure"] for row in overall), *largest]))
    names = dict.fromkeys([*differing, *(row["figure"] for row in tested)])
    if overall:
        answer = _tally(f"The {overall[0]['groups']:,} groups", differing, names)
        evidence = _extremes(comparison, overall[0], tested[0], basis, is_only=len(differing) == 1)
        return [Finding(answer, evidence, None, differing[:1])]
    if not differing or len(names) == 1:
        return []
    named = differing[:_MEASURES_NAMED]
    verb = "differ most clearly" if len(named) < len(differing) else "differ"
    evidence = f"They {verb} in {listed([subject_of(name, terms) for name in named])}."
    kind = "texts" if basis.are_single_texts(comparison.groups["group"]) else "groups"
    who = f"The {kind} {_sides_of(tested) or ''}".strip()
    return [Finding(_tally(who, differing, names), evidence, None, named)]


def effect_of(row: Row) -> float:
    """The size of a difference, to rank it by: Hedges' g. Single texts have none, and go by its clarity."""
    if not np.isnan(row["hedges_g"]) or is_of_set(row["figure"]):
        return abs(np.nan_to_num(row["hedges_g"]))
    return abs(np.nan_to_num(row["difference"] / (row["high"] - row["low"]))) if row["high"] != row["low"] else np.inf


def difference_findings(
    comparison: GroupComparison, basis: Basis, most: int, pictures: Mapping[str, Figure]
) -> list[str]:
    """How many measures differ, then the largest effects, each beside its picture; or that there is none."""
    rows, terms = rows_of(comparison.differences), comparison.groups.terms
    if not (tested := tested_among(rows)):
        return [f"No difference could be tested: {row['untested']}." for row in rows[:1]]
    largest: dict[str, Row] = {}
    for row in sorted((row for row in rows if row["differs"]), key=lambda row: (-effect_of(row), row["p_value"])):
        largest.setdefault(row["figure"], row)
    findings: list[str] = [
        Finding.of(each, pictures.get(each.measures[0]) if len(comparison.overall) else None)
        for each in _opening(comparison, tested, list(largest), basis)
    ]
    # A set has no effect size to be ranked by, so the first that differs gets the last place.
    names = list(largest)[: max(most - len(findings), 0)]
    if len(names) > 1 and not is_of_set(names[-1]):
        names[-1] = next(filter(is_of_set, largest), names[-1])
    findings += [_difference(comparison, largest[name], basis, pictures.get(name)) for name in names]
    return findings or [_no_difference(tested, terms, basis, pictures.get(tested[0]["figure"]))]


def _methods(comparison: GroupComparison, basis: Basis) -> list[str]:
    """The design, and the tests that it called for."""
    if not (tested := tested_among(rows_of(comparison.differences))):
        return []
    groups, names = list(dict.fromkeys(comparison.groups["group"])), dict.fromkeys(row["figure"] for row in tested)
    by_kind = ([row for row in tested if is_of_set(row["figure"]) == kind] for kind in (False, True))
    bases = [basis.of_all(rows) for rows in by_kind if rows]
    # Where some differ, their findings name them.
    labels = listed([label_of(name, comparison.groups.terms) for name in names])
    named = "" if any(row["differs"] for row in tested) or len(names) == 1 else f": {labels}"
    used = {
        TEST_OF_PAIRS if basis.paired else TEST_OF_GROUPS: not basis.are_single_texts(groups),
        _TEST_OF_TEXTS: basis.single_texts,
        _TEST_OF_ALL: len(comparison.overall),
        ADJUSTED: len(tested) > 1,
        _EFFECT_SIZE: any(row["differs"] and not np.isnan(row["hedges_g"]) for row in tested),
    }
    return [
        f"The groups ({some_of(list(map(str, groups)))}) were compared in {counted(len(names), 'measure')}{named}; "
        f"{'; for the measures of a set, '.join(bases)}.",
        *(sentence for sentence, is_used in used.items() if is_used),
    ]


def _over_dots(means: Series, documents: Table, figure: str) -> list[Series]:
    groups = np.array([str(group or "") for group in documents["group"]], object)
    values, names = np.asarray(documents[figure], float), np.array(documents["document"], object)
    known = groups != ""
    return [*by_group(groups[known].tolist(), values[known], groups[known], names[known].tolist()), means]


def means_figure(comparison: GroupComparison, figure: str, documents: Table | None = None) -> Figure:
    """Each group's mean and interval, over a dot for each of the `documents`, whose title says what they are."""
    rows, terms = list(means_of(comparison, figure).values()), comparison.groups.terms
    mean, group, low, high = ([row[key] for row in rows] for key in ("mean", "group", "low", "high"))
    means = Series("", mean, list(map(str, group)), low=low, high=high, names=["mean"] * len(rows))
    dotted = documents if documents is not None and figure in documents.columns else None
    return Figure(
        f"groups_{figure}",
        f"{label_of(figure, terms, opening=True)} by group",
        Axis(label_of(figure, terms)),
        Axis(None, categories=True),
        Later(_over_dots, means, dotted, figure) if dotted else [means],
        caption="Each group's mean with its 95% interval."
        + (f" Coloured dots are {dotted.title.lower()}." if dotted else ""),
    )


def by_effect(table: Table, size: Callable[[Row], float]) -> list[str]:
    """The figures of a table, those with the largest real effects first."""
    rows = sorted(rows_of(table), key=lambda row: (not row["differs"], -abs(np.nan_to_num(size(row)))))
    return list(dict.fromkeys(row["figure"] for row in rows))


def groups_section(
    comparison: GroupComparison, basis: Basis, documents: Table | None = None, most: int = MOST_FINDINGS
) -> Section:
    """The comparison, with a plot of each figure."""
    present = by_effect(comparison.differences, effect_of)
    pictures = {name: means_figure(comparison, name, documents) for name in present}
    tests = [table for table in comparison.in_brief() if "p_adjusted" in table.columns]
    return Section(
        "Groups",
        findings=difference_findings(comparison, basis, most, pictures),
        text=[_METHOD],
        methods=_methods(comparison, basis),
        figures=list(pictures.values()),
        tables=[
            *(table for table in tests if "slope" not in table.columns),
            comparison.groups,
            replace(comparison.differences, title="Every difference, in full"),
        ],
    )
