"""A word cloud whose words stay text, in any script."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from wordlaws.core.later import Later
from wordlaws.report.figure import Figure
from wordlaws.report.series import Axis, Series
from wordlaws.report.style import width_in_ems

_WIDTH = 480
_MOST_WORDS = 120
_LARGEST, _SMALLEST = 64, 14
_BANDS = {"ranks 1 to 10": slice(10), "ranks 11 to 50": slice(10, 50), "lower ranks": slice(50, None)}


def _placed(words: Sequence[str], weights: Sequence[float], height: int) -> Iterator[tuple[int, float, float, float]]:
    """The index, place and size of each word that finds room, at the first free place on a spiral from the centre."""
    turns = np.arange(2000)
    radius, angle = np.sqrt(turns / len(turns)) * 0.62, turns * np.pi * (3 - np.sqrt(5))
    x, y = radius * np.cos(angle) * _WIDTH, radius * np.sin(angle) * height
    boxes = np.empty((0, 4))
    largest = min(_LARGEST, height / 4) * min(1, 4 * weights[0] / sum(weights[:10]))
    for index, (word, weight) in enumerate(zip(words, weights, strict=True)):
        size = min(max(_SMALLEST, largest * np.sqrt(weight / weights[0])), 0.9 * _WIDTH / (width_in_ems(word) or 1))
        half_width, half_height = size * width_in_ems(word) / 2 + 2, size * 0.55
        free = np.flatnonzero((abs(x) + half_width < _WIDTH / 2) & (abs(y) + half_height < height / 2))
        for places in (free[:300], free[300:]):
            clash = (abs(x[places, None] - boxes[:, 0]) < boxes[:, 2] + half_width) & (
                abs(y[places, None] - boxes[:, 1]) < boxes[:, 3] + half_height
            )
            if len(clear := places[~clash.any(axis=1)]):
                at_x, at_y = x[clear[0]], y[clear[0]]
                yield index, at_x, at_y, size
                boxes = np.vstack([boxes, [at_x, at_y, half_width, half_height]])
                uncovered = (abs(x - at_x) > half_width + 6) | (abs(y - at_y) > half_height + 6)
                x, y = x[uncovered], y[uncovered]
                break


def _series(words: Sequence[str], columns: Mapping[str, Sequence[float]], height: int) -> list[Series]:
    words, details = words[:_MOST_WORDS], {name: np.asarray(cells[:_MOST_WORDS]) for name, cells in columns.items()}
    weights = list(details.values())[-1].tolist()
    placed = np.reshape(list(_placed(words, weights, height)) if weights else [], (-1, 4))
    series = []
    for label, band in _BANDS.items():
        index, x, y, sizes = placed[band].T
        if len(kept := index.astype(int)):
            own = {name: cells[kept] for name, cells in details.items()}
            series.append(Series(label, x, y, "text", names=[words[at] for at in kept], sizes=sizes, details=own))
    return series


def _cloud(name: str, title: str, caption: str, series: Sequence[Series], height: int) -> Figure:
    x, y = (Axis(None, limits=(-side / 2, side / 2)) for side in (_WIDTH, height))
    return Figure(name, title, x, y, series, caption=caption, width=_WIDTH, height=height)


def word_cloud(words: Sequence[str], counts: Any) -> Figure:
    """The commonest words."""
    caption = "Letter height follows the square root of frequency; colour marks ranks up to 10, 50 and beyond."
    return _cloud("word_cloud", "The commonest words", caption, Later(_series, words, {"count": counts}, 320), 320)


def telling_cloud(words: Sequence[str], counts: Sequence[int], bits: Sequence[float]) -> Figure:
    """The words that tell most about which part of the text they are in."""
    caption = "The larger a word, the more it tells of which part of the text it is in."
    series = Later(_series, words, {"count": counts, "bits": bits}, 200)
    return _cloud("telling_words", "The telling words", caption, series, 200)
