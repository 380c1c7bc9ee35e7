"""A corpus run: check what is asked, measure the documents that the journal lacks, and write the folder."""

import os
import signal
import sys
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from wordlaws.comparison.length import Length
from wordlaws.comparison.nesting import UNNESTED
from wordlaws.comparison.plan import Asked
from wordlaws.core.errors import InputError, check_count, check_range
from wordlaws.core.files import FilePath
from wordlaws.core.parallel import MOST_REPLICATES, Seed, fixed_seed
from wordlaws.corpora import folder as files
from wordlaws.corpora.folder import Part
from wordlaws.corpora.measuring import GroupsNeedTokens, Run
from wordlaws.corpora.shelf import Shelf
from wordlaws.corpora.study import studied
from wordlaws.corpora.summary import CorpusStudy
from wordlaws.corpora.table import Listing
from wordlaws.corpora.wanted import Wanted
from wordlaws.corpora.worker import RowRules
from wordlaws.readers.batches import read_documents
from wordlaws.readers.corpus import read_corpora
from wordlaws.readers.extraction import ReadKeywords
from wordlaws.readers.parts import Parting
from wordlaws.readers.reading import checked_options, given_options
from wordlaws.readers.records.source import Source
from wordlaws.studies.fits.distribution import REPLICATES
from wordlaws.text.corpus import Corpus
from wordlaws.text.grouping import FOLDER, name_among
from wordlaws.text.outline.units import Division


def _check_columns(asked: Asked, source: Source) -> None:
    """Refuse a column that no document has, before any is measured. As a rule the first batch settles it."""
    nested_in = None if str(asked.nested_in).casefold() in UNNESTED else asked.nested_in
    wanted = [name for name in (asked.group_by, nested_in, asked.paired_by) if isinstance(name, str)]
    known, unread = {FOLDER: None}, None
    for batch in source.as_named() if wanted else ():
        known |= dict.fromkeys(batch.columns)
        if {name.strip().casefold() for name in wanted} <= {name.casefold() for name in known}:
            return
        unread = unread or source.unread_table(batch)
    if unread:  # it may well have the column
        raise InputError(unread)
    for name in wanted:
        name_among(known, name)


def _measured(run: Run, source: Source) -> tuple[Run, Listing, list[Part]]:
    """Measure the documents. Their tokens are kept too, from the first sign that they have groups to compare."""
    listing = Listing(run.shelf, is_text=source.has_only_text())
    try:
        return run, listing, run.measure(source, listing)
    except GroupsNeedTokens:
        return _measured(replace(run, rules=replace(run.rules, keeps_tokens=True)), source)


def corpus(
    locations: Any,
    folder: FilePath,
    *,
    measures: Collection[str] = "quick",
    metadata: Any = None,
    divide: Division | None = None,
    where: Mapping[str, Any] | None = None,
    pool: str | Sequence[str] | None = None,
    group_by: str | None = None,
    against: str | None = None,
    nested_in: str | None = None,
    paired_by: str | None = None,
    length: Length = "equal",
    intervals: bool = False,
    window: int = 100,
    exclude: Sequence[FilePath] = (),
    replicates: int = REPLICATES,
    timeout: float = 3600,
    rng: Seed = 0,
    workers: int | None = None,
    **reading: Unpack[ReadKeywords],
) -> CorpusStudy:
    """Measure every document, and their set, into `folder`. The same call resumes an interrupted run.

    A document that cannot be measured becomes a row with its error.

    A document that changes is measured again, with its batch if it is a record or a small file. Files are told by size
    and times, or by tag; records by content. Memory follows the vocabulary and a batch of records. It grows
    with the records that fail, and with them all if they have groups, nests or `metadata`.

    Unless `p_value` is among the measures, power laws are tested on 100 documents drawn at random. `distinct_1` to
    `distinct_4`, `self_bleu` and `repetition` are found in up to a million words, drawn at random; groups share two
    million, in which their pooled laws are found too. `measure` takes all the words of a `Corpus`.

    Args:
        locations: Folders, globs, documents or tables of them, as paths or fsspec addresses; or a `Corpus`, a pandas
            or polars frame, or a list of strings or `Text`s.
        measures: Measures or topics of the catalogue, and any of "duplicates", "outliers" and "pooled" (the tests of
            power laws). Those three and the laws of the set, "sets", run only if they are named; "quick", the default
            measures, and "all" include them.
        metadata: A file, frame or mapping with a row per document, whose columns join the result.
        divide, where, pool: As in `read_corpus`. With any of these, the documents are held in memory.
        group_by: The column, or "folder", that gives the groups.
        against, nested_in, paired_by: As in `compare`.
        length: The words in the stretches on which groups are compared: a number, "equal" or "whole".
        intervals: Give each document's values their 95% intervals.
        window: The words in a window of MATTR.
        exclude: Local files and folders that are not documents.
        replicates: Bootstrap replicates behind each p-value. Unless `p_value` is among the measures, the pooled tests
            take at most 300.
        timeout: The seconds that one document may take.
        reading: The options of `read`. `text_column` names the column of a table or frame that holds the text.

    Example:
        >>> study = wl.corpus("library", "results", measures=["diversity"])
        >>> study.documents, study.failed
        (6, 0)
        >>> "mattr" in wl.load_corpus("results")["table"].columns
        True
    """
    if sys.platform != "win32":
        # Importing polars makes waits carry on through Ctrl-C, which a hanging document would then hold up.
        signal.siginterrupt(signal.SIGINT, True)
    check_range("timeout", timeout, 0.001, 1e6)
    check_count("replicates", replicates, most=MOST_REPLICATES)
    asked = Asked(group_by=group_by, against=against, nested_in=nested_in, paired_by=paired_by, length=length)
    options: Any = {"replicates": replicates, "window": window, "intervals": intervals, "seed": fixed_seed(rng)}
    wanted, folder = Wanted.of(measures), Path(folder)
    options["keeps_tokens"] = bool(wanted.of_the_whole()) or group_by is not None
    rules = RowRules(measures=wanted.of_each_document(), reading=checked_options(reading), **options)
    rules.settings(workers)
    read_documents([""], [""], None, rules.reading | {"format": None})  # a bad option is no document's fault
    if isinstance(metadata, str | os.PathLike):
        files.refuse_as_input(metadata, folder)
    exclude = [*exclude, *(folder / name for name in files.RESULTS)]
    if parting := Parting(divide, where, pool):
        [locations] = read_corpora([(locations, reading)], parting, metadata=metadata, exclude=exclude, workers=workers)
        metadata = None
    if isinstance(locations, Corpus) and metadata is None:
        locations = locations.as_listed or locations
    source = Source(locations, rules.reading["text_column"], rules.reading["encoding"])
    source.listing(metadata, exclude)
    _check_columns(asked, source)
    read = source.recipe(given_options(rules.reading))
    with (
        files.working_in(folder) as journal,
        closing(Shelf(folder)) as shelf,
        closing(Run(rules, journal, shelf, timeout, workers)) as run,
    ):
        run, listing, parts = _measured(run, source)
        study = studied(run, source, listing, parts, asked, wanted, read)
        if study.failed == study.documents and files.has_results(folder):
            name, cause = next(study.errors.rows())
            raise InputError(f"no document could be measured, so the earlier results stay ({name}: {cause})")
        files.write_results(folder, study, workers)
    return study
