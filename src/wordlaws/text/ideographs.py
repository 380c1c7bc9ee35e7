"""Chinese characters, and the words that are made of two of them."""

import unicodedata
from collections.abc import Iterable

import regex

# \p{Han} is too wide: it takes in radicals, 〇 and the repetition marks.
_IDEOGRAPH = regex.compile(r"\p{Unified_Ideograph}")
_OTHERS = regex.compile(r"[^\p{Unified_Ideograph}\n]+")
_COMPOUND = regex.compile(r"(?m)^[^\S\n]*(\p{Unified_Ideograph}{2})[^\S\n]*$")
_REPEATED = regex.compile(r"(\p{Unified_Ideograph})々")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")  # variation selectors among them


def standard_spelling(text: str) -> str:
    """Text in NFC, without variation selectors, and with X々 written out as XX."""
    return _REPEATED.sub(r"\1\1", unicodedata.normalize("NFC", _INVISIBLE.sub("", text)))


def _one_a_line(words: Iterable[str]) -> str:
    """One pass over all the words is many times quicker than one for each."""
    return standard_spelling("\n".join([str.replace(word, "\n", " ") for word in words]))


def ideographs(text: str) -> list[str]:
    """The Chinese characters of a text, in order, in their standard spelling."""
    return _IDEOGRAPH.findall(standard_spelling(text))


def ideographs_of_each(words: Iterable[str]) -> list[str]:
    """For each of one or more words, its `ideographs` as a string."""
    return _OTHERS.sub("", _one_a_line(words)).split("\n")


def compounds_among(words: Iterable[str]) -> list[str]:
    """The standard spelling of each word that is exactly two Chinese characters, repeats included."""
    return _COMPOUND.findall(_one_a_line(words))
