"""`Composite`: a model of text with twelve parameters and no words of its own."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from wordlaws import scorecard
from wordlaws.core.errors import check_count, check_range
from wordlaws.core.parallel import Seed, generator
from wordlaws.models.composite_growth import draw_schedule, fit_growth
from wordlaws.models.composite_kernel import WORDS_PER_ROLE, Rules, write_tokens
from wordlaws.models.composite_search import Vector, search
from wordlaws.models.model import LONGEST_SAMPLE, TextModel
from wordlaws.readers.given import TextLike, as_text
from wordlaws.text import Text


class _Range(NamedTuple):
    """A searched parameter's limits, and the search's unit on the logit of its place between them."""

    low: float
    high: float
    unit: float


_SEARCHED = {
    "discount": _Range(-1, 0.99, 0.3),
    "recall": _Range(0, 1, 0.6),
    "function_share": _Range(0, 1, 0.25),
    "function_exponent": _Range(0, 3, 0.25),
    "asymmetry": _Range(0, 1, 0.4),
    "habit": _Range(0, 1, 0.3),
    "topicality": _Range(0, 10, 0.4),
}
_LIMITS = {
    "vocabulary": (1e-9, 1e9),
    "growth": (-100, 100),
    "slowing": (-100, 100),
    "phrase": (0, 1),
    "contrast": (0, 1),
}
# The growth curve has already settled the other two.
_MATCHED = tuple(name for name in scorecard.FITTED if name not in ("types", "heaps"))
# Samples of short texts are noisy, so each point of the search gets about this many tokens.
_TOKENS_PER_POINT = 100_000
_MOST_REPEATS = 8
_CLOSER_AFTER_FUNCTION_WORD = 0.08


@dataclass(frozen=True, kw_only=True)
class Composite(TextModel[Text]):
    """Grammar, habit and topic, over a vocabulary that grows along a curve.

    A word is a content word or one of 100 function words: 50 openers, which tend to come before a content
    word, and 50 closers, which tend to come after one. A new content word enters when one is due and the
    grammar asks for content. Every other token is the first accepted of a series of proposals, each made by
    the first of these rules that fires: go on copying a phrase; repeat what once followed the last word;
    draw a function word; recall a recent content word; repeat any earlier content word. A proposal is
    accepted in proportion to the word's salience, which is drawn anew every few thousand tokens and so makes
    topics. The defaults resemble an English novel.

    In full, with v, g and s for `vocabulary`, `growth` and `slowing`, d for `discount`, r for `recall`, f for
    `function_share`, z for `function_exponent`, a for `asymmetry`, h for `habit`, k for `topicality`, p for `phrase`
    and c for `contrast`; the plain numbers are the same for every text:

    **Growth.** After t = 1,000·eˣ tokens the expected vocabulary is V(t) = v·exp(g·x − s·x²), held at or below t and
    kept from falling. New words fall due as a Poisson process with that mean.

    **Passages.** The text is a series of pairs of passages. Both of a pair have one length, uniform up to 500 tokens.
    One, chosen by a coin, has the pace 1 + c, and the other 1 − c. The clock of the growth process runs at that pace.

    **Grammar.** Among the openers, and among the closers, the word of rank i = 1, ..., 50 has the weight i^−z. The
    chance F of a function word is f after a content word, f + (1 − f)·a after a closer, and f·(1 − a) after an opener.
    It is a closer with the chance (1 + a)/2 after a content word, and otherwise 0.08.

    **New words.** The first token is a new content word. Later, when the vocabulary is smaller than the number of words
    that have fallen due, the token is a new content word with probability 1 − F, and for certain if it is more than
    four short.

    **Proposals.** Any other token is the first accepted of a series of proposals. Each comes from the first rule that
    fires:

    1. *Phrase*, with probability p, on the first proposal only, if the last token was copied by rule 1 or 2: the token
       after the one that was copied.
    2. *Habit*, with probability h, if the last word has been used before: the token after one of its latest 256 earlier
       uses, chosen evenly.
    3. *Function word*, with probability F: one drawn by the grammar. One not yet used is accepted at once if the
       vocabulary is less than four ahead of the words that have fallen due, and refused otherwise.
    4. *Recall*, with probability r: the content token ⌊2,000^U⌋ content tokens back, with U uniform on [0, 1), or the
       first if there are fewer.
    5. *Reuse*: any earlier content token, chosen evenly.

    **Acceptance.** The last word itself is refused. Another is accepted with the product of these factors, as a
    probability:

    - For a content word used n times in the t tokens so far, (1 − d/n)/(1 + 50·n/t). The divisor keeps an early content
      word from outgrowing the function words. If n < 1 + t/40,000 the word is rare, and the passage's pace is a further
      factor.
    - Unless it continues a phrase, the word's *salience*, U^κ·(1 + κ)/(1 + k). Here κ = k for a content word, and k·(i
      − 1)/50 for a function word of rank i. A salience lasts for an exponential time of mean 3,000 tokens, and is drawn
      afresh when the word is next proposed. The words that are salient together are the topic.

    The 50th proposal stands even if it is refused (as the last word again, if it was a function word that could not
    enter). So each token takes bounded time, and sampling is linear in the length.

    Attributes:
        vocabulary, growth, slowing: The expected number of types after 1,000·eˣ tokens is
            vocabulary·exp(growth·x − slowing·x²).
        discount: A content word is reused in proportion to its count less this.
        recall: The chance that a content word is drawn from the recent past.
        function_share: The chance of a function word after a content word.
        function_exponent: The Zipf exponent of the openers, and of the closers.
        asymmetry: How strictly openers precede, and closers follow, content words.
        habit: The chance of repeating a successor of the last word.
        topicality: How unequal the saliences are; at 0 there are no topics.
        phrase: The chance of going on to copy the next token too.
        contrast: The share by which new and rare words come faster in one passage, and slower in the next.
    """

    vocabulary: float = 400.0
    growth: float = 0.72
    slowing: float = 0.02
    discount: float = 0.15
    recall: float = 0.06
    function_share: float = 0.7
    function_exponent: float = 1.0
    asymmetry: float = 0.7
    habit: float = 0.25
    topicality: float = 1.5
    phrase: float = 0.5
    contrast: float = 0.4

    def __post_init__(self) -> None:
        for name, limits in (_LIMITS | _SEARCHED).items():
            check_range(name, getattr(self, name), *limits[:2])

    @classmethod
    def fit(cls, text: TextLike, *, rng: Seed = 0, workers: int | None = None) -> Self:
        """The model that best matches the text's nine fitted statistics. It never sees the unfitted ones.

        The growth curve is solved for directly. Seven more parameters are searched by simulation, and
        `phrase` and `contrast` keep their defaults. A text needs 2,000 tokens; two million are used at most.

        The curve is the least-squares fit of ln V at 60 log-spaced lengths from 100, constrained to give the text's own
        `types` and `heaps`. The search takes Levenberg-Marquardt steps in a trust region. Each step's Jacobian is
        regressed from samples of the text's length, on both sides of the current point along random orthogonal
        directions. A novel takes at most 210 samples, and a short text more.

        `discount` mostly sets `hapax_share` and `zeta_rho`; `recall` and `topicality` set `taylor`, `function_share`
        sets `clustering`, `function_exponent` sets `top10_share`, `asymmetry` sets `reciprocity`, and `habit` sets
        `repeated_share`.
        """
        text = as_text(text)
        text = scorecard.scored_part(text)
        start = cls(**fit_growth(text))
        residuals = partial(_residuals, start, len(text), scorecard.statistics(text, measures=_MATCHED))
        repeats = min(max(round(_TOKENS_PER_POINT / len(text)), 1), _MOST_REPEATS)
        best = search(residuals, len(_SEARCHED), repeats=repeats, random=generator(rng), workers=workers)
        return start._moved(best)

    def _moved(self, point: Vector) -> Self:
        """This model with each searched parameter moved by its coordinate of `point`."""
        moved = {}
        for (name, (low, high, unit)), coordinate in zip(_SEARCHED.items(), point.tolist(), strict=True):
            value = getattr(self, name)
            moved[name] = low + (high - low) / (1 + (high - value) / (value - low) * math.exp(-unit * coordinate))
        return replace(self, **moved)

    def _rules(self) -> Rules:
        share, asymmetry = self.function_share, self.asymmetry
        weights = np.cumsum(np.arange(1.0, WORDS_PER_ROLE + 1) ** -self.function_exponent)
        return Rules(
            np.array([share + (1 - share) * asymmetry, share * (1 - asymmetry), share], float),
            np.array([_CLOSER_AFTER_FUNCTION_WORD] * 2 + [(1 + asymmetry) / 2]),
            weights / weights[-1],
            *map(float, (self.habit, self.phrase, self.recall, self.discount, self.topicality)),
        )

    def sample(self, size: int, *, rng: Seed = None) -> Text:
        """A text of `size` tokens, in time and memory proportional to `size`."""
        check_count("the number of tokens", size, most=LONGEST_SAMPLE)
        size, random = int(size), generator(rng)  # a narrow numpy integer would overflow in the buffers' sizes
        schedule = draw_schedule(size, self.vocabulary, self.growth, self.slowing, self.contrast, random)
        ids, types = write_tokens(size, schedule, self._rules(), random)
        return Text.from_ids(ids, types=types, name=self.name)


def _residuals(
    start: Composite, size: int, wanted: Mapping[str, float], point: Vector, random: np.random.Generator
) -> Vector:
    found = scorecard.statistics(start._moved(point).sample(size, rng=random), measures=wanted)
    deviations = np.nan_to_num(list(scorecard.deviations(found, wanted).values()))
    # Near zero this changes nothing; far off, it keeps one hopeless statistic from spoiling the rest.
    return np.arcsinh(2 * deviations) / 2
