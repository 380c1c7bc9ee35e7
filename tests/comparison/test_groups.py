from itertools import combinations

import numpy as np
import pytest
from scipy import stats

import wordlaws as wl
from wordlaws.comparison.significance.differences import Mean
from wordlaws.comparison.significance.resampling import assignments
from wordlaws.comparison.significance.verdicts import false_discovery_rates, holm


def test_agrees_with_scipy():
    first, second = np.array([3.1, 4.5, 2.2, 5.0, 4.1]), np.array([1.0, 2.9, 0.4, 3.3, 1.1, 2.0])
    groups = ["a"] * 6 + ["b"] * 6
    row = wl.compare_groups({"x": [np.nan, *first, *second]}, groups).differences.to_dicts()[0]
    welch = stats.ttest_ind(first, second, equal_var=False)
    exact = stats.permutation_test(
        (first, second),
        lambda a, b: abs(stats.ttest_ind(a, b, equal_var=False).statistic),
        alternative="greater",
    )
    assert (row["low"], row["high"]) == pytest.approx(tuple(welch.confidence_interval()), abs=0.05)
    assert row["p_value"] == pytest.approx(exact.pvalue)
    assert row["auc"] == pytest.approx(stats.mannwhitneyu(first, second).statistic / 30)
    pooled = np.sqrt((4 * first.var(ddof=1) + 5 * second.var(ddof=1)) / 9)
    assert row["hedges_g"] == pytest.approx((first.mean() - second.mean()) / pooled * 32 / 35)


def test_p_values_are_uniform_under_the_null():
    values = np.random.default_rng(0).normal(size=(400, 30))
    table = wl.compare_groups(dict(enumerate(values)), ["a"] * 10 + ["b"] * 20, permutations=999).differences
    assert stats.kstest(table["p_value"], "uniform").pvalue > 0.01
    assert not any(table["differs"])


def test_one_document_cannot_be_significant():
    comparison = wl.compare_groups({"x": [9, 1, 2, 3], "same": [1, 1, 1, 1]}, list("abbb"))
    assert comparison.differences["p_value"] == [0.25, 1.0]


@pytest.mark.parametrize(
    ("groups", "against", "rows"), [(7, None, 21), (30, None, 435), (31, None, 31), (31, "each", 465)]
)
def test_groups_are_paired_as_far_as_they_can_be(groups, against, rows):
    comparison = wl.compare_groups({"x": np.arange(3 * groups)}, np.arange(3 * groups) // 3, against=against)
    assert len(comparison.differences) == rows


def test_a_group_that_is_called_rest_is_that_group():
    comparison = wl.compare_groups({"x": range(6)}, ["a", "a", "rest", "rest", "b", "b"], against="rest")
    assert comparison.differences["against"] == ["rest", "rest"]


def test_a_single_text_is_no_surer_than_the_rest_are_alike():
    others = np.random.default_rng(0).normal(size=40)
    alone = {"x": {"one": Mean(1, 1.5, 1e-6, 7)}}
    result = wl.compare_groups({"x": [1.5, *others]}, ["one", *"ab" * 20], against="rest", alone=alone)
    row = result.differences.to_dicts()[0]
    assert row["high"] - row["difference"] == pytest.approx(
        stats.t.ppf(0.975, 39) * others.std(ddof=1) * np.sqrt(41 / 40), rel=1e-3
    )
    assert row["p_value"] > 0.05


def test_each_group_can_be_set_against_the_rest():
    comparison = wl.compare_groups({"x": np.arange(21)}, list("aaabbbcccdddeeefffggg"), against="rest")
    assert comparison.differences["against"] == ["all others"] * 7
    first, rest = np.arange(3), np.arange(3, 21)
    tests = (stats.ttest_ind(first, rest, equal_var=equal).pvalue for equal in (False, True))
    row = comparison.differences.to_dicts()[0]
    assert (row["difference"], row["auc"], row["p_value"]) == pytest.approx((-10.5, 0, max(tests)))


def test_a_large_corpus_can_show_a_difference():
    values = np.random.default_rng(0).normal(size=12_000) + 15 * (np.arange(12_000) < 2000)
    differences = wl.compare_groups({"x": values}, np.repeat(list("abcdef"), 2000).tolist()).differences
    assert [row["p_adjusted"] < 1e-9 for row in differences.to_dicts()] == [True] * 5 + [False] * 10
    assert repr(differences).count("< 1e-300") == 5


@pytest.mark.parametrize("sizes", [(2, 2), (3, 3), (1, 90), (4, 9), (10, 200), (40, 60), (5, 5, 5), (3,) * 8])
def test_verdict_interval_and_p_value_never_disagree(sizes):
    random, groups = np.random.default_rng(1), np.repeat(np.arange(len(sizes)), sizes)
    figures = {n: random.lognormal(size=len(groups)) + (groups == 0) * 1.4**n / 20 for n in range(24)}
    figures |= {f"whole {n}": random.integers(2, size=len(groups)) + n * (groups == 0) for n in range(3)}
    for chosen in [figures, *({name: values} for name, values in figures.items())]:
        result = wl.compare_groups(chosen, groups, permutations=999)
        for row in result.differences.to_dicts():
            leaves_out_zero = row["low"] is not None and (row["low"] > 0 or row["high"] < 0)
            assert leaves_out_zero == (row["p_value"] is not None and row["p_value"] < 0.05)
            assert row["differs"] == (row["p_adjusted"] is not None and row["p_adjusted"] < 0.05)
            assert leaves_out_zero or not row["differs"]
            overall = [each["differs"] for each in result.overall.to_dicts() if each["figure"] == row["figure"]]
            assert all(overall) or not row["differs"]


@pytest.mark.parametrize("sizes", [(4, 4), (10, 490), (35, 465), (20, 20, 20), (3,) * 10])
def test_skewed_figures_rarely_differ_by_chance(sizes):
    random, groups = np.random.default_rng(2), np.repeat(np.arange(len(sizes)), sizes)
    false = 0
    for _ in range(100):
        result = wl.compare_groups(dict(enumerate(random.gamma(3, size=(5, len(groups))))), groups, permutations=499)
        false += any(result.differences["differs"] + result.overall["differs"])
    assert false <= 9


def test_small_groups_far_apart_differ_although_their_permutations_run_out():
    values = np.random.default_rng(0).normal(size=(15, 8)) + 20 * (np.arange(8) < 4)
    rows = wl.compare_groups(dict(enumerate(values)), list("aaaabbbb")).differences.to_dicts()
    assert all(row["differs"] and row["low"] > 0 and row["hedges_g"] > 0 and row["auc"] == 1 for row in rows)


def alike_figures(random, documents, figures=12):
    """Figures that share most of their variance."""
    return random.normal(size=documents) + random.normal(size=(figures, documents)) / 2


def test_the_adjustment_is_a_plain_step_down_on_all_permutations():
    values = alike_figures(np.random.default_rng(3), 12, 5) + np.outer([2.2, 1.8, 1, 0, 0], np.arange(12) < 6)
    found = wl.compare_groups(dict(enumerate(values)), np.arange(12) < 6).differences
    splits = np.array([np.isin(range(12), members) for members in combinations(range(12), 6)])
    t = np.abs(
        [stats.ttest_ind(values[:, side], values[:, ~side], axis=1, equal_var=False).statistic for side in splits]
    )
    order, expected = np.argsort(-t[0]), np.empty(5)
    steps = [np.mean(t[:, order[at:]].max(axis=1) >= t[0, order[at]] - 1e-9) for at in range(5)]
    expected[order] = np.maximum.accumulate(steps)
    corrected = holm(np.array(found["p_value"]))
    assert found["p_adjusted"] == pytest.approx(np.minimum(expected, corrected))
    assert (expected < corrected - 0.01).any()


@pytest.mark.parametrize(("size", "paired"), [(5, False), (50, False), (10, True), (50, True)])
def test_alike_figures_gain_power_and_keep_their_level(size, paired):
    random, groups, items = np.random.default_rng(0), np.arange(2 * size) < size, np.arange(2 * size) % size
    found = np.zeros(3)
    for _ in range(200):
        values = alike_figures(random, 2 * size)
        null, real = (
            wl.compare_groups(
                dict(enumerate(values + shift * groups)), groups, paired_by=items if paired else None
            ).differences
            for shift in (0, 3.5 / np.sqrt(size))
        )
        found += any(null["differs"]), any(real["differs"]), holm(np.array(real["p_value"])).min() < 0.05
    assert found[0] <= 16 and found[1] >= found[2] + 10


def test_every_interval_is_a_plain_95_percent_one():
    values = np.random.default_rng(0).normal(size=(20, 80))
    found = wl.compare_groups(dict(enumerate(values)), np.arange(80) < 40).differences
    peer = stats.ttest_ind(values[:, :40], values[:, 40:], axis=1, equal_var=False).confidence_interval()
    assert (found["low"], found["high"]) == (pytest.approx(peer.low), pytest.approx(peer.high))


def test_random_assignments_are_uniform():
    rows = assignments(30, 4, 20_000, 0)[1:]
    assert (np.diff(np.sort(rows), axis=1) > 0).all()
    assert stats.chisquare(np.bincount(rows.ravel())).pvalue > 0.01


def test_a_reference_group_and_the_order_given():
    result = wl.compare_groups({"x": [5, 6, 1, 2, 3, 4, 99]}, [*"zzmmaa", None], against="M")
    assert result.groups["group"] == ["z", "m", "a"]
    assert [row[1:4] for row in result.differences.rows()] == [("z", "m", 4), ("a", "m", 2)]
    with pytest.raises(wl.InputError, match="names no group; choose from z"):
        wl.compare_groups({"x": [1, 2]}, ["z", "m"], against="q")


def test_a_nest_is_one_observation():
    random, books = np.random.default_rng(0), np.repeat(np.arange(80), 5)
    values = random.normal(size=80)[books] + random.normal(size=400) / 10
    nested = wl.compare_groups({"x": values}, books < 40, nested_in=books)
    means = wl.compare_groups({"x": values.reshape(80, 5).mean(axis=1)}, np.arange(80) < 40)
    assert nested.differences.to_dicts() == [pytest.approx(means.differences.to_dicts()[0])]
    assert (nested.groups["documents"], nested.groups["observations"]) == ([200, 200], [40, 40])


def test_pairs_agree_with_scipy_in_any_order_and_leave_out_lone_items():
    random = np.random.default_rng(0)
    first = 10 * random.normal(size=12)
    second, order = first - 1 + random.normal(size=12) / 2, random.permutation(12)
    items = [*range(12), *order, 99]
    result = wl.compare_groups({"x": [*first, *second[order], 1e6]}, ["a"] * 12 + ["b"] * 13, paired_by=items)
    [row], peer = result.differences.to_dicts(), stats.ttest_rel(first, second)
    assert (row["p_value"], row["low"], row["high"]) == pytest.approx((peer.pvalue, *peer.confidence_interval()))
    assert (row["observations"], row["differs"]) == (12, True)


def test_the_overall_test():
    random, groups = np.random.default_rng(0), np.repeat(np.arange(10), 3)
    values = {"real": 3 * random.normal(size=10)[groups] + random.normal(size=30), "noise": random.normal(size=30)}
    real, noise = wl.compare_groups(values, groups).overall.to_dicts()
    assert (real["differs"], noise["differs"]) == (True, False)
    f = stats.f_oneway(*values["real"].reshape(10, 3))
    assert real["eta_squared"] == pytest.approx(9 * f.statistic / (9 * f.statistic + 20))
    assert real["p_value"] >= f.pvalue
    items = np.tile(np.arange(10), 3)
    hidden = {"x": 50 * random.normal(size=10)[items] + np.arange(30) // 10 + random.normal(size=30) / 3}
    for paired_by, differs in ((None, False), (items, True)):
        assert wl.compare_groups(hidden, np.arange(30) // 10, paired_by=paired_by).overall["differs"] == [differs]


def test_a_figure_that_one_group_often_lacks_gets_no_verdict():
    values = np.random.default_rng(0).normal(size=200) + 3 * (np.arange(200) < 100)
    [row] = wl.compare_groups({"x": np.where(values > 3, np.nan, values)}, np.arange(200) < 100).differences.to_dicts()
    assert (row["differs"], row["low"], row["p_value"]) == (False, None, None)
    assert "biases" in row["untested"]


def test_false_discovery_rates_agree_with_scipy():
    p_values = np.random.default_rng(0).random(50) ** 3
    rates = false_discovery_rates(np.append(p_values, np.nan))
    assert rates[:-1] == pytest.approx(stats.false_discovery_control(p_values))
