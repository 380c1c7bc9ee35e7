"""A table as one text: its records in turn, or the frequency list that it is."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from wordlaws.core.errors import InputError
from wordlaws.core.notes import left_out
from wordlaws.readers.extraction import Findings, ReadOptions
from wordlaws.readers.files.source import Content
from wordlaws.readers.records.columns import NoTextColumn
from wordlaws.readers.records.frequency_lists import frequency_list
from wordlaws.readers.records.record_files import Records, records_of
from wordlaws.text.rule.hyphens import with_final_hyphen_kept
from wordlaws.text.rule.scan_kernels import PAGE, PARAGRAPH, SENTENCE
from wordlaws.text.tokenizer.ready_made import Annotated, Column, Counted

_NEXT_RECORD = "\n\n\f"


def _bodies(batches: Iterable[Records], notes: list[str]) -> Iterator[list[Any]]:
    """The bodies of the sound records, in lists that are not empty. The others are reported."""
    total = failed = 0
    first_error = ""
    for batch in batches:
        if batch.errors and not failed:
            first_error = f"record {total + min(batch.errors) + 1:,}: {batch.errors[min(batch.errors)]}"
        total, failed = total + len(batch.bodies), failed + len(batch.errors)
        if sound := list(filter(None, batch.bodies)):
            yield sound
    if failed == total:
        raise InputError(f"holds no record that can be read ({first_error})" if total else "holds no records")
    if failed:
        notes.append(left_out(f"Records left out: {failed:,} of {total:,}. The first is {first_error}.", "records"))


def _strings(batches: Iterable[list[Any]]) -> Iterator[str]:
    for number, bodies in enumerate(batches):
        strings = (body if type(body) is str else " ".join(map(str, body)) for body in bodies)
        joined = _NEXT_RECORD.join(with_final_hyphen_kept(string.replace("\f", "\n")) for string in strings)
        yield _NEXT_RECORD * bool(number) + joined.replace("\r\n", "\n")


def _tokens(batches: Iterable[list[Any]], kind: type) -> Annotated:
    lengths: list[int] = []

    def tokens() -> Iterator[Any]:
        for body in chain.from_iterable(batches):
            # A list of one phrase is taken for a string.
            listed = body.split() if type(body) is str else body
            if listed and type(listed[0]) is not kind:
                raise InputError(f"mixes token ids with words, near record {len(lengths) + 1:,}; keep one kind")
            lengths.append(len(listed))
            yield listed

    stream = chain.from_iterable(tokens())
    forms = Column.of(stream) if kind is str else Column.of_numbers(np.fromiter(stream, np.int64))
    return Annotated.in_runs(forms, lengths, SENTENCE | PARAGRAPH | PAGE)


def as_one_text(content: Content, options: ReadOptions, findings: Findings) -> Iterator[str] | Annotated | Counted:
    """Each record starts a paragraph and a page."""
    try:
        batches = _bodies(records_of(content, options, findings), findings.notes)
        first = next(batches)
    except NoTextColumn as error:
        return frequency_list(error, options, findings)
    lists = [body for body in first if type(body) is list]
    if 2 * len(lists) > len(first):
        return _tokens(chain([first], batches), type(lists[0][0]))
    return _strings(chain([first], batches))
