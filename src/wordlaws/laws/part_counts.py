"""A word's count in each part of a text, which tells structural words from content words."""

import numpy as np
from numpy.typing import NDArray

from wordlaws.errors import InputError, TooLittleData, check_count
from wordlaws.laws.parts import equal_parts, sum_over_parts
from wordlaws.tables import Table
from wordlaws.text import Text
from wordlaws.text.text import count_ids

PART = 500
_FEWEST_PARTS = 10


def _parts(text: Text, part: int) -> NDArray[np.int32]:
    check_count("part", part, least=2)
    if len(text) < _FEWEST_PARTS * part:
        raise TooLittleData(f"counts per part need {_FEWEST_PARTS * part:,} tokens, and there are {len(text):,}")
    return equal_parts(text.ids, part)


def word_clumping(text: Text, *, part: int = PART, words: int = 100) -> Table:
    """The commonest words and marks, with the mean, spread and clumping of their counts in parts of a text.

    Clumping is the variance of the count over its exact mean under shuffling. It is near 1 for structural
    words, whose counts are close to Gaussian, and far higher for content words. `absent_from` is the share of
    parts without the word.
    """
    check_count("words", words)
    parts, types = _parts(text, part), len(text.vocabulary)
    totals = count_ids(parts.ravel(), types)
    top = np.argsort(-totals, kind="stable")[: min(words, np.count_nonzero(totals))]
    means = totals[top] / len(parts)
    squares = sum_over_parts(parts, types, np.arange(part + 1.0) ** 2)[top]
    variances = np.maximum(squares / len(parts) - means**2, 0)
    expected = means * (1 - means / part) * (parts.size - part) / (parts.size - 1)
    columns = {
        "word": [text.vocabulary[word] for word in top.tolist()],
        "mean": means,
        "sd": np.sqrt(variances),
        "shuffled_sd": np.sqrt(expected),
        "absent_from": 1 - sum_over_parts(parts, types, np.arange(part + 1.0).clip(0, 1))[top] / len(parts),
        "clumping": variances / np.where(expected > 0, expected, np.nan),
    }
    return Table(f"Counts in parts of {part:,} tokens", columns)


def _shuffled_shares(uses: int, tokens: int, part: int) -> NDArray[np.float64]:
    """The hypergeometric probability of each count from 0 to `part`."""
    fewest, most = max(0, part - (tokens - uses)), min(part, uses)
    counts = np.arange(fewest, most, dtype=np.float64)
    ratios = (uses - counts) * (part - counts) / ((counts + 1) * (tokens - uses - part + counts + 1))
    logs = np.append(0, np.log(ratios).cumsum())
    shares = np.zeros(part + 1)
    shares[fewest : most + 1] = np.exp(logs - logs.max())
    return shares / shares.sum()


def part_counts(text: Text, word: str, *, part: int = PART) -> Table:
    """The share of parts in which a word has each count, beside the exact share under shuffling."""
    parts = _parts(text, part)
    if word not in text.vocabulary:
        raise InputError(f"{word!r} is not in the text; give it as `Text.tokens` spells it")
    counts = (parts == text.vocabulary.index(word)).sum(axis=1)
    shares = np.bincount(counts, minlength=part + 1) / len(parts)
    shuffled = _shuffled_shares(int(counts.sum()), parts.size, part)
    shown = np.arange(np.flatnonzero((shares > 0) | (shuffled > 1e-4))[-1] + 1)
    columns = {"count": shown, "share": shares[shown], "shuffled": shuffled[shown]}
    return Table(f"Counts of {word} in parts of {part:,} tokens", columns)
