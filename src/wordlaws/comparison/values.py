"""Each document's measures at the common length."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from wordlaws.comparison.length import (
    NEVER_A_STUB,
    SHORTEST_STRETCH,
    Columns,
    Length,
    common_length,
    short_groups,
    stretch_means,
)
from wordlaws.comparison.plan import Plan
from wordlaws.comparison.significance.design import Design, Mask
from wordlaws.comparison.significance.differences import Mean
from wordlaws.comparison.single_texts import measure_single_texts
from wordlaws.comparison.supply import Supply
from wordlaws.core.errors import option
from wordlaws.core.notes import choice
from wordlaws.measures import Measure, Settings, Subject
from wordlaws.measures.engine import UNDEFINED, value_of
from wordlaws.stats.observations import Codes, observations
from wordlaws.text.stretches import stretches


@dataclass(frozen=True, eq=False)
class Cutting:
    """How documents are cut into stretches.

    Attributes:
        length: The words in a stretch; None if documents are measured whole.
        stretches: How many each document has. Where documents are joined, each has those of its observation.
        is_too_short: The documents that have words, but no stretch.
        joined: If short documents are joined, the number of the observation that each is part of.
        refusal: Why no measure can be compared, if none can.
    """

    length: int | None
    stretches: Codes
    is_too_short: Mask
    joined: Codes | None = None
    refusal: str | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Values:
    """The measures of the documents.

    Attributes:
        columns: For each measure that any document has, each one's mean over its stretches.
        alone: By measure and group, the mean of a single text, with its own error.
        missing: Why each of the other measures is left out.
    """

    columns: Columns = field(default_factory=dict)
    alone: dict[str, dict[str, Mean]] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)


def _observations_to_join(plan: Plan) -> Codes | None:
    """Each document's nest within its group and its place on the trend; None if there are no nests."""
    design = plan.design
    if design.pairs and not plan.nesting:
        return None
    if design.places is None or design.trend_nests is None:
        return design.observation if plan.nesting else None
    nests = observations(design.observation, design.trend_nests)[0] if design.pairs else design.trend_nests
    return observations(nests, np.unique(design.places, return_inverse=True)[1])[0] if plan.trend_nesting else None


def _stretch_counts(words: Codes, length: int | None) -> Codes:
    return words // length if length else np.minimum(words, 1)


def _refused(words: Codes, *, is_joined: bool) -> Cutting:
    reason = f"most documents have under {SHORTEST_STRETCH} words, too few for a measure to mean anything"
    remedy = "" if is_joined else f"{option('nested_in')} joins those of one author or the like, and "
    said = f"{'even when joined, ' if is_joined else ''}{reason}; {remedy}{option('length')} sets a length yourself"
    return Cutting(SHORTEST_STRETCH, np.zeros_like(words), np.zeros(len(words), np.bool_), refusal=said)


def _joined_length(asked: Length, joined: Codes, sizes: Codes, groups: Codes, needs: Sequence[int]) -> int | None:
    """The common length of the observations, which have these `sizes`, given each document's observation and group."""
    group_of = np.empty(len(sizes), np.int64)
    group_of[joined] = groups
    return common_length(asked, np.where(sizes < SHORTEST_STRETCH, 0, sizes), group_of, needs)


def cutting_for(supply: Supply, plan: Plan, is_counted: Mask, needs: Sequence[int]) -> Cutting:
    """The length of a stretch, given the words that the measures need, and who has one.

    If most of a group's documents are too short for any, each observation's documents are joined. If most of every
    group's still are, the measures are refused. A shorter length that the user sets is taken as it is.
    """
    groups, asked = plan.design.groups, plan.asked.length
    words = np.where(is_counted, supply.words, 0)
    may_join = asked == "equal" if isinstance(asked, str) else asked >= SHORTEST_STRETCH
    # Parts lose nothing by being joined again, and so are unless they are as long as chapters.
    fewest = NEVER_A_STUB if plan.has_parts and plan.nesting else SHORTEST_STRETCH
    needs_joining = may_join and any(short_groups(words, groups, fewest)) and supply.has_order.all()
    joined, notes = _observations_to_join(plan) if needs_joining else None, []
    if joined is None:
        # A copy of a short document is as short as it, and counts in that share.
        available, length = supply.words, common_length(asked, words, groups, needs)
    else:
        sizes, nesting = np.bincount(joined, words).astype(np.int64), plan.nesting or plan.trend_nesting
        available, length = sizes[joined], _joined_length(asked, joined, sizes, groups, needs)
        notes.append(f"The documents are short, so those of one {nesting and nesting.name} are joined in order.")
    if asked == "equal" and all(short_groups(np.where(words > 0, available, 0), groups)):
        return _refused(words, is_joined=joined is not None)
    counts = _stretch_counts(available, length)
    is_too_short = (supply.words > 0) & (counts == 0)
    return Cutting(length, np.where(words > 0, counts, 0), is_too_short, joined, notes=tuple(map(choice, notes)))


def _joined_means(supply: Supply, cutting: Cutting, measures: Sequence[Measure], settings: Settings) -> Columns:
    """Each document gets the means of the text that its observation's documents make, in their order."""
    assert cutting.joined is not None
    documents = np.flatnonzero(cutting.stretches)
    owners = np.unique(cutting.joined[documents], return_inverse=True)[1]
    joined = supply.corpus_of(documents).joined_by(owners, [""] * (owners.max() + 1))
    columns = {each.name: np.full(len(supply.words), np.nan) for each in measures}
    for name, means in stretch_means(joined, measures, cutting.length, settings).items():
        columns[name][documents] = means[owners]
    return columns


def single_texts(design: Design, cutting: Cutting) -> Mask:
    """The documents that are the only one of their group with a stretch."""
    return design.alone_in_group(cutting.stretches > 0)


def _why_missing(supply: Supply, cutting: Cutting, measures: Sequence[Measure], settings: Settings) -> dict[str, str]:
    """The reason that the first stretch gives for each of some measures that no document has."""
    measured = np.flatnonzero(cutting.stretches)
    if not measures or not len(measured):
        return {each.name: cutting.refusal or "no document is long enough" for each in measures}
    if not len(texts := measured[supply.has_order[measured]]):
        return {each.name: "these frequency lists do not give it" for each in measures}
    first = texts[:1] if cutting.joined is None else texts[cutting.joined[texts] == cutting.joined[texts[0]]]
    corpus = supply.corpus_of(first)
    text = corpus[0] if len(corpus) == 1 else corpus.text
    found = stretches(text, np.array([0, len(text)]), cutting.length)
    example = Subject(text.part(int(found.starts[0]), int(found.stops[0])), replace(settings, workers=1))
    # A user's measure may have crashed the process that measured it, so it is not run again here.
    is_safe = {each.name: each.is_ours or each.least > len(example.text) for each in measures}
    return {each.name: (is_safe[each.name] and value_of(example, each).missing) or UNDEFINED for each in measures}


def measure_documents(
    supply: Supply, design: Design, cutting: Cutting, measures: Sequence[Measure], settings: Settings
) -> Values:
    """The measures of the documents that have a stretch, with the errors of those that are their group's only one."""
    is_measured, alone = cutting.stretches > 0, {}
    if not measures or not is_measured.any():
        return Values(missing=_why_missing(supply, cutting, measures, settings))
    needs_error = single_texts(design, cutting) & supply.has_order & bool(settings.intervals and design.pairs)
    if cutting.joined is None:
        found = supply.stretch_means(measures, cutting.length, settings, is_measured & ~needs_error)
        columns = {name: np.where(is_measured, column[:], np.nan) for name, column in found.items()}
    else:
        columns = _joined_means(supply, cutting, measures, settings)
    if len(singles := np.flatnonzero(needs_error)):
        means, with_errors = measure_single_texts(supply.corpus_of(singles), measures, cutting.length, settings)
        groups = [design.names[group] for group in design.groups[singles]]
        for name, column in columns.items():
            column[singles] = means[name]
            alone[name] = {group: mean for group, mean in zip(groups, with_errors[name], strict=True) if mean.size}
    absent = [each for each in measures if np.isnan(columns[each.name]).all()]
    missing = _why_missing(supply, cutting, absent, settings)
    return Values({name: column for name, column in columns.items() if name not in missing}, alone, missing)
