"""The one comparison: its measures and trends here, and its words in `words`."""

from dataclasses import replace

import numpy as np

from wordlaws.comparison.compare import Comparison
from wordlaws.comparison.figures import FigureComparison
from wordlaws.comparison.length import extent_sentence
from wordlaws.comparison.significance.groups import GroupComparison
from wordlaws.core.tables import Table
from wordlaws.report.page import Section, heading, sections
from wordlaws.report.phrases import label_of
from wordlaws.report.topics.delta import delta_sections
from wordlaws.report.topics.distance import distance_sections
from wordlaws.report.topics.groups import MOST_FINDINGS, Basis, groups_section
from wordlaws.report.topics.makeup import makeup_sections
from wordlaws.report.topics.trends import trend_findings, trends_section
from wordlaws.report.topics.word_trends import word_trend_sections
from wordlaws.report.topics.words import divergence_sections, keyword_sections

_MOST_FINDINGS = 3


def _left_out(comparison: FigureComparison) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in comparison.missing.items():
        by_reason.setdefault(reason, []).append(label_of(name, comparison.groups.terms))
    if by_reason and not len(comparison.groups) and not len(comparison.trends):
        return [f"No measure is compared, as {next(iter(by_reason))}."]
    return [f"Not compared, as {reason}: {', '.join(labels)}." for reason, labels in by_reason.items()]


def _measured_texts(comparison: FigureComparison) -> Table:
    """The documents or, where they were joined and so share their values, a row for each text that they made."""
    documents = comparison.documents
    if not comparison.is_joined:
        return documents
    names = [
        str(name if nest is None else nest) for nest, name in zip(documents["nest"], documents["document"], strict=True)
    ]
    places = documents.columns.get("trend", [None] * len(names))
    keys = list(zip(documents["group"], names, map(str, places), strict=True))
    rows = {keys[row]: row for row in np.flatnonzero(documents["stretches"])}
    return Table("Texts of joined documents", {**documents.columns, "document": names}).taken(list(rows.values()))


def figure_sections(comparison: FigureComparison, most: int = _MOST_FINDINGS) -> list[Section]:
    """The groups and the trends, with at most so many findings. A ranking leads, and any makeup that differs."""
    extent = extent_sentence(comparison.length, is_joined=comparison.is_joined)
    remarks, parts = _left_out(comparison), []
    has_groups, has_trends = bool(len(comparison.differences)), bool(len(comparison.trends))
    if has_groups:
        basis = Basis(
            comparison.observation,
            bool(comparison.paired_by),
            comparison.single_texts,
            comparison.set_size,
            comparison.unnested_groups,
        )
        section = groups_section(comparison, basis, _measured_texts(comparison), most - 1 if has_trends else most)
        parts.append(replace(section, title="Measures"))
    if has_trends:
        parts.append(trends_section(comparison, 1 if has_groups else most))
    if parts and not comparison.has_measured_documents():
        parts[0] = replace(parts[0], lede=remarks)
    elif parts:
        first = parts[0]
        parts[0] = replace(first, lede=[extent], methods=[extent, *first.methods], text=[extent, *remarks, *first.text])
    elif remarks and len(set(comparison.documents["group"]) - {None}) > 1:
        parts.append(Section("Measures", findings=remarks))
    makeup = makeup_sections(comparison)
    parts = [*makeup, *parts] if any(part.findings for part in makeup) else [*parts, *makeup]
    distances = distance_sections(comparison)
    return [*distances, *parts] if comparison.ranking else [*parts, *distances]


@sections.register
def _(comparison: GroupComparison) -> list[Section]:
    parts = [groups_section(comparison, Basis("document or nest"))] if len(comparison.groups) else []
    if len(comparison.trends):
        findings = trend_findings(comparison, "the trend's column", "document", MOST_FINDINGS, {})
        parts.append(Section("Trends", findings=findings, tables=[comparison.trends]))
    return parts


@sections.register
def _(comparison: FigureComparison) -> list[Section]:
    return figure_sections(comparison)


@sections.register
def _(comparison: Comparison) -> list[Section]:
    topics = (keyword_sections, word_trend_sections, divergence_sections, delta_sections)
    words = [section for topic in topics for section in topic(comparison)]
    notes = [Section("Notes", text=comparison.notes)] if comparison.notes else []
    # Whoever gives a text without a label wants to know first where it lies.
    if comparison.distances and (nearest := comparison.distances.nearest_groups) and None in nearest["group"]:
        return [words.pop(), *figure_sections(comparison, most=2), *words, *notes]
    return [*figure_sections(comparison), *words, *notes]


@heading.register
def _(comparison: FigureComparison) -> str:
    groups = list(dict.fromkeys(comparison.groups["group"]))
    groups = groups if len(groups) > 1 else list(filter(None, dict.fromkeys(comparison.documents["group"])))
    if len(groups) < 2 and comparison.trend:
        return f"{np.isfinite(comparison.documents['trend']).sum():,} documents by {comparison.trend}"
    if len(groups) < 2:
        return f"{len(comparison.documents):,} documents"
    return " against ".join(groups) if len(groups) == 2 else f"How {len(groups):,} groups differ"
