"""What every format is read into."""

from dataclasses import dataclass, field
from typing import Literal

DictionaryFormat = Literal["edict", "jmdict", "cedict", "jieba", "mecab", "table"]
Script = Literal["simplified", "traditional"]
Language = Literal["ja", "zh"]


@dataclass
class Headwords:
    """Every spelling of every entry, and the number of lines that are no entry."""

    common: list[str] = field(default_factory=list)
    proper: list[str] = field(default_factory=list)
    unreadable: int = 0

    def add(self, *spellings: str, proper: bool) -> None:
        (self.proper if proper else self.common).extend(spellings)
