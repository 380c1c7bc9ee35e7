"""Keywords, the test of the whole vocabulary, and Delta."""

import numpy as np
import pytest
from comparison.texts import by_word, drawn, findings, key_words, many
from scipy import stats

import wordlaws as wl
from wordlaws.comparison.held import gather
from wordlaws.comparison.keywords import keywords
from wordlaws.comparison.plan import Asked, plan_for
from wordlaws.comparison.word_counts import WordCounts


def test_q_values_have_storeys_factor():
    table = wl.compare({"a": many(0, 20, 2000, 0.9), "b": many(20, 20, 2000, 1.2)}, measures="mattr").keywords
    is_tested = np.isfinite(table["p_value"])
    p = table["p_value"][is_tested]
    alike = 2 * (1 + (p > 0.5).sum()) / len(p)
    assert 0.1 < alike < 0.9
    assert table["q_value"][is_tested] == pytest.approx(np.maximum(alike * stats.false_discovery_control(p), p))


@pytest.mark.parametrize(("uses", "is_key"), [(3, False), (30, True)])
def test_a_handful_of_uses_makes_no_keyword(uses, is_key):
    result = wl.compare({"a": many(0, 3, 600, tick=uses), "b": many(3, 3, 600 + uses)}, measures="mattr")
    assert ("tick" in key_words(result)) == is_key
    assert (by_word(result.keywords)["tick"]["p_value"] is None) != is_key


@pytest.mark.parametrize("size", [2, 3])
def test_tiny_groups_of_real_essays_seldom_have_keywords(data, size):
    essays, found = wl.read_corpus(data / "generated" / "essays.jsonl.gz").filter(source="human"), 0
    for seed in range(20):
        dealt = np.random.default_rng(seed).permutation(len(essays))[: 15 * size].reshape(-1, size)
        groups = {str(at): essays[members] for at, members in enumerate(dealt)}
        found += bool(key_words(wl.compare(groups, measures="yule_k", shuffles=0)))
    assert found <= 2


def test_an_author_with_one_book_is_judged_like_the_others():
    groups = {"one": [drawn(0, 20_000, tick=200)], "three": many(1, 3, 20_000), "four": many(4, 4, 20_000)}
    result = wl.compare(groups, measures="mattr")
    assert (result.word_observations, key_words(result)) == ({"one": 1, "three": 3, "four": 4}, set())
    assert "their words to be tested: one." in result.notes[-1]
    del groups["four"]
    assert key_words(wl.compare(groups, measures="mattr")) == {"tick"}


def test_a_word_that_a_text_lacks_is_not_used_more_in_it():
    reference = wl.Text.from_counts({"w0": 900_000, "w1": 100_000, "sluice": 8})
    assert by_word(wl.compare([drawn(0), reference], measures="yule_k").keywords)["sluice"]["log_ratio"] < 0


def vocabularies_differ(first, second, **options):
    return wl.compare({"a": first, "b": second}, measures="yule_k", shuffles=0, **options).divergences["differs"][0]


@pytest.mark.parametrize(("sizes", "words"), [((12, 12), (500, 500)), ((5, 30), (500, 500)), ((15, 15), (200, 1500))])
def test_one_source_seldom_has_two_vocabularies(sizes, words):
    trials = (
        vocabularies_differ(many(100 * at, sizes[0], words[0]), many(100 * at + 50, sizes[1], words[1]))
        for at in range(300)
    )
    assert sum(trials) <= 30


def test_vocabularies_can_differ_where_no_word_does():
    def with_habits(texts, words):
        random = np.random.default_rng(len(words))
        return [wl.Text.from_tokens([*text.tokens(), *random.choice(words, 50)]) for text in texts]

    first, second = [f"x{number}" for number in range(100)], [f"y{number}" for number in range(100)]
    groups = {"a": with_habits(many(0, 20), first * 2 + second), "b": with_habits(many(20, 20), first + second * 3)}
    result = wl.compare(groups, measures="yule_k")
    assert result.divergences["differs"] == [True] and len(key_words(result)) <= 1
    assert "the vocabularies of a and b differ by more than chance" in findings(result)
    alike = wl.compare({"a": many(0, 20), "b": many(20, 20)}, measures="yule_k")
    assert "the vocabularies of a and b do not differ by more than chance" in findings(alike)


def rewritten(texts, **planted):
    return [
        wl.Text.from_tokens(text.tokens() + [word for word, uses in planted.items() for _ in range(uses)])
        for text in texts
    ]


def test_paired_vocabularies_are_tested_within_items():
    first = [drawn(seed, slope=0.7 + seed / 20) for seed in range(12)]
    assert vocabularies_differ(first, rewritten(first, um=2), paired_by=[*range(12)] * 2)
    assert not vocabularies_differ(first, rewritten(first, um=2))


def test_partners_are_not_each_others_nearest():
    groups = {"a": many(0, 6), "b": rewritten(many(0, 6), um=1)}
    for paired_by, partners in ((None, 12), ([*range(6)] * 2, 0)):
        distances = wl.compare(groups, measures="mattr", paired_by=paired_by).distances
        for name in ("cosine_nearest", "burrows_nearest"):
            nearest = np.array([distances.names.index(each) for each in distances.neighbours[name]])
            assert np.count_nonzero(nearest % 6 == np.arange(12) % 6) == partners


def test_keywords_take_few_bytes_for_each_word_of_each_document(peak_bytes):
    held = gather({"a": many(0, 300), "b": many(300, 300)})
    design = plan_for(held, Asked(), 0, held.groups).design

    def search():
        counts = WordCounts.of(held, design, held.words > 0)
        keywords(held.vocabulary, counts, design, design.pairs)
        return counts.counts.nnz

    cells = search()
    assert peak_bytes(search) < 70 * cells


def test_delta_shows_columns_of_groups_only_if_there_are_groups():
    for given, has_groups in ((many(0, 6), False), ({"a": many(0, 3), "b": many(3, 3)}, True)):
        [shown] = wl.compare(given if has_groups else wl.Corpus.of(given), measures="mattr").distances.summary()
        assert ("cosine_group" in shown.columns, "by_chance" in shown.columns) == (has_groups, has_groups)
