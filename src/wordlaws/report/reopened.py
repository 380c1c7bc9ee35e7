"""A stored result, with the page that its file kept or else a page of its values."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, Self

import numpy as np

from wordlaws.core.errors import InputError
from wordlaws.core.estimate import Estimate
from wordlaws.core.files import FilePath
from wordlaws.core.recipe import Recipe
from wordlaws.core.results import PAGE_KEY, Result, load_with_page
from wordlaws.core.tables import Table, Term, format_cell
from wordlaws.measures.catalogue import TOPICS, Measure, catalogue, terms_of
from wordlaws.report.figure import slug
from wordlaws.report.labels import term_for
from wordlaws.report.methods import page_with_methods
from wordlaws.report.page import Finding, Section
from wordlaws.report.phrases import model_name, with_interval
from wordlaws.report.stored import Page, unpack

_DETAILS = [each.name for each in fields(Estimate)[1:]]
_STAMPS = ("origin", "settings", "recipe", "wordlaws_version", "format_version", "result")
_VALUES_ONLY = "This file holds the result's values but not its curves, so the page has no figures."


def _recipe_in(values: Mapping[str, Any]) -> Recipe:
    """A stored recipe; or as much of one as the origin and settings of a file from before format 3 give."""
    if values.get("recipe"):
        return Recipe.from_dict(values["recipe"])
    origin = values.get("origin") or {}
    reading = {"analyser": origin.get("analyser"), **(origin.get("options") or {})}
    known = {name: values.get(name) for name in ("settings", "wordlaws_version")}
    return Recipe.from_dict(known | {"inputs": [{"name": origin.get("name"), "reading": reading}] if origin else []})


class StoredResult(Result, stored_as="stored_result"):
    """A result's JSON, as `values`, with its page. `save` and `plot` take it like any result."""

    values: dict[str, Any]
    page: Page

    def made_from(self, files: Iterable[FilePath]) -> Self:
        """The file that it was stored in is none of its inputs."""
        return self

    def to_dict(self, *, quotes: bool = False) -> dict[str, Any]:
        return self.values

    def summary(self) -> list[Table]:
        return list(self.tables().values())[:1]

    def tables(self) -> dict[str, Table]:
        tables = [table for part in self.page.sections for table in part.tables] or [Table(self.page.heading, {})]
        return {f"{slug(table.title)}_{number}": table for number, table in enumerate(tables, start=1)}


def _spaced(name: str) -> str:
    return TOPICS.get(name) or model_name(name).replace("_", " ")


def _estimates(members: Mapping[str, Any]) -> dict[str, Estimate]:
    """The numbers among these members, each with the details that stand beside it."""
    details = {f"{name}_{detail}" for name in members for detail in _DETAILS}
    found = {}
    for name, value in members.items():
        known = {detail: members[f"{name}_{detail}"] for detail in _DETAILS if f"{name}_{detail}" in members}
        if name not in details and (type(value) in (int, float) or (value is None and known)):
            ends = known.pop("interval", None)
            interval = tuple(ends) if ends and None not in ends else None
            found[name] = Estimate(float("nan") if value is None else value, interval, **known)
    return found


def _measures(topic: str) -> dict[str, Measure]:
    """The measures that an object's keys may stand for. Elsewhere the same key, such as alpha, means another thing."""
    if topic == "measures":
        return catalogue()
    return {each.key or each.name: each for each in catalogue().values() if each.topic == topic}


def _flat(value: Any) -> Any:
    if isinstance(value, Mapping):
        return ", ".join(f"{_spaced(name)} {format_cell(_flat(member))}" for name, member in value.items())
    return ", ".join(format_cell(_flat(member)) for member in value) if isinstance(value, list) else value


def _row(members: Mapping[str, Any]) -> dict[str, Any]:
    """An object as a row. One with parameters is a fitted law, whose name is ours to spell."""
    return {
        "law" if name == "name" and "parameters" in members else name: _flat(cell) for name, cell in members.items()
    }


def _labelled(table: Table, names: list[str], known: Mapping[str, Term]) -> Table:
    plain = {name: Term(name.replace("_", " "), "") for name in names if term_for(name, table).label == name}
    return table.explained(plain | dict(known))


def _tables(title: str, members: Mapping[str, Any], topic: str) -> Iterator[Table]:
    """A table of an object's numbers, one of its other facts, and those of the objects and lists within it."""
    estimates = _estimates(members)
    terms = {name: measure.term() for name, measure in _measures(topic).items()}
    if estimates:
        table = Table.of_estimates(title, estimates)
        spreads = [each.sd for each in estimates.values()]
        table = Table(title, {**table.columns, "sd": spreads}) if any(spreads) else table
        yield _labelled(table, list(estimates), terms)
    told, facts = {f"{name}_{detail}" for name in estimates for detail in _DETAILS} | set(estimates), []
    for name, value in members.items():
        if name in told or value in (None, [], {}):
            continue
        if isinstance(value, Mapping):
            yield from _tables(f"{title}: {_spaced(name)}", value, name if topic == "text" else "")
        elif isinstance(value, list) and all(isinstance(row, Mapping) for row in value):
            if any(isinstance(row.get("origin"), Mapping) for row in value):
                for row in value:
                    yield from _tables(f"{title}: {row['origin'].get('name')}", row, "text")
            else:
                table = Table.from_rows(f"{title}: {_spaced(name)}", map(_row, value))
                yield _labelled(table, list(table.columns), terms_of() if "figure" in table.columns else {})
        else:
            facts.append({"fact": _spaced(name), "content": _flat(value)})
    if facts:
        yield Table.from_rows(f"{title}: other facts", facts)


def _findings(members: Mapping[str, Any], topic: str) -> list[Finding]:
    """The first headline measure of a topic that has a value."""
    estimates = _estimates(members)
    return [
        Finding(f"{measure.label}: {with_interval(estimates[name])}.", measure.meaning, None, [measure.name])
        for name, measure in _measures(topic).items()
        if measure.headline and name in estimates and not estimates[name].missing and topic in TOPICS
    ][:1]


def _value_sections(values: Mapping[str, Any]) -> list[Section]:
    if values.get("result") == "vocabulary":
        from wordlaws.report.topics.counts import count_sections

        return count_sections(list(values["counts"]), np.fromiter(values["counts"].values(), np.int64))
    is_text = values.get("result") == "text_analysis"
    members = {name: value for name, value in values.items() if name not in _STAMPS}
    nested = {name: value for name, value in members.items() if isinstance(value, Mapping) and value}
    rest = {name: value for name, value in members.items() if name not in nested}
    parts = [Section("Values", lede=[_VALUES_ONLY], tables=list(_tables("Values", rest, "size" * is_text)))]
    for name, value in nested.items():
        title, topic = _spaced(name)[:1].upper() + _spaced(name)[1:], name * is_text
        parts.append(Section(title, findings=_findings(value, topic), tables=list(_tables(title, value, topic))))
    return parts


def _page_of_values(values: Mapping[str, Any]) -> Page:
    recipe, origin, parts = _recipe_in(values), values.get("origin"), _value_sections(values)
    name = (origin or {}).get("name") or values.get("name")
    heading = str(values.get("result", "result")).replace("_", " ").capitalize() + f" of {name}" * bool(name)
    return page_with_methods(heading, parts, recipe, origin)


def reopen(path: FilePath) -> StoredResult:
    """A result's JSON file, from which `save` makes the page again and `plot` the figures.

    A file that `save` wrote keeps its whole page. One from `to_json`, or from release 0.1, gives a page of its values.
    """
    values = load_with_page(path)
    page = unpack(values.pop(PAGE_KEY), Path(path).name) if PAGE_KEY in values else None
    try:
        return StoredResult(values=values, page=page or _page_of_values(values), made_by=_recipe_in(values))
    except (TypeError, ValueError, LookupError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: its values are not laid out as in a wordlaws result") from error
