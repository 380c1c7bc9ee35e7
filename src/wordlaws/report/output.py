"""A result as figures, as a summary for the terminal, or as the file that an extension names."""

import shutil
import textwrap
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from wordlaws.core.errors import InputError, check_choice
from wordlaws.core.estimate import Estimate
from wordlaws.core.files import FilePath, write_file
from wordlaws.core.recipe import Recipe
from wordlaws.core.results import PAGE_KEY, Result, json_text
from wordlaws.core.tables import TABLE_SUFFIXES, printable, save_workbook
from wordlaws.measures.measured import MeasureValues
from wordlaws.report.figure import FigureSet
from wordlaws.report.methods import opening_lines, page_with_methods
from wordlaws.report.page import Section, figures_of, heading, leading, lede_of, sections
from wordlaws.report.render import PICTURE_SUFFIXES
from wordlaws.report.reopened import StoredResult
from wordlaws.report.stored import Page, pack
from wordlaws.text import Vocabulary

RESULT_SUFFIXES = (".html", ".json", *TABLE_SUFFIXES, *PICTURE_SUFFIXES)
_WIDEST_LINE = 100

# One command may write a page, its JSON, its figures and its summary.
_sections: WeakKeyDictionary[Result, list[Section]] = WeakKeyDictionary()


def _as_result(given: Any) -> Result:
    """A result as it is, or what `measure` gives as one."""
    if isinstance(given, Mapping) and given and all(isinstance(value, Estimate) for value in given.values()):
        return MeasureValues(measures=dict(given), made_by=getattr(given, "recipe", None))
    if not isinstance(given, Result):
        raise InputError(f"pass a result, not this {type(given).__name__}; wordlaws.reopen gives a stored one")
    return given


def _with_recipe(parts: list[Section], recipe: Recipe) -> list[Section]:
    """The sections, whose lede ends with whatever of the recipe's opening lines it lacks."""
    lede = lede_of(parts)
    lacking = [line for line in opening_lines(recipe) if line not in lede]
    return [*parts[:-1], *(replace(last, lede=[*last.lede, *lacking]) for last in parts[-1:])]


def _sections_of(result: Result) -> list[Section]:
    if isinstance(result, StoredResult):
        return list(result.page.sections)
    if result not in _sections:
        _sections[result] = _with_recipe(sections(result), result.recipe)
    return _sections[result]


def page_of(result: Result) -> Page:
    """All that a result's report shows."""
    if isinstance(result, StoredResult):
        return result.page
    return page_with_methods(heading(result), _sections_of(result), result.recipe, getattr(result, "origin", None))


def summary(result: Result) -> str:
    """The page's findings, then the result's short tables."""
    parts, width = _sections_of(result), min(shutil.get_terminal_size().columns, _WIDEST_LINE)

    def filled(text: str, start: str = "") -> str:
        indents = {"initial_indent": start, "subsequent_indent": " " * len(start)}
        return textwrap.fill(printable(text), max(width, 40), break_on_hyphens=False, break_long_words=False, **indents)  # type: ignore[arg-type]

    findings = [filled(finding, f"{number}. ") for number, (_, finding) in enumerate(leading(parts), start=1)]
    # Whoever reopens a result did not just type its command.
    command = result.recipe.command if isinstance(result, StoredResult) else None
    made_by = printable(f"Made by: {command}") if command else ""
    if not findings:
        return "\n\n".join(filter(None, [made_by, repr(result)]))
    title = result.page.heading if isinstance(result, StoredResult) else heading(result)
    opening = "\n".join(filter(None, [printable(title), made_by, filled(lede_of(parts))]))
    return "\n\n".join(filter(None, [opening, "\n".join(findings), repr(result)]))


def plot(result: Result) -> FigureSet:
    """A result's figures, by name. They show in a notebook, and each has `save`, `draw` and `table`."""
    figures = figures_of(_sections_of(result)) if isinstance(result, Result) else None
    if not figures:
        raise InputError(f"this {type(result).__name__} has no figures")
    return figures


def _json_file(result: Result) -> str:
    # A vocabulary's values are all that its page needs.
    page = {} if isinstance(result, Vocabulary) else {PAGE_KEY: pack(page_of(result))}
    return json_text(result.to_dict(quotes=True) | page) + "\n"


def save(
    result: Result | Mapping[str, Estimate],
    path: FilePath,
    *,
    quotes: bool = False,
    command: str | None = None,
    **look: Any,
) -> None:
    """Write a result, or what `measure` gives, as the extension says. `command` replaces that of its recipe.

    .html is the report; .json is `to_dict`, and the packed page
    for `reopen`; .xlsx holds every table and .csv, .tsv or .parquet the first; .svg, .pdf or .png is a sheet of every
    figure, for which `look` has the keywords of `Figure.save`.

    The file holds words and counts only, unless `quotes` adds running text: keywords' contexts, and the openings of
    the text and its passages.
    """
    suffix = Path(path).suffix.lower()
    check_choice(f"{path}: the extension", suffix, RESULT_SUFFIXES)
    result = _as_result(result) if quotes else _as_result(result).without_quotes()
    if command and not isinstance(result, StoredResult):
        result = replace(result, made_by=replace(result.recipe, command=command))
    if suffix == ".html":
        from wordlaws.report.markup import render

        write_file(path, render(page_of(result), command=command))
    elif suffix == ".json":
        write_file(path, _json_file(result))
    elif suffix == ".xlsx":
        save_workbook(result.tables(), path)
    elif suffix in TABLE_SUFFIXES:
        next(iter(result.tables().values())).save(path)
    else:
        plot(result).save(path, **look)
