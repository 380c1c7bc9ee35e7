"""One pass over a document's string, which gives its tokens in batches."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wordlaws.text.analysers.choice import analyser_of
from wordlaws.text.languages import language_code
from wordlaws.text.origin import Origin
from wordlaws.text.rule.scanner import blocks
from wordlaws.text.rule.scripts import ScriptCensus
from wordlaws.text.rule.splitters import Batch, by_pattern
from wordlaws.text.tokenizer.broken_words import with_whole_spellings
from wordlaws.text.tokenizer.lemmas import lemmatiser, with_clitics_apart
from wordlaws.text.tokenizer.lexicon import Lexicon
from wordlaws.text.tokenizer.provenance import check_options, recorded
from wordlaws.text.tokenizer.words import WordSplitter


class Splitting:
    """One pass over a document. `origin` is complete once `batches` is exhausted."""

    def __init__(self, origin: Origin, workers: int | None) -> None:
        options = origin.options
        language = None if options.language is None else language_code(options.language)
        self.origin = replace(origin, language=language)
        self.by_words = options.pattern is None and options.split == "words"
        self.census = ScriptCensus()
        self.words = WordSplitter(options, language, self.census, workers)
        has_own_lemmas = self.by_words and analyser_of(language)
        self._lemmas_of = language if options.lemmas and not has_own_lemmas else None
        self.lexicon = Lexicon(options, language, lemmatiser(self._lemmas_of) if self._lemmas_of else None)

    def typed(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """The word rule's batches under the options."""
        if self._lemmas_of:
            batches = with_clitics_apart(batches, self._lemmas_of, self.lexicon.stop_words)
        return self.lexicon.typed(batches)

    def batches(self, pieces: Iterable[str]) -> Iterator[Batch]:
        """The document's tokens, with ids that index the lexicon's types."""
        options = self.origin.options
        if self.by_words:
            yield from self.typed(with_whole_spellings(self.words.batches(blocks(pieces))))
            self.origin = recorded(self.origin, self.words, self.census)
        else:
            self.origin = replace(self.origin, analyser=options.split if options.pattern is None else "pattern")
            check_options(self.origin, (), [])
            yield from self.lexicon.typed(by_pattern(blocks(pieces), options, self.census))
        self.origin = replace(
            self.origin, script=self.census.commonest(), notes=self.origin.notes + self.lexicon.notes()
        )


def joined_column(parts: list[NDArray[np.uint8] | None], sizes: list[int], absent: int) -> NDArray[np.uint8]:
    pairs = zip(parts, sizes, strict=True)
    return np.concatenate([np.full(size, absent, np.uint8) if part is None else part for part, size in pairs])
