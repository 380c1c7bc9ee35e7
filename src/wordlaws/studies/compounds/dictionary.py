"""A dictionary's network of two-character compounds, beside the directed fitness model."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, TypeAlias

from wordlaws.core.errors import BadValue, InputError, MissingExtra, TooLittleData, check_count, option
from wordlaws.core.estimate import Estimate
from wordlaws.core.files import FilePath
from wordlaws.core.parallel import MOST_REPLICATES, Seed, recorded_seed
from wordlaws.core.recording import recorded
from wordlaws.core.results import Result, attempt
from wordlaws.core.tables import Table
from wordlaws.models.fitness import OutRatioChoice, Weights
from wordlaws.networks.compounds import Neighbourhood, compound_network, neighbourhood
from wordlaws.networks.out_ratios import LAWS
from wordlaws.readers.dictionaries import (
    CharacterFrequencies,
    Dictionary,
    read_character_frequencies,
    read_dictionary,
    wordfreq,
)
from wordlaws.studies.compounds.component import (
    Component,
    component_settings,
    correlation_table,
    measure_component,
    terms,
)
from wordlaws.studies.compounds.fitness import DEFAULT_SAMPLES, FitnessStudy, study_fitness
from wordlaws.studies.compounds.verdict import ModelVerdict, judge
from wordlaws.studies.networks.rewirings import rewiring_count, sides_of
from wordlaws.text import Text
from wordlaws.text.ideographs import ideographs

Importance: TypeAlias = CharacterFrequencies | FilePath | Text | Weights

_ARCS_REWIRED = 200_000


class CompoundStudy(Component, stored_as="compound_study"):
    """The largest component of a dictionary's compounds, with the model beside it.

    Attributes:
        words: The number of distinct compounds, those outside the largest component included.
        fitness: The model's study; in JSON its members, such as `model`, stand at the top level.
        verdict: Whether `fitness.model` explains the dictionary, and where it fails.
        rewirings: The random networks of the same degrees behind the baselines of path length and clustering.
        sides: For those two, 1 if it lies above 99% of rewirings, −1 if below, and 0 if among them.
        missing: Why `neighbourhood` or the model is None.
    """

    dictionary: Dictionary
    settings: dict[str, Any]
    words: int
    neighbourhood: Neighbourhood | None
    fitness: FitnessStudy | None
    verdict: ModelVerdict | None
    rewirings: int
    sides: dict[str, int]
    missing: dict[str, str]

    def json_members(self) -> dict[str, Any]:
        own = super().json_members()
        del own["fitness"]
        model = self.fitness.json_members() if self.fitness else {"model": None}
        first = {name: own[name] for name in ("dictionary", "settings", "words")}
        return first | model | own

    def reasons(self) -> dict[str, str]:
        """Everything that is missing, with the reason."""
        values = self.row() | {"correlations": self.correlations["in"][0], "out_ratio_ks": self.out_ratio_ks["uniform"]}
        found = {name: each.missing for name, each in values.items() if isinstance(each, Estimate)}
        return {name: reason for name, reason in found.items() if reason} | self.missing

    def summary(self) -> list[Table]:
        return list(_short_tables({self.dictionary.name: self}).values())

    def tables(self) -> dict[str, Table]:
        return _main_tables({self.dictionary.name: self}) | _detail_tables(self)


class CompoundComparison(Result, stored_as="compound_comparison"):
    """The studies of several dictionaries, side by side."""

    dictionaries: list[CompoundStudy]

    def by_name(self) -> dict[str, CompoundStudy]:
        """The studies by their dictionaries' names, which are numbered if some are alike."""
        names = [study.dictionary.name for study in self.dictionaries]
        if len(set(names)) < len(names):
            names = [f"{number}. {name}" for number, name in enumerate(names, start=1)]
        return dict(zip(names, self.dictionaries, strict=True))

    def summary(self) -> list[Table]:
        return list(_short_tables(self.by_name()).values())

    def tables(self) -> dict[str, Table]:
        return _main_tables(self.by_name()) | {
            f"{number}_{name}": table
            for number, study in enumerate(self.dictionaries, start=1)
            for name, table in _detail_tables(study).items()
        }


def model_table(name: str, study: CompoundStudy, fitness: FitnessStudy) -> Table:
    """Yamamoto and Yamazaki's Table 3."""
    rows = [{"network": name} | study.row(), *fitness.rows()]
    return Table.from_rows(f"Model on {study.settings['frequencies']}: {fitness.caption()}", rows).explained(terms())


def _rows_with_models(studies: dict[str, CompoundStudy]) -> Iterator[dict[str, Any]]:
    for name, study in studies.items():
        yield {"dictionary": name, "network": "real", "words": study.words} | study.row()
        yield from ({"dictionary": name} | row for row in (study.fitness.rows() if study.fitness else ()))


def overview_tables(studies: dict[str, CompoundStudy]) -> dict[str, Table]:
    """The tables with a row or two for each dictionary; among them Yamamoto and Yamazaki's Tables 1 and 2."""

    def table(title: str, rows: Iterable[dict[str, Any]]) -> Table:
        named = zip(studies, rows, strict=True)
        return Table.from_rows(title, ({"dictionary": name} | row | {"dictionary": name} for name, row in named))

    every = studies.values()
    correlations = {name: study.correlations for name, study in studies.items()}
    return {
        "entries": table("Entries", (study.dictionary.row() for study in every)),
        "small_world": table("Largest component", (study.row() for study in every)).explained(terms()),
        "correlations": correlation_table("Correlations of degree with scores", correlations),
        "out_ratio_ks": table(
            "KS distance of out-ratios from each law", (each.out_ratio_ks for each in every)
        ).explained({law: terms()[f"ks_{law}"] for law in LAWS}),
    }


def rewired_table(studies: dict[str, CompoundStudy]) -> Table:
    """Each measure that has a baseline, beside it."""
    rows = (
        {"dictionary": name, "figure": key, "value": each, "rewired": each.shuffled, "sd": each.shuffled_sd}
        for name, study in studies.items()
        for key, each in study.estimates.items()
        if each.shuffled is not None
    )
    return Table.from_rows("Beside rewirings that keep each character's degrees", rows).explained(terms())


def _short_tables(studies: dict[str, CompoundStudy]) -> dict[str, Table]:
    tables = {}
    for name, study in studies.items():
        for table in study.verdict.summary() if study.verdict else ():
            tables[f"verdict {name}"] = replace(table, title=f"{name}: {table.title}")
    tables |= overview_tables(studies)
    if rewired := rewired_table(studies):
        tables["rewired"] = rewired
    for name, study in studies.items():
        if len(studies) == 1:
            leaders = {"score": list(study.top), "characters": list(map(" ".join, study.top.values()))}
            tables |= {"degrees": study.degree_table(), "top": Table("Highest scores", leaders)}
        if study.fitness:
            tables[f"model {name}"] = model_table(name, study, study.fitness)
            if len(studies) == 1:
                tables["model_correlations"] = study.fitness.correlation_table()
    missing = [
        {"dictionary": name, "figure": key, "reason": reason}
        for name, study in studies.items()
        for key, reason in study.reasons().items()
    ]
    return tables | ({"missing": Table.from_rows("Missing", missing)} if missing else {})


def _main_tables(studies: dict[str, CompoundStudy]) -> dict[str, Table]:
    return {"networks": Table.from_rows("Networks", _rows_with_models(studies))} | overview_tables(studies)


def _detail_tables(study: CompoundStudy) -> dict[str, Table]:
    return (
        {
            "degrees": study.degree_table(),
            "top": study.top_table(),
            "characters": study.vertices,
            "out_ratios": study.out_ratios.histogram,
        }
        | (study.fitness.tables() if study.fitness else {})
        | ({"verdict": study.verdict.checks} if study.verdict else {})
    )


def _importance(frequencies: Importance) -> tuple[str, Weights]:
    if isinstance(frequencies, Text):
        frequencies = CharacterFrequencies.from_counts(frequencies.counts(), frequencies.origin.name, "text")
    if isinstance(frequencies, str | os.PathLike):
        frequencies = read_character_frequencies(frequencies)
    if isinstance(frequencies, CharacterFrequencies):
        return (
            f"{frequencies.name} (a text)" if frequencies.kind == "text" else frequencies.name,
            frequencies.counts,
        )
    return "given weights", frequencies


def _as_dictionary(given: Dictionary | FilePath | Text | Iterable[str]) -> Dictionary:
    if isinstance(given, Dictionary):
        return given
    if isinstance(given, str | os.PathLike):
        return read_dictionary(given)
    if isinstance(given, Text):
        return Dictionary.from_words(given.counts())
    words = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(word, str) for word in words):
        raise InputError("pass a dictionary's path, a Text, or a list of words that are all strings")
    return Dictionary.from_words(words)


@recorded
def study_compounds(
    dictionary: Dictionary | FilePath | Text | Iterable[str],
    *,
    frequencies: Importance | None = None,
    mean_degree: float | None = None,
    out_ratios: OutRatioChoice | Literal["measured"] | None = None,
    samples: int = DEFAULT_SAMPLES,
    shuffles: int | None = None,
    character: str | None = None,
    rng: Seed = 0,
    workers: int | None = None,
) -> CompoundStudy:
    """Measure the network of a dictionary's two-character compounds, and model it.

    This is the whole of Yamamoto and Yamazaki (2014).

    Args:
        dictionary: What `read_dictionary` takes or gives, a list of words, or a `Text` with its words.
        frequencies: The characters' importance: what `read_character_frequencies` takes or gives, a
            `Text`, or any weights. By default, wordfreq's counts for the dictionary's language.
        mean_degree: What the model is calibrated to; by default, the dictionary's own.
        out_ratios: As for `DirectedFitness`, or "measured" for each character's own in the dictionary.
            By default there is a parabolic ensemble and a uniform one.
        samples: The networks in each ensemble; 0 leaves the model out.
        shuffles: Degree-preserving rewirings of the dictionary, behind the baselines of path length and clustering.
            By default 20, falling to 3 between 10,000 and 66,000 words.
        character: Whose neighbourhood to give; by default, that of the best-linked character.
    """
    check_count("samples", samples, least=0, most=MOST_REPLICATES)
    if character is not None:
        if not isinstance(character, str) or len(chosen := ideographs(character)) != 1:
            raise BadValue("character", f"must be one Chinese character, such as 明, not {character!r}")
        character = chosen[0]
    dictionary = _as_dictionary(dictionary)
    whole = compound_network(dictionary)
    shuffles = rewiring_count(shuffles, len(dictionary), arcs_in_all=_ARCS_REWIRED)
    component = measure_component(whole, component_settings(rng, workers, shuffles))
    if isinstance(out_ratios, str) and out_ratios == "measured":
        out_ratios = dict(zip(component.vertices["label"], component.vertices["out_ratio"], strict=True))

    settings: dict[str, Any] = {"samples": samples, "seed": recorded_seed(rng)}
    missing: dict[str, str] = {}
    fitness = None
    if samples and mean_degree is None and component.mean_degree < 2:
        missing["model"] = f"the network is a tree, sparser than the model's can be; set {option('mean_degree')}"
    elif samples:
        try:
            default = wordfreq.PREFIX + dictionary.language
            settings["frequencies"], weights = _importance(default if frequencies is None else frequencies)
            target = component.mean_degree.value if mean_degree is None else mean_degree
            fitness = study_fitness(
                weights, mean_degree=target, out_ratios=out_ratios, samples=samples, rng=rng, workers=workers
            )
            settings |= fitness.settings
        except MissingExtra as error:
            if frequencies is not None:
                raise
            missing["model"] = f"{error}; or give a frequency table or a text as {option('frequencies')}"
        except TooLittleData as error:
            if mean_degree is not None:
                raise
            missing["model"] = str(error)
    return CompoundStudy(
        **vars(component),
        dictionary=dictionary,
        settings=settings,
        words=len(dictionary),
        neighbourhood=attempt(partial(neighbourhood, whole, character), "neighbourhood", missing),
        fitness=fitness,
        verdict=judge(component.estimates, fitness.model) if fitness else None,
        rewirings=shuffles,
        sides=sides_of(component.estimates, shuffles),
        missing=missing,
    )


@recorded
def compare_compounds(studies: Sequence[CompoundStudy]) -> CompoundComparison:
    """Put the studies of several dictionaries side by side."""
    if not isinstance(studies, Sequence) or not all(isinstance(each, CompoundStudy) for each in studies):
        raise InputError("pass a list of what study_compounds gives")
    check_count("the number of dictionaries", len(studies))
    return CompoundComparison(dictionaries=list(studies))
