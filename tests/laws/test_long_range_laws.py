import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import stats

import wordlaws as wl
from wordlaws.laws.abbreviation import abbreviation
from wordlaws.laws.burstiness import burstiness, weibull_shapes
from wordlaws.laws.information import expected_times_log, word_information
from wordlaws.laws.rare_words import rare_types, rare_word_correlation
from wordlaws.laws.taylor import taylor_law
from wordlaws.studies.text import long_range


@pytest.fixture(scope="module")
def topical():
    """Zipf words and commas, in which "kraken" fills one stretch and new words crowd into every other one."""
    random = np.random.default_rng(1)
    tokens = [f"w{rank}" if rank != 2 else "," for rank in random.zipf(1.4, 30_000).clip(max=10**6)]
    for position in random.integers(6000, 9000, 400):
        tokens[position] = "kraken"
    for position in random.integers(0, 30_000, 3000):
        if position // 500 % 2:
            tokens[position] = f"rare{position}"
    return wl.Text.from_tokens(tokens)


def counts_by_part(ids, length, types):
    starts = range(0, len(ids) - length + 1, length)
    return np.array([np.bincount(ids[start : start + length], minlength=types) for start in starts])


@pytest.mark.parametrize(("window", "used"), [(5620, 3000), (700, 700)])
def test_taylor_matches_a_table_of_counts(topical, window, used):
    table = counts_by_part(topical.ids, used, len(topical.vocabulary))
    varies = table.std(axis=0) > 0
    slope = np.polyfit(np.log(table.mean(axis=0)[varies]), np.log(table.std(axis=0)[varies]), 1)[0]
    law = taylor_law(topical, window=window)
    assert (law.window, law.exponent) == (used, pytest.approx(slope))


def test_weibull_shapes_match_scipy_and_the_truth():
    random = np.random.default_rng(0)
    truths = [0.3, 0.8, 1, 6]
    samples = [50 * random.weibull(shape, 2000) for shape in truths] + [np.r_[np.ones(120), 1e6]]
    found = weibull_shapes(np.concatenate(samples), np.array(list(map(len, samples))))
    assert found == pytest.approx([stats.weibull_min.fit(each, floc=0)[0] for each in samples], rel=1e-3)
    assert found[:4] == pytest.approx(truths, rel=0.06)


@given(st.lists(st.integers(1, 10**7), min_size=2, max_size=40).filter(lambda gaps: len(set(gaps)) > 1))
def test_weibull_shape_solves_the_likelihood_equation(gaps):
    logs = np.log(gaps) - np.log(max(gaps))
    (shape,) = weibull_shapes(np.array(gaps, float), np.array([len(gaps)]))
    assert 1 / shape == pytest.approx(np.average(logs, weights=np.exp(shape * logs)) - logs.mean(), rel=1e-3)


def test_burstiness_counts_gaps_in_words(topical):
    words, law = np.array(topical.words().tokens()), burstiness(topical)
    names = [topical.vocabulary[index] for index in law.types]
    assert set(names) == {word for word, count in topical.counts().items() if count >= 100}
    for name, shape in zip(names[:5], law.shapes, strict=False):
        gaps = np.diff(np.flatnonzero(words == name))
        assert shape == pytest.approx(stats.weibull_min.fit(gaps, floc=0)[0], rel=1e-3)


def test_rare_words_are_the_rarest_sixteenth(topical):
    words = topical.words()
    counts = topical.frequencies() * topical.is_word
    is_rare = rare_types(counts)
    assert counts[is_rare].max() <= counts[~is_rare].min()
    assert counts[is_rare].sum() == pytest.approx(len(words) / 16, abs=int(counts[~is_rare].min()))
    gaps = np.diff(np.flatnonzero(is_rare[topical.ids[topical.is_word[topical.ids]]]))
    plain = np.corrcoef(gaps[:-1], gaps[1:])[0, 1]
    assert rare_word_correlation(topical).autocorrelation == pytest.approx(plain, abs=2e-3)


def test_ties_among_rare_words_make_no_trend():
    random = np.random.default_rng(2)
    tokens = [str(position) if random.random() < 0.3 else "a" for position in range(60_000)]
    text = wl.Text.from_tokens(tokens)
    rare = np.flatnonzero(rare_types(text.frequencies())[text.ids])
    assert np.median(rare) == pytest.approx(30_000, rel=0.1)
    assert abs(rare_word_correlation(text).autocorrelation) < 0.05


@pytest.mark.parametrize(("length", "total"), [(1, 10), (5, 10), (20, 100_000), (50_000, 100_000)])
def test_expectation_is_hypergeometric(length, total):
    uses = np.unique([0, 1, 2, 7, total // 10, total - 1, total])
    counts = np.arange(1, length + 1)
    exact = [np.exp(stats.hypergeom.logpmf(counts, total, each, length)) @ (counts * np.log2(counts)) for each in uses]
    assert expected_times_log(uses, length, total) == pytest.approx(exact, rel=1e-7, abs=1e-12)


def test_information_matches_entropies_over_shuffles(topical):
    ids, random = topical.ids[topical.is_word[topical.ids]], np.random.default_rng(0)
    ids = ids[: len(ids) // 1000 * 1000]

    def weighted_entropy(order):
        table = counts_by_part(order, 1000, len(topical.vocabulary))
        table = table[:, table.any(axis=0)]
        return table.sum(axis=0) @ stats.entropy(table, base=2) / len(order)

    expected = np.mean([weighted_entropy(random.permutation(ids)) for _ in range(20)])
    assert word_information(topical, scale=1000).bits == pytest.approx(expected - weighted_entropy(ids), abs=1e-3)


def test_abbreviation_matches_spearman():
    random = np.random.default_rng(3)
    text = wl.Text.from_tokens([*map(str, random.zipf(1.3, 5000)), "--", "--"])
    words, counts = zip(*text.counts().items(), strict=True)
    lengths, law = list(map(len, words)), abbreviation(text)
    assert law.correlation == pytest.approx(stats.spearmanr(counts, lengths).statistic)
    assert law.mean_length == pytest.approx(np.average(lengths, weights=counts))


def test_abbreviation_baselines_are_exact(monkeypatch):
    monkeypatch.setattr("wordlaws.laws.abbreviation._FEWEST_TYPES", 2)
    counts = {"a": 9, "of": 4, "to": 4, "whale": 2, "harpoon": 1}
    law = abbreviation(wl.Text.from_tokens([word for word, count in counts.items() for _ in range(count)]))
    deals, weights = list(permutations(map(len, counts))), list(counts.values())
    for figure, values in (
        (law.mean_length, np.average(deals, axis=1, weights=weights)),
        (law.correlation, [stats.spearmanr(deal, weights).statistic for deal in deals]),
    ):
        assert (figure.shuffled, figure.shuffled_sd) == pytest.approx((np.mean(values), np.std(values)))


def test_study_finds_the_planted_structure(topical):
    study = wl.study_long_range(topical, workers=1)
    assert study.keywords["word"][0] == "kraken"
    assert "," not in study.keywords["word"] + study.bursty_words["word"]
    assert study.autocorrelation > 4 * study.autocorrelation.shuffled_sd
    assert study.taylor.shuffled == pytest.approx(0.5, abs=0.02)
    assert study.information.shuffled == pytest.approx(0, abs=0.003)
    assert study.to_json() == wl.study_long_range(topical, workers=3).to_json()
    assert len(wl.plot(study)) == 6


def test_shuffled_text_has_no_scale_and_no_keywords(topical):
    study = wl.study_long_range(topical.shuffled(rng=0))
    assert study.information_scale.missing
    assert not len(study.keywords)


def test_a_long_text_is_cut_and_says_so(topical, monkeypatch):
    monkeypatch.setattr(long_range, "MOST_TOKENS", 5000)
    study = wl.study_long_range(topical, shuffles=0)
    assert study.taylor == taylor_law(topical.head(5000)).exponent
    assert "first 5,000 of 30,000" in study.notes[0]


@pytest.mark.parametrize("string", ["", "a", "a " * 1000, "a b c " * 500, ". , " * 300])
def test_degenerate_texts_have_missing_figures(string, tmp_path):
    study = wl.study_long_range(wl.Text.from_tokens(string.split()), shuffles=3)
    assert json.loads(study.to_json())["autocorrelation_missing"]
    wl.save(study, tmp_path / "page.html")
    assert "Long-range laws" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_moby_dick(data):
    study = wl.study_long_range(wl.read(data / "books" / "moby_dick.txt"), shuffles=5)
    assert {"whale", "ahab"} <= set(study.keywords["word"][:10])
    assert study.burstiness < 0.9 < study.burstiness.shuffled < 1.05
    assert abs(study.autocorrelation.shuffled) < 0.015 < study.autocorrelation
    assert study.abbreviation < -0.2
