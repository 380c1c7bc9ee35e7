"""Korean lines may be wrapped at spaces or at any syllable. This tells which, and rejoins the words."""

import numpy as np
from numpy.typing import NDArray

from wordlaws.text.analysers.kiwi import analyses
from wordlaws.text.characters import Characters
from wordlaws.text.scan_kernels import DIGIT
from wordlaws.text.scripts import in_scripts
from wordlaws.text.wrapping import LineEnds, line_ends, rejoined

_CONTEXT = 10
_SAMPLED_LINES = 40
# Kiwi likes many spaced compounds a little better closed up. Only a cut word gains this much log probability.
_CLEAR_GAIN = 5.0
_LEAST_SHARE_CUT = 0.2
_LEAST_GAIN = 0.0
_FULL_LINE = 0.6


def _gains(string: str, ends: LineEnds, workers: int | None) -> NDArray[np.float64]:
    """How much likelier Kiwi finds the words around each line end without a space than with one."""
    readings = []
    for start, stop in zip(ends.starts.tolist(), ends.stops.tolist(), strict=True):
        before = " ".join(string[max(0, start - _CONTEXT) : start].split()[-2:])
        after = " ".join(string[stop : stop + _CONTEXT].split()[:2])
        readings += [before + after, f"{before} {after}"]
    scores = np.array([score for _, score in analyses(readings, workers)])
    return scores[::2] - scores[1::2]


def with_whole_words(characters: Characters, workers: int | None) -> Characters:
    """The block without the line ends that lie inside words."""
    hangul, kinds = in_scripts(characters, ["Hangul"]), characters.kinds
    ends = line_ends(characters)
    before, after = ends.starts - 1, ends.stops
    ends = ends.where((hangul[before] | (kinds[before] == DIGIT)) & hangul[after])
    if not len(ends.starts):
        return characters
    # A short line is a heading or the end of a paragraph.
    ends = ends.where(ends.line_lengths >= _FULL_LINE * np.median(ends.line_lengths))
    sample = ends.where(np.arange(0, len(ends.starts), len(ends.starts) // _SAMPLED_LINES + 1))
    if np.mean(_gains(characters.string, sample, workers) > _CLEAR_GAIN) < _LEAST_SHARE_CUT:
        return characters
    return rejoined(characters, ends.where(_gains(characters.string, ends, workers) > _LEAST_GAIN))
