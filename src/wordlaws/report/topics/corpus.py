"""A corpus: its groups, its documents' values and outliers, its duplicates, and the laws of the set."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import groupby, islice
from typing import Any

import numpy as np
import polars as pl

from wordlaws.comparison.makeup import SHORTEST_COPY
from wordlaws.core.estimate import Estimate, format_number
from wordlaws.core.tables import Table
from wordlaws.corpora.distributions import MOST_SHOWN, Histogram
from wordlaws.corpora.outliers import FEWEST_JUDGED, MOST_LISTED, OUTLYING, SMALLEST_OWN_GROUP
from wordlaws.corpora.summary import (
    SAMPLE_REPLICATES,
    CorpusStudy,
    PowerLawSurvival,
)
from wordlaws.laws.copies import CHARACTERS_IN_A_RUN, LOOP_COPIES, LOOP_WORDS, NEAR
from wordlaws.measures import catalogue
from wordlaws.report.figure import Figure
from wordlaws.report.page import Finding, Section, heading, sections
from wordlaws.report.phrases import counted, label_of, subject_of, with_interval
from wordlaws.report.series import Axis, Series, by_group
from wordlaws.report.topics.comparison import figure_sections
from wordlaws.stats.lines import log_spaced

_STRONG_CORRELATION = 0.5
_MOST_GROUPS_SHOWN = 12
_DRAWN_LAWS = ("set_heaps", "set_taylor")
_SET_INTERVALS = "The 95% intervals of the whole set come from a jackknife over eight groups of its documents."


def _histogram(name: str, histogram: Histogram) -> Figure:
    """What is left out is named on the axis, which a saved picture has too."""
    edges, counts, beyond, is_log = histogram
    highest = format_number(int(edges[-1]) if catalogue()[name].whole else edges[-1])
    not_drawn = f" ({beyond:,} above {highest} not drawn)" if beyond else ""
    return Figure(
        f"{name}_distribution",
        f"Distribution of {label_of(name)}",
        Axis(label_of(name) + not_drawn, log=is_log),
        Axis("documents", zero=True),
        [Series("documents", edges[:-1], counts, "bar", x_end=edges[1:])],
        height=200,
    )


def _against_length(name: str, shown: Any, *, log: bool) -> Figure:
    values, own = shown[name].to_numpy().astype(float), Axis(label_of(name), log=log)
    points = by_group(shown["group"].to_list(), shown["words"].to_numpy(), values, shown["document"].to_list())
    title = f"Dependence of {label_of(name)} on length"
    return Figure(f"{name}_length", title, Axis("words", log=True), own, points, height=200)


def _figures(study: CorpusStudy) -> dict[str, Figure]:
    """The lengths' histogram, and for each measure its own and its dependence on length."""
    drawings = {name: each for name, each in study.drawings.items() if name == "words" or catalogue()[name].compared}
    rows = np.unique([row for each in drawings.values() for row in each.dots.tolist()]).astype(int)
    shown, figures = study.table.frame_of(rows), list[Figure]()
    for name, (histogram, dots) in drawings.items():
        bars = _histogram(name, histogram)
        if name == "words":
            figures.append(replace(bars, width=940))
        else:
            figures += [bars, _against_length(name, shown[rows.searchsorted(dots)], log=histogram.is_log)]
    return {figure.name: figure for figure in figures}


def _survival_sentence(survival: PowerLawSurvival) -> str:
    tested = survival.plausible + survival.rejected + survival.inconclusive
    low, high = survival.share.interval or (0, 1)
    sample = (
        f" That is a quick test, of up to {SAMPLE_REPLICATES} replicates on documents drawn at random; asking for the "
        "p-value of the power law as a measure tests every one."
    )
    return (
        f"A power law survives on {survival.share:.0%} of {tested:,} tested documents (95% interval {low:.0%} to "
        f"{high:.0%}); it is rejected on {survival.rejected:,}, and {survival.inconclusive:,} have too short a tail."
    ) + (sample if survival.sampled else "")


def _lede(study: CorpusStudy) -> list[str]:
    failed = f" {study.failed:,} more could not be measured; their rows give the errors." if study.failed else ""
    documents = counted(study.documents - study.failed, "document")
    size = f"{documents}: {study.words:,} words, {study.types:,} of them distinct."
    return [size + failed, *study.notes]


def _of_how_many(study: CorpusStudy, row: Mapping[str, Any]) -> str:
    """A clause for a measure that some of the documents lack."""
    measured = study.documents - study.failed
    which = "have a value and are not set aside as copies" if study.set_aside else "have a value"
    return f", of the {row['documents']:,} in {measured:,} that {which}" if row["documents"] < measured else ""


def _follows_length(row: Mapping[str, Any]) -> bool:
    return bool(abs(row.get("length_correlation") or 0) > _STRONG_CORRELATION)


def _typical(study: CorpusStudy, figures: dict[str, Figure]) -> list[Finding]:
    """The middle document in the two most telling measures."""

    def faults(row: Mapping[str, Any]) -> tuple[bool, ...]:
        is_rare = 2 * row["documents"] < study.documents - study.failed - study.set_aside
        return (
            is_rare,
            row["median"] in (row["q1"], row["q3"]),
            _follows_length(row),
            catalogue()[row["figure"]].changes_with_length,
        )

    rows = study.distributions.to_dicts()
    rows = [row for row in rows if f"{row['figure']}_length" in figures and not catalogue()[row["figure"]].whole]
    return [
        Finding(
            f"{subject_of(row['figure'], opening=True)} is {format_number(row['median'], 3)} in the median document"
            f"{_of_how_many(study, row)}.",
            f"Half of them lie between {format_number(row['q1'], 3)} and {format_number(row['q3'], 3)}, each measured "
            f"whole.{' It depends strongly on their length.' if _follows_length(row) else ''}",
            figures[f"{row['figure']}_distribution"],
            [row["figure"]],
        )
        for row in sorted(rows, key=faults)[:2]
    ]


def _remarks(study: CorpusStudy) -> list[str]:
    rows = [row for row in study.distributions.to_dicts() if not catalogue()[row["figure"]].whole]
    medians = [
        f"{label_of(row['figure'])} {row['median']:.3g} ({row['q1']:.3g} to {row['q3']:.3g}){_of_how_many(study, row)}"
        for row in rows
    ]
    tied = [label_of(row["figure"]) for row in rows if _follows_length(row)]
    remarks = [_survival_sentence(study.power_law)] if study.power_law else []
    if medians:
        remarks.append(f"Medians, with quartiles: {'; '.join(medians)}.")
    if tied:
        remarks.append(f"These depend strongly on length, so compare them only at equal length: {', '.join(tied)}.")
    if study.copies is not None and not study.copies:
        remarks.append("No document duplicates another, or loops.")
    if study.outliers is not None and not study.outliers and study.documents - study.failed >= FEWEST_JUDGED:
        remarks.append("No document is an outlier.")
    if study.documents > MOST_SHOWN:
        remarks.append(f"The dots of a picture are up to {MOST_SHOWN:,} of the documents, drawn at random.")
    return remarks


def _copies_section(study: CorpusStudy, copies: Table) -> Section:
    kinds = {"exact duplicate": study.duplicates, "near duplicate": study.near_duplicates, "loop": study.looping}
    found = ", ".join(f"{count:,} {kind}{'s' if count > 1 else ''}" for kind, count in kinds.items() if count)
    where = " within a group" if study.figure_comparison else ""
    where += f" and one {study.paired_by}" if study.paired_by else ""
    set_aside = (
        f" The medians{' and tests' if study.comparison else ''} leave out {study.set_aside:,} of the exact "
        f"duplicates: those of {SHORTEST_COPY} words or more{where}."
    )
    method = (
        f"Of the word triples in a near duplicate or its original, about {NEAR:.0%} or more are in both, as "
        f"estimated by min-hashing (Broder, 1997); among characters, runs of {CHARACTERS_IN_A_RUN} stand for triples. "
        f"A loop is a phrase {LOOP_COPIES} or more times in a row, whose repeats make up {LOOP_WORDS} words or more."
    )
    text = f"{method} The file documents.csv marks every one. All count in the set's laws."
    finding = f"Among the {study.documents - study.failed:,} documents: {found}.{set_aside if study.set_aside else ''}"
    tables = [
        Table.from_rows(
            f"{kind.capitalize()}s", ({key: row[key] for key in row if row[key] and key != "kind"} for row in rows)
        )
        for kind, rows in groupby(copies.to_dicts(), lambda row: row["kind"])
    ]
    return Section("Duplicates and loops", findings=[finding], text=[text], tables=tables, methods=[method])


def _outliers_section(study: CorpusStudy, reasons: Table, listed: Table) -> Section:
    count, top = sum(reasons["documents"]), reasons.to_dicts()[0]
    bars = [Series("", reasons["documents"], reasons["reason"], "bar")]
    picture = Figure("outliers", reasons.title, Axis("documents", zero=True), Axis(None, categories=True), bars)
    is_tied = list(reasons["documents"]).count(top["documents"]) > 1
    which = f"{'One' if is_tied else 'The commonest'} reason, for {top['documents']:,} of them,"
    verdict = "are outliers" if count > 1 else "is an outlier"
    example = f"To see one, run in the documents' folder: {top['command']}" if top["command"] else ""
    finding = Finding(
        f"{count:,} of the {study.documents:,} documents {verdict}.",
        f"{which if len(reasons) > 1 else 'The reason'} is “{top['reason']}”. {example}",
        picture,
    )
    method = (
        f"An outlier lies over {OUTLYING:g} robust standard deviations from the median document in a measure of its "
        f"surface, with more allowed to a short one. A group of {SMALLEST_OWN_GROUP} or more documents is judged by "
        "itself."
    )
    text = f"{method} The file documents.csv marks every one; up to {MOST_LISTED:,} of each reason are listed here."
    tables = [reasons]
    for reason, documents in zip(reasons["reason"], reasons["documents"], strict=True):
        own = listed.taken([each == reason for each in listed["reason"]])
        tables.append(Table(f"{reason.capitalize()}: {documents:,}", {key: own[key] for key in ("document", "score")}))
    return Section("Outliers", findings=[finding], text=[text], figures=[picture], tables=tables, methods=[method])


def _law(study: CorpusStudy, name: str) -> str | None:
    row = next((row for row in study.sets.to_dicts() if row["group"] is None and row["figure"] == name), None)
    if row is None or row["value"] is None:
        return None
    value = Estimate(row["value"], None if row["low"] is None else (row["low"], row["high"]))
    sample = f"in a sample of {row['words']:,} words, " if row["words"] < study.words else ""
    return f"{sample}{subject_of(name)} is {with_interval(value)}"


def _samples_of(study: CorpusStudy, names: Collection[str]) -> list[str]:
    return [
        f"{subject_of(row['figure'], opening=True)} was found in a random sample of {row['words']:,} words."
        for row in study.sets
        if row["group"] is None and row["figure"] in names and row["words"] < study.words
    ]


def _set_section(study: CorpusStudy) -> Section:
    words = study.frequencies.to_polars().filter(pl.col("sd") > 0)
    words = words[log_spaced(1, len(words), MOST_SHOWN) - 1]
    means = words["count"].to_numpy() / (study.documents - study.failed)
    curve = [Series("documents in random order", study.growth["words"], study.growth["types"], "line")]
    chance = Series("by chance", means, np.sqrt(means), "dashed")
    figures = [
        Figure(
            "set_growth", "Heaps' curve of the set", Axis("words", log=True), Axis("distinct words", log=True), curve
        ),
        Figure(
            "set_taylor",
            "Taylor's law across documents",
            Axis("mean count in a document", log=True),
            Axis("standard deviation", log=True),
            [Series("words", means, words["sd"].to_numpy(), names=words["word"].to_list()), chance],
            caption="Words above the dashed line keep to some documents more than chance would have it.",
        ),
    ]
    figures = [each for each, name in zip(figures, _DRAWN_LAWS, strict=True) if name in study.sets["figure"]]
    laws = {name: law for name in (*_DRAWN_LAWS, "self_bleu") if (law := _law(study, name))}
    text = (
        "The documents are taken together, and the intervals come from leaving out groups of them. These values "
        "change with the size of a set, so compare two sets only at one size."
    )
    said = f"With the documents taken together, {'; '.join(laws.values())}."
    findings = [Finding("", said, next(iter(figures), None), list(laws))] if laws else []
    methods = [_SET_INTERVALS, *_samples_of(study, laws)] if laws else []
    tables = [study.laws_of(group) for group in islice(dict.fromkeys(study.sets["group"]), 1 + _MOST_GROUPS_SHOWN)]
    if len(set(study.sets["group"])) > len(tables):
        tables.append(study.sets)
    return Section("Laws of the set", findings=findings, text=[text], figures=figures, tables=tables, methods=methods)


@sections.register
def _(study: CorpusStudy) -> list[Section]:
    parts = figure_sections(study.figure_comparison) if study.figure_comparison else []
    figures = _figures(study)
    parts.append(
        Section(
            "Documents",
            lede=_lede(study),
            findings=[] if study.comparison else _typical(study, figures),
            text=_remarks(study),
            figures=list(figures.values()),
            tables=[table for table in (study.distributions, study.errors) if len(table)],
        )
    )
    if study.copies:
        parts.append(_copies_section(study, study.copies))
    if study.outliers and study.outlier_reasons:
        parts.append(_outliers_section(study, study.outlier_reasons, study.outliers))
    if study.sets and study.documents - study.failed > 1:
        parts.append(_set_section(study))
    for part in sections(study.pooled) if study.pooled else ():
        # Beside the laws of the set, these are details.
        parts.append(replace(part.folded() if study.sets else part, title=f"Pooled: {part.title.lower()}"))
    return parts


@heading.register
def _(study: CorpusStudy) -> str:
    return f"A corpus of {counted(study.documents, 'document')}"
