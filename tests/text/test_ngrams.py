import io
import json
import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, strategies as st

import wordlaws as wl
from wordlaws.report.methods import opening_lines
from wordlaws.text import Origin, TextOptions, ids
from wordlaws.text.ids import ranked
from wordlaws.text.rule import scanner, splitters
from wordlaws.text.text import tokenize
from wordlaws.text.tokenizer import ngrams

PIECES = ["a", "b", "Cat", "7", " ", " ", ", ", ". ", "!", "\n", "\n\n", "é", "'", "Mr. ", "\f"]
STRINGS = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


def plain_runs(text, size, gap=" "):
    """The runs of each sentence that has any."""
    words = text.words()
    tokens = words.tokens()
    sentences = (tokens[start:stop] for start, stop in pairwise([*words.starts("sentence"), len(tokens)]))
    runs = ([gap.join(each[at : at + size]) for at in range(len(each) - size + 1)] for each in sentences)
    return list(filter(None, runs))


def sentences_of(text):
    return [text.tokens()[start:stop] for start, stop in pairwise([*text.starts("sentence"), len(text)])]


def dna(length, seed=0):
    return "".join(random.Random(seed).choices("ACGT", k=length))


@given(STRINGS, st.integers(2, 5), st.sampled_from(["words", "characters", "whitespace"]), st.sampled_from([(), "b"]))
def test_runs_are_those_of_a_plain_loop(string, size, split, stop_words):
    options = {"split": split, "stop_words": stop_words}
    found = wl.Text.from_string(string, ngrams=size, **options)
    expected = plain_runs(wl.Text.from_string(string, **options), size, "" if split == "characters" else " ")
    assert sentences_of(found) == expected
    assert list(found.vocabulary) == list(dict.fromkeys(found.tokens()))
    assert found.is_word.all()


@pytest.mark.parametrize("size", [2, 6, 13, 40])
def test_k_mers_of_a_sequence_longer_than_a_block(size):
    string = dna(300_000) * 2
    found = wl.Text.from_string(string, split="characters", ngrams=size)
    assert found.counts() == Counter(string[at : at + size].lower() for at in range(len(string) - size + 1))
    assert len(found.starts("sentence")) == 1


@given(
    st.lists(st.sampled_from([*PIECES, *"猫한\u0301\u1100\u1161\u200d\u200b_“👍🏽🇫\r\u0600ำ", "abcdefghijklmnopqrst"]))
)
def test_characters_by_table_and_in_pieces_are_those_of_the_pattern(pieces):
    string = "".join(pieces)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitters, "BLOCK", 5)
        quick = wl.Text.from_string(string, split="characters")
    plain = wl.Text.from_string(string, pattern=splitters._PATTERN_OF_SPLIT["characters"])
    assert (list(quick.vocabulary), quick.ids.tolist()) == (list(plain.vocabulary), plain.ids.tolist())
    assert quick.breaks.tolist() == plain.breaks.tolist()


@given(st.lists(STRINGS, min_size=1, max_size=5), st.integers(2, 3), st.sampled_from([None, 2]))
def test_records_have_the_runs_that_each_has_alone(strings, size, first):
    corpus = wl.read_corpus({"text": [*strings, "a b c d"]}, ngrams=size, first=first)
    for at, string in enumerate(strings):
        assert corpus[at].tokens() == wl.Text.from_string(string, ngrams=size, first=first).tokens()


def test_first_counts_runs_and_stops_the_reading(monkeypatch):
    string = "One two, three. Four. Five six seven eight.\n" * 20_000
    blocks, scan = [], scanner.Scanner.scan
    whole = wl.Text.from_string(string, split="characters", ngrams=5)
    monkeypatch.setattr(scanner.Scanner, "scan", lambda self, block: blocks.append(1) or scan(self, block))
    start = wl.Text.from_string(string, split="characters", ngrams=5, first=150_000)
    assert start.tokens() == whole.tokens()[:150_000]
    assert len(blocks) == 2


def test_given_tokens_and_ids(tmp_path):
    path = tmp_path / "records.jsonl"
    path.write_text("".join(json.dumps({"tokens": each}) + "\n" for each in (["a b", ",", "c"], ["a", "b c", "d"])))
    expected = [["a\u00a0b c"], ["a b\u00a0c", "b\u00a0c d"]]
    assert sentences_of(wl.read(path, ngrams=2)) == expected
    assert [text.tokens() for text in wl.read_corpus(path, ngrams=2)] == expected
    np.save(tmp_path / "ids.npy", [[5, 6, 7], [5, 6, -1]])
    assert wl.count_words(tmp_path / "ids.npy", ngrams=2).counts == {"5 6": 2, "6 7": 1}
    assert wl.read(tmp_path / "ids.npy", ngrams=2, first=2).tokens() == ["5 6", "6 7"]


def test_a_treebank_keeps_its_sentences(data):
    path = data / "treebanks" / "en_pud.conllu"
    expected, found = plain_runs(wl.read(path, lemmas=True), 6), wl.read(path, lemmas=True, ngrams=6)
    assert [part.tokens() for part in found.divide("sentence")] == expected
    assert found.heads is None


def test_parts_and_phrases():
    text = wl.Text.from_string("Ann: Is it late now?\nBob: It is late.", ngrams=2)
    assert text.divide(r"(?P<speaker>\w+):")[1].tokens() == ["bob it", "it is", "is late"]
    assert [wl.find(text, query).count for query in ("Is it late", "* late", "now bob")] == [1, 2, 0]
    assert wl.find(wl.Text.from_string("GATTACAGATTA", split="characters", ngrams=3), "GATT").count == 2
    with pytest.raises(wl.InputError, match="shorter than a run of 2"):
        wl.find(text, "late")


def test_the_option_is_named_and_the_novels_are_not_used(book, tmp_path):
    analysis = wl.analyze(wl.read(book, ngrams=2), parts=["diversity"], replicates=0)
    assert analysis.recipe.inputs[0].reading["ngrams"] == 2
    assert "not counted in the same way" in analysis.no_yardstick
    assert "neighbouring runs overlap" in opening_lines(analysis.recipe)[1]
    assert not opening_lines(wl.read(book).recipe)
    wl.save(analysis, tmp_path / "page.html")
    said = "overlapping run of 2 words (2-gram) within a sentence or record was counted as one word"
    assert (tmp_path / "page.html").read_text().count(said) >= 2


def test_a_journal_does_not_reuse_rows_of_single_words(tmp_path):
    records = {"text": ["a b c d", "e f g"]}
    runs = [wl.corpus(records, tmp_path / "out", measures=["words"], ngrams=size) for size in (1, 2)]
    assert [list(run.table["words"]) for run in runs] == [[4, 3], [3, 2]]


@pytest.mark.parametrize(
    ("name", "content", "size", "cause"),
    [
        ("a.txt", "a b", 0, "at least 1"),
        ("a.txt", "a b", 2.5, "whole number"),
        ("a.txt", "a b", 101, "limited to 100"),
        ("a.txt", "One two. Three.", 3, "no sentence or record long enough"),
        ("a.csv", "word,count\nthe,9\nsea,2\n", 2, "needs running text"),
        ("a.txt", "a b c d e f", 2, "over 3 distinct"),
    ],
)
def test_what_is_refused(name, content, size, cause, monkeypatch):
    monkeypatch.setattr(ngrams, "MOST_TYPES", 3)
    with pytest.raises(wl.InputError, match=cause):
        wl.read(io.BytesIO(content.encode()), name=name, ngrams=size)


def test_every_given_token_can_be_a_word():
    code = ["x", "=", "x", ".", "y", ";"]
    assert wl.Text.from_tokens(code).counts() == {"x": 2, "y": 1}
    text = wl.Text.from_tokens(code, all_words=True)
    assert (text.counts(), len(text.starts("sentence"))) == (Counter(code), 1)
    assert wl.Text.from_tokens([code, code], all_words=True).starts("sentence").tolist() == [0, 6]


def test_given_tokens_have_runs_within_their_sentences():
    assert wl.Text.from_tokens([["a", "b", "c"], ["a", "b"]], ngrams=2).counts() == {"a b": 2, "b c": 1}


def test_lines_and_forms_are_spelled_without_the_overlaps():
    text = wl.Text.from_string("The old white whale swam far away. A white ship sank.", ngrams=2)
    found = wl.find(text, "white (whale|ship) *", context=2)
    assert sorted(found.forms["form"]) == ["white ship sank", "white whale swam"]
    line = found.concordance.lines().to_dicts()[0]
    assert (line["before"], line["match"], line["after"]) == ("the old", "white whale swam", "far away")


def test_runs_that_overlap_a_match_are_not_its_companions():
    found = wl.find(wl.Text.from_string(dna(20_000), split="characters", ngrams=4), "GATT", window=1)
    assert max(found.collocates["count"], default=0) < found.count / 10


@pytest.mark.parametrize("query", ["GATT*ACA", "GATTA|TTACA"])
def test_a_query_that_no_run_could_match_is_refused(query):
    with pytest.raises(wl.InputError, match="can match nothing"):
        wl.find(wl.Text.from_string("GATTACA", split="characters", ngrams=3), query)


@pytest.mark.parametrize("size", [1, 3])
def test_unrelated_sequences_are_no_near_duplicates(size):
    sequences = [dna(2000, seed) for seed in range(9)]
    corpus = wl.read_corpus({"text": [*sequences, sequences[0][:-20]]}, split="characters", ngrams=size)
    assert wl.measure(corpus, ["near_duplicate_share"])["near_duplicate_share"] == 0.1


def test_shuffled_runs_are_a_baseline_only_on_request():
    text = wl.Text.from_string(dna(20_000), split="characters", ngrams=5)
    assert wl.analyze(text, parts=["diversity"], replicates=0).diversity.estimates["mattr"].shuffled is None
    assert wl.measure(text, ["mattr"], shuffles=2)["mattr"].shuffled > 0


def test_the_forecast_stops_at_the_runs_that_there_can_be():
    forecast = wl.forecast_vocabulary(wl.Text.from_string(dna(3000), split="characters", ngrams=6), words=10**7)
    assert 3500 < forecast.types <= forecast.types.interval[1] == 4**6


def test_runs_have_a_length_but_no_clauses(book):
    assert wl.measure(wl.Text.from_string(dna(2000), split="characters", ngrams=4), ["mean_word_length"]) == {
        "mean_word_length": 4
    }
    assert "without the marks" in wl.measure(wl.read(book, ngrams=2), ["menzerath"])["menzerath"].missing


@pytest.mark.parametrize(("size", "most_bytes"), [(1, 8), (3, 15)])
def test_a_long_text_is_not_held_many_times_over(monkeypatch, peak_bytes, size, most_bytes):
    monkeypatch.setattr(ngrams, "MOST_TYPES", 1000)
    string = "A cat sat, and a dog ran. " * 10_000

    def peak(copies):
        origin = Origin(options=TextOptions(split="characters", ngrams=size))
        return peak_bytes(lambda: tokenize([string] * copies, origin, workers=1))

    peak(1)
    assert (peak(80) - peak(40)) / (40 * len(string.replace(" ", ""))) < most_bytes


def test_dropping_types_leaves_the_text_as_it_was():
    text = wl.Text.from_string("One, two; three four. Five six")
    before = text.tokens()
    parts = text.part(2, 6), text.words(), text.excerpts(np.array([4]), np.array([2]))
    assert [part.tokens()[1] for part in parts] == [";", "two", "four"] and text.tokens() == before


def test_the_terminal_sorts_only_the_runs_that_it_shows(book, run, monkeypatch):
    expected, sizes = wl.read(book, ngrams=2).counts(), []
    monkeypatch.setattr(ids, "ranked", lambda words, values: sizes.append(len(words)) or ranked(words, values))
    shown = run("count", book, "--ngrams", "2")[1].splitlines()[-20:]
    assert [line.split() for line in shown] == [f"{word} {count:,}".split() for word, count in expected.items()][:20]
    assert 0 < max(sizes) < len(expected) / 10
    assert list(wl.count_words(book, ngrams=2).counts.items()) == list(expected.items())
