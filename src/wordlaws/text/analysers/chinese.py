"""Chinese, through jieba."""

import numpy as np

from wordlaws.extras import require
from wordlaws.text.analysers.analyser import Segmenter, Segments, lengths_of
from wordlaws.text.splitters import Numbering


def _segment(pieces: list[str], tags: Numbering, with_lemmas: bool) -> Segments:
    rjieba = require("rjieba", extra="chinese", purpose="Chinese text")
    words: list[str] = []
    for piece in pieces:
        words += rjieba.cut(piece)
    # jieba's tags take no account of context and cost more than its cuts, so each spelling is tagged once.
    ids, spellings = Numbering().number(words)
    tag_of_spelling = np.array([tags[rjieba.tag(spelling)[-1][1]] for spelling in spellings], np.uint8)
    return Segments(lengths_of(spellings)[ids], tag_of_spelling[ids])


JIEBA = Segmenter(
    name="jieba",
    languages=("zh", "yue", "lzh", "wuu", "hak", "nan"),
    scripts=("Han", "Kana"),
    schemes=("morphemes", "content"),
    segment=_segment,
    longest_word=4,
    # Conjunctions, interjections, affixes, numerals, onomatopoeia, prepositions, classifiers and particles.
    function_tags="[chkmopquy]|e$",
)
