"""The short account of a vocabulary's size that `analyze` gives."""

from typing import Any

from wordlaws.core.estimate import Estimate
from wordlaws.laws.forecast import Outlook, untested
from wordlaws.measures import Measured, Subject, evaluate, of_topic


class VocabularySize(Measured, stored_as="vocabulary_size"):
    """Coverage, the lower bound on the vocabulary, the entropies, and the types forecast at twice the length.

    Attributes:
        notes: Why the forecast is outside the range on which it was tested, if it is.
    """

    topic = "vocabulary"
    forecast_words: int
    forecast_types: Estimate
    notes: tuple[str, ...]

    @classmethod
    def of(cls, subject: Subject) -> Any:
        words = int(subject.lengths().sum())
        return cls(
            estimates=evaluate(subject, of_topic(cls.topic)).estimates,
            forecast_words=2 * words,
            forecast_types=Estimate.attempt(lambda: Outlook.of(subject).types_at(2 * words)),
            notes=untested(words, 2 * words),
        )
