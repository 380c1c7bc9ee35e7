import csv
import html
import json
import re
import sqlite3
from collections import Counter
from contextlib import closing

import numpy as np
import polars as pl
import pytest

import wordlaws as wl
from wordlaws.corpora.distributions import distributions
from wordlaws.corpora.outcome import unpack
from wordlaws.report.phrases import subject_of


def test_rows_are_those_of_analyze(run, library, passages, tmp_path):
    (library / "early" / "empty.txt").touch()
    out = tmp_path / "out"
    options = "--measures", "all", "--replicates", 100, "--export", tmp_path / "table.xlsx", "--json"
    status, printed, said = run("corpus", library, "-o", out, *options)
    assert status == 3
    assert "1 of 13 documents failed" in said
    stored = wl.load_corpus(out)
    table = stored.pop("table")
    assert table.filter(pl.col("error").is_not_null()).select("document", "error").rows() == [
        ("early/empty.txt", "the file is empty")
    ]
    row = table.row(by_predicate=pl.col("document") == "late/11.txt", named=True)
    expected = wl.analyze(wl.read(library / "late" / "11.txt"), replicates=100, shuffles=0).headline()
    shared = row.keys() & expected.keys()
    assert len(shared) > 20
    assert {key: row[key] or np.nan for key in shared} == pytest.approx(
        {key: expected[key] for key in shared}, nan_ok=True
    )
    pooled = sum((Counter(wl.Text.from_string(passage).counts()) for passage in passages), Counter())
    assert dict(stored.pop("frequencies").select("word", "count").rows()) == pooled
    assert stored == json.loads(printed)
    assert stored["length"] == table["words"].min()
    assert {row["group"] for row in stored["comparison"]["groups"]} == {"early", "late"}
    assert str(tmp_path) not in (out / "report.html").read_text(encoding="utf-8")
    assert (tmp_path / "table.xlsx").exists()


def test_groups_from_metadata_at_equal_length(library, tmp_path):
    rows = "".join(f"{number:02},{'long' if number > 5 else 'short'},{1900 + number}\n" for number in range(12))
    (library / "facts.csv").write_text("name,size,year\n" + rows)
    options = {"measures": ["types", "diversity"], "metadata": library / "facts.csv", "group_by": "Size"}
    study = wl.corpus(library, tmp_path / "out", **options)
    assert study.failed == 0
    assert study.table["year"][-1] == "1911"
    whole = wl.corpus(library, tmp_path / "out", length="whole", **options)
    gaps = [each.comparison.differences.to_dicts()[0] for each in (study, whole)]
    assert [gap["figure"] for gap in gaps] == ["types", "types"]
    assert abs(gaps[0]["difference"]) < 60 < -gaps[1]["difference"]


def test_a_measures_dependence_on_length_is_found(monkeypatch):
    monkeypatch.setattr("wordlaws.corpora.distributions._MOST_FOR_TRENDS", 20)
    monkeypatch.setattr("wordlaws.core.columns.AT_ONCE", 70)
    random = np.random.default_rng(0)
    words = np.geomspace(1e3, 1e6, 300)
    figures = {"words": words, "entropy": np.log(words) + random.normal(0, 0.2, 300)}
    trend = distributions(figures, words, np.zeros(300, bool), np.zeros(300))[0].to_dicts()[1]
    assert trend["per_tenfold_length"] == pytest.approx(np.log(10), abs=0.05)
    assert trend["per_tenfold_length"] == pytest.approx(np.polyfit(np.log10(words), figures["entropy"], 1)[0])


def test_nothing_of_the_users_is_overwritten(run, library, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert "did not write" in run("corpus", library, "-o", tmp_path)[2]
    assert "among the documents" in run("corpus", library, "-o", tmp_path / "out", "--export", library / "a.csv")[2]
    assert (tmp_path / "report.html").read_text() == "mine"
    mine = tmp_path / "out" / ".name.partial"
    mine.parent.mkdir()
    mine.write_text("mine")
    assert run("corpus", library / "early", "-o", mine.parent, "--measures", "size")[0] == 0
    assert mine.read_text() == "mine"


def test_a_corpus_of_nothing_but_errors(run, tmp_path):
    (tmp_path / "picture.txt").write_bytes(bytes(range(256)) * 9)
    for _ in range(2):  # the second run must not take the first one's files for documents
        assert run("corpus", tmp_path, "-o", tmp_path / "out")[0] == 3
        assert wl.load_corpus(tmp_path / "out")["table"].select("document", "words").rows() == [("picture.txt", None)]


def test_results_among_the_documents_are_not_documents(library):
    options = {"measures": [], "length": "whole"}
    wl.corpus(library, library / "older", **options)
    (library / "older" / "figure.svg").write_text("<svg>words</svg>")
    wl.corpus(library / "early", library / "early", **options)
    assert wl.corpus(library, library / "newer", **options).documents == 12
    with pytest.raises(wl.WordlawsError, match="would be replaced"):
        wl.corpus(library, library / "newer", metadata=library / "newer" / "documents.csv")


def test_notes_reach_the_summary_and_the_page(run, library, tmp_path):
    for name in ("a", "b"):
        (library / f"{name}.txt").write_text("Title\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\nThe book.\n")
    (library / "late").rename(library / "Ｅarly")
    said = run("corpus", library, "-o", tmp_path / "out", "--measures", "growth")[2]
    note = f"a.txt: {wl.read(library / 'a.txt').origin.notes[0]} Likewise for 1 more."
    assert note in said
    assert note in html.unescape((tmp_path / "out" / "report.html").read_text(encoding="utf-8"))
    assert set(wl.load_corpus(tmp_path / "out")["table"]["group"]) == {"early", None}


def records(prose, count, words=60):
    tokens = prose.split()
    return [" ".join(tokens[start : start + words]) for start in range(0, count * words, words)]


def page_of(study, tmp_path):
    wl.save(study, tmp_path / "page.html")
    return html.unescape((tmp_path / "page.html").read_text(encoding="utf-8"))


def test_records_have_the_values_of_texts_measured_alone(prose, tmp_path):
    texts = [*records(prose, 30, 120), "One.", "a a a", prose[:21_000], "=SUM(A1) \x1b[1mbold"]
    frame = pl.DataFrame({"Text": texts, "words": range(len(texts)), "^note$": "=1+1"})
    study = wl.corpus(frame, tmp_path, window=20, intervals=True, measures=["quick", "self_bleu"])
    names = study.settings["measures"]
    for row, text in zip(study.table.to_dicts()[:-1], texts, strict=False):
        alone = wl.measure(wl.Text.from_string(text), names, window=20, intervals=True)
        assert {name: np.nan if row[name] is None else row[name] for name in names} == pytest.approx(alone, nan_ok=True)
        assert (row["mattr_low"], row["mattr_high"]) == pytest.approx(alone["mattr"].interval or (None, None))
        assert set(re.findall(r"\w+", row["missing"] or "")) & set(names) >= {n for n in names if alone[n].missing}
    written = (tmp_path / "documents.csv").read_text(encoding="utf-8-sig")
    cells = list(csv.DictReader(written.splitlines()))[30]
    assert (cells["words"], cells["tokens"], cells["metadata_words"], cells["^note$"]) == ("1", "2", "30", "'=1+1")
    assert "self_bleu" not in cells


def test_the_laws_of_the_set_and_of_each_group(prose, tmp_path):
    texts, groups = records(prose, 120), ["a", "b", "b"] * 40
    documents = wl.read_corpus(texts, metadata={"group": groups})
    study = wl.corpus(documents, tmp_path, measures=["sets", "pooled"])
    for group, part in {None: documents, **documents.group()}.items():
        found = {row["figure"]: row for row in study.laws_of(group).to_dicts()}
        expected = wl.measure(part, list(found), intervals=True)
        assert {name: row["value"] for name, row in found.items()} == pytest.approx(expected, abs=1e-9)
        assert (found["self_bleu"]["low"], found["self_bleu"]["high"]) == pytest.approx(expected["self_bleu"].interval)
    frequencies = wl.load_corpus(tmp_path)["frequencies"]
    in_a = {word: count for word, count in frequencies.select("word", "count_a").rows() if count}
    assert in_a == documents.group()["a"].join().counts()
    assert (frequencies["count_a"] + frequencies["count_b"]).equals(frequencies["count"])
    matrix, words = documents.document_term_matrix()
    counts, shares = matrix.toarray(), matrix.sum(axis=1)[:, None] / matrix.sum()
    gries = dict(zip(words, abs(counts / counts.sum(axis=0) - shares).sum(axis=0) / 2, strict=True))
    assert dict(frequencies.select("word", "dispersion").rows()) == pytest.approx(gries)
    assert study.pooled.zeta_rho.interval == pytest.approx(
        wl.measure(documents, "zeta_rho", intervals=True)["zeta_rho"].interval
    )
    # The larger group repeats itself more only because it is larger.
    assert study.set_size[0] == np.count_nonzero(study.table["words"][::3] >= study.set_size[1]) > 35
    assert not any(study.set_comparison.differences["differs"])
    assert "measures differs between a and b by more than chance" in page_of(study, tmp_path)


def test_a_group_of_stock_phrases_stands_out_as_a_set(prose, tmp_path):
    random, phrases = np.random.default_rng(0), records(prose, 40, 6)
    stock = [" ".join(random.choice(phrases, 10, replace=False)) for _ in range(40)]
    frame = {"text": records(prose, 40) + stock, "source": ["people"] * 40 + ["machine"] * 40}
    study = wl.corpus(frame, tmp_path, measures=["mattr", "sets"], window=20, group_by="source", against="people")
    rows = {row["figure"]: row for row in study.set_comparison.differences.to_dicts()}
    assert rows["self_bleu"]["low"] > 0 > rows["distinct_2"]["high"]
    page = page_of(study, tmp_path)
    said = re.findall(r"<strong>([^<]*) is (\w+) in machine than in people\.</strong>", page)
    side, name = next((side, name) for label, side in said for name in rows if label == subject_of(name, opening=True))
    assert side == ("higher" if rows[name]["difference"] > 0 else "lower")
    assert page.index("in machine than in people") < page.index("Laws of the set")


def test_a_large_set_is_sampled_and_says_so(prose, tmp_path, monkeypatch):
    monkeypatch.setattr("wordlaws.comparison.samples.SAMPLE_WORDS", 3000)
    study = wl.corpus(records(prose, 200), tmp_path, measures=["sets"])
    sizes = dict(zip(study.sets["figure"], study.sets["words"], strict=True))
    assert 2900 < sizes["self_bleu"] <= 3000 < sizes["set_heaps"] == study.words
    assert f"in a sample of {sizes['self_bleu']:,} words" in page_of(study, tmp_path)


def test_duplicates_and_loops_are_named_and_copies_count_once(prose, tmp_path):
    random = np.random.default_rng(0)
    texts = [" ".join(random.permutation(text.split())) for text in records(prose, 50, 100)]
    near, looping = texts[7].rsplit(" ", 3)[0], texts[20][:100] + " and so it goes on" * 9
    measures = ["diversity", "duplicates"]
    study = wl.corpus([*texts, *[texts[3].upper()] * 60, near, looping], tmp_path / "a", measures=measures)
    assert (study.duplicates, study.near_duplicates, study.looping) == (60, 1, 1)
    marks = study.table.to_polars().select("duplicate", "duplicate_of", "loops").rows()
    assert marks == [(None, None, False)] * 50 + [("exact", "4", False)] * 60 + [
        ("near", "8", False),
        (None, None, True),
    ]
    assert list(study.copies.rows())[-2:] == [("111", "near duplicate", "8"), ("112", "loop", None)]
    without = wl.corpus([*texts, near, looping], tmp_path / "b", measures=["diversity"])
    assert study.distributions.to_dicts() == without.distributions.to_dicts()
    assert "112 documents: 60 exact duplicates, 1 near duplicate, 1 loop." in page_of(study, tmp_path)


def test_the_groups_are_compared_on_the_exported_values(run, prose, tmp_path):
    texts = [text[: 300 + 7 * number] for number, text in enumerate(records(prose, 48, 150))]
    facts = {"level": ["low", "high"] * 24, "item": np.arange(48) // 2, "author": np.arange(48) % 8}
    pl.DataFrame({"text": texts, **facts}).write_csv(tmp_path / "t.csv")
    command = "corpus", tmp_path / "t.csv", "-o", tmp_path / "out", "--measures", "types,entropy", "--group-by", "level"
    for options, keywords, observation in (
        ((), {"nested_in": facts["author"]}, "author"),
        (
            ("--nested-in", "none", "--paired-by", "item", "--against", "low"),
            {"paired_by": facts["item"], "against": "low"},
            "document",
        ),
    ):
        stored = json.loads(run(*command, *options, "--json")[1])
        table = wl.load_corpus(tmp_path / "out")["table"]
        values = {name: table[f"{name}_equal_length"].to_numpy() for name in ("types", "entropy")}
        expected = wl.compare_groups(values, facts["level"], **keywords).to_dict()
        # The corpus also tests the documents' length, which its adjustment allows for.
        ours, theirs = (
            [row | {"p_adjusted": 0} for row in each["differences"]] for each in (stored["comparison"], expected)
        )
        assert (stored["observation"], ours) == (observation, theirs)
        assert table["types_equal_length"].max() <= stored["length"] < table["types"].max()
    assert "names no group" in run(*command, "--against", "middle")[2]


def test_a_missing_text_column_is_not_called_a_missing_group(run, tmp_path):
    (tmp_path / "t.csv").write_text("essay,level\nOne two,a\nThree four,b\n")
    command = "corpus", tmp_path / "t.csv", "-o", tmp_path / "out", "--group-by"
    assert "--text-column" in run(*command, "level")[2]
    assert "no column 'grade'" in run(*command, "grade", "--text-column", "essay")[2]
    assert not (tmp_path / "out").exists()


def test_the_journal_is_smaller_than_the_text_whatever_is_measured(prose, tmp_path):
    texts = records(prose, 500, 100)
    for measures in (["sets"], ["diversity", "duplicates"]):
        wl.corpus(texts, tmp_path, measures=measures)
    assert (tmp_path / "journal.sqlite").stat().st_size < len("".join(texts).encode())


def test_the_text_cannot_be_read_from_the_journal(tmp_path):
    wl.corpus(["A private remark.", "Another one."], tmp_path, measures=["duplicates"])
    with closing(sqlite3.connect(tmp_path / "journal.sqlite")) as journal:
        [blobs] = journal.execute("SELECT types, ids, rest FROM tokens")
    for blob in blobs:
        with pytest.raises(Exception, match="decompress"):
            unpack(blob)


def test_a_korean_record_keeps_its_schemes_at_equal_length(tmp_path):
    pytest.importorskip("kiwipiepy")
    wl.define_measure("spaced")(lambda text: len(text.in_scheme("eojeol").words()))
    texts = ["나는 오늘 학교에 갔다. 친구가 책을 읽었다.", "우리는 바다에서 배를 보았다. 날씨가 좋았다."]
    study = wl.corpus({"text": texts, "group": ["a", "b"]}, tmp_path, measures=["spaced"], length=4)
    assert list(study.table["spaced"]) == [7, 6]
    assert study.table["spaced_equal_length"][0] >= 4
