"""Tables as a page shows them: labels for people in place of the names that files and programs use."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from wordlaws.core.tables import BEFORE, NAMING_COLUMNS, Table, Term
from wordlaws.measures import catalogue
from wordlaws.report.phrases import model_name, spelled

ROWS_WRITTEN = 60
_LONGEST_NAME = 20
_HEADINGS = {
    "figure": ("measure", ""),
    "statistic": ("measure", ""),
    "missing": ("why it is missing", ""),
    "shuffled": ("by chance", "The same measure with the order shuffled, or the links rewired. It is no target."),
    "interval": ("interval", "The 95% interval. It does not allow for the number of tests."),
    "sd": ("SD", "The standard deviation."),
    "shuffled_sd": ("SD by chance", "The standard deviation with the order shuffled."),
    "q1": ("lower quartile", ""),
    "q3": ("upper quartile", ""),
    "r": ("correlation", "Pearson's r, from −1 to 1."),
    "p_value": ("p-value", "How often chance alone would give a result as extreme as this."),
    "p_adjusted": ("adjusted p", "The p-value, allowing for the number of tests and for how alike they are."),
    # Results of format 2 and earlier have this in place of p_adjusted.
    "p_holm": ("corrected p", "The p-value, corrected by Holm's method for the number of tests."),
    "q_value": ("q-value", "The share of false discoveries among the words at least this clear."),
    "hedges_g": ("Hedges' g", "The difference in standard deviations."),
    "auc": ("AUC", "How often an observation of the group is the higher of a pair."),
    "eta_squared": ("share of variance", "η²: how much of the measure's variance the groups account for."),
    "log_likelihood": ("log-likelihood", "The logarithm of the data's probability under the law; higher fits better."),
    "bic": ("BIC", "The misfit, with a price on each parameter; lower is better."),
    "ks": ("KS distance", "The widest gap between the observed and the fitted cumulative shares."),
    "boundary": ("limit reached", "The fit ran to the edge of its family, where it becomes this."),
    "n": ("values", "The number of values."),
    "n_tail": ("values in the tail", "The number of values from the start of the tail up."),
    "xmin": ("start of the tail", "The least value from which the law is fitted."),
    "xmax": ("end of the tail", "The greatest value to which the law is fitted."),
    "standard_error": ("standard error", ""),
    "against_observations": ("other's observations", ""),
    "df": ("degrees of freedom", ""),
    "ratio": (
        "likelihood ratio",
        "The tested law's lead in log-likelihood; below 0, the rival leads. "
        "It is in standard errors, unless one of the two includes the other.",
    ),
    "group_mean": ("group's mean", ""),
    "against_mean": ("other's mean", "The mean of the group that this one is set against."),
    "against_count": ("other's count", "The count in the group that this one is set against."),
    "length_correlation": (
        "correlation with length",
        "From −1 to 1; far from 0, compare only at equal length. It is found in up to 50,000 documents.",
    ),
    "per_tenfold_length": ("change at ten times the length", ""),
    "duplicate_of": ("duplicate of", ""),
    "absent_from": ("absent from", "The share of the text's parts that lack the word."),
    "clumping": ("clumping", "The variance of the word's count over the parts, against that in random order."),
    "squared": ("interaction squared", ""),
    "chi_square": ("χ²", ""),
    "best_fit": ("best fit", "The distribution that BIC prefers most often."),
    "best_fit_share": ("share of samples", "How often that distribution is the best."),
    "rank_slope": ("slope on rank", "Minus the least-squares slope of frequency against rank, on log axes."),
    "yule_simon_rho": ("Yule-Simon ρ", "The exponent of the Yule-Simon law."),
    "pagerank": ("PageRank", ""),
    "reversed_pagerank": ("reversed PageRank", "PageRank with every link turned around."),
    "cosine": ("cosine Delta", "The distance to the nearest document."),
    "cosine_nearest": ("nearest by cosine Delta", ""),
    "cosine_group": ("its group", ""),
    "burrows": ("Burrows' Delta", "The distance to the nearest document."),
    "burrows_nearest": ("nearest by Burrows' Delta", ""),
    "burrows_group": ("its group", ""),
    "bits": ("bits", "What the word tells of the part of the text that it is in, beyond chance."),
    "shape": ("evenness", "The Weibull shape of the word's gaps: about 1 without memory, and lower for bursts."),
}
_SPELLED_COLUMNS: dict[str, Callable[[str], str]] = dict.fromkeys(
    ("law", "distribution", "best_fit", "parameters"), spelled
)
_SPELLED_COLUMNS["model"] = model_name
_ESTIMATED = {"value", "mean", "difference", "slope"}


@dataclass(frozen=True)
class Shown:
    """A table's headings and first rows. A label without a meaning is plain text.

    Attributes:
        kinds: What each column holds: "number", a short "name", or "prose" that needs room.
        sources: The names of the table's columns that make up each column shown.
    """

    headings: list[Term]
    rows: list[tuple[Term, ...]]
    kinds: list[str]
    sources: list[list[str]]


def term_for(name: str, table: Table) -> Term:
    """What a name in a table is called. One that is unknown may be a user's, and stays as it is."""
    if name in table.terms:
        return table.terms[name]
    if name in _HEADINGS:
        return Term(*_HEADINGS[name])
    if "_" in name and name in catalogue():  # a plain word, such as alpha, may mean something else here
        return catalogue()[name].term()
    stem, _, end = name.rpartition("_")
    if end in ("low", "high", "sd", "shuffled", "missing") and stem in table.columns:
        return Term(f"{term_for(stem, table).label}, {end}", "")
    return Term(model_name(name), "")


def _cell(text: str, column: str, table: Table) -> Term:
    if column in NAMING_COLUMNS:
        return term_for(text, table)
    return Term(_SPELLED_COLUMNS.get(column, str)(text), "")


def _kind(column: str, cells: Any) -> str:
    lengths = [len(cell) for cell in cells if isinstance(cell, str)]
    if not lengths or column == BEFORE:
        return "number"
    return "prose" if column in NAMING_COLUMNS or max(lengths) > _LONGEST_NAME else "name"


def shown(table: Table) -> Shown:
    """A table for readers, with an interval's ends in one cell."""
    head = table.head(ROWS_WRITTEN)
    written = head.written()
    sources = {name: [name] for name in written}
    if {"low", "high"} <= set(written) and _ESTIMATED & set(written):
        spans = [low and f"{low} to {high}" for low, high in zip(written["low"], written.pop("high"), strict=True)]
        written = {"interval" if name == "low" else name: cells for name, cells in (written | {"low": spans}).items()}
        sources["interval"] = ["low", "high"]
    cells = ([_cell(text, name, table) for text in texts] for name, texts in written.items())
    return Shown(
        [term_for(name, table) for name in written],
        list(zip(*cells, strict=True)),
        [_kind(name, head[sources[name][0]]) for name in written],
        [sources[name] for name in written],
    )


def terms_in(table: Table) -> dict[str, Term]:
    """The terms that a table does use, in its headings or its rows."""
    names = [*table.columns, *(name for column in NAMING_COLUMNS for name in table.columns.get(column, ()))]
    return {name: table.terms[name] for name in names if name in table.terms}
