"""The quicker ways of very long texts, beside the plain ones. The limits are lowered, so that a book counts as one."""

import threading
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

import wordlaws as wl
from wordlaws.core.parallel import map_from_both_ends
from wordlaws.laws import lengths, repetition
from wordlaws.measures import Subject, engine, subject as subjects
from wordlaws.report.page import sections
from wordlaws.studies.text import analysis
from wordlaws.studies.text.breaks import Cuts
from wordlaws.text import text as texts
from wordlaws.text.ids import swapped

SLOW_BASELINES = {"undirected_clustering", "repeated_trigrams", "repeated_4grams"}


@pytest.fixture(scope="module")
def text(prose):
    return wl.Text.from_string(prose)


@pytest.fixture
def lower_limits(monkeypatch, text):
    def lower():
        for module in (analysis, lengths, texts):
            monkeypatch.setattr(module, "VERY_LONG", len(text) - 1)
        for module in (analysis, engine):
            monkeypatch.setattr(module, "ONE_SHUFFLE_BEYOND", len(text) - 1)
        monkeypatch.setattr(engine, "_TOKENS_SHUFFLED", 0)
        monkeypatch.setattr(lengths, "_MOST_GROUPS", 500)
        monkeypatch.setattr(repetition, "_TOKENS_SORTED_WHOLE", 0)
        monkeypatch.setattr(subjects, "_TOKENS_KEPT", 0)

    return lower


def test_swapping_gives_every_order_alike(monkeypatch):
    monkeypatch.setattr("wordlaws.text.ids._SWAPS_PER_DRAW", 3)
    random = np.random.default_rng(0)
    orders = Counter(tuple(swapped(np.arange(4, dtype=np.int32), random).tolist()) for _ in range(12_000))
    assert set(orders) == set(permutations(range(4)))
    assert stats.chisquare(list(orders.values())).pvalue > 0.001


@pytest.mark.parametrize("length", [3, 4, 5])
@pytest.mark.parametrize("types", [2, 7, 200])
def test_runs_filed_by_their_first_token_repeat_as_in_a_set(lower_limits, length, types):
    lower_limits()
    ids = [*np.random.default_rng(types).zipf(1.5, 3000) % types, types]  # the last type starts no run
    runs = [tuple(ids[at : at + length]) for at in range(len(ids) - length + 1)]
    assert repetition.repeated_runs(wl.Text.from_ids(ids), length) == (len(runs) - len(set(runs))) / len(runs)


def test_the_counts_without_a_block_need_no_copy(lower_limits, text):
    lower_limits()
    subject = Subject.of(text)
    for block in range(subject.blocks()):
        assert np.array_equal(subject.frequencies_without(block), subject.without(block, 1).frequencies())


def test_the_strength_of_a_cut_is_the_mean_square_of_its_changes():
    cuts = Cuts((np.random.default_rng(0).zipf(1.2, 30_000) % 2000).astype(np.int32))
    for pair, cut in np.ndindex(cuts.strengths.shape):
        assert cuts.strengths[pair, cut] == pytest.approx(
            np.mean(cuts._changes(cuts.starts[pair, cut], cuts.places[cut], cuts.stops[pair, cut]) ** 2), rel=1e-12
        )


@pytest.mark.parametrize("draw", [lengths.shuffled_fluctuations, lengths.curves_at_random])
def test_the_baselines_of_length_keep_their_mean_and_spread(monkeypatch, draw):
    words = np.random.default_rng(0).lognormal(2, 0.9, 20_000).astype(int) + 1
    sentences = (" ".join("la," if at % 7 == 3 else "la" for at in range(count)) + "." for count in words)
    text = wl.Text.from_string(" ".join(sentences))
    monkeypatch.setattr(lengths, "DRAWS", 400)
    plain = draw(Subject.of(text))
    monkeypatch.setattr(lengths, "VERY_LONG", 0)
    monkeypatch.setattr(lengths, "_MOST_GROUPS", 5000)
    quick = draw(Subject.of(text, rng=1))
    (mean, spread), (quick_mean, quick_spread) = map(lengths._baseline, (plain, quick))
    assert quick_mean == pytest.approx(mean, abs=spread / 4) and quick_spread == pytest.approx(spread, rel=0.15)
    heights = [np.mean([curve.y[:8] for curve in curves], axis=0) for curves in (plain, quick)]
    assert heights[1] == pytest.approx(heights[0], rel=0.02)


def test_a_very_long_text_keeps_its_values_and_says_what_differs(lower_limits, text):
    usual = wl.analyze(text, replicates=20, intervals=False)
    lower_limits()
    alone, beside = (wl.analyze(text, replicates=20, workers=workers) for workers in (1, 2))
    assert alone.to_json() == beside.to_json() and list(beside.parts()) == list(usual.parts())
    same = [name for name in usual.measures if name not in usual.cohesion.estimates]
    np.testing.assert_array_equal(*([each.measures[name] for name in same] for each in (usual, beside)))
    lost = {name for name in same if beside.measures[name].shuffled is None and usual.measures[name].shuffled}
    assert lost == SLOW_BASELINES
    assert beside.network.settings["shuffles"] == 1 and beside.diversity.mattr.shuffled_sd is None
    assert beside.diversity.mattr.shuffled == pytest.approx(usual.diversity.mattr.shuffled, abs=0.01)
    assert not usual.notes and len(beside.notes) == 5
    assert "intervals only with `intervals=True`" in beside.notes[1]
    assert "shuffled only once" in beside.notes[3] and "a baseline only if shuffles" in beside.notes[4]


def test_shuffles_that_are_asked_for_give_every_baseline(lower_limits, text):
    lower_limits()
    found = wl.analyze(text, parts=["network"], shuffles=2, replicates=0, intervals=True)
    assert not found.notes and all(found.measures[name].shuffled_sd is not None for name in SLOW_BASELINES)


def test_mapping_from_both_ends_does_each_item_once_and_passes_errors_on():
    done, is_last_done = [], threading.Event()

    def square(number):
        if number == 0:
            assert is_last_done.wait(30)
        done.append(number)
        is_last_done.set()
        return number**2

    assert map_from_both_ends(square, range(5)) == [0, 1, 4, 9, 16] and sorted(done) == [0, 1, 2, 3, 4]
    with pytest.raises(ZeroDivisionError):
        map_from_both_ends(lambda number: 1 / number, [1, 0])


def test_fewer_scales_find_nearly_the_same_information(monkeypatch, text):
    usual = wl.word_information(text)
    monkeypatch.setattr("wordlaws.laws.information.VERY_LONG", 0)
    quick = wl.word_information(text)
    assert 3 * len(quick.scales) < len(usual.scales) and quick.bits == pytest.approx(usual.bits, rel=0.05)


def test_the_page_names_each_cut_and_no_interval_that_it_lacks(monkeypatch, lower_limits, text):
    def said(result):
        parts = sections(result)
        return " ".join(line for part in parts for line in (*part.lede, *part.methods, *part.findings, *part.text))

    of_intervals = ("come from a jackknife", "its interval to leave out", "captures a measure")
    of_cuts = ("long-range laws use the first", "entropy rate uses the first", "that value is of its opening")
    usual = said(wl.analyze(text, replicates=20))
    assert all(each in usual for each in of_intervals) and not any(each in usual for each in of_cuts)
    lower_limits()
    monkeypatch.setattr(analysis, "MOST_WORDS", 1000)
    monkeypatch.setattr("wordlaws.studies.text.long_range.MOST_TOKENS", len(text) // 2)
    cut = wl.analyze(text, replicates=20, shuffles=2)
    assert all(each in said(cut) for each in of_cuts) and not any(each in said(cut) for each in of_intervals)
    assert "long-range laws use the first" in cut.notes[0]
