"""A corpus is worked through in slices. Here they are made tiny, so that a few thousand documents are many."""

import json
import tracemalloc

import numpy as np
import pytest
from polars.testing import assert_frame_equal

import wordlaws as wl
from wordlaws.core import columns
from wordlaws.corpora import run as runs
from wordlaws.readers.records import collection
from wordlaws.report import sections

JUNK = "0x1f 2931 7734 9921 1002 3345 8812 4410 7781 9034 1123 5560"
OUTLIERS = ["outlier", "outlier_score", "outlier_reason"]


def write_posts(path, prose, count):
    """Every tenth is an exact or a near copy of any earlier one. Some are empty or junk, and some share their id."""
    words, random, texts = prose.split()[:20_000], np.random.default_rng(0), []
    for number in range(count):
        starts = random.integers(len(words) - 20, size=3)
        text = " ".join(word for start in starts for word in words[start : start + random.integers(3, 14)])
        if number % 10 == 9:
            text = texts[random.integers(number)] + " indeed" * (number % 20 == 9)
        texts.append({77: "", 500: JUNK}.get(number, text))
    ids = [f"p{number - 700 * (number % 100 == 0) * (number >= 700)}" for number in range(count)]
    records = ({"id": id, "text": text, "side": "ab"[len(text) % 2]} for id, text in zip(ids, texts, strict=True))
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def in_small_slices(monkeypatch, size):
    monkeypatch.setattr(columns, "AT_ONCE", size)
    monkeypatch.setattr(columns, "_BETWEEN_SIGNPOSTS", size // 50)
    monkeypatch.setattr(collection, "RECORDS_AT_ONCE", size - 7)
    monkeypatch.setattr("wordlaws.corpora.rows._NAMED_AHEAD", size)
    monkeypatch.setattr("wordlaws.corpora.shelf._HELD_IN_MEMORY", 1)
    monkeypatch.setattr("wordlaws.corpora.shelf._READ_AT_ONCE", 1 << 10)


@pytest.mark.parametrize("group_by", [None, "side"])
def test_slices_change_nothing_that_is_not_sampled(prose, tmp_path, monkeypatch, group_by):
    posts = write_posts(tmp_path / "posts.jsonl", prose, 1500)
    whole = wl.corpus(posts, tmp_path / "whole", group_by=group_by)
    in_small_slices(monkeypatch, 400)
    sliced = wl.corpus(posts, tmp_path / "sliced", group_by=group_by)
    assert_frame_equal(sliced.table.to_polars().drop(OUTLIERS), whole.table.to_polars().drop(OUTLIERS))
    assert min(whole.duplicates, whole.near_duplicates, whole.set_aside) > 20 and whole.failed
    for name in ("words", "duplicates", "near_duplicates", "set_aside", "failed", "copies", "errors"):
        assert sliced.to_dict()[name] == whole.to_dict()[name], name
    assert_frame_equal(sliced.distributions.to_polars(), whole.distributions.to_polars(), rel_tol=1e-12)
    np.testing.assert_equal(*([each.histogram for each in study.drawings.values()] for study in (sliced, whole)))
    shares = [[row["value"] for row in each.sets if "share" in row["figure"]] for each in (sliced, whole)]
    assert shares[0] == shares[1] and shares[0][0] == whole.duplicates / (1500 - whole.failed)
    marked = sliced.table.to_polars().filter("outlier").sort("outlier_score", descending=True, maintain_order=True)
    assert sliced.outliers["document"] == marked["document"].to_list() and "posts.jsonl#p500" in marked["document"]
    assert sum(sliced.outlier_reasons["documents"]) == len(marked) < 30


def test_documents_are_named_as_a_corpus_in_memory_names_them(prose, tmp_path, monkeypatch):
    posts = write_posts(tmp_path / "posts.jsonl", prose, 1500)
    in_small_slices(monkeypatch, 100)
    table = wl.corpus(posts, tmp_path / "out", measures=["duplicates"]).table
    assert table["document"] == list(wl.read_corpus(posts).as_listed.names)
    assert "posts.jsonl#p100 (2)" in table["document"] and set(table["duplicate_of"]) - {None} < set(table["document"])


def test_a_copy_in_a_later_slice_is_not_vouched_for_by_its_original(prose, tmp_path, monkeypatch):
    words, in_a_slice = prose.split(), 40
    texts = [" ".join(words[at * 60 :][:60]) for at in range(in_a_slice - 1)]
    foreign = " ".join(f"zz{number}q" for number in range(60))
    monkeypatch.setattr(columns, "AT_ONCE", in_a_slice)
    for seed in range(3):
        scores = wl.corpus([foreign, *texts, foreign], tmp_path, measures=["outliers"], rng=seed).table["outlier_score"]
        assert scores[0] == scores[-1] > 4


def test_memory_does_not_grow_with_the_documents(prose, tmp_path, monkeypatch):
    """NumPy's arrays are traced. One more array of 32-bit numbers would show."""
    in_small_slices(monkeypatch, 1500)
    monkeypatch.setattr("wordlaws.comparison.vectors._MODEL_WORDS", 2000)
    monkeypatch.setattr("wordlaws.comparison.samples.SAMPLE_WORDS", 2000)
    monkeypatch.setattr("wordlaws.corpora.distributions._MOST_FOR_TRENDS", 500)
    monkeypatch.setattr("wordlaws.corpora.jobs._JOBS_SO_FAR", 10**9)
    peaks, studied = [], runs.studied

    def traced(*arguments):
        tracemalloc.start()
        try:
            return studied(*arguments)
        finally:
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()

    monkeypatch.setattr(runs, "studied", traced)
    counts = (6000, 6000, 66_000)  # the first run loads what is loaded once
    for number, count in enumerate(counts):
        posts = write_posts(tmp_path / f"{number}.jsonl", prose, count)
        wl.corpus(posts, tmp_path / str(number), measures=["types", "sets", "outliers"], workers=1)
    assert (peaks[2] - peaks[1]) / (counts[2] - counts[1]) < 4


@pytest.mark.parametrize("most_words", [5000, 10**6])
def test_the_methods_name_a_law_that_was_found_in_a_sample(prose, tmp_path, monkeypatch, most_words):
    monkeypatch.setattr("wordlaws.comparison.samples.SAMPLE_WORDS", most_words)
    study = wl.corpus(write_posts(tmp_path / "posts.jsonl", prose, 600), tmp_path / "out", measures=["sets"])
    [words] = (row["words"] for row in study.sets if row["figure"] == "self_bleu")
    said = [method for part in sections(study) for method in part.methods if "random sample" in method]
    expected = f"The likeness of documents (Self-BLEU) was found in a random sample of {words:,} words."
    assert said == ([expected] if most_words < study.words else [])


def test_a_measure_that_few_documents_have_is_drawn_for_them_all(prose, tmp_path, monkeypatch):
    monkeypatch.setattr("wordlaws.corpora.distributions.MOST_SHOWN", 20)
    words = prose.split()
    texts = [" ".join(words[at * 40 :][: 300 if at % 40 == 0 else 9]) for at in range(480)]
    figures = wl.plot(wl.corpus(texts, tmp_path, measures=["mattr", "entropy"]))
    assert list(figures["mattr_length"].series[0].names) == [str(at + 1) for at in range(0, 480, 40)]
    assert len(figures["entropy_length"].series[0].x) == 20


def test_the_copies_that_a_paired_run_leaves_out_answer_one_item(prose, tmp_path):
    words = prose.split()
    texts = [" ".join(words[at * 80 :][:80]) for at in range(12)]
    columns = {"side": list("ab" * 6 + "aa"), "prompt": [*(at // 2 for at in range(12)), 0, 1]}
    study = wl.corpus({"text": [*texts, texts[0], texts[0]], **columns}, tmp_path, group_by="side", paired_by="prompt")
    said = "leave out 1 of the exact duplicates: those of 10 words or more within a group and one prompt."
    assert study.duplicates == 2 and any(said in finding for part in sections(study) for finding in part.findings)
