"""Measuring batches of documents in child processes, on this machine or on a cluster's worker alike."""

import json
import marshal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from inspect import unwrap
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from wordlaws.comparison.length import stretch_means
from wordlaws.core.errors import TooLittleData, spelling_flags, spells_flags
from wordlaws.core.isolation import CallLost, Isolation
from wordlaws.core.notes import Note, encoding_notes
from wordlaws.core.results import to_json_value
from wordlaws.corpora.outcome import Outcome, PackedTokens, Strings, pack, packed_tokens, packed_types, unpacked_corpus
from wordlaws.measures import Measure, Settings
from wordlaws.measures.documents import CorpusSubject, measure_each
from wordlaws.readers.batches import Languages, read_documents
from wordlaws.readers.records.collection import Content, Entry, cause_of, digest
from wordlaws.text import Origin, Text

DESCRIPTIONS = ("format", "encoding", "language", "analyser")
_NO_WORDS = "holds no words to count"
_WARM_UP_WORDS = 8000
_PIECE = 64


def _identity(measure: Measure) -> str:
    """What tells a measure in the journal. A user's changes with its code, and with the file that holds it."""
    if measure.is_ours:
        return measure.name
    known = cloudpickle.dumps(measure)
    with suppress(AttributeError, OSError):
        code = unwrap(measure.compute).__code__
        known += marshal.dumps(code, 2)
        known += Path(code.co_filename).read_bytes()
    return f"{measure.name} {digest(known)}"


@dataclass(frozen=True, kw_only=True)
class RowRules:
    """All that decides a document's row, and whether its tokens are kept beside its words' counts."""

    measures: tuple[Measure, ...]
    replicates: int
    seed: int
    window: int
    intervals: bool
    reading: dict[str, Any]
    keeps_tokens: bool = True
    names_flags: bool = field(default_factory=spells_flags)

    def settings(self, workers: int | None = 1) -> Settings:
        chosen: dict[str, Any] = {"replicates": self.replicates, "window": self.window, "seed": self.seed}
        return Settings(**chosen, intervals=self.intervals, all_intervals=self.intervals, workers=workers)

    def has(self, name: str) -> bool:
        return any(each.name == name for each in self.measures)

    def needs_schemes(self) -> bool:
        """Whether a measure may ask for another of an analyser's schemes."""
        return any(each.topic in ("cohesion", "interaction") or not each.is_ours for each in self.measures)

    def is_slow(self) -> bool:
        return self.intervals or self.needs_schemes() or any(each.slow for each in self.measures)

    @cached_property
    def described(self) -> dict[str, Any]:
        """The settings as plain data."""
        settings = {name: value for name, value in vars(self).items() if name not in ("keeps_tokens", "names_flags")}
        return to_json_value(settings | {"measures": list(map(_identity, self.measures))})


class Reading(NamedTuple):
    """The job of reading and measuring consecutive documents."""

    names: Sequence[str]
    contents: Sequence[Content]
    languages: Languages | None

    def size(self) -> int:
        return len(self.names)

    def part(self, which: slice) -> "Reading":
        return Reading(self.names[which], self.contents[which], self.languages and self.languages[which])

    def outcome(self, rules: RowRules) -> Outcome:
        corpus, failures = read_documents(*self, rules.reading, one_by_one=rules.needs_schemes(), workers=1)
        size, usual = len(corpus), corpus.text.origin
        measured = measure_each(CorpusSubject(corpus, rules.settings()), rules.measures, intervals=rules.intervals)
        values, missing = measured.columns, Strings(*measured.why_missing())
        errors = dict.fromkeys(np.flatnonzero(values["words"] == 0).tolist(), _NO_WORDS)
        errors |= {position: cause_of(error, self.names[position]) for position, error in failures.items()}
        own = [(position, origin) for position, (origin, _) in corpus.own.items()]
        values["ocr_confidence"] = np.full(size, np.nan)
        for position, origin in own:
            values["ocr_confidence"][position] = np.nan if origin.ocr_confidence is None else origin.ocr_confidence
        for column in values.values():
            column[list(errors)] = np.nan

        def described(cell_of: Callable[[Origin], str | None], default: str | None) -> Strings:
            cells = [(position, cell_of(origin)) for position, origin in own]
            return Strings.of(size, default, cells + [(position, None) for position in errors])

        strings = {key: described(partial(_described, key), getattr(usual, key)) for key in DESCRIPTIONS}
        missing.codes[list(errors)] = len(missing.distinct)
        strings |= {
            "error": Strings.of(size, None, errors.items()),
            "missing": Strings([*missing.distinct, None], missing.codes),
            "notes": described(lambda origin: " ".join(origin.notes) or None, None),
            "typed_notes": described(_packed_notes, None),
        }
        # A record without words stays so. Any other failure may pass, as when a package is installed.
        is_final = all(
            isinstance(error, TooLittleData) and not isinstance(self.contents[position], Entry)
            for position, error in failures.items()
        )
        if rules.keeps_tokens:
            tokens = packed_tokens(corpus, with_analyses=rules.needs_schemes())
        else:
            tokens = PackedTokens(packed_types(corpus.text))
        return Outcome(size, is_final, pack(values | strings), tokens)


def _packed_notes(origin: Origin) -> str | None:
    notes = [*encoding_notes(origin.encoding), *map(Note.of, origin.notes)]
    return json.dumps([(note, note.kind, note.role) for note in notes]) if notes else None


def unpacked_notes(cell: str) -> list[Note]:
    """The notes in a cell of the column "typed_notes"."""
    return [Note(*each) for each in json.loads(cell)]


def _described(key: str, origin: Origin) -> str | None:
    return getattr(origin, key)


class Stretching(NamedTuple):
    """The job of measuring some documents that have been read, on their stretches of `length` words."""

    tokens: PackedTokens
    documents: range
    length: int

    def size(self) -> int:
        return len(self.documents)

    def part(self, which: slice) -> "Stretching":
        return self._replace(documents=self.documents[which])

    def outcome(self, rules: RowRules) -> Outcome:
        corpus = unpacked_corpus(self.tokens)
        corpus = corpus if self.size() == len(corpus) else corpus[self.documents.start : self.documents.stop]
        values = stretch_means(
            corpus, [each for each in rules.measures if each.compared], self.length, rules.settings()
        )
        return Outcome(self.size(), True, pack(values))


Job = Reading | Stretching


def _attempt(job: Job, rules: RowRules) -> Outcome | str:
    """The outcome, or whatever went wrong."""
    try:
        with spelling_flags(rules.names_flags):
            return job.outcome(rules)
    except Exception as error:
        return cause_of(error, job.names[0] if isinstance(job, Reading) else "")


def _warm_up(rules: RowRules) -> None:
    """Load or compile the kernels, which must not count against a document's time."""
    ranks = np.random.default_rng(0).zipf(1.3, _WARM_UP_WORDS).tolist()
    words = [f"w{rank}" if rank != 3 else "." for rank in ranks]
    ours = tuple(measure for measure in rules.measures if measure.is_ours)
    Text.from_string(" ".join(words * 2))  # long enough to load numba
    plain = rules.reading | {"format": None, "language": None, "scheme": None, "tags": (), "lemmas": False}
    job = Reading(["long", "short"], [" ".join(words), " ".join(words[:200])], None)
    _attempt(job, replace(rules, measures=ours, replicates=1, intervals=False, reading=plain))


_isolations: dict[str, Isolation] = {}
_lock = threading.Lock()


def _isolation(run: str) -> Isolation:
    with _lock:
        if run not in _isolations:
            for earlier in _isolations.values():  # a cluster's worker outlives its runs
                earlier.reap()
            _isolations[run] = Isolation()
        return _isolations[run]


def _outcomes(run: str, rules: RowRules, seconds: float, job: Job) -> list[Outcome]:
    """A job that fails is done again in pieces, until the document at fault fails alone."""
    size = job.size()
    try:
        found = _isolation(run).call(
            partial(_attempt, job, rules), seconds=seconds, warm_up=partial(_warm_up, rules), tries=1 + (size == 1)
        )
    except CallLost as error:
        found = str(error)
    if isinstance(found, Outcome):
        return [found]
    if size == 1:
        return [Outcome(1, False, pack({"error": Strings.of(1, found)}))]
    step = _PIECE if size > _PIECE else 1
    pieces = (job.part(slice(first, first + step)) for first in range(0, size, step))
    return [outcome for piece in pieces for outcome in _outcomes(run, rules, seconds, piece)]


def do_job(run: str, rules: RowRules, seconds: float, keyed: tuple[str, Job]) -> tuple[str, list[Outcome]]:
    """A job's key and its outcomes, from the child processes of this run."""
    return keyed[0], _outcomes(run, rules, seconds, keyed[1])


def finish(run: str) -> None:
    """End the run's child processes here. Those on a cluster end by themselves once idle."""
    _isolation(run).close()
