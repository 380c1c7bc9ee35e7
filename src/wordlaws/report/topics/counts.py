"""Words and their counts."""

from collections.abc import Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.later import Later
from wordlaws.core.tables import Table
from wordlaws.report.cloud import word_cloud
from wordlaws.report.figure import Figure
from wordlaws.report.page import Finding, Section, heading, sections
from wordlaws.report.phrases import counted, quoted
from wordlaws.report.series import Axis, Series
from wordlaws.text import Vocabulary

_WORDS_LABELLED = 9


def by_rank(label: str, ranked: Sized, *, words: Sequence[str] | None = None) -> Series:
    """Frequencies in falling order, as points that name their words or else as a line."""
    return Series(label, np.arange(1, len(ranked) + 1), ranked, "line" if words is None else "point", names=words)


def rank_figure(name: str, title: str, series: Sequence[Series], caption: str) -> Figure:
    return Figure(name, title, Axis("rank", log=True), Axis("frequency", log=True), series, caption=caption)


def _labelled_series(words: Sequence[str], counts: Any, fits: Sequence[Series]) -> list[Series]:
    at = np.unique(np.geomspace(1, max(len(words), 1), _WORDS_LABELLED, endpoint=False).astype(int))[: len(words)] - 1
    labels = Series("", at + 1, [counts[each] for each in at], "text", names=[words[each][:20] for each in at])
    return [by_rank("words", counts, words=list(words)), *fits, labels]


def labelled_ranks(words: Sequence[str], counts: Any, fits: Sequence[Series] = ()) -> Figure:
    """Every word's frequency against its rank, with a few of them named."""
    series = Later(_labelled_series, words, counts, fits)
    return rank_figure("ranks", "Frequency against rank", series, "A dot for each word, from the commonest down.")


def count_sections(words: Sequence[str], counts: NDArray[np.int64]) -> list[Section]:
    """The page of a frequency table, commonest word first."""
    total, ranks, cloud = int(counts.sum()), labelled_ranks(words, counts), word_cloud(words, counts)
    half = int(np.searchsorted(counts.cumsum(), total / 2)) + 1
    findings = [
        Finding(
            f"It takes {counted(half, 'word')} to cover half of the text.",
            f"The commonest: {quoted(words[:3])}. There are {total:,} running words, and {len(words):,} distinct ones.",
            ranks,
        ),
        Finding(
            f"Of the distinct words, {np.count_nonzero(counts == 1) / max(len(words), 1):.0%} occur only once.",
            "These are exact counts, and they change with a text's length.",
        ),
    ]
    table = Table("Every word", {"word": words, "count": counts})
    return [Section("Words", findings=findings * bool(total), figures=[cloud, ranks], tables=[table])]


@sections.register
def _(vocabulary: Vocabulary) -> list[Section]:
    return count_sections(vocabulary._ranked, vocabulary._ranked.counts)


@heading.register
def _(vocabulary: Vocabulary) -> str:
    return f"The words of {vocabulary.origin.name}"
