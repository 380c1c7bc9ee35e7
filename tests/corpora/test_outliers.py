import base64
import json
import shlex

import numpy as np
import polars as pl
import pytest

import wordlaws as wl
from wordlaws.corpora import outliers
from wordlaws.report import sections


@pytest.fixture(scope="module")
def ordinary(prose):
    words = [word for word in prose.split() if any(map(str.isalpha, word))]
    return [" ".join(words[at : at + 250]) for at in range(0, 45_000, 250)]


def junk(ordinary):
    """A document for each reason, under a phrase of that reason."""
    random = np.random.default_rng(0)
    return {
        "garbled letters": ordinary[0].replace(" the ", " l’ ").encode().decode("cp1252"),
        "unusually long": base64.encodebytes(random.bytes(1500)).decode(),
        "are numbers": " ".join(map(str, random.integers(1000, size=200))),
        "rare in the other": " ".join("".join(random.choice(list("qzxjk"), 5)) for _ in range(200)),
        "punctuation or symbols": " | + ".join(ordinary[1].split()),
        "same phrases": "the value of the best offer is here " * 30,
        "few of the words that": " ".join(random.choice([word for word in set_of(ordinary) if len(word) == 5], 200)),
        "same few words": " ".join(random.choice("the of a is in to and be for if that it".split(), 250)),
        "unusual order": " ".join(random.permutation(ordinary[2].split())),
        "far shorter": "the value of the",
    }


def set_of(texts):
    counts = wl.Text.from_string(" ".join(texts)).counts()
    return [word for word, count in counts.items() if 5 < count < 30]


def studied(texts, folder, **options):
    return wl.corpus(texts, folder, measures=["outliers"], **options)


def section_of(study):
    [section] = (each for each in sections(study) if each.title == "Outliers")
    return section


def test_each_kind_of_junk_gets_its_own_reason(ordinary, tmp_path):
    planted = junk(ordinary)
    study = studied({"text": [*planted.values(), "", *ordinary]}, tmp_path)
    table = wl.load_corpus(tmp_path)["table"]
    for phrase, reason in zip(planted, table["outlier_reason"], strict=False):
        assert phrase in (reason or "")
    assert table.select("outlier", "outlier_score", "outlier_reason").row(len(planted)) == (False, None, None)
    assert table["outlier"][len(planted) :].mean() < 0.03
    assert table["outlier"].equals((table["outlier_score"] > 4).fill_null(False))
    assert table["outlier"].equals(table["outlier_reason"].is_not_null())
    assert sorted(study.outliers["document"]) == sorted(table.filter("outlier")["document"])
    assert set(study.outlier_reasons["command"]) == {None}


def test_boilerplate_is_made_of_the_phrases_of_other_documents(ordinary, tmp_path):
    random = np.random.default_rng(0)
    lines = [" ".join(random.choice(ordinary[at].split(), 6, replace=False)) for at in range(25)]
    lines = [f"{line} promo{at} deal{at} shop{at} sale{at}" for at, line in enumerate(lines)]
    planted = [" ".join(random.permutation(lines)[:12]) for _ in range(20)]
    reasons = studied({"text": planted + ordinary}, tmp_path).table["outlier_reason"]
    assert set(reasons[:20]) == {"it is made of phrases that other documents repeat"}


def test_the_page_counts_every_outlier_and_its_command_shows_one(ordinary, run, tmp_path, monkeypatch):
    monkeypatch.setattr(outliers, "MOST_LISTED", 3)
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    texts = [" ".join(map(str, random.integers(1000, size=200))) for _ in range(12)] + ordinary
    rows = ({"id": f"it's #{at}", "essay": text} for at, text in enumerate(texts))
    (tmp_path / "my shard.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    study = studied("my shard.jsonl", tmp_path / "out", text_column="essay")
    section, count = section_of(study), sum(study.table["outlier"])
    [finding], reason = section.findings, "unusually many of its words are numbers"
    [bars] = finding.figure.series
    assert finding.answer == f"{count} of the 192 documents are outliers."
    assert (sum(bars.x), max(bars.x), bars.y[np.argmax(bars.x)]) == (count, 12, reason)
    assert f"The commonest reason, for 12 of them, is “{reason}”." in finding
    assert (section.tables[1].title, len(section.tables[1])) == (f"{reason.capitalize()}: 12", 3)
    status, printed, _ = run(*shlex.split(finding.partition("folder: wordlaws ")[2]))
    assert (status, printed.strip() in texts[:12]) == (0, True)


def test_a_single_outlier(tmp_path):
    texts = [" ".join(f"w{rank % 500}" for rank in np.random.default_rng(at).zipf(1.3, 200)) for at in range(30)]
    finding = section_of(studied({"text": [*texts, "1 2 3 4 5 6 7 8 9 10 " * 20]}, tmp_path)).findings[0]
    assert finding == "1 of the 31 documents is an outlier. The reason is “unusually many of its words are numbers”."


@pytest.mark.parametrize(("size", "marked"), [(30, 0), (29, 29)])
def test_a_large_group_is_judged_by_itself(size, marked, ordinary, tmp_path):
    tables = [" ".join(map(str, np.random.default_rng(at).integers(1000, size=200))) for at in range(size)]
    frame = {"text": tables + ordinary, "group": ["tables"] * size + ["prose"] * len(ordinary)}
    assert sum(studied(frame, tmp_path).table["outlier"][:size]) == marked


@pytest.mark.parametrize("texts", [["one text, again and again"] * 40, ["a b c", "1 2 3 " * 50], ["", "..."]])
def test_copies_and_few_documents_have_no_outliers(texts, tmp_path):
    study = studied({"text": texts}, tmp_path)
    assert not any(study.table["outlier"])
    assert "Outliers" not in [section.title for section in sections(study)]


def test_the_scores_depend_on_neither_the_workers_nor_the_reference(ordinary, tmp_path):
    frame = {"text": ordinary, "group": ["a", "b"] * 90}
    first, second = (
        studied(frame, tmp_path / str(workers), workers=workers, against=against).table["outlier_score"]
        for workers, against in ((1, None), (2, "b"))
    )
    assert first.tolist() == second.tolist()


def test_a_uniform_corpus_has_none(data, tmp_path):
    for seed, name in enumerate(["moby_dick", "pride_and_prejudice", "origin_of_species"]):
        text = wl.read(data / "books" / f"{name}.txt").shuffled(rng=seed, by="sentence")
        texts = [text.part(at, at + 1000) for at in range(0, len(text) - 1000, 1000)]
        assert not studied(texts, tmp_path / name).table.to_polars().select(pl.col("outlier").any()).item()


def test_few_real_essays_are_marked(data, tmp_path):
    assert np.mean(studied(data / "generated" / "essays.jsonl.gz", tmp_path).table["outlier"]) <= 0.01


def test_lost_letters_foreign_mojibake_and_bare_symbols_are_outliers(ordinary, tmp_path):
    foreign = "今天天气很好，我们去公园散步。", "Привет, как дела у тебя сегодня? ", "Die Tür für müde Brüder. "
    garbled = [ordinary[0].replace("s", "\ufffd"), *((line * 20).encode().decode("latin-1") for line in foreign)]
    study = studied({"text": [*garbled, "*** --- !!! " * 30, " ", *ordinary]}, tmp_path)
    reasons = ["it has garbled letters, as from a wrong encoding"] * 4 + ["it has marks or symbols, but no words", None]
    assert list(study.table["outlier_reason"][:6]) == reasons
    assert list(study.table["outlier"][:6]) == [True] * 5 + [False]
    assert f"of the {len(ordinary) + 6} documents are outliers" in section_of(study).findings[0]
    assert reasons[4] in study.outliers["reason"]


def test_of_tied_reasons_none_is_the_commonest(tmp_path):
    texts = [" ".join(f"w{rank % 500}" for rank in np.random.default_rng(at).zipf(1.3, 200)) for at in range(30)]
    study = studied({"text": [*texts, "1 2 3 4 5 6 7 8 9 10 " * 20, "***"]}, tmp_path)
    assert section_of(study).findings[0].evidence.startswith("One reason, for 1 of them, is ")


def test_long_prose_among_short_lines_does_not_repeat_the_same_few_words(ordinary, tmp_path):
    words = " ".join(ordinary[40:]).split()
    lines = [" ".join(words[at : at + 7]) for at in range(0, 21_000, 7)]
    stuffed = junk(ordinary)["same few words"]
    reasons = studied([stuffed, *ordinary[:40], *lines], tmp_path).table["outlier_reason"]
    assert reasons[0] == "it repeats the same few words"
    assert reasons[1:41].count(reasons[0]) <= 2
