"""Where sentences end."""

import numpy as np
import regex
from numpy.typing import NDArray

from wordlaws.text.scan_kernels import DIGIT, SENTENCE, SPACED_WORD

_ABBREVIATIONS = frozenset(
    # English
    "mr mrs ms messrs dr prof rev hon st sr jr capt col gen lt sgt maj gov sen mt vs cf viz "
    "fig figs eq vol vols pp ch chap approx dept inc ltd co "
    # French, German, Spanish, Italian, Russian
    "mm mme mlle mgr hr hrn frl nr bzw vgl ca usw ggf abb sra srta ud dott sig гг ул стр".split()
)
_TERMINAL = regex.compile(r"[\p{Sentence_Terminal}…]")
_FULL_STOP, _ELLIPSIS = ord("."), ord("…")
_LAST_CYRILLIC = 0x52F
_UNKNOWN, _ORDINARY, _TERMINAL_MARK, _ABBREVIATION = range(4)


def _role(form: str) -> int:
    is_initial = len(form) == 1 and form.isupper() and form != "I"
    if is_initial or form.lower() in _ABBREVIATIONS:
        return _ABBREVIATION
    return _TERMINAL_MARK if not form.isalnum() and _TERMINAL.match(form) else _ORDINARY


class SentenceMarker:
    """Marks the sentences in consecutive blocks, whose token ids index the growing list `forms`.

    A full stop ends nothing after an abbreviation or an initial, or inside the likes of example.com and e.g.
    """

    def __init__(self, forms: list[str]) -> None:
        self._forms = forms
        self._roles = np.zeros(0, np.uint8)
        self._sentence_due = False

    def mark(
        self,
        codes: NDArray[np.uint32],
        kinds: NDArray[np.uint8],
        starts: NDArray[np.uint32],
        ends: NDArray[np.uint32],
        ids: NDArray[np.int32],
        breaks: NDArray[np.uint8],
    ) -> None:
        """Set the sentence bit in `breaks` after terminal punctuation."""
        is_word = kinds.take(starts) <= DIGIT
        marks = np.flatnonzero(~is_word)
        terminals = marks[self._roles_of(ids[marks]) == _TERMINAL_MARK]
        start, end = starts[terminals], ends[terminals]
        is_stop, word_follows = codes[start] == _FULL_STOP, kinds[end] <= DIGIT
        inside = word_follows & (is_stop & (codes[end] <= _LAST_CYRILLIC) | (codes[start] == _ELLIPSIS))
        attached = is_stop & (end - start == 1) & (terminals > 0) & (ends[terminals - 1] == start)
        stopped = terminals[attached] - 1
        first = starts[stopped].astype(np.int64)
        dotted = (ends[stopped] - first == 1) & (kinds[first] < DIGIT) & (codes[first - 1] == _FULL_STOP)
        inside[attached] |= dotted | (self._roles_of(ids[stopped]) == _ABBREVIATION)

        # Closing brackets and further terminal marks stay with the sentence that they close.
        opens = is_word | (breaks & SPACED_WORD).astype(np.bool_)
        opens[terminals] = False
        closers = np.flatnonzero(~opens)
        openers = closers[np.diff(closers, append=-1) != 1] + 1
        beginnings = openers[np.searchsorted(openers, terminals[~inside], side="right")]
        if self._sentence_due:
            beginnings = np.append(beginnings, opens.argmax() if opens.any() else len(opens))
        breaks[beginnings[beginnings < len(breaks)]] |= SENTENCE
        self._sentence_due = bool((beginnings == len(breaks)).any())

    def _roles_of(self, ids: NDArray[np.int32]) -> NDArray[np.uint8]:
        if len(self._roles) < len(self._forms):
            self._roles = np.concatenate([self._roles, np.zeros(len(self._forms), np.uint8)])
        unknown = list(set(ids[self._roles.take(ids) == _UNKNOWN].tolist()))
        self._roles[unknown] = [_role(self._forms[form]) for form in unknown]
        return self._roles.take(ids)
