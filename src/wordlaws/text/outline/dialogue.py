"""What is spoken in a narrative."""

import re
from collections.abc import Iterator

from wordlaws.text.outline.marks import END, SAID_LEVEL, Mark

# A mark that may also close speech, or be an apostrophe, opens it only before a word and after none.
_AFTER_GAP = r"(?<![^\s(\[:：。—–_-].)(?=\S)"
_NO_ELISION = r"(?!(?:[Tt]is|[Tt]was|[Tt]were|[Tt]will|em|im|er|un|n|\d\ds?)\b)"
# Each opening mark, with what must hold just after it and with its closing marks.
_CONVENTIONS = {
    "“": ("", '”"'),
    '"': (_AFTER_GAP, '"”'),
    "‘": (_NO_ELISION, "’'"),
    "'": (_AFTER_GAP + _NO_ELISION, "'’"),
    "«": (r"(?<![\w.,!?…].)", "»"),
    "»": (_AFTER_GAP + r"(?![.,;])", "«"),
    "„": ("", '“”"'),
    "「": ("", "」"),
    "『": ("", "』"),
}
_FURTHEST_CLOSING = 1000  # characters past the end of a line
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# Without blank lines, a paragraph ends with a line that ends a sentence, or before an indent.
_LINE_END = re.compile(r"""\n(?:(?<=[.!?…:。！？"”»」』]\n)|(?=\s))""")
_DASH = r"(?:[—―–]|--?)"
_OPENING_DASH = re.compile(rf"[^\S\n]*+({_DASH})(?=[^\S\n]*+[^\s\d—―–-])")
_INNER_DASH = r"(?:[—―]|--|(?<=\s)[–-]|[–-](?=[\s.,;:]))"
_CLAUSE_MARK = re.compile(r"[.,;:!?…—。，！？]|--")

_Piece = tuple[int, int]


def _quotation(opening: str) -> str:
    """A pattern for speech up to its closing mark, if that comes before the next opening one."""
    condition, closing = _CONVENTIONS[opening]
    opens = opening + condition
    if "’" in closing:
        within = rf"(?:[^{opening}{closing}]++|(?!{opens})[{opening}{closing}])"
        # A mark after a letter may end "the boys'", so one after punctuation is looked for first.
        ends = rf"(?<=[^\w\s])[{closing}](?![a-z])", rf"(?<=\w)[{closing}](?!\w)"
        return rf"{opens}(?:{within}*?{ends[0]}|{within}*?{ends[1]})?"
    # A straight mark between a space and a word opens the next speech.
    return rf"{opens}(?:[^{opening}{closing}]*+(?!(?<=\s)\"\w)[{closing}])?"


def _own_quotations(string: str) -> re.Pattern[str]:
    """The pattern of the marks that enclose the most text. Others quote words, or speech within speech."""
    enclosed = {
        pattern: sum(len(each) for each in re.findall(pattern, string) if 1 < len(each) < 1000)
        for pattern in (_quotation(opening) for opening in _CONVENTIONS if opening in string)
    }
    most = max(enclosed.values(), default=0)
    return re.compile("|".join(pattern for pattern, size in enclosed.items() if 4 * size > most) or "(?!)")


def _has_blank_lines(string: str) -> bool:
    """Whether blank lines part the paragraphs, and not only the chapters. In verse, many sentences end a line."""
    blank_lines = len(_BLANK_LINE.findall(string))
    is_verse = len(string) < 55 * string.count("\n") and len(string) < 3000 * blank_lines
    return is_verse or 4 * blank_lines > len(_LINE_END.findall(string)) + 1


def _paragraphs(string: str, end: re.Pattern[str]) -> Iterator[_Piece]:
    start = 0
    for found in end.finditer(string):
        yield start, found.start()
        start = found.end()
    yield start, len(string)


def _set_off_by_dashes(string: str, start: int, stop: int, dash: re.Pattern[str]) -> Iterator[_Piece]:
    """The speech in a paragraph that opens with a dash. Each further dash passes to the narrator, or back."""
    edges = [start, *(found.start(1) for found in dash.finditer(string, start + 2, stop)), stop]
    return zip(edges[::2], edges[1::2], strict=False)


def _pieces(string: str) -> Iterator[_Piece]:
    has_blank_lines = _has_blank_lines(string)
    paragraphs = list(_paragraphs(string, _BLANK_LINE if has_blank_lines else _LINE_END))
    dashed = {
        start: (found.start(1), stop) for start, stop in paragraphs if (found := _OPENING_DASH.match(string, start))
    }
    speech = "\n".join(string[start:stop] for start, stop in dashed.values())
    if 20 * len(re.findall("[?!]", speech)) <= len(dashed):  # the items of a list neither ask nor exclaim
        dashed = {}
    # Russian has a comma before the narrator's dash, and other dashes within speech. Polish and Spanish have neither.
    has_commas = 3 * len(re.findall(rf", *{_DASH}", speech)) > len(re.findall(rf"\w +{_DASH}", speech))
    dash = re.compile(rf"[^\w\s—–-]\s*+({_INNER_DASH})" if has_commas else f"({_INNER_DASH})")
    quotation, position = _own_quotations(string), 0
    for start, stop in paragraphs:
        if start in dashed and start >= position:
            yield from _set_off_by_dashes(string, *dashed[start], dash)
            continue
        while found := quotation.search(string, max(start, position), stop):
            # Where each line is a sentence, the closing mark may be some lines on.
            if len(found[0]) == 1 and not has_blank_lines:
                found = quotation.match(string, found.start(), stop + _FURTHEST_CLOSING) or found
            position = found.end() if len(found[0]) > 1 else stop
            piece = string[found.start() : position]
            # A few words without punctuation are a name or a term, except in Chinese and Japanese.
            if _CLAUSE_MARK.search(piece) or piece.count(" ") > 4 or piece[0] in "「『" or found.start() == start:
                yield found.start(), position


def said_marks(string: str) -> list[Mark]:
    """A mark where each piece of direct speech begins, and one where it ends."""
    return [
        mark
        for start, stop in _pieces(string)
        for mark in (Mark(start, "said", SAID_LEVEL, {}), Mark(stop, END, SAID_LEVEL, {}))
    ]
