"""One pass over the journal's tokens, for all that is wanted of the documents together.

Memory follows the vocabulary and the samples. The documents' sketches wait on disk.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordlaws.comparison.samples import Excerpts
from wordlaws.comparison.significance.design import Design
from wordlaws.core import progress
from wordlaws.core.columns import Column
from wordlaws.core.jit import kernel
from wordlaws.corpora.journal_words import JournalWords, Taker
from wordlaws.corpora.measuring import Run
from wordlaws.corpora.table import StoredTable
from wordlaws.laws.copies import Copies, Sketches
from wordlaws.laws.pool import Pool
from wordlaws.measures.subject import Offsets
from wordlaws.text.ids import Ids


class Pooled(NamedTuple):
    """The words, commonest first, with their sums and their counts in each group; the copies; the excerpts' words."""

    vocabulary: list[str]
    pool: Pool
    by_group: NDArray[np.int64]
    copies: Copies
    excerpts: list[Ids]


@kernel
def _count_by_group(words: Ids, offsets: Offsets, groups: Offsets, counts: NDArray[np.int64]) -> None:
    for document in range(len(groups)):
        for position in range(offsets[document], offsets[document + 1] if groups[document] >= 0 else 0):
            counts[groups[document], np.uint32(words[np.uint64(position)])] += 1


def pool_words(run: Run, known: JournalWords, design: Design, block_of: Column, wanted: Sequence[Excerpts]) -> Pooled:
    """One pass over all the parts, which also takes the `wanted` excerpts."""
    vocabulary = known.vocabulary
    of_characters = any("characters" in run.rows(each.part)["analyser"][0] for each in known.parts[:1])
    sums = Pool(known.totals)
    sketches = Sketches(len(block_of), vocabulary, of_characters=of_characters, zeros=run.shelf.column)
    by_group, taker = np.zeros((len(design.names), len(vocabulary)), np.int64), Taker(Excerpts.joined(wanted))
    batches = known.batches(known.parts, lambda batch: sketches.add(batch.words, batch.offsets, batch.documents.start))
    with progress.task("Pooling", sum(each.part.size for each in known.parts)) as advance:
        for batch in batches:
            own, words, offsets = batch.documents, batch.words, batch.offsets
            sums.add(words, offsets, block_of[own])
            if design.names:
                _count_by_group(words, offsets, design.groups[own], by_group)
            taker.add(batch)
            advance(own.stop - own.start)
    ends = np.cumsum([each.lengths.sum() for each in wanted])[:-1]
    return Pooled(vocabulary, sums, by_group, sketches.copies(), np.split(taker.words, ends))


def frequency_table(
    known: JournalWords, pooled: Pooled | None, groups: Sequence[str], folder: Path | None, settings: Mapping[str, Any]
) -> StoredTable:
    """Each word's count and, after pooling, its documents, dispersion, standard deviation, and count in each group."""
    columns = {"word": known.spellings, "count": known.totals}
    if pooled:
        spread = pooled.pool.without(None)
        columns |= {"documents": spread.documents, "dispersion": spread.dispersion(), "sd": spread.moments()[1]}
        columns |= {f"count_{name}": counts for name, counts in zip(groups, pooled.by_group, strict=True)}
    return StoredTable.of("Pooled frequencies", [pl.DataFrame(columns)], folder, settings)
