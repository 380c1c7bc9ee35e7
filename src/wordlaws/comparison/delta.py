"""Burrows' and cosine Delta between documents, and a map of them."""

import numpy as np
from numpy.typing import NDArray

from wordlaws.comparison.attribution import nearest_groups
from wordlaws.comparison.held import HeldDocuments
from wordlaws.comparison.length import SHORTEST_STRETCH
from wordlaws.comparison.samples import Excerpts
from wordlaws.comparison.significance.design import Design
from wordlaws.comparison.word_counts import WordCounts, summing
from wordlaws.core.results import Result, bulk
from wordlaws.core.tables import Table
from wordlaws.stats.observations import Codes, Floats

FEWEST_DOCUMENTS, MOST_DOCUMENTS = 3, 3000


class DeltaDistances(Result, stored_as="distances"):
    """How far apart documents are in their use of the commonest words.

    Attributes:
        words: How many of the commonest words are used. Each one's rate is standardised over the documents.
        burrows, cosine: Square arrays in the order of `names`: the mean absolute difference of those scores, and 1
            less the cosine between them.
        neighbours: Each document's nearest by each distance, outside its own nest or item, and its place on the map
            that best keeps the cosines. `by_chance` is the share of its possible neighbours that are of its group.
        nearest_groups: Each document's two nearest groups, and the margin between them. For one without a label, or
            alone in its group, `right` of the `tried` labelled ones are nearest to their own when cut to its length.
        variance_mapped: The share of the variance that the map's two axes hold.
    """

    words: int
    names: tuple[str, ...] = bulk()
    burrows: Floats = bulk()
    cosine: Floats = bulk()
    neighbours: Table
    nearest_groups: Table | None = None
    variance_mapped: float

    def summary(self) -> list[Table]:
        has_groups = any(self.neighbours["group"])
        shown = (name for name in self.neighbours.columns if has_groups or not name.endswith(("group", "by_chance")))
        return [Table(self.neighbours.title, {name: self.neighbours[name] for name in shown})]

    def tables(self) -> dict[str, Table]:
        matrices = {"burrows": ("Burrows' Delta", self.burrows), "cosine": ("Cosine Delta", self.cosine)}
        groups = {"nearest_groups": self.nearest_groups} if self.nearest_groups else {}
        return {"neighbours": self.neighbours, **groups} | {
            name: Table(title, {"": self.names} | dict(zip(self.names, matrix, strict=True)))
            for name, (title, matrix) in matrices.items()
        }


def _related(design: Design, chosen: Codes) -> NDArray[np.bool_]:
    """Which documents are of one nest or item, and so are near each other whatever their groups."""
    is_related = design.nests[chosen] == design.nests[chosen, None]
    if design.items is not None:
        is_related |= (design.items[chosen] == design.items[chosen, None]) & (design.items[chosen] >= 0)
    return np.where(is_related.all(axis=1, keepdims=True), np.eye(len(chosen), dtype=np.bool_), is_related)


def _directions(scores: Floats) -> Floats:
    return scores / np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-300)


def _rates_in_middles(held: HeldDocuments, documents: Codes, types: Codes, length: int) -> Floats:
    """The rates of some words in the middle `length` words of each document, or in all of a shorter one."""
    words = np.diff(held.subject.word_offsets())[documents]
    lengths, place_of = np.minimum(words, length), np.full(len(held.corpus.text.vocabulary), len(types))
    place_of[types] = np.arange(len(types))
    places = place_of[held.excerpt_words(Excerpts(documents, (words - lengths) // 2, lengths))]
    cells, width = np.repeat(np.arange(len(documents)), lengths), len(types) + 1
    counts = np.bincount(cells * width + places, minlength=len(documents) * width).reshape(-1, width)
    return counts[:, :-1] / lengths[:, None]


def distances(held: HeldDocuments, design: Design, words: WordCounts, commonest: int) -> DeltaDistances | None:
    """The distances between all documents but stubs and copies, or an even sample of very many. None under three."""
    from scipy.spatial.distance import pdist, squareform

    count = len(held.corpus)
    is_long = words.has_tested_piece | ~held.has_order
    # A text without a label is there to be placed, however short. But so noisy a one sets no word's scale.
    is_unlabelled = (design.groups < 0) & (held.words >= SHORTEST_STRETCH) & bool(design.names)
    chosen = np.flatnonzero(is_long | is_unlabelled)
    chosen = chosen[np.linspace(0, len(chosen) - 1, min(len(chosen), MOST_DOCUMENTS)).round().astype(int)]
    if np.count_nonzero(is_long := is_long[chosen]) < FEWEST_DOCUMENTS:
        return None
    counts = summing(words.documents, count)[chosen] @ words.counts
    sizes = counts.sum(axis=1)
    # By mean rate, so that one long document does not choose the words.
    types = np.argsort(-((is_long / sizes) @ counts), kind="stable")[:commonest]
    rates = counts[:, types].toarray() / sizes[:, None]
    varies = np.ptp(rates[is_long], axis=0) > 0
    types, rates = types[varies], rates[:, varies]
    if rates.shape[1] < 2:
        return None
    usual, spread = rates[is_long].mean(axis=0), rates[is_long].std(axis=0, ddof=1)
    scores = (rates - usual) / spread
    directions = _directions(scores)

    def distances_when_cut(length: int) -> Floats:
        cut = np.where(held.has_order[chosen, None], _rates_in_middles(held, chosen, types, length), rates)
        return 1 - _directions((cut - usual) / spread) @ directions.T

    # Picking columns left the scores in column order, in which pdist takes twice as long.
    matrices = {"burrows": squareform(pdist(np.ascontiguousarray(scores), "cityblock") / scores.shape[1])}
    matrices["cosine"] = np.maximum(1 - directions @ directions.T, 0)
    names, groups = held.names(chosen), design.group_names(chosen)
    columns: dict[str, object] = {"document": names, "group": groups}
    is_related = _related(design, chosen)
    for name, matrix in matrices.items():
        np.fill_diagonal(matrix, 0)
        nearest = np.where(is_related, np.inf, matrix).argmin(axis=1).tolist()
        columns |= {f"{name}_nearest": [names[at] for at in nearest], f"{name}_group": [groups[at] for at in nearest]}
        columns[name] = matrix[np.arange(len(matrix)), nearest]
    own = design.groups[chosen]
    is_fellow = (own == own[:, None]) & (own >= 0) & ~is_related
    columns["by_chance"] = is_fellow.sum(axis=1) / (~is_related).sum(axis=1)
    left, sizes, _ = np.linalg.svd(directions - directions.mean(axis=0), full_matrices=False)
    places = left[:, :2] * sizes[:2] * np.where(left[0, :2] > 0, -1, 1)
    described = {"document": names, "group": groups, "words": held.words[chosen]}
    return DeltaDistances(
        words=scores.shape[1],
        names=tuple(names),
        burrows=matrices["burrows"],
        cosine=matrices["cosine"],
        neighbours=Table("Nearest documents by Delta", columns | {"x": places[:, 0], "y": places[:, 1]}),
        nearest_groups=nearest_groups(described, design.names, own, matrices["cosine"], is_related, distances_when_cut),
        variance_mapped=float(np.square(sizes[:2]).sum() / np.square(sizes).sum()),
    )
