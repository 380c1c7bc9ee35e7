"""A corpus run: list the documents, measure those that the journal lacks, and write the folder."""

import json
import secrets
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from wordlaws import progress
from wordlaws.errors import InputError, check_choice, check_count, check_range
from wordlaws.extras import require
from wordlaws.files import FilePath, write_file
from wordlaws.parallel import MOST_REPLICATES, Seed, generator, lazy_map, recorded_seed
from wordlaws.readers import collection
from wordlaws.readers.document import ReadKeywords
from wordlaws.readers.reading import checked_options
from wordlaws.results import to_json_value
from wordlaws.stats.groups import GroupComparison, compare_groups
from wordlaws.studies.corpus import folder as files, summary, worker
from wordlaws.studies.corpus.grouping import Cells, assign_groups
from wordlaws.studies.corpus.measures import MEASURES, QUICK, figures_of
from wordlaws.studies.corpus.pooling import pool
from wordlaws.studies.corpus.table import document_table, parquet_bytes
from wordlaws.studies.distribution import REPLICATES
from wordlaws.studies.frequency import study_frequencies
from wordlaws.studies.groups import Length, common_length
from wordlaws.tables import Table
from wordlaws.version import __version__

_BATCH_BYTES, _BATCH_DOCUMENTS = 1 << 20, 16
_LONGEST_FIELD = 200
_QUICK_REPLICATES = 300
_NOT_COMPARED = ("words", "tokens", "sentences", "n_tail", "p_value")

Job = tuple[str, str, collection.Stored]


def _listed(entry: collection.Entry) -> collection.Entry:
    """An entry without its content, and with only the fields that are short enough to be facts."""
    cells = {name: str(value) for name, value in entry.fields.items() if isinstance(value, str | int | float)}
    fields = {name: cell for name, cell in cells.items() if 0 < len(cell) <= _LONGEST_FIELD and cell.isprintable()}
    return replace(entry, stored=None, fields=fields)


@dataclass
class _Run:
    documents: collection.Collection
    entries: list[collection.Entry]
    journal: files.Journal
    timeout: float
    workers: int | None
    name: str = field(default_factory=lambda: secrets.token_hex(8))

    def keys(self, recipe: worker.Recipe) -> list[str]:
        settings = json.dumps([__version__, to_json_value(recipe)], sort_keys=True)
        return [collection.digest(f"{entry.fingerprint}{settings}".encode()) for entry in self.entries]

    def _batches(self, keys: list[str], wanted: set[str]) -> Iterator[list[Job]]:
        batch: list[Job] = []
        size = 0
        most = max(1, min(_BATCH_DOCUMENTS, len(wanted) // 32))
        for entry, listed, key in zip(self.documents, self.entries, keys, strict=False):
            if key in wanted and entry.stored and entry.fingerprint == listed.fingerprint:
                wanted.remove(key)
                batch.append((key, entry.name, entry.stored))
                size += entry.size
                if size >= _BATCH_BYTES or len(batch) >= most:
                    yield batch
                    batch, size = [], 0
        if batch:
            yield batch

    def rows(self, recipe: worker.Recipe, chosen: Iterable[int], label: str) -> Iterator[dict[str, Any]]:
        """The rows of the chosen documents. Errors are not journalled, so the next run tries those again."""
        keys, chosen = self.keys(recipe), list(chosen)
        wanted = {keys[index] for index in chosen if not self.entries[index].error and keys[index] not in self.journal}
        errors = dict.fromkeys(wanted, "changed while the run was going; run it again")
        if wanted:
            work = partial(worker.measure_batch, self.name, recipe, self.timeout)
            with progress.task(label, len(wanted)) as advance:
                batches = self._batches(keys, wanted)
                for outcomes in lazy_map(work, batches, workers=self.workers, portable=True, ordered=False):
                    self.journal.add({key: each for key, each in outcomes.items() if not each.error})
                    errors |= {key: each.error or "" for key, each in outcomes.items()}
                    advance(len(outcomes))
        for index in chosen:
            error = self.entries[index].error or errors.get(keys[index])
            yield {"error": error} if error else self.journal.row(keys[index])


def _compare(
    run: _Run, recipe: worker.Recipe, groups: Cells, figures: dict[str, summary.Floats], length: Length
) -> tuple[GroupComparison | None, int | None, int]:
    """The groups' comparison, the length at which it was made, and how many documents were too short."""
    words = figures["words"]
    members = sorted(
        (index for index, group in enumerate(groups) if group and words[index] > 0),
        key=lambda index: str(groups[index]),
    )
    if len({groups[index] for index in members}) < 2:
        return None, None, 0
    common = common_length(length, (int(words[index]) for index in members))
    long_enough = [index for index in members if words[index] >= (common or 0)]
    names = [name for name in figures if name not in _NOT_COMPARED]
    values: dict[str, Any] = {name: figures[name][long_enough] for name in names}
    if common is not None:
        measures = tuple(measure for measure in recipe.measures if measure != "p_value")
        rows = run.rows(replace(recipe, measures=measures, length=common), long_enough, "Measuring at equal length")
        table = np.array([[row.get(name, np.nan) for name in names] for row in rows]).reshape(-1, len(names))
        values = dict(zip(names, table.T, strict=True))
    labels = [str(groups[index]) for index in long_enough]
    comparison = compare_groups(values, labels, rng=recipe.seed) if labels else None
    return comparison, common, len(members) - len(long_enough)


def _exclusion(folder: Path, others: Sequence[FilePath]) -> Callable[[str], bool]:
    """Tells the files that lie among the documents but belong to the run."""
    own = [folder / name for name in (*files.RESULTS, files.JOURNAL, f"{files.JOURNAL}-wal")]
    paths = {Path(path).resolve() for path in (*own, *others)}
    names = {path.name for path in paths} | {Path(path).name for path in others}
    return lambda path: path.rpartition("/")[2] in names and Path(path).resolve() in paths


def corpus(
    locations: FilePath | Sequence[FilePath],
    folder: FilePath,
    *,
    measures: Collection[str] = QUICK,
    metadata: FilePath | None = None,
    group_by: str | None = None,
    length: Length = "equal",
    text_column: str | None = None,
    exclude: Sequence[FilePath] = (),
    replicates: int = REPLICATES,
    timeout: float = 3600,
    rng: Seed = 0,
    workers: int | None = None,
    **reading: Unpack[ReadKeywords],
) -> summary.CorpusStudy:
    """Measure every document into `folder`. The same call resumes an interrupted run.

    A document that cannot be measured becomes a row with its error.

    Args:
        locations: Folders, globs, documents, or JSONL, CSV and Parquet tables; paths or fsspec addresses.
        measures: Keys of `measures.MEASURES`; "quick" stands for the default ones, and "all" for all.
        metadata: A table with a row per document, whose columns join the result.
        group_by: The column, or "folder", that gives the groups.
        length: The opening words on which groups are compared: a number, "equal" or "whole".
        text_column: The column of a table that holds the text; by default "text", "content" or "body".
        exclude: Local files that are not documents.
        replicates: Bootstrap replicates behind each p-value.
        timeout: The seconds that one document may take.
        reading: The options of `read`.
    """
    require("polars", extra="corpus", purpose="A corpus")
    asked = [measures] if isinstance(measures, str) else list(measures)
    for name in asked:
        check_choice("a measure", name, (*MEASURES, "quick", "all"))
    chosen = tuple(name for name in MEASURES if {name, "all", "quick" if name in QUICK else name} & set(asked))
    check_count("replicates", replicates, most=MOST_REPLICATES)
    check_range("the timeout", timeout, 0.001, 1e6)
    common_length(length, ())
    random, seed = generator(rng), recorded_seed(rng)
    recipe = worker.Recipe(
        measures=chosen,
        replicates=replicates,
        seed=int(random.integers(2**31)) if seed is None else seed,
        reading=checked_options(reading),
    )
    folder = Path(folder)
    documents = collection.Collection(
        list(locations) if isinstance(locations, list | tuple) else [locations],  # type: ignore[list-item]
        text_column=text_column,
        encoding=reading.get("encoding"),
        is_excluded=_exclusion(folder, [*exclude, *filter(None, [metadata])]),
    )
    entries = list(map(_listed, documents))
    if not entries:
        raise InputError("there are no documents at these locations")
    notes: list[str] = []
    groups, facts = assign_groups(entries, metadata, group_by, notes)

    with files.working_in(folder) as journal:
        run = _Run(documents, entries, journal, timeout, workers)
        names = [entry.name for entry in entries]
        try:
            table = document_table(names, groups, run.rows(recipe, range(len(entries)), "Measuring"), chosen, facts)
            figures = {name: np.asarray(table[name]) for name in figures_of(chosen)}
            comparison, common, too_short = _compare(run, recipe, groups, figures, length)
        finally:
            worker.finish(run.name, recipe)
        keys = run.keys(recipe)
        frequencies = pool(
            journal.frequencies(key) for key, error in zip(keys, table["error"], strict=True) if not error
        )
        counts = dict(zip(frequencies["word"], frequencies["count"].tolist(), strict=True))
        pooled_replicates = replicates if "p_value" in chosen else min(replicates, _QUICK_REPLICATES)
        failures = [
            {"document": name, "error": error} for name, error in zip(names, table["error"], strict=True) if error
        ]
        study = summary.CorpusStudy(
            documents=len(entries),
            failed=len(failures),
            words=sum(counts.values()),
            types=len(counts),
            distributions=summary.distributions(figures),
            power_law=summary.power_law_survival(
                figures, lambda index: journal.frequencies(keys[index])[1], recipe.seed, workers
            ),
            outliers=summary.outliers(names, figures),
            pooled=study_frequencies(counts, replicates=pooled_replicates, rng=recipe.seed, workers=workers)
            if counts
            else None,
            comparison=comparison,
            length=common,
            too_short=too_short,
            errors=Table.from_rows("Documents that failed", failures),
            notes=tuple(notes),
            settings=to_json_value(recipe) | {"length": length, "group_by": group_by, "text_column": text_column},
            table=table,
            frequencies=frequencies,
        )
        # The summary goes first and returns last, so that it never describes the tables of another run.
        for name in files.RESULTS:
            (folder / name).unlink(missing_ok=True)
        write_file(folder / files.DOCUMENTS, parquet_bytes(table, study.settings))
        write_file(folder / files.FREQUENCIES, parquet_bytes(frequencies, study.settings))
        table.save(folder / files.DOCUMENTS_CSV)
        write_file(folder / files.SUMMARY, study.to_json() + "\n")
    return study
