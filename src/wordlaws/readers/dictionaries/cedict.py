"""CC-CEDICT: `漢字 汉字 [han4 zi4] /gloss/`."""

import re
from collections.abc import Iterable

from wordlaws.readers.dictionaries.headwords import Headwords, Script

ENTRY = re.compile(r"(?P<traditional>\S+)\s+(?P<simplified>\S+)\s+\[\[?(?P<pinyin>[^\[\]]*)\][^/]*/")


def headwords(lines: Iterable[str], script: Script) -> Headwords:
    """Each entry in one script. Capitalised pinyin marks a proper noun."""
    found = Headwords()
    for line in lines:
        if entry := ENTRY.match(line):
            found.add(entry[script], proper=entry["pinyin"][:1].isupper())
        else:
            found.unreadable += 1
    return found
