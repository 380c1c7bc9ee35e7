"""What a comparison needs of its documents, whether they are in memory or in a corpus's journal."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from wordlaws.comparison.length import Columns
from wordlaws.comparison.samples import Excerpts
from wordlaws.comparison.significance.design import Mask
from wordlaws.laws.copies import Copies
from wordlaws.measures import Measure, Settings
from wordlaws.stats.observations import Codes
from wordlaws.text.corpus import Corpus
from wordlaws.text.ids import Ids


class Supply(Protocol):
    """Documents by their numbers. A supply gives what it is asked for, and decides nothing."""

    @property
    def columns(self) -> Mapping[str, Sequence[Any]]:
        """The metadata."""

    @property
    def listed(self) -> Sequence[str]:
        """The columns that came from the user's own table."""

    @property
    def words(self) -> Codes:
        """Each document's length in words; 0 if it is empty or could not be read."""

    @property
    def has_order(self) -> Mask:
        """False for a frequency list."""

    def copies(self) -> Copies:
        """Which documents copy an earlier one, and which loop."""

    def names(self, documents: Codes) -> list[str]:
        """The names of these documents."""

    def corpus_of(self, documents: Codes) -> Corpus:
        """These documents, whose numbers rise, in memory."""

    def excerpt_words(self, excerpts: Excerpts) -> Ids:
        """The words of the excerpts, one after another, as ids in any one numbering."""

    def stretch_means(
        self, measures: Sequence[Measure], length: int | None, settings: Settings, wanted: Mask
    ) -> Columns:
        """Each measure's mean over each document's stretches. Only the `wanted` documents need have theirs."""
