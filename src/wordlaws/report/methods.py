"""The recipe in words: the lines that open a summary, and the methods paragraph for an author to paste."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress
from typing import Any

from wordlaws.core.notes import Note, some_of
from wordlaws.core.recipe import IN_MEMORY, Input, Recipe
from wordlaws.core.references import in_full, references_in
from wordlaws.core.results import to_json_value
from wordlaws.core.tables import printable
from wordlaws.measures import Measure, Settings, catalogue
from wordlaws.report.page import Finding, Section, leading
from wordlaws.report.phrases import listed, subject_of
from wordlaws.report.stored import Page

_MOST_INPUTS_LISTED = 20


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
    if (size := reading.get("ngrams", 1)) > 1:
        # A corpus's run records no analyser, and may hold FASTA files, which are split into characters unasked.
        unit = {"characters": "characters", None: "tokens"}.get(reading.get("analyser", reading.get("split")), "words")
        run = f"run of {size} {unit} ({size}-gram)"
        steps["ngrams"] = f"each overlapping {run} within a sentence or record was counted as one word, marks aside"
        del splits["characters"]
    return [step for name, step in steps.items() if reading.get(name)] + splits.get(reading.get("split", ""), [])


def _is_text(given: Input) -> bool:
    return bool(given.reading.get("analyser")) or given.reading.get("format") == "documents"


def _texts_by(recipe: Recipe, said_of: Callable[[Mapping[str, Any]], str]) -> dict[str, str]:
    """The names of the inputs that are texts, under what is said of their reading."""
    names: dict[str, list[str]] = {}
    for each in filter(_is_text, recipe.inputs):
        names.setdefault(said_of(each.reading), []).append(each.name)
    return {said: some_of(own) for said, own in names.items() if said}


def _splitting(reading: Mapping[str, Any]) -> str:
    analyser = reading.get("analyser")
    rule = {None: "", "unicode": " by a rule based on Unicode's character classes"}.get(analyser, f" ({analyser})")
    folded = [] if reading.get("keep_case") else ["letter case was folded"]
    split = "characters" if analyser == "characters" else f"words{rule}"
    return f"was split into {split}; {listed([*folded, *_counting_steps(reading)])}"


def opening_lines(recipe: Recipe) -> list[str]:
    """What a reader must know before the findings: any unusual counting, the choices made, and what was left out."""
    counting = _texts_by(recipe, lambda reading: ", ".join(_counting_steps(reading)))
    lines = [f"In {names}, {steps}." for steps, names in counting.items()]
    if any(each.reading.get("ngrams", 1) > 1 for each in recipe.inputs):
        lines.append("Any measure of word order or of the network partly reflects that neighbouring runs overlap.")
    return [*lines, *recipe.choices, *recipe.left_out]


def _about(recipe: Recipe, origin: Any) -> dict[str, Any]:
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


def _inputs(recipe: Recipe) -> list[str]:
    texts = [f"The input ({names}) {said}." for said, names in _texts_by(recipe, _splitting).items()]
    others = [each.name for each in recipe.inputs if not _is_text(each) and each.reading.get("format") != IN_MEMORY]
    return [*texts, f"The {'other ' if texts else ''}input was {some_of(others)}."] if others else texts


def _with_source(labels: Sequence[str], source: str) -> str:
    named = listed(labels)
    if not source:
        return named
    return f"{named[:-1]}; {source})" if named.endswith(")") else f"{named} ({source})"


def _measures_in(findings: Iterable[Finding]) -> list[Measure]:
    names = dict.fromkeys(name for finding in findings for name in finding.measures)
    return [catalogue()[name] for name in names if name in catalogue()]


def _definitions(opening: str, measures: Sequence[Measure], recipe: Recipe) -> list[str]:
    """The measures with their sources, and then where we add to those or depart from them."""
    by_source: dict[str, list[str]] = {}
    for measure in measures:
        by_source.setdefault(measure.source, []).append(subject_of(measure.name))
    named = "; ".join(_with_source(labels, source) for source, labels in by_source.items())
    window = recipe.settings.get("window", Settings.window)
    return [f"{opening} {named}.", *(each.method.format(window=window) for each in measures)] if measures else []


def _paragraphs(parts: Sequence[Section], recipe: Recipe) -> str:
    """One paragraph for the findings that lead the page, and another for any that stand only in its sections."""
    led, seed = leading(parts), recipe.settings.get("seed")
    is_led = [any(at == index for index, _ in led) or not part.stated() for at, part in enumerate(parts)]
    main = _measures_in(finding for _, finding in led)
    further = [each for each in _measures_in(each for part in parts for each in part.stated()) if each not in main]
    first = [
        f"The analysis was made with wordlaws {recipe.wordlaws_version} (The wordlaws maintainers, 2027)"
        + ("." if seed is None else f", with seed {seed}."),
        *_inputs(recipe),
        *(note if note.method is None else note.method for note in map(Note.of, (*recipe.choices, *recipe.left_out))),
        *_definitions("The main findings use", main, recipe),
        *(sentence for part in compress(parts, is_led) for sentence in part.methods),
    ]
    second = [
        *_definitions("The further findings use", further, recipe),
        *(sentence for part in parts for sentence in part.methods),
    ]
    paragraphs = first, [sentence for sentence in second if sentence not in first]
    return "\n".join(" ".join(map(printable, filter(None, dict.fromkeys(each)))) for each in paragraphs).strip()


def page_with_methods(heading: str, parts: Sequence[Section], recipe: Recipe, origin: Any) -> Page:
    """The page of these sections, with the methods of their findings, and the references that those cite."""
    methods = _paragraphs(parts, recipe)
    cited, measures = references_in(methods), _measures_in(each for part in parts for each in part.stated())
    own = [source for each in measures if not each.is_ours for source in in_full(each.source)]
    references = list(dict.fromkeys([*(each.written() for each in cited), *own]))
    bibtex = "\n\n".join(each.bibtex() for each in cited)
    return Page(heading, parts, methods, references, _about(recipe, origin), bibtex)
