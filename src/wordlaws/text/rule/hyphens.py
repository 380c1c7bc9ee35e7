"""Telling a hyphen that only breaks a line from one that belongs to the word."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import cache

import regex

# Stands for a hyphen and the line end after it. A form feed follows it at the end of a page.
BREAK = "\ufffe"

_BROKEN = regex.compile(rf"{BREAK}(\f*)([\w-]*)")
_WORD = regex.compile(rf"[\w{BREAK}-]+")
_LAST_WORD = regex.compile(r"(?r)[\w-]*")
_ENDS_IN_LETTER = regex.compile(r"(?r)\p{L}\p{M}*")
_LONGEST_WORD = 60
LINE_HYPHENS, LONGEST_GAP = "-\u2010\u00ad", 200
# The hyphens of "Ein- und Ausgang" and "pre- and post-war" join nothing. No word is broken before these letters.
_CONJUNCTION = r"(?:and|und|oder|bzw|sowie|och|eller)(?![\w-])"
_SUSPENDED = regex.compile(rf"{BREAK}(?=\f*{_CONJUNCTION})")
# Two-letter words, like "in" and "re", are too often mere syllables to show anything.
_SHORTEST_TELLING = 3


@cache
def _line_break() -> "regex.Pattern[str]":
    blanks = rf"[ \t]{{0,{LONGEST_GAP // 3}}}"
    gap = rf"{blanks}(?:(?:\r?\n){{0,2}}(\f)(?:\r?\n)?|\r\n?|\n){blanks}"
    # The scripts of the analysers have their own rules for line ends.
    letter = r"(?=[\p{L}\p{N}])[^\u0e00-\u109f\u1100-\u11ff\u2e80-\ud7ff]"
    return regex.compile(rf"[{LINE_HYPHENS}]{gap}(?!{_CONJUNCTION})((?={letter})[\p{{L}}\p{{M}}\p{{N}}]+)")


def with_breaks(text: str, places: Iterable[int]) -> str:
    """Plain text with a `BREAK` for the hyphen at each place that ends a line. A soft hyphen just goes."""
    pieces: list[str] = []
    done = 0
    for place in places:
        if match := _line_break().match(text, place):
            pieces += text[done:place], BREAK * (text[place] != "\u00ad"), match[2], match[1] or ""
            done = match.end()
    return "".join([*pieces, text[done:]]) if pieces else text


def with_final_hyphen_kept(document: str) -> str:
    """A document that is to be one page among others. A further line end keeps its last word from the next's first."""
    return document + "\n" if document.rstrip(" \t").endswith(tuple(LINE_HYPHENS)) else document


def _unbroken_words(text: str) -> set[str]:
    chunks = set(text.replace("\f", "").lower().split())
    return set(_WORD.findall(" ".join(chunks)))


def _spelling_keeps_hyphen(head: str, tail: str, words: Collection[str]) -> bool | None:
    """What the word's form, or its spelling elsewhere in the document, says; None if nothing."""
    closed, hyphenated = (head + tail).lower() in words, f"{head}-{tail}".lower() in words
    if closed or hyphenated:
        return None if closed and hyphenated else hyphenated
    if "-" in head + tail:
        return True
    if not (_ENDS_IN_LETTER.match(head) and tail[:1].isalpha()) or head[-1].isupper() != tail[0].isupper():
        return True
    return None


def _known_halves(head: str, tail: str, words: Collection[str]) -> int:
    return sum(len(half) >= _SHORTEST_TELLING and half.lower() in words for half in (head, tail))


def undo_hyphenation(text: str, *, rarely_splits: bool = False) -> str:
    """Rejoin the words broken at each `BREAK`, with a hyphen where the word has one.

    The spelling elsewhere in the document decides. For a word that occurs nowhere else, it matters whether
    the typesetter splits words at all: browsers and word processors break lines only at real hyphens.
    `rarely_splits` says that the document comes from such a program.
    """
    if BREAK not in text:
        return text
    text = _SUSPENDED.sub("-\n", text)
    return mended(text, _unbroken_words(text).intersection, text.count("\n"), rarely_splits=rarely_splits)


def mended(text: str, occurring: Callable[[set[str]], set[str]], lines: int, *, rarely_splits: bool = False) -> str:
    """`undo_hyphenation` for part of a document of so many `lines`, where `occurring` picks the words that it has."""
    halves = {}
    for match in _BROKEN.finditer(text):
        head = _LAST_WORD.match(text, max(0, match.start() - _LONGEST_WORD), match.start())
        assert head is not None
        halves[match.start()] = head[0], match[2]
    pairs = set(halves.values())
    words = occurring({each.lower() for pair in pairs for each in (*pair, "".join(pair), "-".join(pair))})
    spelled = {pair: _spelling_keeps_hyphen(*pair, words) for pair in pairs}
    verdicts = Counter(spelled.values())
    known = {pair: _known_halves(*pair, words) for pair, verdict in spelled.items() if verdict is None}
    compounds = verdicts[True] + sum(count == 2 for count in known.values())
    signs_of_no_splitting = [rarely_splits, compounds >= 3, lines >= 50 and len(halves) < 0.03 * lines]
    # With each sign, one half fewer has to be a word of its own for the whole to count as a compound.
    halves_needed = 3 if verdicts[False] > compounds / 4 else 2 - sum(signs_of_no_splitting)

    def rejoin(match: "regex.Match[str]") -> str:
        pair = halves[match.start()]
        keep = known[pair] >= halves_needed if pair in known else spelled[pair]
        return "-" * bool(keep) + match[2] + match[1]

    return _BROKEN.sub(rejoin, text)
