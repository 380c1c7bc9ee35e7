"""From a document's string to a `Text`, or straight to its frequency table."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from wordlaws.text.lexicon import Lexicon, word_flags
from wordlaws.text.scanner import blocks
from wordlaws.text.splitters import Batch, Numbering, by_pattern, by_word_rule
from wordlaws.text.text import Origin, Text, commonest_first
from wordlaws.text.vocabulary import Vocabulary


def _split(pieces: Iterable[str], origin: Origin, workers: int | None) -> tuple[Iterator[Batch], Origin]:
    """The document's tokens, and its origin with the way that they were found."""
    options = origin.options
    origin = replace(origin, language=options.language)
    if options.pattern is not None or options.split != "words":
        analyser = options.split if options.pattern is None else "pattern"
        return by_pattern(blocks(pieces), options), replace(origin, analyser=analyser)
    return by_word_rule(blocks(pieces), origin.language), replace(origin, analyser="unicode")


def tokenize(pieces: Iterable[str], origin: Origin, *, workers: int | None = None) -> Text:
    """The text that consecutive pieces of a document make, under `origin.options`."""
    batches, origin = _split(pieces, origin, workers)
    lexicon = Lexicon(origin.options, origin.language)
    typed = list(lexicon.typed(batches))
    ids = np.concatenate([np.empty(0, np.int32), *(batch.ids for batch in typed)])
    breaks = np.concatenate([np.empty(0, np.uint8), *(batch.breaks for batch in typed)])
    return Text(ids, lexicon.types, lexicon.is_word(), breaks, origin=origin)


def count(pieces: Iterable[str], origin: Origin, *, workers: int | None = None) -> Vocabulary:
    """The counts that `tokenize` would give, in memory that grows only with the vocabulary."""
    batches, origin = _split(pieces, origin, workers)
    lexicon = Lexicon(origin.options, origin.language)
    totals = np.zeros(0, np.int64)
    for batch in lexicon.typed(batches):
        if len(totals) < len(lexicon.types):
            totals = np.concatenate([totals, np.zeros(len(lexicon.types), np.int64)])
        np.add.at(totals, batch.ids, 1)
    counts = commonest_first(lexicon.types, totals[: len(lexicon.types)] * lexicon.is_word())
    return Vocabulary(origin=origin, words=sum(counts.values()), types=len(counts), counts=counts)


def ready_made(tokens: Iterable[str], origin: Origin) -> Text:
    """The text of these very tokens."""
    ids, types = Numbering().number(tokens)
    return Text(ids, types, word_flags(types), origin=origin)
