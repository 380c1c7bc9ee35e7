"""A run's cost follows what it is asked for, and what it does give is the same however it was asked."""

import json
import pickle
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import wordlaws as wl
from wordlaws.core.columns import InOrder
from wordlaws.corpora import study as studies
from wordlaws.corpora.distributions import histogram
from wordlaws.corpora.shelf import Shelf
from wordlaws.readers.records import collection, source
from wordlaws.report.page import leading, sections

MARKS = {"duplicate", "duplicate_of", "loops"}
OUTLIERS = {"outlier", "outlier_score", "outlier_reason"}


@pytest.fixture(scope="module")
def texts(prose):
    tokens = prose.split()
    records = [" ".join(tokens[start : start + 600]) for start in range(0, 24_000, 600)]
    return [*records, records[3], "aGVsbG8gd29ybGQgaGVsbG8gd29ybGQ " * 60, ""]


@pytest.fixture(scope="module")
def everything(texts, tmp_path_factory):
    return wl.corpus(texts, tmp_path_factory.mktemp("everything"))


def kept_tokens(folder):
    with closing(sqlite3.connect(folder / "journal.sqlite")) as journal:
        return journal.execute("SELECT max(length(ids)) FROM tokens").fetchone()[0] > 0


def test_named_measures_pool_nothing(texts, everything, tmp_path, monkeypatch):
    monkeypatch.setattr(studies, "_pooled", None)
    study = wl.corpus(texts, tmp_path, measures=["entropy", "alpha"])
    assert not kept_tokens(tmp_path)
    stored = wl.load_corpus(tmp_path)
    table = stored["table"].drop("missing")
    assert table.equals(everything.table.to_polars()[table.columns])
    assert not (MARKS | OUTLIERS) & set(table.columns)
    assert stored["frequencies"].equals(everything.frequencies.to_polars()["word", "count"])
    assert (study.words, study.types, study.failed) == (everything.words, everything.types, 1)
    assert [stored[key] for key in ("duplicates", "copies", "outliers", "pooled", "power_law")] == [None] * 5
    wl.save(study, tmp_path / "page.html")
    wl.save(study, tmp_path / "tables.xlsx")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert not [title for title in ("Laws of the set", "Duplicates and loops", "Pooled:") if title in page]
    assert "duplicates" not in repr(study)


@pytest.mark.parametrize(
    ("name", "members", "columns"),
    [
        ("duplicates", set(), MARKS),
        ("outliers", {"outliers"}, MARKS | OUTLIERS),
        ("pooled", {"pooled", "power_law"}, MARKS),
        ("sets", {"sets"}, MARKS),
    ],
)
def test_each_part_of_the_whole_runs_when_it_is_named(texts, everything, tmp_path, name, members, columns):
    study = wl.corpus(texts, tmp_path, measures=f"frequency,{name}")
    found, expected = study.to_dict(), everything.to_dict()
    assert {key for key in ("outliers", "pooled", "power_law", "sets") if found[key]} == members
    assert all(found[key] == expected[key] for key in (*members, "duplicates", "copies"))
    assert (MARKS | OUTLIERS) & set(study.table.columns) == columns
    assert study.table.to_polars()[list(columns)].equals(everything.table.to_polars()[list(columns)])
    assert study.frequencies.to_polars().equals(everything.frequencies.to_polars())


def test_one_law_of_the_set_comes_alone(texts, everything, tmp_path):
    study = wl.corpus(texts, tmp_path, measures=["self_bleu"])
    assert study.sets.to_dicts() == [row for row in everything.sets.to_dicts() if row["figure"] == "self_bleu"]
    wl.save(study, tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "Self-BLEU" in page and not {"set_growth", "set_taylor"} & set(wl.plot(study))
    assert study.recipe.settings["of_the_whole"] == ["self_bleu"]


def test_a_misspelt_part_is_suggested(tmp_path):
    with pytest.raises(wl.InputError, match="did you mean outliers"):
        wl.corpus(["A cat."], tmp_path, measures=["outlier"])


def test_groups_that_a_later_batch_shows_are_compared(texts, tmp_path, monkeypatch):
    monkeypatch.setattr(collection, "RECORDS_AT_ONCE", 10)
    rows = ({"text": text} | ({"group": "ab"[at % 2]} if at > 15 else {}) for at, text in enumerate(texts))
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    study = wl.corpus(tmp_path / "in.jsonl", tmp_path / "out", measures=["entropy"])
    compared = wl.compare(tmp_path / "in.jsonl", measures=["entropy"], words=False)
    assert study.comparison.differences.to_dicts() == compared.differences.to_dicts()
    assert (study.documents, study.duplicates, study.set_comparison, study.outliers) == (len(texts), 1, None, None)


def test_a_fact_keeps_its_name_whatever_is_asked(tmp_path):
    study = wl.corpus({"text": ["A cat.", "A dog."], "outlier": ["no", "yes"]}, tmp_path, measures=["types"])
    assert study.table["metadata_outlier"] == ["no", "yes"]


def test_odd_spellings_are_pooled_exactly(tmp_path):
    documents = [["a\nb", "é", "a", "\0", "b"], ["a\nb", "字" * 40, "字" * 41, "a"], ["é", "a"]]
    study = wl.corpus(documents, tmp_path, measures=["duplicates"])
    expected = sum((Counter(wl.Text.from_tokens(each).counts()) for each in documents), Counter())
    assert dict(study.frequencies.to_polars()["word", "count"].rows()) == expected


def test_no_scratch_is_left_and_that_of_a_killed_run_is_removed(texts, tmp_path):
    wl.corpus(texts, tmp_path, measures=["types"])
    names = {path.name for path in tmp_path.iterdir()}
    scratch = tmp_path / f".rows{wl.core.files.SCRATCH_SUFFIX}"
    scratch.mkdir()
    (scratch / "0").touch()
    wl.corpus(texts, tmp_path, measures=["types"])
    assert {path.name for path in tmp_path.iterdir()} == names
    assert not [name for name in names if name.endswith(wl.core.files.SCRATCH_SUFFIX)]


def test_names_are_made_distinct_across_many_batches():
    namer, uses, random = source._Namer(), Counter(), np.random.default_rng(0)
    for size in random.integers(0, 40, 60):
        names, expected = [f"n{number}" for number in random.integers(0, 3000, size)], []
        for name in names:
            uses[name] += 1
            expected.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
        assert list(namer.distinct(names)) == expected


@pytest.mark.parametrize("workers", [1, 2])
def test_a_corpus_in_memory_has_the_same_table(texts, tmp_path, monkeypatch, workers):
    monkeypatch.setattr("wordlaws.studies.text.documents._TOKENS_AT_ONCE", 3000)
    corpus = wl.read_corpus([*texts[:12], "One.", "a a a"], metadata={"words": range(14), "kind": "x y".split() * 7})
    options = {"measures": ["size", "quick"], "window": 30, "intervals": True}
    table = pl.DataFrame(wl.measure(corpus, by_document=True, workers=workers, **options)).fill_nan(None)
    written = wl.corpus(corpus, tmp_path, **options).table.to_polars()
    assert table.columns[-3:] == ["missing", "metadata_words", "kind"]
    assert len(table.columns) > 40
    for name in table.columns[:-2]:
        assert table[name].to_list() == pytest.approx(written[name].to_list()), name


def test_a_table_of_documents_refuses_what_it_cannot_give():
    corpus = wl.read_corpus(["A cat.", "A dog."])
    for given, options, cause in (
        (corpus[0], {}, "needs a Corpus"),
        (corpus, {"measures": ["entropy", "duplicate_share"]}, "duplicate_share is a measure of the whole set"),
        (corpus, {"shuffles": 3}, "no baselines"),
    ):
        with pytest.raises(wl.InputError, match=cause):
            wl.measure(given, by_document=True, **options)
    assert "mattr" in wl.measure(corpus, "all", by_document=True).columns
    assert len(wl.measure(corpus.filter([False, False]), ["types", "mattr"], by_document=True)) == 0


@pytest.mark.parametrize("in_memory", [1, 1000])
def test_a_shelved_column_is_an_array_of_zeros(in_memory, tmp_path, monkeypatch):
    monkeypatch.setattr("wordlaws.corpora.shelf._HELD_IN_MEMORY", in_memory)
    with closing(Shelf(tmp_path)) as shelf:
        first, kept, second = shelf.column(6, np.float32), shelf.put(b"between"), shelf.column(6, np.uint32)
        second[4:6], first[1:3] = np.array([7, 8]), np.array([0.5, 1.5])
        assert (first[:].tolist(), second[np.array([5, 0])].tolist(), kept()) == (
            [0, 0.5, 1.5, 0, 0, 0],
            [8, 0],
            b"between",
        )
        assert (first[2:4].tolist(), second[5:99].tolist()) == ([1.5, 0], [8])
        assert shelf.column(3, np.int8)[:].tolist() == [0, 0, 0]
    assert not list(tmp_path.iterdir())


def test_the_pooled_laws_of_a_long_corpus_leave_out_documents_too(texts, everything, tmp_path, monkeypatch):
    monkeypatch.setattr("wordlaws.measures.subject._TOKENS_KEPT", 0)
    assert wl.corpus(texts, tmp_path, measures=["pooled"]).to_dict()["pooled"] == everything.to_dict()["pooled"]


def findings(study):
    return [finding for _, finding in leading(sections(study))]


def remarks(study):
    return " ".join(line for section in sections(study) for line in section.text)


def test_the_page_says_what_was_sought_and_not_found(texts, tmp_path):
    clean = wl.corpus(texts[10:24], tmp_path, measures=["types"])
    assert "No document" not in remarks(clean)
    words = texts[0].split()
    alike = [" ".join(np.random.default_rng(seed).permutation(words)) for seed in range(12)]
    sought = remarks(wl.corpus(alike, tmp_path, measures=["outliers"]))
    assert "No document duplicates another, or loops." in sought and "No document is an outlier." in sought
    assert "No document" not in remarks(wl.corpus([*alike, alike[0], texts[-2]], tmp_path, measures=["outliers"]))


def test_the_pooled_laws_lead_if_they_are_all_that_was_asked(texts, everything, tmp_path):
    study = wl.corpus(texts, tmp_path, measures=["pooled"])
    assert any("Zipf's" in finding for finding in findings(study)) and "[alpha]" in repr(study)
    assert not any("Zipf's law" in finding for finding in findings(everything))


def test_short_records_lead_with_measures_that_most_have(texts, tmp_path):
    words = " ".join(texts[:20]).split()
    posts = [" ".join(words[at * 40 :][: 5 + at % 30]) for at in range(200)]
    study = wl.corpus([*posts, *texts[20:24], posts[20], posts[20], posts[0], posts[0]], tmp_path)
    first, second, copies, *_ = findings(study)
    assert not {*first.measures, *second.measures} & {"mattr", "clustering"}
    assert "(2 above" in first.figure.x.title
    assert first.figure.series[0].y.sum() + 2 == study.documents - study.failed - 2
    assert "4 exact duplicates" in copies and "The medians leave out 2 of the exact duplicates: those of 10" in copies
    [entropy] = findings(wl.corpus(posts, tmp_path, measures=["entropy"]))
    assert entropy.endswith("It depends strongly on their length.")
    assert "strongly" not in findings(wl.corpus(texts[:20], tmp_path, measures=["mattr"]))[0]


def test_short_documents_are_near_duplicates_only_by_their_triples(tmp_path):
    words = [f"w{number}" for number in range(30)]
    apart = [text for at in range(100) for text in (f"hi a{at}", f"hi a{at} there")]
    study = wl.corpus([*apart, " ".join(words), " ".join(["new", *words[1:]])], tmp_path, measures=["duplicates"])
    assert study.table["duplicate"] == [None] * 201 + ["near"]


def test_a_table_on_disk_is_the_same_and_outlasts_its_folder(texts, everything, tmp_path, monkeypatch):
    monkeypatch.setattr("wordlaws.corpora.shelf._HELD_IN_MEMORY", 1)
    monkeypatch.setattr(source, "RECORDS_AT_ONCE", 7)
    study, expected = wl.corpus(texts, tmp_path / "out"), everything.table.to_polars()
    assert_frame_equal(wl.load_corpus(tmp_path / "out")["table"], expected)
    shutil.rmtree(tmp_path / "out", ignore_errors=True)
    for table in (study.table, pickle.loads(pickle.dumps(study)).table):
        assert_frame_equal(table.to_polars(), expected)
        assert_frame_equal(table.frame_of(np.array([0, 6, 7, 41])), expected[[0, 6, 7, 41]])
        assert table["document"] == expected["document"].to_list()
    assert study.distributions.to_dicts() == everything.distributions.to_dicts()


def test_a_stored_table_gives_rows_as_any_table_does(everything):
    for table in (everything.table, everything.frequencies):
        rows = list(table.rows())
        assert list(table.taken([5, 1, -1]).rows()) == [rows[5], rows[1], rows[-1]]
        assert list(table.taken(np.arange(len(rows)) % 7 == 3).rows()) == rows[3::7]
        assert list(table.head(-3).rows()) == rows[:-3]
        assert list(table.taken((2, 2)).rows()) == [rows[2]] * 2
        for part in (table.taken([0]), table.taken([]), table.head(1)):
            assert part.to_polars().schema == table.to_polars().schema


def test_an_empty_cell_of_a_mask_chooses_no_row(everything):
    is_copy = everything.table.to_polars()["duplicate"] == "exact"
    assert is_copy.null_count() and everything.table.taken(is_copy)["document"] == ["41"]
    assert wl.Table("", {"a": [1, 2, 3]}).taken([None, True, False]).to_dicts() == [{"a": 2}]
    with pytest.raises(IndexError):  # row numbers with a gap are no mask
        wl.Table("", {"a": [1, 2, 3]}).taken([0, None, 2])


def test_a_histogram_of_small_counts_has_even_bins_and_names_the_freaks_that_it_leaves_out(tmp_path):
    texts = [" ".join(f"w{at}x{word}" for word in range(5 + at % 48)) for at in range(480)]
    figure = wl.plot(wl.corpus([*texts, "far " * 900], tmp_path, measures=["types"]))["words_distribution"]
    [bars] = figure.series
    assert set(bars.y) == {30} and (bars.x[0], bars.x_end[-1]) == (4.5, 52.5)
    assert figure.x.title == "words (1 above 52 not drawn)"


def test_values_that_differ_only_by_rounding_make_a_histogram():
    values = np.array([3.0, np.nextafter(3.0, 4)] * 200 + [9.0])
    found = histogram(InOrder([values], np.zeros(401)), is_whole=False)
    assert (found.counts.sum(), found.beyond) == (400, 1)
