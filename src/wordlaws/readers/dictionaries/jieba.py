"""jieba's dictionaries: `汉字 1234 n`, where the count or the tag may be left out."""

import re
from collections.abc import Iterable

from wordlaws.readers.dictionaries.headwords import Headwords

ENTRY = re.compile(r"([^\s,;]+)\s+\d+\s+([a-z]{1,4})$")

_NAME_TAGS = ("nr", "ns", "nt", "nz")  # people, places, organisations and other names


def headwords(lines: Iterable[str]) -> Headwords:
    """The first field of each line."""
    found = Headwords()
    for word, *rest in map(str.split, lines):
        found.add(word, proper=bool(rest) and rest[-1].startswith(_NAME_TAGS))
    return found
