"""How texts or groups of documents differ, by more than chance, and in which words."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from wordlaws.comparison import delta
from wordlaws.comparison.contexts import contexts
from wordlaws.comparison.delta import DeltaDistances
from wordlaws.comparison.divergence import WORDS_LISTED, divergences
from wordlaws.comparison.figures import FigureComparison
from wordlaws.comparison.held import HeldDocuments, gather
from wordlaws.comparison.keywords import FEWEST_OBSERVATIONS, keywords, leading
from wordlaws.comparison.length import Length
from wordlaws.comparison.plan import Asked, Column, Plan, plan_for
from wordlaws.comparison.road import Compared, compare_documents
from wordlaws.comparison.sets import has_filled_places
from wordlaws.comparison.significance.design import Design, Mask
from wordlaws.comparison.significance.groups import with_groups_named
from wordlaws.comparison.word_counts import WordCounts, keyword_design, word_design
from wordlaws.comparison.word_trends import word_trends
from wordlaws.core.errors import InputError, TooLittleData, check_count, check_range, option
from wordlaws.core.estimate import Estimate
from wordlaws.core.notes import left_out, some_of, without_choices
from wordlaws.core.parallel import Seed, fixed_seed
from wordlaws.core.recording import recorded
from wordlaws.core.results import bulk
from wordlaws.core.tables import Table
from wordlaws.measures import Measure, Settings, catalogue, chosen
from wordlaws.measures.catalogue import chosen_by_default

_WORDS_SHOWN, _LINES_IN_JSON = 8, 3000
_WORD_TABLES = ("keywords", "contexts", "divergences", "shifts", "word_trends")


class Comparison(FigureComparison, stored_as="comparison"):
    """How groups differ in their measures and their words. See `GroupComparison` for the measures' tables.

    Attributes:
        keywords: Words that `group` uses more (`log_ratio` above zero) or less than `against`. `is_key` holds the
            false discovery rate at 5%; the other rows are there for their counts and G².
        word_observations: How many observations each group has in those tests. A single text has its blocks.
        word_observation: What one is, if not the measures' `observation`.
        contexts: Three uses of each keyword. Files have them only with `quotes`.
        divergence: For two groups, Jensen-Shannon in bits. Its `shuffled` is that of groups dealt at random.
        divergences, shifts: That and rank turbulence for each comparison, with the verdict of one test of the whole
            vocabulary; and each word's share in them.
        word_trends: With a trend, the 1,000 commonest words: the rate of each `early` and `late`, and its correlation
            `r`. `differs` holds the false discovery rate at 5%.
        notes: What was left out, and what else a reader should know. `recipe` has what was chosen unasked too.
        distances: Delta between the documents; None if there are under three.
    """

    keywords: Table
    word_observations: dict[str, int]
    word_observation: str | None = None
    contexts: Table = bulk()
    divergence: Estimate
    divergences: Table
    shifts: Table = bulk()
    word_trends: Table
    distances: DeltaDistances | None
    notes: tuple[str, ...]
    settings: dict[str, Any]

    def json_members(self) -> dict[str, Any]:
        each_way = max(WORDS_LISTED // (2 * len(self.divergences) or 1), _WORDS_SHOWN)
        shifts = leading(self.shifts, each_way) if len(self.shifts) else self.shifts
        return super().json_members() | {"contexts": self.contexts.head(_LINES_IN_JSON), "shifts": shifts}

    def without_quotes(self) -> Self:
        return replace(self, contexts=self.contexts.head(0))

    def leading_keywords(self, count: int = _WORDS_SHOWN) -> Table:
        """Each comparison's strongest keywords in each direction."""
        return leading(self.keywords.taken(self.keywords["is_key"]), count) if len(self.keywords) else self.keywords

    def summary(self) -> list[Table]:
        tables = super().summary()
        if len(self.keywords):
            top = self.leading_keywords(max(2, 2 * _WORDS_SHOWN // (len(self.divergences) + 1)))
            shown = {name: cells for name, cells in top.columns.items() if name not in ("p_value", "is_key")}
            title = f"Keywords: {sum(self.keywords['is_key']):,} at a false discovery rate of 5%"
            if len(top) < sum(self.keywords["is_key"]):
                title += f"; the leading {len(top):,}"
            leaders = Table(title, shown if len(top) else {}, top.terms)
            tables += [with_groups_named(leaders, "uses", "count", "against_count"), self.divergences]
        if len(trends := self.word_trends) and (clear := int(trends["differs"].sum())):
            title = f"Words along the trend: {clear:,} rise or fall, at a false discovery rate of 5%"
            tables.append(replace(trends.head(min(clear, 2 * _WORDS_SHOWN)), title=title))
        if self.distances and (nearest := self.distances.nearest_groups) and None in nearest["group"]:
            tables.append(nearest.taken([group is None for group in nearest["group"]]))
        return tables or (self.distances.summary() if self.distances else [self.documents])

    def tables(self) -> dict[str, Table]:
        words = {name: getattr(self, name) for name in _WORD_TABLES}
        distances = self.distances.tables() if self.distances else {}
        tables = super().tables() | words | distances
        return {name: table for name, table in tables.items() if len(table)}


def _keyword_contexts(held: HeldDocuments, design: Design, is_counted: Mask, found: Table) -> Table:
    """Those of each comparison's leading words first, and then of the other keywords by their G²."""
    key = np.flatnonzero(found["is_key"])
    strongest = found.taken(key[np.argsort(-found["g2"][key], kind="stable")])
    groups = np.where(held.has_order & is_counted, design.groups, -1)
    return contexts(held.corpus, design.names, groups, leading(found, _WORDS_SHOWN), strongest)


def _without_words() -> dict[str, Any]:
    tables = dict.fromkeys(_WORD_TABLES, Table("Not found", {}))
    return {
        **tables,
        "word_observations": {},
        "divergence": Estimate.absent("words were not compared"),
        "distances": None,
    }


def _compared_words(
    held: HeldDocuments, compared: Compared, settings: Settings, *, turbulence: float, delta_words: int
) -> tuple[dict[str, Any], list[str]]:
    """The members of a `Comparison` that are about words, and notes on them."""
    plan, is_counted, vocabulary = compared.plan, ~compared.repeats.is_dropped, held.corpus.text.vocabulary
    whole, design = held, word_design(held, plan)
    for_keywords, pairs = keyword_design(design, plan), design.pairs
    counts = whole_counts = WordCounts.of(held, for_keywords, is_counted)
    if plan.has_parts and compared.cutting.joined is not None:
        # Short parts are joined for the vocabulary as a whole, as they are for the measures.
        whole, design = held.joined(design, compared.cutting.joined, is_counted & design.takes_part())
        whole_counts = WordCounts.of(whole, design, whole.words > 0)
    elif for_keywords is not design:
        whole_counts = WordCounts.of(held, design, is_counted)
    found: dict[str, Any] = _without_words() | {"divergence": Estimate.absent("it is for two groups; see divergences")}
    found["distances"] = delta.distances(whole, design, whole_counts, delta_words)
    found["word_observations"] = dict(zip(design.names, counts.tested_by_group(), strict=False))
    found["word_observation"] = "run of consecutive parts" if plan.nesting and plan.nesting.finer else None
    if pairs:
        options: dict[str, Any] = {"alpha": turbulence, "shuffles": settings.shuffles or 0, "seed": settings.seed}
        with np.errstate(divide="ignore", invalid="ignore"):
            found["keywords"] = keywords(vocabulary, counts, for_keywords, pairs)
            found["divergences"], found["shifts"] = divergences(
                whole.corpus.text.vocabulary, whole_counts, design, pairs, **options
            )
        found["contexts"] = _keyword_contexts(held, plan.design, is_counted, found["keywords"])
    if plan.trend:
        found["word_trends"] = word_trends(vocabulary, counts, plan.design, is_counted)
    if len(pairs) == 1:
        found["divergence"] = found["divergences"]["jensen_shannon"][0]
    return found, counts.untested_notes(is_counted & held.has_order & plan.design.takes_part()) * plan.has_tests()


def _remarks(held: HeldDocuments, of_words: Mapping[str, Any]) -> list[str]:
    notes, origins = list[str](), [origin for origin, _ in held.corpus.own.values()]
    languages, scripts = {origin.language for origin in origins}, {origin.script for origin in origins}
    has_unknown = any(origin.script and not origin.language for origin in origins)
    if len(languages - {None}) > 1 or (has_unknown and len(scripts - {None}) > 1):
        notes.append("The documents are in several languages, which accounts for differences by itself.")
    if held.lists:
        notes.append("A frequency list does not show how its words cluster, so none of its words is tested.")
    if few := [name for name, count in of_words["word_observations"].items() if 0 < count < FEWEST_OBSERVATIONS]:
        notes.append(f"These groups have too few observations for their words to be tested: {some_of(few)}.")
    if (distances := of_words["distances"]) and len(distances.names) == delta.MOST_DOCUMENTS < len(held.corpus):
        notes.append(left_out(f"Delta is given for an even sample of {delta.MOST_DOCUMENTS:,} documents."))
    return notes


def _measures(asked: str | Iterable[str]) -> list[Measure]:
    """The measures in which groups can differ. One that is named outright and is not such is refused."""
    if isinstance(asked, str):
        asked = asked.replace(",", " ").split()
    elif isinstance(asked, Iterable):
        asked = list(asked)
    measures = chosen(asked)
    if refused := [name for name in asked if name in catalogue() and not catalogue()[name].compared]:
        raise InputError(
            f"{refused[0]} is a size or a test's outcome, so it is not compared; leave it out of {option('measures')}"
        )
    return [measure for measure in measures if measure.compared]


def _check_comparable(held: HeldDocuments, plan: Plan, *, words: bool) -> None:
    design = plan.design
    if not plan.has_tests() and (np.count_nonzero(held.words) < delta.FEWEST_DOCUMENTS or not words):
        raise InputError(
            f"there is nothing to compare; give two or more groups, {option('group_by')} or {option('trend')}"
        )
    for name, documents in zip(design.names, design.count_by_group(held.words > 0), strict=True):
        if not documents:
            raise TooLittleData(f"{name}: holds no words to compare")
    if not held.words.any():
        raise TooLittleData("the documents hold no words to compare")


@recorded
def compare(
    groups: Any,
    *,
    measures: str | Iterable[str] = "quick",
    group_by: str | None = None,
    against: str | None = None,
    nested_in: Column | None = None,
    paired_by: Column | None = None,
    trend: Column | None = None,
    length: Length = "equal",
    window: int = 100,
    words: bool = True,
    turbulence: float = 1 / 3,
    delta_words: int = 500,
    shuffles: int = 20,
    rng: Seed = 0,
    workers: int | None = None,
) -> Comparison:
    """Compare texts or groups of documents at equal length, in their measures and their words.

    Without `nested_in`, the coarsest column named as an author, speaker, book or title is used, or a level of folders
    under the groups. Failing those, a column of names is used if it cuts the groups into three or more parts each, and
    documents that share a name are more alike than chance in the 100 commonest words. A label such as "unknown" or
    "anonymous" names nobody. Titles are passed over if most documents have their own, and some recur across groups.

    A keyword has ten uses or more on the two sides together, and each side three observations. G² takes tokens as
    independent, so it only ranks words. The test is on the square roots of a word's counts in windows of one length,
    averaged for each observation. A single text is cut into blocks of about 2,000 words, and at least eight, unless
    other groups of several documents are tested beside it. The false discovery rate is held at 5% by Benjamini and
    Hochberg's method, with Storey's estimate of the share of unchanged words for two groups. Of three or more groups,
    each is set against the rest unless `against` says otherwise, and only keywords and the leading other words are
    listed.

    The divergence's verdict is a permutation test on the same roots of the 500 commonest words: the sum
    of the squared differences of the groups' means, over its standard error. It takes up to 300 observations a side.

    Up to 5,000 keywords get contexts; with `quotes`, JSON has the first 3,000 lines, and a workbook all. Of over
    3,000 documents, Delta takes an even sample.

    Args:
        groups: A mapping from each group's name to a `Text`, a list of them, a `Corpus`, or whatever `read_corpus`
            takes; a list of texts, each a group; or one corpus, whose metadata or folders give the groups.
        measures: Measures or topics, as `wordlaws measures` lists them. Along a trend whose places each hold
            several documents, "quick" includes the measures of a set. Under 1,000 words it leaves out the network.
        group_by: The column of the metadata that holds the groups.
        against: The group that each other is compared with, and from which `ranking` has their distances; "each" for
            every pair; or "rest" for each group against all the others together.
        nested_in: A column, or a label for each document. Those of one label are one observation. By default a
            column such as author or book is used, or a level of folders; "none" takes documents as independent.
        paired_by: A column, or labels, that name the same item in each group, or at each place of a trend.
        trend: A column of numbers or dates, or such values, along which each measure gets a slope.
        length: The words in a stretch: a number, "equal" for the shortest document's up to 5,000, or "whole".
        window: The words in a window of MATTR.
        words: Also find keywords, divergences and Delta.
        turbulence: The α of rank-turbulence divergence, from 0 (rare words count most) to infinity.
        delta_words: How many of the commonest words Delta uses.
        shuffles: Random deals behind the divergences' baselines.

    Example:
        >>> result = wl.compare({"fiction": "library/fiction", "science": "library/science"}, measures=["mattr"])
        >>> [(row["figure"], row["differs"]) for row in result.differences.to_dicts()]
        [('mattr', False)]
    """
    asked = Asked(
        group_by=group_by, against=against, nested_in=nested_in, paired_by=paired_by, trend=trend, length=length
    )
    check_range("turbulence", turbulence, 0, math.inf)
    check_count("delta_words", delta_words, least=2, most=20_000)
    measures = list(measures) if isinstance(measures, Iterator) else measures
    wanted = _measures(measures)
    settings = Settings(window=window, shuffles=shuffles, intervals=True, seed=fixed_seed(rng), workers=workers)
    held = gather(groups, group_by, workers)
    plan = plan_for(held, asked, settings.seed, held.groups)
    _check_comparable(held, plan, words=words)
    if plan.design.places is not None and has_filled_places(plan.design.places) and wanted == _measures("quick"):
        wanted += _measures("sets")
    if held.corpus.text.heads is not None and measures == "quick":
        wanted += _measures("dependency_distance")
    compared = compare_documents(
        held, plan, wanted, replace(settings, shuffles=None), defaults=chosen_by_default(measures), with_distances=True
    )
    has_other_results = (words and plan.design.pairs) or compared.sets.comparison or compared.ranked.distance_parts
    if compared.cutting.refusal and not has_other_results:
        raise TooLittleData(compared.cutting.refusal)
    if not isinstance(length, str) and not compared.cutting.stretches.any():
        raise TooLittleData(f"no document has {length:,} words; lower {option('length')}")
    of_words, word_notes = _without_words(), list[str]()
    if words:
        of_words, word_notes = _compared_words(held, compared, settings, turbulence=turbulence, delta_words=delta_words)
    notes = [*held.with_reading_notes(compared.notes), *word_notes, *_remarks(held, of_words)]
    figures = replace(FigureComparison.of(held, compared), made_by=held.recipe.noting(notes))
    kept = {
        "measures": [each.name for each in wanted if each.name not in compared.noisy],
        "against": against,
        "length": length,
        "window": window,
    }
    return Comparison(
        **vars(figures),
        **of_words,
        notes=without_choices(notes),
        settings=kept
        | {"turbulence": turbulence, "delta_words": delta_words, "shuffles": shuffles, "seed": settings.seed},
    )
