"""The result that holds a topic's measures."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from wordlaws.core.estimate import Estimate
from wordlaws.core.recipe import Recipe
from wordlaws.core.results import Result, bulk
from wordlaws.core.tables import Table
from wordlaws.measures.catalogue import TOPICS, Measure, catalogue, of_topic, terms_of
from wordlaws.measures.engine import evaluate
from wordlaws.measures.subject import Subject


def measure_table(title: str, estimates: dict[str, Estimate], measures: Iterable[Measure] | None = None) -> Table:
    """A row for each measure. A baseline that could not differ is left out."""
    shown = {
        name: replace(each, shuffled=None) if name in catalogue() and catalogue()[name].is_fixed() else each
        for name, each in estimates.items()
    }
    return Table.of_estimates(title, shown).explained(terms_of(measures))


class MeasureValues(Result, stored_as="measurements"):
    """Any measures by name, as a result that can be shown and stored."""

    measures: dict[str, Estimate]

    def summary(self) -> list[Table]:
        return [measure_table("Measures", self.measures)]


class Measurements(dict[str, Estimate]):
    """Estimates by the names of their measures, with the `recipe` that gave them."""

    def __init__(self, estimates: Mapping[str, Estimate], recipe: Recipe | None = None) -> None:
        super().__init__(estimates)
        self.recipe = recipe


class Measured(Result, stored_as="measured"):
    """Each measure of a topic is an attribute, and a key in JSON. Subclasses add their curves and fits."""

    topic: ClassVar[str] = "own"
    estimates: dict[str, Estimate] = bulk()

    @classmethod
    def of(cls, subject: Subject) -> Any:
        """Measure the topic."""
        return cls(estimates=evaluate(subject, of_topic(cls.topic)).estimates)

    def _by_key(self) -> dict[str, Estimate]:
        known = catalogue()
        estimates = vars(self).get("estimates", {})
        return {(name in known and known[name].key) or name: estimate for name, estimate in estimates.items()}

    def __getattr__(self, name: str) -> Estimate:
        try:
            return self._by_key()[name]
        except KeyError:
            raise AttributeError(f"{type(self).__name__} has no {name!r}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._by_key()]

    def json_members(self) -> dict[str, Any]:
        return self._by_key() | super().json_members()

    def summary(self) -> list[Table]:
        return [measure_table(TOPICS[self.topic], self.estimates)]
