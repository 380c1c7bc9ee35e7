"""A vector of surface measures for each document, however short. Distances and outliers are both found from these."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from wordlaws.comparison.samples import sample_of
from wordlaws.comparison.significance.design import Design, Mask
from wordlaws.comparison.supply import Supply, WordBatch
from wordlaws.comparison.twins import twin_finder
from wordlaws.comparison.word_model import FOLDS, WordModel
from wordlaws.core.columns import Column, drawn, total
from wordlaws.core.jit import kernel
from wordlaws.core.parallel import generator
from wordlaws.measures import Settings, chosen
from wordlaws.measures.sets import in_turn
from wordlaws.stats.observations import Codes, Floats
from wordlaws.text.ids import Ids, Offsets, offsets_of
from wordlaws.text.rule.lines import Lines

_MODEL_WORDS = 500_000
_RECENT_WORDS, _RECENT_PHRASES = 50, 500
_USUALLY_REPEATED = 0.3  # of the words of long prose, about this share are among the recent ones
# UTF-8 that was read as Latin-1: a character's first byte becomes an accented letter, and the next ones signs.
# Read as Windows-1251, the commonest Cyrillic letters (o, n, e) become an er and then a dze or a micro sign.
_MOJIBAKE = re.compile("^ã$|â$|[â-ñ][ª²³µ¹º¼½¾]|\u0440[\u0455µ]", re.IGNORECASE)
_TELLTALE_LETTERS = [*range(ord("Â"), ord("ñ") + 1), *map(ord, "\u0405\u0455µ")]

Vectors = dict[str, Column]
"""By trait, a value for each document. A document without words has 0 in all, and 1 in `only_marks` if it has any."""


class Trait(NamedTuple):
    """One entry of a document's vector. However alike documents are, they are taken to vary by `least_spread`."""

    label: str
    meaning: str
    least_spread: float


TRAITS = {
    "length": Trait("Length", "The natural logarithm of one more than the number of words.", 0.1),
    "variety": Trait("Variety of words", f"The share of words that are not among the {_RECENT_WORDS} before.", 0.01),
    "repeated_phrases": Trait(
        "Repeated phrases",
        f"The share of words that follow the same two words as at their last use, if that is within {_RECENT_PHRASES}.",
        0.01,
    ),
    "word_length": Trait("Word length", "The natural logarithm of the mean number of characters in a word.", 0.01),
    "sentence_words": Trait("Sentence length", "The natural logarithm of the mean number of words in one.", 0.05),
    "marks": Trait("Punctuation", "The share of tokens that are marks.", 0.01),
    "numbers": Trait("Numbers", "The share of words that start with a digit.", 0.01),
    "garbled": Trait("Garbled letters", "Signs of a wrong encoding (Ã©, U+FFFD) per word. Two are allowed.", 0.005),
    "unknown_words": Trait("Unknown words", "The share of words that the reference's other documents lack.", 0.01),
    "common_words": Trait("Common words", "For the average word, the share of reference documents with it.", 0.01),
    "word_order": Trait(
        "Familiar word order", "The bits a word that the reference's word pairs save, beyond chance.", 0.03
    ),
    "ending": Trait("Finished ending", "1 if the document ends in a mark, such as a full stop, and else 0.", 0.25),
    "copy": Trait("Copying", "1 if the document is an exact copy of an earlier one of its group, and else 0.", 0.25),
}


@kernel
def _add_own_sums(words: Ids, offsets: Offsets, spellings: Ids, last_use: Offsets, sums: Floats) -> None:
    """Rows with a sum for each document: its fresh words, its repeated phrases, and each column of `spellings`."""
    for word in words:  # not the whole vocabulary, which may be far larger than the batch
        last_use[word] = -1
    for document in range(len(offsets) - 1):
        start = offsets[document]
        for position in range(start, offsets[document + 1]):
            word = words[position]
            earlier, last_use[word] = last_use[word], position
            sums[0, document] += earlier < max(start, position - _RECENT_WORDS)
            if earlier >= max(start + 2, position - _RECENT_PHRASES) and words[earlier - 1] == words[position - 1]:
                sums[1, document] += words[earlier - 2] == words[position - 2]
            for column in range(spellings.shape[1]):
                sums[2 + column, document] += spellings[word, column]


def _spellings(vocabulary: Sequence[str]) -> Ids:
    """A row for each word: its length, whether it is a number, and whether it looks garbled."""
    lines, is_garbled = Lines.of(vocabulary), np.zeros(len(vocabulary), np.bool_)
    suspects = list(set(lines.holding(np.flatnonzero(np.isin(lines.codes, _TELLTALE_LETTERS))).tolist()))
    is_garbled[suspects] = [bool(_MOJIBAKE.search(vocabulary[word])) for word in suspects]
    is_number = np.strings.isdigit(lines.codes[lines.edges[:-1]].view("U1"))
    return np.column_stack([np.diff(lines.edges) - 1, is_number, is_garbled]).astype(np.int32)


def _variety_if_long(variety: Floats, words: Codes) -> Floats:
    """A short document has little room to repeat a word, so its variety is lowered to what more room would leave."""
    looked_back = np.minimum(words, _RECENT_WORDS)
    room = looked_back * (1 - (looked_back + 1) / (2 * words)) / _RECENT_WORDS  # the mean share of a full window
    return variety * (1 - _USUALLY_REPEATED) / (1 - _USUALLY_REPEATED * room)


def _folds(nests: Codes, items: Codes | None, is_reference: Mask, random: np.random.Generator) -> tuple[Any, Mask]:
    """Each document's fold, which it shares with its nest and any reference partner; and whether neither binds it."""
    is_reference_nest = np.zeros(nests.max() + 1, np.bool_)
    is_reference_nest[nests[is_reference]] = True
    own = np.flatnonzero(is_reference_nest)
    random.shuffle(own)
    count = min(FOLDS, max(len(own), 1))
    fold_of_nest = random.permutation(in_turn(len(is_reference_nest), count))
    fold_of_nest[own] = in_turn(len(own), count)
    folds, is_free = fold_of_nest[nests], ~is_reference_nest[nests]
    if items is None:
        return folds, is_free
    fold_of_item, is_paired = np.full(items.max() + 2, -1), is_reference & (items >= 0)
    fold_of_item[items[is_paired]] = folds[is_paired]
    partners = fold_of_item[items]
    return np.where(is_reference | (partners < 0), folds, partners), is_free & (partners < 0)


def _nests_with_copies(supply: Supply, design: Design, documents: Codes) -> Codes:
    """A copy is in the nest of its original."""
    original = supply.copies().original[documents]
    return design.nests_of(np.where(original >= 0, original, documents))


def _all_folds(
    supply: Supply, design: Design, is_reference: Column, random: np.random.Generator
) -> tuple[Column, Column]:
    """The `_folds` of each slice, where only documents with words are free."""
    folds, is_free = supply.zeros(np.int8), supply.zeros(np.bool_)
    for rows in design.slices():
        documents, has_words = np.arange(rows.start, rows.stop), supply.lengths[rows] > 0
        nests = _nests_with_copies(supply, design, documents)
        copies_earlier_slice = nests < rows.start
        own_nests = np.where(copies_earlier_slice, documents, nests) - rows.start
        own_folds, own_free = _folds(own_nests, design.items, is_reference[rows] & has_words, random)
        own_folds[copies_earlier_slice] = folds[nests[copies_earlier_slice]]
        folds[rows], is_free[rows] = own_folds, own_free & has_words & ~copies_earlier_slice
    return folds, is_free


def document_vectors(
    supply: Supply, design: Design, is_reference: Column, is_copy: Column, settings: Settings
) -> Vectors:
    """Every document's traits. Its words and their order are judged by a sample of the reference."""
    random, vocabulary, lengths = generator(settings.seed), supply.vocabulary, supply.lengths
    sentences = supply.stretch_means(chosen("sentences"), None, settings, supply.has_order)["sentences"]
    folds, is_free = _all_folds(supply, design, is_reference, random)
    members = drawn(len(lengths), lambda rows: is_reference[rows] & (lengths[rows] > 0), settings.seed)
    sample = sample_of(members, lengths, _MODEL_WORDS, random)
    sampled, sample_folds = supply.excerpt_words(sample), folds[sample.documents].astype(np.int64)
    nests = _nests_with_copies(supply, design, sample.documents)
    _, firsts, sample_nests = np.unique(nests, return_index=True, return_inverse=True)
    model = WordModel.of(sampled, sample.lengths, sample_folds, len(vocabulary))
    if total(is_free):
        twins_of = twin_finder(model.pair_rows(sampled, offsets_of(sample.lengths)), sample.lengths, sample_nests)
    fold_of_twin = np.append(sample_folds[firsts], -1)
    shuffled_gains = model.sums(random.permutation(sampled), offsets_of(sample.lengths), sample_folds)[2]
    gain_by_chance = shuffled_gains.sum() / max(len(sampled), 1)
    spellings = _spellings(vocabulary)
    vectors = {name: supply.zeros(np.float32) for name in (*TRAITS, "variety_if_long", "only_marks")}

    def fill(batch: WordBatch) -> None:
        own, lengths = batch.documents, np.diff(batch.offsets)
        words, sums = np.maximum(lengths, 1), np.zeros((5, len(lengths)))
        _add_own_sums(batch.words, batch.offsets, spellings, np.empty(len(vocabulary), np.int64), sums)
        fresh, repeated, word_length, numbers, garbled = sums / words
        pairs, own_folds = model.pair_rows(batch.words, batch.offsets), folds[own].astype(np.int64)
        if is_free[own].any():
            twin_folds = fold_of_twin[twins_of(pairs, batch.offsets)]
            own_folds = np.where(is_free[own] & (twin_folds >= 0), twin_folds, own_folds)
        unknown, common, gain = model.sums(batch.words, batch.offsets, own_folds, pairs) / words
        values = {
            "length": np.log1p(lengths),
            "variety": fresh,
            "variety_if_long": _variety_if_long(fresh, words),
            "repeated_phrases": repeated,
            "word_length": np.log(np.maximum(word_length, 1)),
            "sentence_words": np.log(words / np.fmax(sentences[own], 1)),
            "marks": batch.marks / (words + batch.marks),
            "numbers": numbers,
            "garbled": np.maximum(garbled + (batch.lost_letters - 2) / words, 0),  # "vice versâ" is no fault
            "unknown_words": unknown,
            "common_words": common,
            "word_order": gain - gain_by_chance,
            "ending": batch.ends_in_mark,
            "copy": is_copy[own],
        }
        for name, column in values.items():
            vectors[name][own] = np.where(lengths > 0, column, 0)
        vectors["only_marks"][own] = (lengths == 0) & (batch.marks > 0)

    supply.scan_words(fill)
    return vectors
