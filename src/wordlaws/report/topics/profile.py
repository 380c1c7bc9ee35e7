"""Measures along a text, and its breaks."""

import math
from typing import Any

import numpy as np

from wordlaws.report.figure import Figure
from wordlaws.report.page import Finding, Section, sections
from wordlaws.report.phrases import counted, label_of, quoted
from wordlaws.report.series import Axis, Series
from wordlaws.studies.text.breaks import BLOCK, FOLLOWED, sides
from wordlaws.studies.text.profile import Profile

_MOST_CHAPTERS_MARKED, _MOST_BREAKS_MARKED = 60, 12
_TICK_SHARE = 0.04
_LONGEST_CALIBRATED = 200_000
_CAUTION = (
    "A new narrator, subject or author can make a break, and so can a preface or notes. The threshold was set on "
    "English novels; essays, and novels in some other languages, pass it more often."
)


def _method(profile: Profile) -> str:
    shortest, *_, longest = sides(profile.words)
    return (
        f"Breaks were sought by comparing the counts of {FOLLOWED} common words in the {shortest} to {longest} blocks "
        f"of {BLOCK:,} words on either side of each cut. A break is a cut above a threshold that at least 95% of "
        "English novels of the same length stay under, as fitted to 50 of them; this is not a test of significance. "
        "The sharpest cut was taken first, and sides that reach across a break already taken were skipped."
    )


def _uprights(label: str, places: Any, low: float, high: float, **options: Any) -> Series:
    return Series(label, places, [low] * len(places), "link", x_end=places, y_end=[high] * len(places), **options)


def _marks(profile: Profile, low: float, high: float, *, with_strengths: bool = False) -> list[Series]:
    """Breaks as lines across a figure whose values lie from `low` to `high`, and chapters as ticks beneath."""
    tick = _TICK_SHARE * (high - low or 1)
    sharpest = np.sort(np.argsort(profile.breaks["strength"])[-_MOST_BREAKS_MARKED:])
    label = "break" if len(sharpest) == len(profile.breaks) else f"the {len(sharpest)} sharpest breaks"
    places, strengths = (np.array(profile.breaks[column])[sharpest] for column in ("word", "strength"))
    marks = [_uprights(label, places, low - 2 * tick, high)]
    if with_strengths:
        marks.append(Series(label, places, strengths))
    if step := math.ceil(len(profile.chapters) / _MOST_CHAPTERS_MARKED):
        starts, titles = (profile.chapters[column][::step] for column in ("word", "title"))
        label = "chapters" if step == 1 else f"chapters (one of every {step})"
        marks.append(_uprights(label, starts, low - 2 * tick, low - tick, names=titles, is_rest=True))
    return [series for series in marks if len(series.x)]


def _position(profile: Profile) -> Axis:
    return Axis("words from the start", limits=(0, profile.words))


def _measure_figure(profile: Profile, name: str) -> Figure:
    label, values = label_of(name, profile.along.terms, opening=True), profile.along[name]
    return Figure(
        f"profile_{name}",
        f"{label} along the text",
        _position(profile),
        Axis(label_of(name, profile.along.terms)),
        [Series("text", profile.along["word"], values, "line"), *_marks(profile, np.nanmin(values), np.nanmax(values))],
        caption=f"A value for each stretch of {profile.stretch_length:,} words.",
    )


def _strength_figure(profile: Profile, places: Any, strengths: Any, threshold: float) -> Figure:
    return Figure(
        "breaks",
        "Change in the common words",
        _position(profile),
        Axis("strength of a cut"),
        [
            Series("text", places, strengths, "line"),
            Series("threshold", [0, profile.words], [threshold] * 2, "dashed"),
            *_marks(profile, min(strengths.min(), 1), max(strengths.max(), threshold), with_strengths=True),
        ],
        caption="How much the common words differ on the two sides of each place. Places near a break echo it. A "
        "break's marker is its strength without the echo of sharper ones, so it may lie under the curve.",
    )


def _break_finding(profile: Profile, figure: Figure) -> Finding:
    sharpest = max(profile.breaks.to_dicts(), key=lambda row: row["strength"])
    place = f"after {sharpest['word']:,} words"
    if sharpest["chapter"]:
        into = f"{counted(sharpest['into_chapter'], 'word')} into" if sharpest["into_chapter"] else "at the start of"
        place += f", {into} “{sharpest['chapter']}”"
    count = len(profile.breaks)
    answer = f"The text has a break {place}." if count == 1 else f"The text has {count:,} breaks, the sharpest {place}."
    evidence = [
        f"Its strength is {sharpest['strength']:.2f}, above the threshold of {sharpest['threshold']:.2f}: a sharper "
        "break than in 95% of English novels of this length.",
        *(
            f"{way} frequent after it: {quoted(words.split(', '))}."
            for way, words in (("More", sharpest["rising"]), ("Less", sharpest["falling"]))
            if words
        ),
    ]
    if profile.words > _LONGEST_CALIBRATED:
        evidence.insert(1, f"Beyond {_LONGEST_CALIBRATED:,} words, that threshold is extrapolated.")
    return Finding(answer, " ".join(evidence), figure)


@sections.register
def _(profile: Profile) -> list[Section]:
    figures = [_measure_figure(profile, name) for name in profile.along.columns if name != "word"]
    findings: list[str] = []
    text = [
        f"Breaks were not sought, as {why}."
        if name == "breaks"
        else f"{label_of(name, opening=True)} has no value in stretches of {profile.stretch_length:,} words: {why}."
        for name, why in profile.missing.items()
    ]
    if profile.cuts and profile.threshold:
        strengths = profile.cuts["strength"]
        figures.insert(0, figure := _strength_figure(profile, profile.cuts["word"], strengths, profile.threshold))
        if profile.breaks:
            findings, text = [_break_finding(profile, figure)], [_CAUTION, *text]
        else:
            evidence = (
                f"The sharpest cut has a strength of {strengths.max():.2f}, within the threshold of "
                f"{profile.threshold:.2f} for novels of this length."
            )
            findings = [Finding("No break was found.", evidence, figure)]
    tables = [table for table in (profile.breaks, profile.along, profile.chapters) if table]
    methods = [_method(profile)] if profile.cuts else []
    return [Section("Along the text", findings=findings, text=text, figures=figures, tables=tables, methods=methods)]
