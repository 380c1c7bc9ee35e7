"""A recognised scan."""

from collections.abc import Iterator

from wordlaws.report.figure import Figure
from wordlaws.report.page import Section, sections
from wordlaws.report.series import Axis, Series
from wordlaws.studies.ocr import ErrorRates, OcrStudy

_NAMES = {"lstm": "LSTM", "legacy": "legacy"}
_PARAGRAPHS_SHOWN = 20


def _findings(study: OcrStudy, scores: dict[str, ErrorRates]) -> Iterator[str]:
    for engine, errors in scores.items():
        yield (
            f"The {_NAMES[engine]} engine makes {errors.distance:,} errors in {errors.characters:,} "
            f"characters, spaces aside ({errors.character_error_rate:.1%}); its word error rate is "
            f"{errors.word_error_rate:.1%}."
        )
    if len(scores) == 2:
        lead = scores["legacy"].character_error_rate - scores["lstm"].character_error_rate
        yield (
            f"The LSTM engine's character accuracy is {100 * abs(lead):.1f} percentage points "
            f"{'below' if lead < 0 else 'above'} the legacy engine's."
        )
    for engine, reason in study.missing.items():
        yield f"The {_NAMES[engine]} engine was not run: {reason}."
    yield from study.origin.notes


def _error_figure(scores: dict[str, ErrorRates]) -> Figure:
    series = [
        Series(
            _NAMES[engine],
            [100 * errors.character_error_rate, 100 * errors.word_error_rate],
            [f"characters, {_NAMES[engine]}", f"words, {_NAMES[engine]}"],
            "bar",
        )
        for engine, errors in scores.items()
    ]
    axes = Axis("error rate (%)", zero=True), Axis("unit", categories=True)
    return Figure("ocr_errors", "Errors against the true text", *axes, series)


def _confidence_figure(study: OcrStudy) -> Figure:
    series = [
        Series(_NAMES[engine], reading.pages["page"], reading.pages["confidence"])
        for engine, reading in study.engines.items()
    ]
    axes = Axis("page"), Axis("mean confidence of words", limits=(0, 1))
    return Figure("ocr_confidence", "Confidence by page", *axes, series)


@sections.register
def _(study: OcrStudy) -> list[Section]:
    scores = {engine: reading.errors for engine, reading in study.engines.items() if reading.errors}
    figures = [_error_figure(scores)] if scores else []
    parts = [
        Section(
            "Recognition",
            findings=list(_findings(study, scores)),
            figures=[*figures, _confidence_figure(study)],
            tables=list(study.tables().values()),
        )
    ]
    for engine, reading in study.engines.items():
        opening = [" ".join(paragraph.split()) for paragraph in reading.text.split("\n\n")[:_PARAGRAPHS_SHOWN]]
        parts.append(Section(f"The opening, as the {_NAMES[engine]} engine read it", text=opening))
    return parts
