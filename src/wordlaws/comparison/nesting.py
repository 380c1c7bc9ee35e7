"""Which documents belong together, as one author's or one book's do, and so are one observation."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from wordlaws.stats.observations import Codes, Labels, coded, nest_codes, observations
from wordlaws.text.grouping import FOLDER, labels_of, name_among

UNNESTED = ("none", "document")
_SOURCES = "author writer speaker student participant respondent learner user translator book novel work title"
_NAMES_A_SOURCE = re.compile(rf"(?i)({'|'.join(_SOURCES.split())})(?P<plural>s$)?s?[\W_]?(id|name|no|number|code)?")
_NOBODY = re.compile(
    r"\W*(|n/?a|nan|null|none|deleted|various|other|untitled|unspecified|not known|no author"
    r"|(author )?unknown( author)?|anon(ym\w*)?|an[oó]nimo|unbekannt|inconnu|desconocido"
    r"|аноним|неизвест\w+|佚名|匿名|不明|不詳|미상|작자 미상)\W*"
)
_NUMBER_OR_DATE = re.compile(r"[\d\W]*(\d[tz][\d\W]*z?)?")
_FEWEST_IN_A_GROUP, _FEWEST_NESTS = 3, 6
_LEAST_SHARE_NESTED, _MOST_SHARE_CROSSING = 0.75, 0.25


class Nesting(NamedTuple):
    """What one observation is, such as "author", and each document's; None where it is one by itself.

    Passages of a text are cut `finer` for the tests of single words, which need more observations and no length.
    """

    name: str
    labels: Sequence[Any]
    finer: Sequence[Any] | None = None


def spelled_alike(cells: Iterable[Any]) -> list[str | None]:
    """Labels in which letter case and spacing make no difference."""
    return [label and label.casefold() for label in labels_of(cells)]


def _named(cells: Iterable[Any]) -> list[str | None]:
    """A column's labels, less those such as "unknown" that name nobody."""
    labels = spelled_alike(cells)
    nobody = {label for label in set(labels) if label and _NOBODY.fullmatch(label)}
    return [None if label in nobody else label for label in labels] if nobody else labels


def _levels(folders: Sequence[str | None]) -> list[list[str | None]]:
    """Each document's folder cut to one level, then to two, and so on."""
    parts = {folder: folder.split("/") if folder else [] for folder in set(folders)}
    depths = range(1, max(map(len, parts.values()), default=0) + 1)
    cut = [{key: "/".join(path[:at]) if len(path) >= at else None for key, path in parts.items()} for at in depths]
    return [[level[folder] for folder in folders] for level in cut]


class _Candidate:
    """The observations that some labels would make."""

    def __init__(self, name: str, labels: Labels, groups: Codes) -> None:
        self._name, self._labels, self._is_grouped = name, labels, groups >= 0
        self._nests = nest_codes(labels, len(groups))
        self._codes, group_of = observations(groups, self._nests)
        self._per_group = np.bincount(group_of + 1)
        # A group that is all one author's is a sample of that author, and its documents are the observations.
        self._is_nested = self._is_grouped & (self._per_group[groups + 1] > 1)
        self.shares_nest = self._is_nested & (np.bincount(self._codes)[self._codes] > 1)

    def observations(self) -> int:
        return len(np.unique(self._codes[self._is_nested])) + int((~self._is_nested).sum())

    def share_crossing(self) -> float:
        """How many more observations than nests there are, as nests lie in several groups."""
        return len(np.unique(self._codes[self._is_grouped])) / len(np.unique(self._nests[self._is_grouped])) - 1

    def is_headline(self) -> bool:
        """Whether these are titles such as a review's "Great!", which a few documents of any group share by chance."""
        is_title = self._name.strip().casefold().startswith("title")
        return is_title and self.share_crossing() > 0 and 2 * self.shares_nest.sum() < self._is_grouped.sum()

    def divides_groups(self) -> bool:
        """Whether it cuts the groups into enough parts of their own to be tested on."""
        per_group = self._per_group[1:]
        return bool(
            per_group.sum() >= max(_FEWEST_NESTS, _FEWEST_IN_A_GROUP * len(per_group))
            and self.shares_nest.sum() >= _LEAST_SHARE_NESTED * self._is_grouped.sum()
            and self.share_crossing() <= _MOST_SHARE_CROSSING
        )

    def shared_nests(self) -> Codes:
        """Each document's observation if it shares that with another, or −1."""
        return np.where(self.shares_nest, self._codes, -1)

    def nesting(self) -> Nesting:
        kept = zip(self._labels, self._is_nested.tolist(), strict=True)
        return Nesting(self._name, [label if is_nested else None for label, is_nested in kept])


def _coarsest(candidates: Iterable[_Candidate]) -> Nesting | None:
    real = [each for each in candidates if each.shares_nest.any()]
    return min(real, key=_Candidate.observations).nesting() if real else None


def _holds_names(cells: Sequence[Any]) -> bool:
    """Whether a column repeats several labels, most of which are no numbers or dates."""
    distinct = set(map(str, cells))
    if not _FEWEST_NESTS <= len(distinct) < len(cells):
        return False
    return 2 * sum(not _NUMBER_OR_DATE.fullmatch(cell.casefold()) for cell in distinct - {"None"}) > len(distinct)


def _is_source(name: str, columns: Mapping[str, Sequence[Any]]) -> bool:
    """Whether a column is headed as an author or a book is. Numbers under "speakers" count them, and name nobody."""
    heading = _NAMES_A_SOURCE.fullmatch(name.strip())
    if heading and heading["plural"]:
        return not all(_NUMBER_OR_DATE.fullmatch(label) for label in set(_named(columns[name])) if label)
    return bool(heading)


def find_nesting(
    columns: Mapping[str, Sequence[Any]],
    groups: Labels,
    nested_in: str | None,
    likeness: Callable[[Codes, Codes], float],
) -> Nesting | None:
    """The column or level of folders within which documents count as one observation, if there is any.

    Unless `nested_in` names a column or is "none", it is the coarsest of the columns named as an author or a book is,
    and of the levels of the column "folder" that lie under the groups. Failing those, it is the column of names whose
    documents have the greatest `likeness`, given each one's nest and group.
    """
    if nested_in is not None and nested_in.casefold() in set(UNNESTED) - {name.casefold() for name in columns}:
        return None
    asked = nested_in and name_among(columns, nested_in)
    if asked and asked != FOLDER:
        return Nesting(asked, _named(columns[asked]))
    codes, folders = coded(groups)[1], labels_of(columns.get(FOLDER, ()))
    if codes.max() < 0:
        return Nesting(FOLDER, folders) if asked else None
    levels = [_Candidate(FOLDER, level, codes) for level in _levels(folders)]
    if asked:
        return _coarsest(levels) or Nesting(FOLDER, folders)
    sources = [_Candidate(name, _named(columns[name]), codes) for name in columns if _is_source(name, columns)]
    sources = [each for each in sources if not each.is_headline()]
    if found := _coarsest([*sources, *(level for level in levels if not level.share_crossing())]):
        return found
    others = (_Candidate(name, _named(cells), codes) for name, cells in columns.items() if _holds_names(cells))
    alike = {each: likeness(each.shared_nests(), codes) for each in others if each.divides_groups()}
    return max(alike, key=alike.__getitem__).nesting() if any(alike.values()) else None
