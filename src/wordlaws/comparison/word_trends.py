"""The words whose rates rise or fall along a trend."""

from collections.abc import Sequence

import numpy as np

from wordlaws.comparison.keywords import FEWEST_USES
from wordlaws.comparison.significance.design import Design, Mask
from wordlaws.comparison.significance.trends import slopes_of_documents
from wordlaws.comparison.significance.verdicts import ALPHA, false_discovery_rates
from wordlaws.comparison.word_counts import WordCounts, summing
from wordlaws.core.tables import Table, Term
from wordlaws.stats.observations import observations
from wordlaws.text.ids import leaders

COMMONEST, RATE_PER = 1000, 10_000
_FEWEST_USERS = 5
_TERMS = {
    "early": Term("rate in the first third", "Uses in 10,000 words, in the first third of the places."),
    "late": Term("rate in the last third", "Uses in 10,000 words, in the last third of the places."),
    "differs": Term("clear", "Whether the trend holds at a false discovery rate of 5%."),
}


def _thirds(words: WordCounts, design: Design, is_placed: Mask) -> list[Mask]:
    """The pieces at the first third of the places, and at the last."""
    assert design.places is not None
    places = design.places[words.documents]
    distinct = np.unique(places[is_placed])
    third = max(len(distinct) // 3, 1)
    return [is_placed & (places <= distinct[third - 1]), is_placed & (places >= distinct[-third])]


def word_trends(vocabulary: Sequence[str], words: WordCounts, design: Design, is_counted: Mask) -> Table:
    """The commonest words, by how closely they follow the trend. Their roots are tested as a measure is."""
    assert design.places is not None and design.trend_nests is not None
    is_on_trend = (is_counted & np.isfinite(design.places))[words.documents] & (words.sizes > 0)
    is_placed = words.is_tested & is_on_trend
    if len(np.unique(design.places[words.documents[is_placed]])) < 2:
        return Table("Words along the trend", {})
    totals = words.total(is_on_trend)
    users = np.bincount(words.counts[np.flatnonzero(is_placed)].indices, minlength=len(totals))
    chosen = leaders(vocabulary, totals * (users >= _FEWEST_USERS), COMMONEST)
    chosen = chosen[(totals[chosen] >= FEWEST_USES) & (users[chosen] >= _FEWEST_USERS)]
    # The test takes the mean of a nest's documents at one place, which is done here once for all the words.
    documents = words.documents[is_placed]
    cells = observations(design.trend_nests[documents], np.unique(design.places[documents], return_inverse=True)[1])[0]
    _, firsts, cell_of = np.unique(cells if design.items is None else documents, return_index=True, return_inverse=True)
    roots = (summing(cell_of, len(firsts), mean=True) @ words.roots[np.flatnonzero(is_placed)][:, chosen]).tocsc()
    firsts = documents[firsts]
    layout = design.trend_nests[firsts], None if design.items is None else design.items[firsts]
    of_each_word = (roots[:, [at]].toarray().ravel() for at in range(len(chosen)))
    with np.errstate(divide="ignore", invalid="ignore"):
        slopes = list(slopes_of_documents(design.places[firsts], of_each_word, *layout))
    early, late = (
        RATE_PER * words.total(part)[chosen] / words.sizes[part].sum() for part in _thirds(words, design, is_on_trend)
    )
    r, p_values = np.array([[slope.r, slope.tested.p] for slope in slopes]).reshape(-1, 2).T
    # The test is on roots and the rates are of counts. The direction must be the same by both.
    p_values[np.isfinite(p_values) & (r * (late - early) <= 0)] = 1
    q_values = false_discovery_rates(p_values)
    columns = {"word": [vocabulary[at] for at in chosen.tolist()], "count": totals[chosen].astype(int)}
    columns |= {
        "early": early,
        "late": late,
        "r": r,
        "p_value": p_values,
        "q_value": q_values,
        "differs": q_values < ALPHA,
    }
    return Table("Words along the trend", columns, _TERMS).taken(
        np.lexsort((-np.nan_to_num(abs(r)), ~(q_values < ALPHA)))
    )
