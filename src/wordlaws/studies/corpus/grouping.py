"""Which group each document of a corpus is in."""

from collections.abc import Sequence

from wordlaws.errors import InputError
from wordlaws.files import FilePath
from wordlaws.readers.collection import Entry
from wordlaws.readers.metadata import read_metadata
from wordlaws.stats.groups import MOST_GROUPS

Cells = list[str | None]


def _columns_of_records(entries: Sequence[Entry]) -> dict[str, Cells]:
    names = dict.fromkeys(name for entry in entries for name in entry.fields)
    return {name: [entry.fields.get(name) for entry in entries] for name in names}


def assign_groups(
    entries: Sequence[Entry], metadata: FilePath | None, group_by: str | None, notes: list[str]
) -> tuple[Cells, dict[str, Cells]]:
    """Each document's group, and every column of facts about the documents.

    Unless `group_by` names a column, the groups are a column called "group", the metadata table's only
    column, or the first level of folders.
    """
    listed = read_metadata(metadata, [entry.name for entry in entries]) if metadata else {}
    columns = _columns_of_records(entries) | listed
    folders: Cells = [entry.folder.partition("/")[0] or None for entry in entries]
    choices = {"folder": folders} | {name.casefold(): cells for name, cells in columns.items()}
    if group_by is not None and group_by.casefold() not in choices:
        raise InputError(f"there is no column {group_by!r} to group by; choose from {', '.join(choices)}")
    usual = "group" if "group" in choices else next(iter(listed)) if len(listed) == 1 else "folder"
    groups = choices[(group_by or usual).casefold()]
    distinct = len(set(groups) - {None})
    if distinct > MOST_GROUPS or (group_by is None and distinct > max(2, len(entries) / 2)):
        notes.append(f"The {distinct:,} groups by {group_by or usual} are too many to compare.")
        return [None] * len(entries), columns
    if distinct > 1 and None in groups:
        notes.append(f"{groups.count(None):,} documents are in no group.")
    if distinct < 2 and listed:
        notes.append(f"To compare groups, give --group-by with one of: {', '.join(listed)}.")
    return groups, columns
