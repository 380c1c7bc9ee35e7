"""Looking up words, phrases and patterns."""

import csv
import json
import math
from collections import Counter
from fnmatch import fnmatchcase

import numpy as np
import pytest

import wordlaws as wl
from wordlaws.report import sections
from wordlaws.stats.contingency import table_g2

TEXT = wl.Text.from_string(
    "Mr. Darcy’s kindness! The white whale, the WHITE sea. A white-washed witness; white whales."
)


def findings(found):
    wl.plot(found)
    return [finding for part in sections(found) for finding in part.findings]


def random_corpus(seed, documents=6):
    random, vocabulary = np.random.default_rng(seed), ["a", "ab", "b", "ba", "c", ",", "."]
    return wl.Corpus.of(
        [wl.Text.from_tokens(random.choice(vocabulary, random.integers(1, 60))) for _ in range(documents)]
    )


def with_rates(rates, seed=0, words=1500, **columns):
    random = np.random.default_rng(seed)
    texts = [
        wl.Text.from_ids(np.where(random.random(words) < rate, 0, random.integers(1, 300, words))) for rate in rates
    ]
    return wl.Corpus.of(texts, list(map(str, range(len(rates)))), columns)


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("White", ["white"] * 3),
        ("white whale", ["white whale"]),
        ("whale the", []),
        ("whale, the", ["whale, the"]),
        ("Mr. Darcy’s", ["mr. darcy's"]),
        ("*NESS", ["kindness", "witness"]),
        ("white (whale|whales)", ["white whale", "white whales"]),
        ("the * s?a", ["the white sea"]),
        ("!", ["!"]),
        ("absent", []),
    ],
)
def test_each_kind_of_query(query, matches):
    found = wl.find(TEXT, query)
    assert found.lines["match"] == matches and found.count == len(matches)
    assert sections(found)[0].findings[0].startswith(f"“{query}” {'occurs' if matches else 'does not occur'}")


def test_a_query_is_read_as_the_text_was():
    assert wl.find(wl.Text.from_string("The cat, the dog.", keep_case=True), "The").count == 1
    assert wl.find(wl.Text.from_string("A party; two parties.", lemmas=True, language="en"), "parties").count == 2
    with pytest.raises(wl.InputError, match="nothing that is counted"):
        wl.find(wl.Text.from_string("The cat.", stop_words=["the"]), "the")


@pytest.mark.parametrize("query", ["a", "a a", "a*", "b , *", "* *"])
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("at_once", [3, 1000])
def test_lines_and_collocates_match_a_plain_version(monkeypatch, query, seed, at_once):
    monkeypatch.setattr("wordlaws.studies.search.collocates._MATCHES_AT_ONCE", at_once)
    corpus, slots = random_corpus(seed), query.split()
    lines, nearby, totals = [], Counter(), Counter()
    for document in corpus:
        tokens = document.tokens()
        words, near, within = [token for token in tokens if token.isalpha()], set(), set()
        for at in range(len(tokens) - len(slots) + 1):
            own = tokens[at : at + len(slots)]
            if all(
                slot == token or (token.isalpha() and fnmatchcase(token, slot))
                for slot, token in zip(slots, own, strict=True)
            ):
                start, stop = (sum(map(str.isalpha, tokens[:end])) for end in (at, at + len(slots)))
                lines.append(("".join(tokens[max(at - 3, 0) : at]), "".join(tokens[at + len(slots) :][:3]), start))
                near |= set(range(max(start - 2, 0), min(stop + 2, len(words))))
                within |= set(range(start, stop))
        nearby.update(words[at] for at in near - within)
        totals.update(word for at, word in enumerate(words) if at not in within)
    found = wl.find(corpus, query, window=2, context=3)
    assert [
        (row["before"].replace(" ", ""), row["after"].replace(" ", ""), row["position"]) for row in found.lines
    ] == lines
    attracted = {
        word for word in nearby if nearby[word] > 1 and nearby[word] * totals.total() > totals[word] * nearby.total()
    }
    assert (
        set(found.collocates["word"]) == attracted
        and list(found.collocates["g2"]) == sorted(found.collocates["g2"])[::-1]
    )
    for row in found.collocates:
        count, total = nearby[row["word"]], totals[row["word"]]
        assert (row["count"], row["total"]) == (count, total) and max(row["left"], row["right"]) <= count <= row[
            "left"
        ] + row["right"]
        assert row["g2"] == pytest.approx(table_g2(count, total, nearby.total(), totals.total()))
        assert row["log_dice"] == pytest.approx(14 + math.log2(2 * count / (len(lines) + total)))
    assert sum(found.dispersion["count"]) == len(lines)


def test_lines_sort_by_their_words_and_not_their_marks():
    text = wl.Text.from_string("b, xa c. a xb, b. c xa a.")
    after = {
        order: wl.find(text, "x*", sort=order, context=2).lines["position"] for order in ("left", "right", "match")
    }
    assert after == {"left": [4, 1, 7], "right": [7, 4, 1], "match": [7, 1, 4]}


def test_the_findings_take_their_numbers_from_the_pictures(book):
    count, company = findings(wl.find(book, "object"))
    assert f"occurs {sum(count.figure.series[0].y):.0f} times" in count
    assert f"in {np.count_nonzero(count.figure.series[0].y)} of the 100" in count
    assert f"“object” are “{company.figure.series[0].y[0]}”" in company


def test_the_pages_companions_are_the_leading_collocates(book):
    text = wl.read(book)
    index = wl.analyze(text, parts="diversity", replicates=0, yardstick=False).index.lookup()
    words, (nodes, others, counts) = index["word"], index["companions"].reshape(3, -1)
    assert dict(zip(words, index["count"], strict=True)) == text.counts()
    for row in range(0, 400, 13):
        expected = wl.find(text, words[row]).collocates.head(6)
        assert list(counts[nodes == row]) == list(expected["count"]) or len(set(expected["g2"])) < len(expected)
        assert not len(expected) or words[others[nodes == row][0]] in expected["word"]


@pytest.mark.parametrize(
    ("rate", "said"), [(0.03, "is used more in a than in b"), (0.002, "is used less in a"), (0.01, "No group uses")]
)
def test_rates_by_group_are_tested_as_keywords_are(rate, said):
    corpus = with_rates([rate] * 8 + [0.01] * 8, group=["a"] * 8 + ["b"] * 8)
    found = wl.find(corpus, "0")
    [keyword] = (row for row in wl.compare(corpus, measures="mattr").keywords if row["word"] == "0")
    assert found.rates.differences["p_value"][0] == pytest.approx(keyword["p_value"])
    first = found.rates.groups.to_dicts()[0]
    assert first["count"] == keyword["count"] and first["rate_low"] < 10_000 * rate < first["rate_high"]
    assert said in findings(found)[1] and "highest rate" not in findings(found)[1]


def test_the_group_with_the_highest_rate_is_named_beside_the_clearest(data):
    speeches = wl.read_corpus(data / "plays" / "hamlet.xml.xz", divide="speech")
    finding = findings(wl.find(speeches, "lord", group_by="speaker"))[1]
    [dots] = finding.figure.series
    assert "more in Horatio than in all others on average" in finding
    assert f"The highest rate is in Ophelia, at {dots.x[0]:.0f}." in finding and dots.y[0] == "Ophelia"


def test_the_interval_of_a_rate_allows_for_documents_that_differ():
    random, covered = np.random.default_rng(0), []
    for seed in range(60):
        corpus = with_rates(random.gamma(2, 0.01, 30), seed, 400, group=["a", "b"] * 15)
        covered += [row["rate_low"] < 200 < row["rate_high"] for row in wl.find(corpus, "0").rates.groups]
    assert np.mean(covered) > 0.88


@pytest.mark.parametrize(
    ("first", "last", "said"), [(0.002, 0.03, "rises"), (0.03, 0.002, "falls"), (0.01, 0.01, "has no clear trend")]
)
def test_rates_along_a_trend(first, last, said):
    finding = findings(wl.find(with_rates(np.linspace(first, last, 30), year=range(30)), "0", trend="year"))[1]
    smoother = finding.figure.series[1]
    assert finding.answer == f"“0” {said} with year." and min(smoother.low) >= 0
    assert smoother.y[15] == pytest.approx(5000 * (first + last), rel=0.2)


def test_a_trend_counts_short_documents_and_says_that_it_does_not_test_them():
    corpus = with_rates([0.02] * 12, year=range(12))
    corpus = wl.Corpus.of([corpus[0].head(100), *corpus[1:]], corpus.names, corpus.metadata.columns)
    found = wl.find(corpus, "0", trend="year")
    assert found.rates.trends["count"][0] == found.count and "Too short for the tests of words: 1 of" in found.notes[-1]


def suffixed(seed, kinds=(1.3, 2.5)):
    random = np.random.default_rng(seed)
    forms = [
        f"w{rank}{suffix}"
        for suffix, exponent, uses in zip("xy", kinds, (400, 1200), strict=True)
        for rank in random.zipf(exponent, uses)
    ]
    return wl.Text.from_tokens(random.permutation(forms))


def test_productivity_is_counted_and_then_compared_at_equal_size():
    text = suffixed(0)
    found = wl.find(text, ["*x", "*y"]).productivity
    uses = [token for token in text.tokens() if token.endswith("y")]
    once = sum(count == 1 for count in Counter(uses).values())
    assert found.whole.to_dicts()[1] == {
        "query": "*y",
        "uses": 1200,
        "types": len(set(uses)),
        "hapaxes": once,
        "productivity": once / 1200,
    }
    random = np.random.default_rng(1)
    samples = [Counter(random.choice(uses, 400, replace=False)) for _ in range(500)]
    drawn = np.mean([[len(each), list(each.values()).count(1)] for each in samples], axis=0)
    assert found.size == 400 and found.equal["value"][3:5] == pytest.approx(drawn, rel=0.04)
    assert "“*x” is more productive than “*y”" in findings(wl.find(text, ["*x", "*y"]))[1]
    assert "“*y” is less productive than “*x”" in findings(wl.find(text, ["*y", "*x"]))[1]


def test_patterns_of_one_kind_seldom_differ_and_their_intervals_hold_the_mean():
    found = [wl.find(suffixed(seed, (1.5, 1.5)), ["*x", "*y"]).productivity for seed in range(60)]
    assert np.mean([any(each.differences["differs"]) for each in found]) <= 0.1
    values, lows, highs = (np.array([each.equal[name] for each in found]) for name in ("value", "low", "high"))
    assert np.mean((lows < values.mean(axis=0)) & (values.mean(axis=0) < highs)) > 0.9


def test_files_hold_the_concordance_only_with_quotes(book, run, tmp_path):
    line = wl.find(book, "object").lines["before"][0]
    status, out, err = run("find", book, "object", "-o", tmp_path / "a.csv", "-o", tmp_path / "a.json", "--json")
    assert status == 0 and json.loads(out)["lines"] == [] and "--quotes" in err
    assert (tmp_path / "a.csv").read_text(encoding="utf-8-sig").startswith("word,count")
    assert "Concordance" not in repr(wl.reopen(tmp_path / "a.json"))
    out = run("find", book, "object", "--quotes", "-o", tmp_path / "b.csv")[1]
    with (tmp_path / "b.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["before"] == line and "Concordance" in out


def test_paths_come_first_and_each_is_a_group(book, run, tmp_path, prose):
    (tmp_path / "other.txt").write_text(prose[-60_000:], encoding="utf-8")
    found = json.loads(run("find", book, tmp_path / "other.txt", "the", "a", "--json")[1])
    assert list(found["counts"]) == ["the", "a"] and {row["group"] for row in found["rates"]["groups"]} == {
        "book.txt",
        "other.txt",
    }
    assert "missing.txt: no such file" in run("find", book, "missing.txt", "the")[2]
    assert "name the text first" in run("find", "whale", book)[2] and "what to find" in run("find", book)[2]


@pytest.mark.parametrize("query", ["", [], 5, ["a"] * 21, "a " * 51, "white whale|white sea"])
def test_a_bad_query_is_refused(query):
    with pytest.raises(wl.InputError):
        wl.find(TEXT, query)


def test_a_frequency_list_is_refused():
    with pytest.raises(wl.TooLittleData, match="order of the words"):
        wl.find(wl.Text.from_counts({"a": 2}), "a")
