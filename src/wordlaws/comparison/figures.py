"""Measures compared between texts or groups at one length, as a result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wordlaws.comparison.held import HeldDocuments
from wordlaws.comparison.plan import Asked, plan_for
from wordlaws.comparison.road import Compared, compare_documents
from wordlaws.comparison.significance.groups import GroupComparison, stacked
from wordlaws.comparison.supply import Supply
from wordlaws.comparison.values import single_texts
from wordlaws.core.estimate import Estimate
from wordlaws.core.recipe import Recipe
from wordlaws.core.results import bulk
from wordlaws.core.tables import Table
from wordlaws.measures import Measure, Settings
from wordlaws.stats.observations import Codes

_ROWS_SHOWN = 24


def _documents_table(supply: Supply, compared: Compared, shown: Codes) -> Table:
    plan, repeats, design = compared.plan, compared.repeats, compared.plan.design
    columns: dict[str, Any] = {"document": supply.names(shown), "group": design.group_names(shown)}
    if plan.nesting:
        columns["nest"] = [plan.nesting.labels[at] for at in shown.tolist()]
    if design.places is not None:
        columns["trend"] = design.places[shown]
    columns |= {"words": supply.words[shown], "stretches": compared.cutting.stretches[shown]}
    if (is_copy := repeats.is_copy[shown]).any():
        columns["duplicate_of"] = [
            name if copies else None
            for name, copies in zip(supply.names(repeats.original[shown]), is_copy, strict=True)
        ]
    values = {name: column[shown] for name, column in compared.values.columns.items()}
    return Table("Documents", columns | values, compared.of_documents.groups.terms)


class FigureComparison(GroupComparison, stored_as="figure_comparison"):
    """Measures compared at one length, with what was counted.

    Attributes:
        makeup: The same tables for each of the shares `empty`, `too_short`, `duplicated` and `looping` that is above
            zero, and for the length in `words` if that varies by 5% or more. Its p-values are adjusted together with
            the measures'.
        length: The words in a stretch. A document's value is the mean over its stretches; None if it is whole.
        is_joined: Whether short documents were joined, observation by observation, before they were cut.
        set_size: For the measures of a set, the documents in each sample and the words of each. Their p-values are
            adjusted among themselves. `trend_set_size` is the same for the sets along a trend.
        observation, trend_observation: What counted as one: "document", "pair", or a column such as "author".
        single_texts: The groups of one document, each judged by that text's own interval.
        unnested_groups: The groups that are all one author's or the like, whose documents are their observations.
        paired_by, trend: The columns of those options.
        trend_unit: What a slope is per, if the trend's column holds dates: "year", or "day" if they span under 90.
        documents: Each document's group, words, stretches and values, and for a copy its original.
        too_short: The documents that have words but no stretch, and so are in no measure.
        missing: Why any measure that was asked for is not compared.
        reference: What the distances are from: the group that `against` names, or else the first place of a trend.
        ranking: If `against` names a group, each other's `distance` from it, nearest first, with its 95% interval,
            `p_value`, `rank`, and number of `observations` or of pairs. Groups of one rank cannot be told apart.
            Otherwise None, like the tables below.
        distance_parts: The `part` that each measure has in each group's distance; they add up to it. `shift` is above
            zero if the group's values are the higher.
        distance_along_trend, distance_trends: With a trend, the distance at each place, and its tested `slope`.
    """

    makeup: GroupComparison
    length: int | None
    is_joined: bool
    set_size: tuple[int, int] | None
    observation: str
    single_texts: tuple[str, ...]
    unnested_groups: tuple[str, ...]
    paired_by: str | None
    trend: str | None
    trend_unit: str | None
    trend_observation: str | None
    documents: Table
    too_short: tuple[str, ...]
    missing: dict[str, str]
    reference: str | None = None
    ranking: Table | None = None
    distance_parts: Table | None = None
    distance_along_trend: Table | None = None
    distance_trends: Table | None = None
    trend_set_size: tuple[int, int] | None = None
    sets_along_trend: Table | None = bulk(default=None)

    @staticmethod
    def of(supply: Supply, compared: Compared, shown: Codes | None = None) -> "FigureComparison":
        """The result, which lists the documents that are `shown`; by default all."""
        plan, cutting, design = compared.plan, compared.cutting, compared.plan.design
        shown = np.arange(len(supply.words)) if shown is None else shown
        unnested = "pair" if plan.paired_by else "document"
        unnested_along = plan.paired_by or "document"
        return FigureComparison(
            **stacked(list(filter(None, (compared.of_documents, compared.sets.comparison)))),
            makeup=compared.makeup,
            length=cutting.length,
            is_joined=cutting.joined is not None,
            set_size=compared.sets.size,
            trend_set_size=compared.sets.size_along,
            observation=plan.nesting.name if plan.nesting else unnested,
            single_texts=tuple(design.names[at] for at in np.sort(design.groups[single_texts(design, cutting)])),
            unnested_groups=plan.unnested_groups,
            paired_by=plan.paired_by,
            trend=plan.trend,
            trend_unit=plan.trend_unit,
            trend_observation=plan.trend and (plan.trend_nesting.name if plan.trend_nesting else unnested_along),
            documents=_documents_table(supply, compared, shown),
            too_short=tuple(supply.names(shown[(cutting.is_too_short & design.takes_part())[shown]])),
            missing=compared.values.missing | compared.sets.missing,
            sets_along_trend=compared.sets.along,
            **vars(compared.ranked),
            made_by=Recipe().noting(compared.notes),
        )

    def estimates(self, group: str) -> dict[str, Estimate]:
        """A group's mean of each measure, with its interval; or why it has none."""
        found = dict.fromkeys(self.groups["figure"], Estimate.absent("it has no value at this length"))
        found |= {name: Estimate.absent(reason) for name, reason in self.missing.items()}
        for row in self.groups.to_dicts():
            if row["group"] == group and row["mean"] is not None:
                interval = None if row["low"] is None else (row["low"], row["high"])
                found[row["figure"]] = Estimate(row["mean"], interval, row["standard_error"])
        return found

    def has_measured_documents(self) -> bool:
        """Whether any measure of single documents is compared, and not only those of a set."""
        return any(name in self.documents.columns for name in (*self.groups["figure"], *self.trends["figure"]))

    def extent(self, *, of_trend: bool = False) -> str:
        """At what length the comparison was made, for a table's title."""
        size = (of_trend and self.trend_set_size) or self.set_size
        if size and not self.has_measured_documents():
            return f"sets of {size[0]:,} documents, cut to {size[1]:,} words"
        return f"stretches of {self.length:,} words" if self.length else "whole documents"

    def in_brief(self) -> list[Table]:
        tables = super().in_brief()
        return [self._with_basis(table) for table in tables if "differs" in table.columns] or tables

    def summary(self) -> list[Table]:
        makeup = [
            replace(table.taken(np.flatnonzero(table["differs"])), title=f"{table.title}, in what they are made of")
            for table in self.makeup.in_brief()
            if "low" in table.columns and any(table.columns.get("differs", ()))
        ]
        distances = (table for table in (self.ranking, self.distance_along_trend) if table)
        return [*(table for table in distances if np.isfinite(table["distance"]).any()), *makeup, *self.in_brief()]

    def distance_tables(self) -> dict[str, Table]:
        """The tables of distances from the reference that there are, by name."""
        names = ("ranking", "distance_parts", "distance_along_trend", "distance_trends")
        return {name: table for name in names if (table := getattr(self, name))}

    def _with_basis(self, table: Table) -> Table:
        """The real effects, largest first, and a few more rows, under a title that says what was counted."""
        effect = next((name for name in ("hedges_g", "r", "eta_squared") if name in table.columns), "differs")
        sizes, p_values = np.abs(np.nan_to_num(np.array(table[effect], float))), table.columns.get("p_adjusted")
        order = np.lexsort((p_values or sizes, -sizes, np.logical_not(table["differs"])))
        shown = table.taken(order[: max(_ROWS_SHOWN, sum(table["differs"]))])
        if "slope" in table.columns:
            title, basis = (
                f"{table.title} by {self.trend}" + (f", per {self.trend_unit}" if self.trend_unit else ""),
                [self.extent(of_trend=True), f"one observation: {self.trend_observation}"],
            )
        else:
            title, basis = table.title, [self.extent(), f"one observation: {self.observation}"]
            if self.single_texts:
                basis.append("a single text by its own interval")
        if len(shown) < len(table):
            basis.append(f"no difference in {len(table) - len(shown):,} more")
        return replace(shown, title=f"{title} ({'; '.join(basis)})")

    def tables(self) -> dict[str, Table]:
        tables = super().tables()
        first = "trends" if len(self.trends) and not len(self.differences) else "differences"
        makeup = {f"makeup_{name}": table for name, table in self.makeup.tables().items() if len(table)}
        along = {"sets_along_trend": self.sets_along_trend} if self.sets_along_trend else {}
        return {first: tables[first]} | tables | self.distance_tables() | makeup | along | {"documents": self.documents}


def compare_figures(
    held: HeldDocuments, measures: Sequence[Measure], settings: Settings, asked: Asked
) -> FigureComparison:
    """Take documents in memory down the road. Jobs that compare a fixed list of measures are presets of this."""
    plan = plan_for(held, asked, settings.seed, held.groups)
    compared = compare_documents(held, plan, measures, settings)
    return replace(
        FigureComparison.of(held, compared), made_by=held.recipe.noting(held.with_reading_notes(compared.notes))
    )
