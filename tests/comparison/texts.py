"""Texts drawn from known word frequencies, and what a comparison says of them."""

import numpy as np

import wordlaws as wl
from wordlaws.report import sections


def drawn(seed, words=600, slope=1.0, **planted):
    """Zipf's law with this exponent, of which a higher one is less varied, and so many uses of further words."""
    random, weights = np.random.default_rng(seed), np.arange(1.0, 2001) ** -slope
    tokens = [f"w{rank}" for rank in random.choice(2000, words, p=weights / weights.sum())]
    tokens += [word for word, count in planted.items() for _ in range(count)]
    return wl.Text.from_tokens(random.permutation(tokens).tolist(), name=f"text{seed}")


def many(first, count, *arguments, **options):
    return [drawn(seed, *arguments, **options) for seed in range(first, first + count)]


def findings(result):
    return "\n".join(finding for section in sections(result) for finding in section.findings)


def by_word(table):
    return {row["word"]: row for row in table.to_dicts()}


def key_words(result):
    return {word for word, row in by_word(result.keywords).items() if row["is_key"]}


def strings(texts):
    return [" ".join(text.tokens()) for text in texts]


def row_of(table, figure):
    [row] = (row for row in table.to_dicts() if row["figure"] == figure)
    return row
