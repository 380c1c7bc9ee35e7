"""The whole analysis of a text."""

from dataclasses import replace

from wordlaws.measures import Measured, catalogue
from wordlaws.measures.catalogue import TOPICS
from wordlaws.report.figure import Figure
from wordlaws.report.page import MOST_FINDINGS, Finding, Section, figures_of, heading, sections
from wordlaws.report.phrases import INTERVAL_METHOD, INTERVALS, counted, quoted, with_shuffled
from wordlaws.studies.networks.content_map import ContentMap
from wordlaws.studies.text.analysis import TextAnalysis

# A text's own laws come first, and then its place among other texts. A break is rare, and must be among the first six.
_ORDER = "frequency profile own growth diversity long_range cohesion yardstick vocabulary network".split()
_TITLES = TOPICS | {"simon": "Simon’s model", "profile": "The profile"}
_WORDS_NAMED = 5
_BY_CHANCE = (
    "“By chance” is the same measure with the text's words, or for some measures its sentences or marks, in random "
    "order. It shows what the order adds, and is no standard of good or bad."
)


def _size(analysis: TextAnalysis) -> str:
    sentences = f", in {counted(analysis.sentences, 'sentence')}" if analysis.sentences else ""
    return f"{counted(analysis.words, 'word')}, {analysis.types:,} of them distinct{sentences}."


def _interval_method(analysis: TextAnalysis) -> str:
    return INTERVAL_METHOD if analysis.sentences else "The 95% intervals come from resampling the words' frequencies."


def _about(analysis: TextAnalysis) -> Section:
    has_intervals = analysis.settings["intervals"] and any(each.interval for each in analysis.measures.values())
    missing = [f"{_TITLES[name]} is missing: {why}." for name, why in analysis.missing.items()]
    if analysis.no_yardstick:
        missing.append(f"There is no yardstick, as {analysis.no_yardstick}.")
    return Section(
        "How to read the values",
        lede=[_size(analysis), *analysis.origin.notes, *analysis.notes],
        text=[*[INTERVALS] * has_intervals, _BY_CHANCE, *missing],
        methods=[_interval_method(analysis)] if has_intervals else [],
        lookup=analysis.index.lookup() if analysis.index else None,
    )


def _with_telling_words(passages: Section, content: ContentMap, cloud: Figure, is_cut: bool) -> Section:
    """The section on passages, whose first finding names the leaders of the word map, beside their cloud."""
    first, *others = map(Finding.of, passages.findings)
    leaders = quoted(content.by_information()["word"][:_WORDS_NAMED].tolist())
    evidence = f"With a discount for short or widespread words, the most telling are {leaders}. {first.evidence}"
    if is_cut:
        evidence += " The words are chosen in the whole text, but that value is of its opening."
    return replace(passages, findings=[Finding(first.answer, evidence, cloud, first.measures), *others])


def _by_part(analysis: TextAnalysis) -> dict[str, list[Section]]:
    results = analysis.parts()
    by_part = {name: sections(results[name]) for name in dict.fromkeys([*_ORDER, *results]) if name in results}
    # To have no break is usual, so it leads the page only if nothing else was asked.
    if analysis.profile and not analysis.profile.breaks and results.keys() - {"profile", "yardstick"}:
        by_part["profile"] = [part.folded() for part in by_part["profile"]]
    if analysis.long_range and len(analysis.long_range.keywords) and analysis.network and analysis.network.content_map:
        cloud = figures_of(by_part["network"])["content_words"]
        [passages], content = by_part["long_range"], analysis.network.content_map
        by_part["long_range"] = [_with_telling_words(passages, content, cloud, bool(analysis.long_range.notes))]
    return by_part


@sections.register
def _(analysis: TextAnalysis) -> list[Section]:
    by_part = _by_part(analysis)
    # Each part gives one finding, and more only where there are too few parts to fill the top of the page.
    # The laws of length come last, and take only the places that are left.
    is_full = sum(bool(own[0].findings) for name, own in by_part.items() if name != "lengths") >= MOST_FINDINGS
    parts = [part.folded(int(at == 0)) if is_full else part for own in by_part.values() for at, part in enumerate(own)]
    return [*parts, _about(analysis)]


@sections.register
def _(own: Measured) -> list[Section]:
    findings = [
        Finding(f"{measure.label}: {with_shuffled(estimate, '.3g')}.", measure.meaning, None, [name])
        for name, estimate in own.estimates.items()
        if not estimate.missing and (measure := catalogue().get(name))
    ]
    return [Section(TOPICS[own.topic], findings=findings, tables=own.summary())]


@heading.register
def _(analysis: TextAnalysis) -> str:
    return f"The laws of {analysis.origin.name}"
