"""The recipe in words: the lines that open a summary, and the methods paragraph for an author to paste."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from wordlaws.core.notes import some_of
from wordlaws.core.recipe import Recipe
from wordlaws.core.results import to_json_value
from wordlaws.core.tables import Term
from wordlaws.measures import catalogue
from wordlaws.report.labels import terms_in
from wordlaws.report.page import Section
from wordlaws.report.phrases import label_of, listed

_MOST_INPUTS_LISTED = 20
_AUTHORS_AND_YEAR = re.compile(r"(.+?) \((\d{4})\)")


def _cited(reference: str) -> str:
    """Such as "Clauset et al., 2009"."""
    if not (found := _AUTHORS_AND_YEAR.match(reference)):
        return reference
    first, *others = found[1].split(", ")
    return f"{first}{' et al.' if others else ''}, {found[2]}"


def _shown_measures(parts: Sequence[Section]) -> Iterator[tuple[str, Term, str]]:
    """The name, term and source of each measure in the tables, where it may go by its key."""
    sources = {measure.meaning: measure.source for measure in catalogue().values() if measure.source}
    for name, term in dict.fromkeys(
        each for part in parts for table in part.tables for each in terms_in(table).items()
    ):
        if source := next((source for meaning, source in sources.items() if term.meaning.startswith(meaning)), None):
            yield name, term, source


def _counting_steps(reading: Mapping[str, Any]) -> list[str]:
    """What the reading options changed in the counting."""
    steps = {
        "keep_case": "letter case was kept",
        "lemmas": "words were reduced to their dictionary forms",
        "drop_numbers": "numbers were left out",
        "stop_words": f"{len(reading.get('stop_words') or ()):,} stop words were left out",
        "tags": f"only words tagged {', '.join(reading.get('tags') or ())} were kept",
        "first": f"at most the first {reading.get('first') or 0:,} tokens were used",
        "pattern": f"the words were the matches of the pattern {reading.get('pattern')}",
        "keep_boilerplate": "boilerplate was kept",
    }
    splits = {"whitespace": ["words were split at spaces"], "characters": ["characters were counted"]}
    return [step for name, step in steps.items() if reading.get(name)] + splits.get(reading.get("split", ""), [])


def _texts_by(recipe: Recipe, said_of: Callable[[Mapping[str, Any]], str]) -> dict[str, str]:
    """The names of the inputs that are texts, under what is said of their reading."""
    names: dict[str, list[str]] = {}
    for each in recipe.inputs:
        if each.reading.get("analyser") or each.reading.get("format") == "documents":
            names.setdefault(said_of(each.reading), []).append(each.name)
    return {said: some_of(own) for said, own in names.items() if said}


def _splitting(reading: Mapping[str, Any]) -> str:
    analyser = reading.get("analyser")
    rule = {None: "", "unicode": " by a rule based on Unicode's character classes"}.get(analyser, f" ({analyser})")
    folded = [] if reading.get("keep_case") else ["letter case was folded"]
    return f"was split into words{rule}; {listed([*folded, *_counting_steps(reading)])}"


def opening_lines(recipe: Recipe) -> list[str]:
    """What a reader must know before the findings: any unusual counting, the choices made, and what was left out."""
    counting = _texts_by(recipe, lambda reading: ", ".join(_counting_steps(reading)))
    return [*(f"In {names}, {steps}." for steps, names in counting.items()), *recipe.choices, *recipe.left_out]


def about(recipe: Recipe, origin: Any) -> dict[str, Any]:
    """What a page lists under its command."""
    inputs = {
        f"input {number}": each.name + (f", SHA-256 {each.checksum}" if each.checksum else "")
        for number, each in enumerate(recipe.inputs[:_MOST_INPUTS_LISTED], start=1)
    }
    reading = {} if origin else {name: value for each in recipe.inputs for name, value in each.reading.items()}
    versions = {"wordlaws_version": recipe.wordlaws_version, "numpy_version": recipe.numpy_version}
    facts = {
        "command": recipe.command,
        "inputs": inputs,
        "origin": origin,
        "reading": reading,
        "settings": recipe.settings,
    }
    return to_json_value(facts | versions)


def methods_of(parts: Sequence[Section], recipe: Recipe) -> tuple[str, list[str]]:
    """The paragraph and its references."""
    by_source: dict[str, dict[str, None]] = {}
    for name, term, source in _shown_measures(parts):
        by_source.setdefault(source, {})[label_of(name, {name: term}).removesuffix(" (with marks)")] = None
    defined = [
        f"{listed(list(labels))} ({'; '.join(map(_cited, source.split('; ')))})" for source, labels in by_source.items()
    ]
    seed = "" if recipe.settings.get("seed") is None else f", with seed {recipe.settings['seed']}"
    sentences = [
        f"The analysis was made with wordlaws {recipe.wordlaws_version}{seed}.",
        *(f"The text of {names} {said}." for said, names in _texts_by(recipe, _splitting).items()),
        *recipe.choices,
        *recipe.left_out,
        *(sentence for part in parts for sentence in part.methods),
        f"The measures follow published definitions: {'; '.join(defined)}." if defined else "",
    ]
    sources = [*by_source, *(source for part in parts for source in part.sources)]
    references = sorted({reference for source in sources for reference in source.split("; ")})
    return " ".join(filter(None, dict.fromkeys(sentences))), references
