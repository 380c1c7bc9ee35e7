"""Documents that are unlike the others, such as junk in a crawl, each with a reason in plain words."""

from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordlaws.comparison.significance.design import Design
from wordlaws.comparison.supply import Supply
from wordlaws.comparison.vectors import Vectors
from wordlaws.core.columns import Column, drawn, slices
from wordlaws.core.tables import Table
from wordlaws.corpora.table import Names
from wordlaws.stats.observations import Codes, members_by, split_by

OUTLYING = 4.0
FEWEST_JUDGED, SMALLEST_OWN_GROUP = 10, 30
MOST_LISTED = 1000
_LACKING = 0.33
_SPREAD_PER_MEDIAN_DEVIATION = 1.4826

Singles = NDArray[np.float32]


class Sign(NamedTuple):
    """A way of being odd: a trait that lies far to one `side` of the usual.

    Attributes:
        least_spread: The trait is taken to vary so much at least, as a small departure is no fault in any corpus.
        word_spread: How much it varies from word to word, by which a short document is allowed more.
        is_lack: Junk has next to none of it. So under a third of the lower quartile is odd, however mixed the corpus.
    """

    reason: str
    trait: str
    side: int
    least_spread: float
    word_spread: float
    is_lack: bool = False

    def scores(
        self, values: Singles, root_of_words: Singles, usual: Singles, spread: Singles, quartile: Singles
    ) -> Singles:
        """By how many robust standard deviations each document's value lies to this side, given its peers' `_usual`."""
        noise = self.word_spread / root_of_words
        spreads = np.hypot(spread, noise)
        if self.is_lack:
            spreads = np.minimum(spreads, np.maximum((usual - _LACKING * quartile) / OUTLYING, noise))
        return (self.side * (values - usual) / np.maximum(spreads, self.least_spread)).astype(np.float32)


# A document gets the first reason that holds, so the more telling ones come first.
SIGNS = (
    Sign("it has garbled letters, as from a wrong encoding", "garbled", 1, 0.0005, 0.015),
    Sign("its words are unusually long", "word_length", 1, 0.08, 0.7),
    Sign("unusually many of its words are numbers", "numbers", 1, 0.05, 0.6),
    Sign("many of its words are rare in the other documents", "unknown_words", 1, 0.07, 0.7),
    Sign("unusually much of it is punctuation or symbols", "marks", 1, 0.06, 0.7),
    Sign("it repeats the same phrases", "repeated_phrases", 1, 0.05, 0.6),
    Sign("it has few of the words that other documents share", "common_words", -1, 0.025, 0.22, is_lack=True),
    Sign("it repeats the same few words", "variety_if_long", -1, 0.07, 0.7, is_lack=True),
    Sign("its words are in an unusual order", "word_order", -1, 0.15, 2.4, is_lack=True),
    Sign("it is made of phrases that other documents repeat", "word_order", 1, 0.7, 4),
    Sign("it is far shorter than the other documents", "length", -1, 0.7, 0),
)
REASONS = (*(sign.reason for sign in SIGNS), "it has marks or symbols, but no words")


class Outliers(NamedTuple):
    """The documents' verdicts.

    Attributes:
        scores, reasons: Each document's score, or NaN if it is not judged; and its reason's place in `REASONS`, or −1.
        counts: The documents that have each reason.
        listed: The furthest outliers of each reason, furthest first.
    """

    scores: Column
    reasons: Column
    counts: Codes
    listed: Codes

    @staticmethod
    def of(scores: Column, reasons: Column) -> "Outliers":
        counts, listed = np.zeros(len(REASONS), np.int64), np.zeros(0, np.int64)
        for rows in slices(len(scores)):
            own = reasons[rows]
            counts += np.bincount(own[own >= 0], minlength=len(REASONS))
            found = np.append(listed, rows.start + np.flatnonzero(own >= 0))
            found = found[np.argsort(-scores[found], kind="stable")]
            by_reason = split_by(found, reasons[found], len(REASONS))
            listed = found[np.isin(found, np.concatenate([each[:MOST_LISTED] for each in by_reason]))]
        return Outliers(scores, reasons, counts, listed)

    def tables(self, names_of: Names, command_for: Callable[[str], str | None]) -> tuple[Table, Table]:
        """The listed outliers; and each reason, commonest first, with its furthest and the command that shows that."""
        cells = zip(names_of(self.listed), self.reasons[self.listed], self.scores[self.listed].tolist(), strict=True)
        listed = [{"document": name, "reason": REASONS[reason], "score": score} for name, reason, score in cells]
        furthest = {row["reason"]: row["document"] for row in reversed(listed)}
        reasons = [
            {
                "reason": reason,
                "documents": count,
                "example": furthest[reason],
                "command": command_for(furthest[reason]),
            }
            for reason, count in zip(REASONS, self.counts.tolist(), strict=True)
            if count
        ]
        reasons.sort(key=itemgetter("documents"), reverse=True)
        return Table.from_rows("Outliers", listed), Table.from_rows("Outliers by reason", reasons)


def _usual(of_peers: Singles) -> tuple[float, float, float]:
    """The median, robust standard deviation and lower quartile; NaN if the peers are too few to judge by."""
    if len(of_peers) < FEWEST_JUDGED:
        return np.nan, np.nan, np.nan
    quartile, median = np.quantile(of_peers, [0.25, 0.5], overwrite_input=True).astype(np.float32)
    return median, _SPREAD_PER_MEDIAN_DEVIATION * np.median(abs(of_peers - median), overwrite_input=True), quartile


def _usual_by_group(vectors: Vectors, design: Design, is_peer: Column) -> dict[str, Singles]:
    """By trait, a column of `_usual` for each group, and last for the corpus, which also stands for a small group."""
    peers, usual = drawn(len(is_peer), is_peer.__getitem__, 0), {}
    members = members_by(design.groups, len(design.names), is_peer[:]) if design.names else []
    for trait in {sign.trait for sign in SIGNS}:
        values = vectors[trait][:] if members else vectors[trait]
        of_corpus = _usual(values[peers])
        of_groups = (_usual(values[each]) if len(each) >= SMALLEST_OWN_GROUP else of_corpus for each in members)
        usual[trait] = np.array([*of_groups, of_corpus], np.float32).T
    return usual


def find_outliers(supply: Supply, design: Design, vectors: Vectors, is_peer: Column) -> Outliers:
    """A document's score is the most robust standard deviations by which it shows any sign."""
    usual, size = _usual_by_group(vectors, design, is_peer), len(is_peer)
    all_scores, all_reasons = supply.zeros(np.float32), supply.zeros(np.int8)
    for rows in slices(size):
        words = supply.lengths[rows]
        highest, reasons = np.full(len(words), np.nan, np.float32), np.full(len(words), -1, np.int8)
        roots = np.sqrt(np.where(words > 0, words, np.nan), dtype=np.float32)
        for number, sign in enumerate(SIGNS):
            scores = sign.scores(vectors[sign.trait][rows], roots, *usual[sign.trait][:, design.groups[rows]])
            np.fmax(highest, scores, out=highest)
            reasons[(scores > OUTLYING) & (reasons < 0)] = number
        if size >= FEWEST_JUDGED:
            reasons[vectors["only_marks"][rows] > 0] = len(SIGNS)
        all_scores[rows], all_reasons[rows] = highest, reasons
    return Outliers.of(all_scores, all_reasons)
