"""A few texts side by side."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from wordlaws.comparison.figures import FigureComparison, compare_figures
from wordlaws.comparison.held import gather
from wordlaws.comparison.models import side_by_side
from wordlaws.comparison.names import distinct_names
from wordlaws.comparison.plan import Asked
from wordlaws.core.results import Result
from wordlaws.core.tables import Table
from wordlaws.measures import Settings, catalogue, chosen
from wordlaws.text import Text

if TYPE_CHECKING:
    from wordlaws.studies.text.analysis import TextAnalysis


class TextAnalyses(Result, stored_as="text_analyses"):
    """Several texts side by side. `names` tells them apart even where their files have one name.

    Attributes:
        texts: Each text's own analysis, of all of it.
        comparison: How they differ at equal length, and whether by more than chance.
    """

    names: tuple[str, ...]
    texts: tuple["TextAnalysis", ...]
    comparison: FigureComparison
    settings: dict[str, Any]

    @classmethod
    def of(cls, texts: Sequence[Text], analyses: tuple["TextAnalysis", ...], settings: Settings) -> "TextAnalyses":
        """Put the texts' analyses together, and compare the texts in the main measures of those."""
        names, measured = distinct_names(texts), {name for analysis in analyses for name in analysis.measures}
        measures = [each for each in chosen("all") if each.compared and not each.slow and each.name in measured]
        comparison = compare_figures(gather(list(texts), workers=settings.workers), measures, settings, Asked())
        recipe = comparison.recipe
        return cls(names=names, texts=analyses, comparison=comparison, settings=analyses[0].settings, made_by=recipe)

    def summary(self) -> list[Table]:
        headlines = {name: analysis.headline() for name, analysis in zip(self.names, self.texts, strict=True)}
        measures = [each for each in catalogue().values() if any(each.name in row for row in headlines.values())]
        return [
            side_by_side("Texts side by side, each whole", measures, headlines),
            *(table for table in self.comparison.summary() if "differs" in table.columns),
        ]

    def tables(self) -> dict[str, Table]:
        rows = (
            {"text": name, **row}
            for name, analysis in zip(self.names, self.texts, strict=True)
            for row in analysis.summary()[0].to_dicts()
        )
        return {
            "side_by_side": self.summary()[0],
            "with_intervals": Table.from_rows("With intervals", rows),
            **self.comparison.tables(),
        }
