"""The frequency table of a text."""

from wordlaws.core.results import Result
from wordlaws.core.tables import Table
from wordlaws.text.origin import Origin
from wordlaws.text.text import Text

_WORDS_SHOWN = 20


class Vocabulary(Result, stored_as="vocabulary"):
    """Each word with its count, commonest first."""

    origin: Origin
    words: int
    types: int
    counts: dict[str, int]

    @classmethod
    def of(cls, text: Text) -> "Vocabulary":
        """The table of a text."""
        counts = text.counts()
        return cls(origin=text.origin, words=sum(counts.values()), types=len(counts), counts=counts)

    def summary(self) -> list[Table]:
        table = self.tables()["frequencies"]
        title = f"{self.origin.name}: {self.words:,} words of {self.types:,} types"
        return [Table(title, table.head(_WORDS_SHOWN).columns)]

    def tables(self) -> dict[str, Table]:
        columns = {"word": list(self.counts), "count": list(self.counts.values())}
        return {"frequencies": Table("Frequencies", columns)}
