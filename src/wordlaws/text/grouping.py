"""Which group each document is in, given the metadata."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from wordlaws.core.errors import InputError
from wordlaws.core.notes import left_out

Labels = list[str | None]
FOLDER = "folder"
PART_OF = "part_of"
"""The column that names the text which a document is part of."""


class Lazy(Mapping[str, Any]):
    """Columns that are fetched each time that they are asked for."""

    def __init__(self, names: Iterable[str], fetch: Callable[[str], Any]) -> None:
        self._names, self._fetch = list(names), fetch

    def __getitem__(self, name: str) -> Any:
        if name not in self._names:
            raise KeyError(name)
        return self._fetch(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _label(cell: Any) -> str | None:
    if cell is None or cell != cell:
        return None
    return " ".join(str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).split()) or None


def labels_of(cells: Iterable[Any]) -> Labels:
    """Cells as a spreadsheet would show them, so that 1901, 1901.0 and "1901" are one; None for an empty one."""
    cells = list(cells)
    if set(map(type, cells)) <= {str, type(None)}:  # a million cells have few distinct labels
        return list(map({cell: _label(cell) for cell in set(cells)}.__getitem__, cells))
    return list(map(_label, cells))


def name_among(names: Iterable[str], name: str) -> str:
    """The column that a user's name stands for, in any case."""
    known = {each.casefold(): each for each in names}
    if name.strip().casefold() not in known:
        raise InputError(f"there is no column {name!r}; choose from {', '.join(known) or 'none, for want of metadata'}")
    return known[name.strip().casefold()]


def column_named(columns: Mapping[str, Sequence[Any]], name: str) -> Sequence[Any]:
    """The cells of the column that a user names."""
    return columns[name_among(columns, name)]


def group_column(names: Iterable[str], group_by: str | None, listed: Sequence[str] = ()) -> str | None:
    """The column of the groups: that named, one called "group", the only one that the user `listed`, or the folder."""
    known = {each.casefold(): each for each in names}
    if group_by is not None:
        return name_among(known.values(), group_by)
    return known.get("group") or (listed[0] if len(listed) == 1 else known.get(FOLDER))


def usual_spellings(
    uses: Mapping[Any, int], column: str | None, *, is_asked: bool, notes: list[str]
) -> dict[Any, str | None]:
    """The group of each distinct cell of the groups' column, given how many documents have it.

    Of folders only the first level counts. Labels that differ in case or Unicode form take their commonest spelling.
    """
    labels = {cell: _label(cell) for cell in uses}
    if column == FOLDER:
        labels = {cell: label and label.partition("/")[0] for cell, label in labels.items()}
    sizes: Counter[str] = Counter()
    for cell, label in labels.items():
        sizes.update({label: uses[cell]} if label else {})
    usual: dict[str, str] = {}
    spelling = {
        label: usual.setdefault(unicodedata.normalize("NFKC", label).casefold(), label)
        for label, _ in sizes.most_common()
    }
    documents = sum(uses.values())
    if not is_asked and len(usual) > max(2, documents / 2):
        notes.append(f"The {len(usual):,} groups by {column} are too many to compare.")
        return dict.fromkeys(uses)
    if changed := [f"{label!r} as {chosen!r}" for label, chosen in spelling.items() if label != chosen]:
        notes.append(f"Groups that are spelled alike count as one, such as {changed[0]}.")
    if len(usual) > 1 and sizes.total() < documents:
        notes.append(left_out(f"There is no group for {documents - sizes.total():,} of the documents."))
    return {cell: spelling[label] if label else None for cell, label in labels.items()}


def choose_groups(
    columns: Mapping[str, Sequence[Any]],
    documents: int,
    group_by: str | None = None,
    *,
    listed: Sequence[str] = (),
    notes: list[str] | None = None,
) -> Labels:
    """Each document's group, or None: see `group_column` and `usual_spellings`. Remarks are added to `notes`."""
    column = group_column(columns, group_by, listed)
    if not column:
        return [None] * documents
    cells = labels_of(columns[column])
    notes = [] if notes is None else notes
    groups = usual_spellings(Counter(cells), column, is_asked=group_by is not None, notes=notes)
    return list(map(groups.__getitem__, cells))
