"""Keywords in their contexts."""

from collections.abc import Iterator, Sequence

import numpy as np

from wordlaws.core.tables import Table
from wordlaws.stats.observations import Codes, members_by, split_by
from wordlaws.text.corpus import Corpus
from wordlaws.text.ids import spanned

_MOST_WORDS, _LINES, _TOKENS_AROUND = 5000, 3, 7
_COLUMNS = ("group", "before", "word", "after", "document")


def _words_by_group(tables: Sequence[Table]) -> dict[str, list[str]]:
    """The first words of the tables, each under the group that favours it."""
    favoured = dict.fromkeys(
        (group if ratio > 0 else against, word)
        for table in tables
        for word, group, against, ratio in zip(
            table["word"], table["group"], table["against"], table["log_ratio"], strict=True
        )
    )
    words: dict[str, list[str]] = {}
    for group, word in list(favoured)[:_MOST_WORDS]:
        words.setdefault(group, []).append(word)
    return words


def _spread_uses(corpus: Corpus, documents: Codes, types: Sequence[int]) -> Iterator[int]:
    """For each type in turn, the positions of a few uses that are spread evenly over its uses in these documents."""
    place_of = np.full(len(corpus.text.vocabulary), -1, np.int16)
    place_of[types] = range(len(types))
    positions = spanned(corpus.offsets[documents], corpus.offsets[documents + 1] - corpus.offsets[documents])
    places = place_of[corpus.text.ids.take(positions)]
    hits = np.flatnonzero(places >= 0)
    for uses in split_by(positions[hits], places[hits], len(types)):
        lines = min(_LINES, len(uses))
        yield from (int(uses[len(uses) * (2 * line + 1) // (2 * lines)]) for line in range(lines))


def contexts(corpus: Corpus, names: Sequence[str], groups: Codes, *tables: Table) -> Table:
    """A few uses of each of the tables' words. `groups` has each document's place among the groups' `names`."""
    wanted, vocabulary, ids = _words_by_group(tables), list(corpus.text.vocabulary), corpus.text.ids
    id_of, rows = {vocabulary[at]: at for at in np.flatnonzero(corpus.text.is_word).tolist()}, []

    def spelled(start: int, stop: int) -> str:
        return " ".join(map(vocabulary.__getitem__, ids[start:stop].tolist()))

    for group, documents in zip(names, members_by(groups, len(names)), strict=True):
        for at in _spread_uses(corpus, documents, [id_of[word] for word in wanted[group]]) if group in wanted else ():
            document = int(corpus.offsets.searchsorted(at, "right")) - 1
            start, stop = corpus.offsets[document : document + 2]
            before = spelled(max(start, at - _TOKENS_AROUND), at)
            after = spelled(at + 1, min(stop, at + 1 + _TOKENS_AROUND))
            rows.append((group, before, spelled(at, at + 1), after, corpus.names[document]))
    return Table("Keywords in context", {name: [row[at] for row in rows] for at, name in enumerate(_COLUMNS)})
