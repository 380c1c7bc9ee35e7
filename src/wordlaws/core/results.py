"""What every result shares: JSON, tables, and display in a terminal or a notebook."""

import io
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

import numpy as np

from wordlaws.core.errors import InputError, TooLittleData
from wordlaws.core.estimate import Estimate
from wordlaws.core.files import FilePath
from wordlaws.core.recipe import Input, Recipe
from wordlaws.core.tables import Table
from wordlaws.core.version import __version__

T = TypeVar("T")

PAGE_KEY = "page"
FORMAT_VERSION = 3
# By the format that added them, the members that each kind of result gained. Earlier files have them as null.
_ADDED = {
    2: {"corpus_study": "duplicates near_duplicates looping copies sets set_comparison set_size observation paired_by"},
    3: {
        "comparison": "makeup set_size trend_unit unnested_groups reference ranking distance_parts "
        "distance_along_trend distance_trends trend_set_size",
        "corpus_study": "makeup ranking outlier_reasons",
    },
}


def bulk(**options: Any) -> Any:
    """Declare a field too large for JSON, such as a value per word. `tables()` is the way to export it."""
    return field(metadata={"bulk": True}, repr=False, **options)


def _members(value: Any) -> dict[str, Any]:
    return {each.name: getattr(value, each.name) for each in fields(value) if not each.metadata.get("bulk")}


def _json_object(members: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    converted = {}
    for name, member in members:
        converted[str(name)] = to_json_value(member)
        if isinstance(member, Estimate):
            converted |= {f"{name}_{key}": to_json_value(known) for key, known in member.details().items()}
    return converted


def _without_quotes(part: Any) -> Any:
    """A result, or a tuple of them, without running text. Anything else is itself."""
    if isinstance(part, tuple) and part and isinstance(part[0], Result):
        return tuple(map(_without_quotes, part))
    return part.without_quotes() if isinstance(part, Result) else part


def to_json_value(value: Any) -> Any:
    """Plain data for JSON. An estimate `x` gives a number, with `x_interval` and the like beside it."""
    if isinstance(value, float | np.floating):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, np.ndarray | np.generic):
        return to_json_value(value.tolist())
    if isinstance(value, Table):
        return to_json_value(value.to_dicts())
    if isinstance(value, Result):
        return _json_object(value.json_members().items())
    if is_dataclass(value):
        return _json_object(_members(value).items())
    if isinstance(value, Mapping):
        return _json_object(value.items())
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, list | tuple):
        return [to_json_value(member) for member in value]
    return value


def json_text(data: Any) -> str:
    """Indented JSON. `json.dumps` would first hold all its pieces, in several times the memory."""
    text = io.StringIO()
    text.writelines(json.JSONEncoder(indent=1, allow_nan=False).iterencode(data))
    return text.getvalue()


@dataclass_transform(frozen_default=True, eq_default=False, kw_only_default=True, field_specifiers=(bulk,))
@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    """Base of all results. Each subclass is made a frozen, keyword-only dataclass."""

    stored_as: ClassVar[str] = "result"
    made_by: Recipe | None = field(default=None, metadata={"bulk": True})

    def __init_subclass__(cls, stored_as: str | None = None) -> None:
        """`stored_as` names this kind of result in stored files, so it must never change."""
        cls.stored_as = stored_as or cls.stored_as
        dataclass(cls, frozen=True, eq=False, repr=False, kw_only=True)

    @property
    def recipe(self) -> Recipe:
        """How the result was reached: its inputs, choices, omissions, settings and versions."""
        return self.made_by or Recipe()

    def made_from(self, files: Iterable[FilePath]) -> Self:
        """This result with any of these files that its recipe does not yet name among its inputs."""
        named = {each.name for each in self.recipe.inputs}
        further = (Input.of_file(path) for path in files if Path(path).name not in named and Path(path).is_file())
        return replace(self, made_by=self.recipe.with_inputs(further))

    def without_quotes(self) -> Self:
        """This result with words and counts only. A result that holds running text leaves that out."""
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        changed = {name: bare for name, part in parts.items() if (bare := _without_quotes(part)) is not part}
        return replace(self, **changed) if changed else self

    def figures(self) -> dict[str, float]:
        """The numeric fields, by name."""
        members = self.json_members().items()
        return {name: value for name, value in members if isinstance(value, int | float)}

    def summary(self) -> list[Table]:
        """The short tables that a terminal or a notebook shows."""
        return [Table.of_estimates(self.stored_as.replace("_", " ").capitalize(), self.figures())]

    def tables(self) -> dict[str, Table]:
        """Every table, by name. The first is the one that a CSV file receives."""
        short = {re.sub(r"\W+", "_", table.title.lower()).strip("_"): table for table in self.summary()}
        return short | {name: value for name, value in vars(self).items() if isinstance(value, Table)}

    def json_members(self) -> dict[str, Any]:
        """What JSON holds of this result: by default, every field that is not `bulk`."""
        return _members(self)

    def to_dict(self, *, quotes: bool = False) -> dict[str, Any]:
        """The result as plain data, with its kind, format version and recipe. `quotes` keeps its running text."""
        stamp = {"format_version": FORMAT_VERSION, "wordlaws_version": __version__, "result": self.stored_as}
        return stamp | to_json_value(self if quotes else self.without_quotes()) | {"recipe": to_json_value(self.recipe)}

    def to_json(self, *, quotes: bool = False) -> str:
        """`to_dict` as JSON."""
        return json_text(self.to_dict(quotes=quotes))

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.summary()))

    def _repr_html_(self) -> str:
        return "\n".join(table._repr_html_() for table in self.summary())


def attempt(measure: Callable[[], T], name: str, missing: dict[str, str]) -> T | None:
    """What `measure` returns; if it finds too little data, None, with the reason put in `missing[name]`."""
    try:
        return measure()
    except TooLittleData as error:
        missing[name] = str(error)
        return None


def load(path: FilePath) -> dict[str, Any]:
    """Open result JSON from this or any earlier release, as `to_dict` would give it."""
    return {name: member for name, member in load_with_page(path).items() if name != PAGE_KEY}


def load_with_page(path: FilePath) -> dict[str, Any]:
    """What `load` gives, and the packed page if the file has one."""
    try:
        stored = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON ({error})") from error
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if not isinstance(version, int):
        raise InputError(f"{path}: not a wordlaws result, as it has no format version")
    if version > FORMAT_VERSION:
        raise InputError(f"{path}: format {version} comes from a newer wordlaws; upgrade to open it")
    for later in range(max(version, 2), FORMAT_VERSION + 1):
        for name in _ADDED[later].get(str(stored.get("result")), "").split():
            stored.setdefault(name, None)
    stored.setdefault("recipe", None)
    return stored
