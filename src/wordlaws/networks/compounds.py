"""The network of two-character compounds."""

import os
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from wordlaws.core.errors import InputError, TooLittleData
from wordlaws.core.results import Result
from wordlaws.core.tables import Table
from wordlaws.networks.network import Network
from wordlaws.readers.dictionaries import Dictionary
from wordlaws.text import Text
from wordlaws.text.ideographs import compounds_among


def compound_network(words: Iterable[str] | Text) -> Network:
    """The network with an arc from the first character of each two-character compound to the second.

    A compound is exactly two `Unified_Ideograph` characters once it is in NFC, has lost its variation
    selectors and has X々 written as XX; other words are left out. Each distinct spelling makes one arc, and
    the vertices are in order of code point. See Yamamoto and Yamazaki (2014).
    """
    if isinstance(words, str | os.PathLike):
        raise InputError("expected a list of words, not one string or path; read a file with read_dictionary")
    words = words.counts() if isinstance(words, Text) else words
    try:
        compounds = set(words if isinstance(words, Dictionary) else compounds_among(words))
    except TypeError as error:
        raise InputError(f"expected a list of words, each a string ({error})") from error
    if not compounds:
        raise TooLittleData("there are no compounds; expected words of two Chinese characters, such as 漢字")
    codes = np.frombuffer("".join(compounds).encode("utf-32-le"), "<u4").reshape(-1, 2)
    network = Network.from_edges(*codes[np.lexsort(codes.T)].T)
    return replace(network, labels=list(map(chr, network.labels)))


class Neighbourhood(Result, stored_as="neighbourhood"):
    """The compounds that a character starts and ends, those with the best-linked partners first."""

    character: str
    starts: list[str]
    ends: list[str]

    def summary(self) -> list[Table]:
        words = [" ".join(self.starts), " ".join(self.ends)]
        columns = {"place": ["first", "second"], "count": [len(self.starts), len(self.ends)], "words": words}
        return [Table(f"Words with {self.character}", columns)]


def neighbourhood(network: Network, character: str | None = None) -> Neighbourhood:
    """The words around a character of a compound network; by default, the one with the most neighbours."""
    labels, degrees = list(network.labels), network.degrees()
    if character is not None and character not in labels:
        raise TooLittleData(f"no compound has the character {character}")
    centre = int(degrees.argmax()) if character is None else labels.index(character)
    sources, targets = network.arcs()

    def partners(vertices: np.ndarray) -> list[str]:
        return [labels[vertex] for vertex in vertices[np.lexsort((vertices, -degrees[vertices]))]]

    return Neighbourhood(
        character=labels[centre],
        starts=[labels[centre] + second for second in partners(targets[sources == centre])],
        ends=[first + labels[centre] for first in partners(sources[targets == centre])],
    )
