"""MeCab's CSV sources, such as IPADIC and UniDic: `漢字,1285,1285,5543,名詞,一般,...`."""

import csv
import re
from collections.abc import Iterable

from wordlaws.readers.dictionaries.headwords import Headwords

ENTRY = re.compile(r'(?:"(?:[^"]|"")*"|[^,]+)(?:,"?(?:-?\d+)?"?){3},"?[^\W\d][^,]*,')

_NAME_TAGS = frozenset({"固有名詞", "人名", "地名", "組織名", "NNP"})


def headwords(lines: Iterable[str]) -> Headwords:
    """The surface form of each line. The part of speech, after the two ids and the cost, marks names."""
    found = Headwords()
    for line in lines:
        if len(line) <= csv.field_size_limit() and ENTRY.match(line):
            # A line at a time, so that a stray quotation mark cannot swallow the lines after it.
            cells = next(csv.reader([line])) if '"' in line else line.split(",", 6)
            found.add(cells[0], proper=not _NAME_TAGS.isdisjoint(cells[4:6]))
        else:
            found.unreadable += 1
    return found
