"""`compare` on texts drawn from known word frequencies."""

import json
import math

import numpy as np
import pytest
from comparison.texts import by_word, drawn, findings, key_words, many
from scipy import stats
from scipy.spatial.distance import cdist, jensenshannon

import wordlaws as wl
from wordlaws.report.page import sections


@pytest.mark.parametrize("single", [False, True])
@pytest.mark.parametrize("order", [1, -1])
def test_the_direction_of_a_difference(order, single):
    groups = {"varied": many(0, 8, slope=0.9), "plain": many(10, 8, slope=1.3)}
    if single:
        groups = {"varied": drawn(0, 5000, 0.9), "plain": drawn(1, 50_000, 1.3)}
    result = wl.compare(dict(list(groups.items())[::order]), measures=["mattr"])
    [row] = result.differences.to_dicts()
    assert row["differs"] and order * row["low"] > 0 and order * row["high"] > 0
    assert row["hedges_g"] is None if single else order * row["hedges_g"] > 0
    assert ("g = " in findings(result)) != single
    assert ("is higher in varied than in plain" if order > 0 else "is lower in plain than in varied") in findings(
        result
    )
    assert ("its own interval" if single else "each document is one observation, 8 against 8") in findings(result)


def test_one_source_at_two_lengths_differs_in_nothing():
    result = wl.compare({"short": many(0, 50, 300), "long": many(50, 50, 3000)}, measures="diversity")
    assert (result.length, any(result.differences["differs"]), key_words(result)) == (300, False, set())
    assert "measures differs between short and long by more than chance" in findings(result)
    assert "No word is used more" in findings(result)
    assert result.divergence == pytest.approx(result.divergence.shuffled, rel=0.1)
    assert any(wl.compare({"short": many(0, 9, 300), "long": many(9, 9, 3000)}, length="whole").differences["differs"])


def test_the_whole_document_counts_and_not_its_opening():
    turned = [wl.Text.from_tokens(drawn(seed).tokens() + drawn(seed + 50, 1800, 1.5).tokens()) for seed in range(6)]
    result = wl.compare({"turned": turned, "even": many(10, 6)}, measures="mattr", words=False)
    assert result.differences["high"][0] < 0
    assert list(result.documents["stretches"]) == [4] * 6 + [1] * 6


def test_keywords_are_spread_and_bursts_are_not():
    first = [*many(0, 19, whale=6), drawn(19, whale=6, burst=150)]
    result = wl.compare({"sea": first, "town": many(20, 20, ball=6)}, measures="mattr")
    rows = by_word(result.keywords)
    assert key_words(result) == {"whale", "ball"}
    assert rows["whale"]["log_ratio"] > 0 > rows["ball"]["log_ratio"]
    assert rows["burst"]["g2"] > rows["whale"]["g2"]
    assert (
        rows["whale"]["dispersion"] > 0.95 and rows["ball"]["dispersion"] > 0.95 and rows["burst"]["dispersion"] < 0.1
    )
    assert "The word “whale” is used more in sea than in town; and “ball” less" in findings(result)
    lines = [row for row in result.contexts.to_dicts() if row["word"] == "ball"]
    texts = {text.origin.name: " ".join(text.tokens()) for text in many(20, 20, ball=6)}
    assert len({row["document"] for row in lines}) == 3
    assert all(f"{row['before']} ball {row['after']}".strip() in texts[row["document"]] for row in lines)
    shift, ranks = (wl.plot(result)[name] for name in ("word_shift", "rank_rank"))
    bars = {series.label: dict(zip(series.y, series.x, strict=True)) for series in shift.series}
    assert bars["more in sea"]["whale"] > 0 > bars["more in town"]["ball"]
    [higher] = (series for series in ranks.series if series.label == "higher in sea")
    assert "whale" in higher.names and (higher.y < higher.x).all() and ranks.y.title == "rank in sea"


def test_word_statistics_agree_with_scipy():
    texts = [drawn(0, 3000), drawn(1, 5000, 1.2)]
    result, (first, second) = wl.compare(texts, measures="mattr"), (text.counts() for text in texts)
    for word, row in list(by_word(result.keywords).items())[:30]:
        table = [[side.get(word, 0), sum(side.values()) - side.get(word, 0)] for side in (first, second)]
        assert row["g2"] == pytest.approx(stats.chi2_contingency(table, False, "log-likelihood").statistic)
    counts = [[side.get(word, 0) for word in first | second] for side in (first, second)]
    assert result.divergence == pytest.approx(jensenshannon(*counts, base=2) ** 2)
    assert result.divergence > result.divergence.shuffled
    assert f"by {result.divergence:.3f} bits, against {result.divergence.shuffled:.3f} with" in findings(result)
    assert sum(result.shifts["jensen_shannon_share"]) == pytest.approx(1)
    ranks = dict(zip(first | second, stats.rankdata(np.negative(counts[1])), strict=True))
    assert result.shifts["against_rank"].tolist() == [ranks[word] for word in result.shifts["word"]]


@pytest.mark.parametrize(("alpha", "value"), [(0, 0.4418061703), (1, 0.5423187009), (math.inf, 0.6701902748)])
def test_rank_turbulence_is_that_of_allotax(alpha, value):
    first, second = {"a": 5, "b": 3, "c": 1, "d": 1}, {"a": 1, "b": 4, "d": 2, "e": 7, "f": 1, "g": 1}
    result = wl.compare([wl.Text.from_counts(first), wl.Text.from_counts(second)], turbulence=alpha)
    assert result.divergences["rank_turbulence"][0] == pytest.approx(value)


def test_frequency_lists_match_the_peers_and_claim_nothing(data):
    peers = json.loads((data / "peers.json").read_text(encoding="utf-8"))["moby_dick against pride_and_prejudice"]
    keyness, divergence, turbulence = peers.values()
    texts = {}
    for name in ("moby_dick", "pride_and_prejudice"):
        lines = (data / "tokens" / f"{name}.counts.tsv").read_text(encoding="utf-8").splitlines()
        texts[name] = wl.Text.from_counts({word: int(count) for word, count in (line.split("\t") for line in lines)})
    for alpha, key in ((0, "0"), (1 / 3, "1/3"), (1, "1"), (math.inf, "inf")):
        result = wl.compare(texts, turbulence=alpha, measures="yule_k")
        assert result.divergences["rank_turbulence"][0] == pytest.approx(turbulence[key], abs=1e-6)
    words = sum(map(len, texts.values()))  # quanteda adds 1e-9 inside each logarithm, and so 2e-9 for each word
    rows, shares = by_word(result.keywords), by_word(result.shifts)
    assert [rows[each["word"]]["g2"] for each in keyness] == pytest.approx(
        [each["statistic"] - 2e-9 * words for each in keyness], abs=1e-6
    )
    assert result.divergence == pytest.approx(divergence["total"], abs=1e-6)
    for word, share in divergence["largest shares"]:
        assert shares[word]["jensen_shannon_share"] == pytest.approx(share, abs=1e-6)
    assert not key_words(result) and not any(result.differences["differs"])
    assert "No word could be tested" in findings(result) and "No difference could be tested" in findings(result)


def test_two_novels_keep_their_keywords(data):
    result = wl.compare([data / "books" / "moby_dick.txt", data / "books" / "pride_and_prejudice.txt"])
    assert len(key_words(result)) >= 1800 and any(result.differences["differs"])


def test_neighbouring_stretches_of_a_book_rarely_differ(data):
    book = wl.read(data / "books" / "moby_dick.txt")
    parts = [book.part(start, start + 10_000) for start in range(0, 210_000, 10_000)]
    found = [wl.compare_texts(*parts[at : at + 2], shuffles=0).comparison for at in range(20)]
    assert sum(any(each.differences["differs"]) for each in found) <= 2


def test_delta_is_as_defined_and_finds_the_source():
    groups = {
        name: many(10 * at, 4, 1500, slope) for at, (name, slope) in enumerate({"a": 0.8, "b": 1.1, "c": 1.4}.items())
    }
    result = wl.compare(groups, measures="mattr", delta_words=20)
    counts = [text.counts() for texts in groups.values() for text in texts]
    rates = np.array([[each.get(f"w{rank}", 0) / 1500 for rank in range(2000)] for each in counts])
    scores = stats.zscore(rates[:, np.argsort(-rates.mean(axis=0))[:20]], ddof=1)
    assert result.distances.burrows == pytest.approx(cdist(scores, scores, "cityblock") / 20)
    assert result.distances.cosine == pytest.approx(cdist(scores, scores, "cosine"))
    right = [
        sum(row["group"] == row[f"{name}_group"] for row in result.distances.neighbours.to_dicts())
        for name in ("cosine", "burrows")
    ]
    assert min(right) >= 9 and f"where chance would give {3 / 11:.0%}" in findings(result)
    assert f"{right[0]} are nearest to one of those. By Burrows' Delta, {right[1]} are" in findings(result)
    assert findings(result).startswith("The 3 groups differ by more than chance. They differ in the variety")
    assert "highest in a and lowest in c" in findings(result)
    assert set(result.keywords["against"]) == {"all others"}


def authors_corpus():
    """Two groups of three authors, who differ among themselves, each with six texts and a word of their own."""
    slopes = dict(zip("pqrstu", (0.7, 1.0, 1.2, 0.9, 1.3, 1.5), strict=True))
    texts = [
        text for at, (name, slope) in enumerate(slopes.items()) for text in many(6 * at, 6, slope=slope, **{name: 9})
    ]
    return wl.Corpus.of(
        texts, metadata={"side": np.repeat(["a", "b"], 18).tolist(), "author": np.repeat(list(slopes), 6).tolist()}
    )


def test_an_author_is_one_observation_unasked():
    nested = wl.compare(authors_corpus(), group_by="side", measures="mattr")
    assert (nested.observation, nested.differences["differs"], key_words(nested)) == ("author", [False], set())
    assert (
        "does not differ between a and b by more than chance. Here each author is one observation, 3 against 3"
        in findings(nested)
    )
    flat = wl.compare(authors_corpus(), group_by="side", measures="mattr", nested_in="none")
    assert flat.differences["differs"] == [True]
    one_each = wl.compare(authors_corpus(), group_by="side", measures="mattr", nested_in="side")
    assert "No difference could be tested" in findings(one_each) and not key_words(one_each)


def test_a_group_by_one_author_is_said_to_count_its_documents():
    corpus = authors_corpus()[:24]
    result = wl.compare(corpus, group_by="side", measures="mattr")
    assert "the observations are 3 authors against 6 documents" in findings(result)
    assert "The column author does not divide b, so there each document is an observation." in result.recipe.choices


def test_pairs_show_what_their_spread_hides():
    first = [drawn(seed, slope=0.7 + seed / 20) for seed in range(16)]
    second = [
        wl.Text.from_tokens([token if at % 14 else "um" for at, token in enumerate(text.tokens())]) for text in first
    ]
    options = {"measures": "mattr", "against": "clean"}
    groups = {"hesitant": second[::-1], "clean": first}
    assert wl.compare(groups, **options).differences["differs"] == [False]
    paired = wl.compare(groups, paired_by=[*range(15, -1, -1), *range(16)], **options)
    assert "is lower in hesitant than in clean" in findings(paired) and "each of 16 pairs" in findings(paired)
    assert "um" in key_words(paired) and by_word(paired.keywords)["um"]["log_ratio"] > 0
    assert paired.divergence > paired.divergence.shuffled
    with pytest.raises(wl.InputError, match="share no item"):
        wl.compare(groups, paired_by=range(32))


@pytest.mark.parametrize(
    ("step", "said"),
    [(-0.03, "MATTR) rises with year"), (0.03, "MATTR) falls with year"), (0, "MATTR) does not change with year")],
)
def test_the_direction_of_a_trend(step, said):
    years = [f"{1900 + number}-06-01" if number % 2 else str(1900 + number) for number in range(11)]
    corpus = wl.Corpus.of(
        [drawn(number, slope=1.1 + step * number) for number in range(12)], metadata={"year": [*years, "n.d."]}
    )
    result = wl.compare(corpus, trend="Year", measures="mattr")
    assert said in findings(result) and "each of 11 documents" in findings(result)
    assert result.notes == ("The trend leaves out 1 of the documents, whose year it cannot place (text11 has 'n.d.').",)
    line = wl.plot(result)["trend_mattr"].series[1]
    assert line.mark == "dashed" if not step else np.sign(np.diff(line.y)) == -np.sign(step)


def test_a_measure_of_your_own_and_of_a_set():
    @wl.define_measure("ums", label="Hesitation")
    def _(text):
        return text.counts().get("um", 0) / len(text)

    copies = [wl.Text.from_tokens(drawn(99, 400).tokens() + drawn(seed, 200, um=30).tokens()) for seed in range(30)]
    result = wl.compare({"copies": copies, "free": many(100, 50)}, measures=["ums", "self_bleu"], words=False)
    assert "Hesitation is higher in copies than in free" in findings(result)
    assert "(Self-BLEU) is higher in copies than in free" in findings(result)
    assert result.differences["against_observations"] == [50, 30]
    single = wl.compare([drawn(0, 3000, um=300), drawn(1, 3000)], measures="ums")
    assert single.differences["differs"] == [True]


def test_the_older_jobs_give_the_same_answer():
    plain, varied = drawn(0, 4000, 1.3), drawn(1, 9000, 0.9)
    asked = wl.compare([plain, varied], measures="mattr").differences["difference"][0]
    analyses = wl.analyze([plain, varied], parts="diversity", shuffles=0)
    assert asked in analyses.comparison.differences["difference"] and len(analyses.to_dict()["texts"]) == 2
    scored = wl.compare_texts(plain, varied, shuffles=2)
    assert scored.second["types"] == np.mean([len(set(varied.tokens()[at : at + 4000])) for at in (0, 4000)])
    assert scored.deviations["types"] > 0 and scored.first["reciprocity"].shuffled is not None
    wl.plot(scored)
    assert " is higher in text1 than in text0" in findings(
        scored
    ) and "Distinct words (with marks) is lower" not in findings(scored)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"against": "c"}, "names no group; choose from a, b"),
        ({"length": 5000}, "no document has 5,000 words"),
        ({"measures": "words"}, "is a size"),
        ({"paired_by": "prompt"}, "no column 'prompt'"),
        ({"nested_in": [1]}, "a value for each of the 2 documents"),
        ({"trend": ["early", "late"]}, "needs numbers or dates"),
        ({"trend": ["1,5", "2"]}, "decimal point"),
        ({"turbulence": -1}, "turbulence must"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(wl.InputError, match=message):
        wl.compare({"a": drawn(0), "b": drawn(1)}, **options)


@pytest.mark.parametrize(
    "groups",
    [{}, [], 3, {"a": []}, {"a": drawn(0)}, {"a": drawn(0), "b": "two words"}, [drawn(0), wl.Text.from_tokens([])]],
)
def test_nothing_to_compare(groups):
    with pytest.raises(wl.InputError):
        wl.compare(groups)


@pytest.mark.parametrize(
    "sizes", [[[1], [1]], [[3, 0], [5, 900]], [[2, 2], [2, 2], [40]], [[50]] * 9, [[300] * 3, [9000]]]
)
@pytest.mark.parametrize("length", ["equal", "whole", 2])
def test_tiny_and_odd_groups_give_a_page(sizes, length, tmp_path):
    groups = {f"<g{at}>": [drawn(at + size, size) for size in own] for at, own in enumerate(sizes)}
    result = wl.compare(groups, length=1 if length == 2 and sizes[0] == [1] else length, measures="mattr,yule_k,alpha")
    assert repr(result) and json.loads(result.to_json())["result"] == "comparison"
    for name in ("page.html", "tables.xlsx"):
        wl.save(result, tmp_path / name)
    assert "<g0>" not in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_workers_change_nothing():
    groups = {"a": many(0, 4, 40_000), "b": drawn(9, 90_000)}
    assert wl.compare(groups, workers=1).to_json() == wl.compare(groups, workers=2).to_json()


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = authors_corpus()
    for text, row in zip(corpus, corpus.metadata.to_dicts(), strict=True):
        path = tmp_path / "shelf" / row["side"] / row["author"] / f"{text.origin.name}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(" ".join(text.tokens()), encoding="utf-8")
    rows = (f"text{number};{1900 + number};{'xy'[number % 2]}" for number in range(36))
    (tmp_path / "facts.csv").write_text("\r\n".join(["File;Year;Kind", *rows]), encoding="utf-16")


@pytest.mark.parametrize(
    ("arguments", "groups", "observation"),
    [
        ("shelf", ["a", "b"], "folder"),
        ("shelf/b shelf/a/", ["b", "a"], "folder"),
        ("shelf/a/p shelf/b/t/text24.txt --against shelf/a/p", ["p", "text24.txt"], "document"),
        ("shelf/a shelf/b --metadata facts.csv --group-by kind", ["x", "y"], "document"),
        ("shelf/a shelf/b --metadata facts.csv --trend year --nested-in none --language en,fr", ["a", "b"], "document"),
    ],
)
def test_the_command(run, shelf, arguments, groups, observation):
    status, printed, _ = run("compare", *arguments.split(), "--measures", "mattr", "--window", 20, "--json")
    result = json.loads(printed)
    assert (status, [row["group"] for row in result["groups"]], result["observation"]) == (0, groups, observation)
    assert len(result["differences"]) == 1 and result["keywords"] and result["settings"]["window"] == 20
    assert bool(result["trends"]) == ("--trend" in arguments) == any("languages" in note for note in result["notes"])


def test_the_command_opens_with_its_findings_and_names_flags(run, shelf):
    assert "is higher in p than in u" in run("compare", "shelf/a/p", "shelf/b/u", "--measures", "mattr")[1]
    assert "--against z names no group" in run("compare", "shelf", "--against", "z")[2]
    assert run("compare", "shelf/a", "nowhere")[0] == 1


def test_documents_without_groups_claim_no_measures(prose):
    words = prose.split()
    result = wl.compare(wl.read_corpus([" ".join(words[at * 80 :][:80]) for at in range(6)]))
    assert result.notes == ("No measure is compared, as the documents have neither two groups nor a trend.",)
    assert not any("stretch" in note for note in result.recipe.choices)
    assert any("Burrows' Delta" in method for part in sections(result) for method in part.methods)
