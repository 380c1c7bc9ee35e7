"""EDICT, EDICT2 and ENAMDICT: `漢字;漢じ(iK) [かんじ] /(n) (1) gloss/(n) (2) gloss/`."""

import re
from collections.abc import Iterable

from wordlaws.readers.dictionaries.headwords import Headwords

ENTRY = re.compile(r"([^\s/]+)\s+(?:\[[^\]]*\]\s*)?(/.*)")

_HEADER = "？？？"
_SPELLING_TAG = re.compile(r"\(\w+\)")
# Later brackets cannot be trusted: "(n) (company) director" is a gloss.
_SENSE_TAGS = re.compile(r"^/\(([\w,-]+)\)|/\(([\w,-]+)\) \(\d+\)")
_NAME_TAGS = frozenset("n-pr s p u g f m h pr c o st wk".split())


def _is_proper(glosses: str) -> bool:
    senses = _SENSE_TAGS.findall(glosses)
    return bool(senses) and not any(_NAME_TAGS.isdisjoint("".join(tags).split(",")) for tags in senses)


def headwords(lines: Iterable[str]) -> Headwords:
    """Every spelling. An entry is a proper noun if all its senses are."""
    found = Headwords()
    for line in lines:
        if not (entry := ENTRY.match(line)):
            found.unreadable += 1
        elif _HEADER not in entry[1]:
            found.add(*_SPELLING_TAG.sub("", entry[1]).split(";"), proper=_is_proper(entry[2]))
    return found
