"""The whole analysis of a text."""

from dataclasses import replace

from wordlaws.core.results import Result
from wordlaws.measures import Measured, catalogue
from wordlaws.measures.catalogue import TOPICS
from wordlaws.report.figure import Figure
from wordlaws.report.page import MOST_FINDINGS, Finding, Section, heading, sections
from wordlaws.report.phrases import INTERVAL_METHOD, INTERVALS, counted, quoted, with_shuffled
from wordlaws.studies.text.analysis import TextAnalysis

# The parts whose first finding answers most readers' questions come first.
_ORDER = ("yardstick", "diversity", "own", "frequency", "vocabulary", "long_range", "cohesion", "network", "growth")
_WORDS_NAMED = 5
_BY_CHANCE = (
    "“By chance” is the same measure with the text's words, or for some measures its sentences, in random order. It "
    "shows what the order adds, and is no standard of good or bad."
)


def _size(analysis: TextAnalysis) -> str:
    sentences = f", in {counted(analysis.sentences, 'sentence')}" if analysis.sentences else ""
    return f"{counted(analysis.words, 'word')}, {analysis.types:,} of them distinct{sentences}."


def _about(analysis: TextAnalysis) -> Section:
    has_intervals = bool(analysis.measures["types"].interval)
    missing = [f"{TOPICS.get(name, 'Simon’s model')} is missing: {why}." for name, why in analysis.missing.items()]
    if analysis.no_yardstick:
        missing.append(f"There is no yardstick, as {analysis.no_yardstick}.")
    return Section(
        "How to read the values",
        lede=[_size(analysis), *analysis.origin.notes, *analysis.notes],
        text=[*[INTERVALS] * has_intervals, _BY_CHANCE, *missing],
        methods=[INTERVAL_METHOD] * has_intervals,
    )


def _with_first(part: Section, figure: Figure, opening: str = "") -> Section:
    """A section whose first finding borrows a figure, and perhaps a sentence, from another."""
    first = [Finding(each.answer, f"{opening} {each.evidence}", figure) for each in map(Finding.of, part.findings[:1])]
    return replace(part, findings=[*first, *part.findings[1:]])


def _by_part(analysis: TextAnalysis) -> dict[str, list[Section]]:
    results: dict[str, Result | None] = {"yardstick": analysis.yardstick, **analysis.parts()}
    by_part = {name: sections(result) for name in dict.fromkeys([*_ORDER, *results]) if (result := results.get(name))}
    figures = {figure.name: figure for own in by_part.values() for part in own for figure in part.figures}
    if "vocabulary" in by_part and "growth" in figures:
        by_part["vocabulary"][0] = _with_first(by_part["vocabulary"][0], figures["growth"])
    if {"telling_words", "content_words"} <= set(figures) and (content := analysis.network.content_map):
        leaders = sorted(zip(content.words["information"], content.words["word"], strict=True), reverse=True)
        telling = f"The most telling content words are {quoted([word for _, word in leaders[:_WORDS_NAMED]])}."
        by_part["long_range"][0] = _with_first(by_part["long_range"][0], figures["content_words"], telling)
    if analysis.yardstick and "mattr" in analysis.yardstick.percentiles and "diversity" in by_part:
        by_part["diversity"] = [part.folded() for part in by_part["diversity"]]  # the yardstick tells of the variety
    return by_part


@sections.register
def _(analysis: TextAnalysis) -> list[Section]:
    by_part = _by_part(analysis)
    # Each part gives one finding, and more only where there are too few parts to fill the top of the page.
    is_full = sum(bool(own[0].findings) for own in by_part.values()) >= MOST_FINDINGS
    parts = [
        part.folded(2 if name == "yardstick" else int(at == 0)) if is_full else part
        for name, own in by_part.items()
        for at, part in enumerate(own)
    ]
    return [*parts, _about(analysis)]


@sections.register
def _(own: Measured) -> list[Section]:
    findings = [
        Finding(f"{measure.label}: {with_shuffled(estimate, '.3g')}.", measure.meaning)
        for name, estimate in own.estimates.items()
        if not estimate.missing and (measure := catalogue().get(name))
    ]
    return [Section(TOPICS[own.topic], findings=findings, tables=own.summary())]


@heading.register
def _(analysis: TextAnalysis) -> str:
    return f"The laws of {analysis.origin.name}"
