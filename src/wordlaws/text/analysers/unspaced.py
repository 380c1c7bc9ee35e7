"""Scripts without spaces: a segmenter says where words part, and the word rule does the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from wordlaws.text.analysers.analyser import Segmenter
from wordlaws.text.characters import Characters
from wordlaws.text.scan_kernels import COMBINING, DROPPED, HYPHEN, SILENT_JOINER
from wordlaws.text.scripts import in_scripts
from wordlaws.text.splitters import Numbering
from wordlaws.text.wrapping import line_ends, piece_edges, pieces_between, rejoined

_SENTENCE_ENDS = [ord(mark) for mark in "。！？"]
_WIDE_MARKS = [ord(mark) for mark in "。、，．！？：；（）「」『』《》〈〉【】…―—"]


@dataclass(frozen=True)
class Segmented:
    """A block with a character that the word rule drops between its words.

    Attributes:
        characters: The block.
        tags: For each character, the tag of the word that starts there.
        is_function: For each character, whether a function word starts there.
        lemmas: The dictionary form of the word at each offset, if lemmas are wanted.
    """

    characters: Characters
    tags: NDArray[np.uint8]
    is_function: NDArray[np.bool_]
    lemmas: dict[int, str]


def without_wraps(characters: Characters, segmenters: Sequence[Segmenter]) -> Characters:
    """The block without the line ends in unspaced writing, where they say nothing about words."""
    letters = in_scripts(characters, [script for each in segmenters for script in each.scripts])
    ends = line_ends(characters)
    sides = np.stack([ends.starts - 1, ends.stops])
    between_marks = np.isin(characters.codes[sides], _WIDE_MARKS).all(axis=0)
    return rejoined(characters, ends.where(letters[sides].any(axis=0) | between_marks))


def segmented(
    characters: Characters, segmenters: Sequence[Segmenter], tag_numbers: Numbering, *, with_lemmas: bool
) -> Segmented:
    """The block as these segmenters cut it, each in the sentences that have its script."""
    codes, kinds = characters.codes, characters.kinds
    edges = piece_edges(characters, np.flatnonzero(np.isin(codes, _SENTENCE_ENDS, kind="sort")) + 1)
    pieces, sizes = pieces_between(characters.string, edges), np.diff(edges)
    tags, is_function = np.zeros(len(codes), np.uint8), np.zeros(len(codes), np.bool_)
    parts_words = np.zeros(len(codes), np.bool_)
    lemmas: dict[int, str] = {}
    for segmenter in segmenters:
        letters = in_scripts(characters, segmenter.scripts)
        wanted = np.logical_or.reduceat(letters, edges[:-1])
        segments = segmenter.segment(list(compress(pieces, wanted)), tag_numbers, with_lemmas)
        offsets = np.flatnonzero(np.repeat(wanted, sizes))
        starts = offsets.take(np.cumsum(segments.lengths) - segments.lengths, mode="clip")
        # Other scripts and numbers stay as the word rule has them.
        parts_words[starts] |= letters[starts] | letters[starts - 1]
        own = (segments.lengths > 0) & (letters[starts] | (tags[starts] == 0))
        tags[starts[own]] = segments.tags[own]
        if segmenter.function_tags:
            function_tags = np.array([bool(re.match(segmenter.function_tags, tag)) for tag in tag_numbers])
            is_function[starts[own]] = function_tags[segments.tags[own]]
        if segments.lemmas is not None:
            lemmas.update(compress(zip(starts.tolist(), segments.lemmas, strict=True), own & letters[starts]))

    in_word = (kinds <= COMBINING) | (kinds == SILENT_JOINER) | (kinds == HYPHEN)
    cuts = np.flatnonzero(parts_words & in_word & np.roll(in_word, 1) & (kinds != COMBINING))
    lemma_offsets = np.fromiter(lemmas, np.int64, len(lemmas))
    lemma_offsets += np.searchsorted(cuts, lemma_offsets, side="right")
    return Segmented(
        Characters.of(np.insert(codes, cuts, ord("_")), np.insert(kinds, cuts, DROPPED)),
        np.insert(tags, cuts, 0),
        np.insert(is_function, cuts, False),
        dict(zip(lemma_offsets.tolist(), lemmas.values(), strict=True)),
    )
