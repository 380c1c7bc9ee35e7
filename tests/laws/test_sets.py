import json
import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import wordlaws as wl
from wordlaws.laws import copies
from wordlaws.laws.pool import Pool, spread_of
from wordlaws.measures import Settings
from wordlaws.measures.sets import SetSubject
from wordlaws.text.ids import offsets_of

DISTINCT = [f"distinct_{order}" for order in range(1, 5)]


def corpus_of(documents):
    return wl.read_corpus([list(map(int, each)) for each in documents])


def runs(words, order):
    return Counter(zip(*(words[start:] for start in range(order)), strict=False))


def bleu(words, others):
    matched = []
    for order in range(1, 5):
        most = Counter()
        for other in others:
            most |= runs(other, order)
        matched.append((runs(words, order) & most).total())
    nearest = min(map(len, others), key=lambda length: (abs(length - len(words)), length))
    logs = [math.log((count or 0.1) / max(len(words) - less, 1)) for less, count in enumerate(matched)]
    return math.exp(min(1 - nearest / len(words), 0) + sum(logs) / 4) if matched[0] else 0


@pytest.mark.parametrize("seed", range(20))
def test_runs_of_words_against_plain_counts(seed):
    random = np.random.default_rng(seed)
    sizes = [9, *random.integers(1, 25, random.integers(1, 12))]
    documents = [random.integers(2 + seed**2 // 8, size=size).tolist() for size in sizes]
    expected = {
        "self_bleu": np.mean([bleu(own, documents[:at] + documents[at + 1 :]) for at, own in enumerate(documents)])
    }
    for order, name in enumerate(DISTINCT, start=1):
        found = sum((runs(each, order) for each in documents), Counter())
        expected[name] = len(found) / found.total()
    expected["repetition"] = np.mean([1 - len(runs(each, 4)) / (len(each) - 3) for each in documents if len(each) > 3])
    assert wl.measure(corpus_of(documents), list(expected)) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("name", ["stories_human", "stories_generated"])
def test_the_stories_match_the_peers(data, name):
    known = json.loads((data / "peers.json").read_text(encoding="utf-8"))["stories"][name]
    found = wl.measure(wl.read_corpus(data / "tokens" / f"{name}.jsonl"), ["self_bleu", *DISTINCT])
    assert list(found.values()) == pytest.approx([known["self_bleu"], *known["distinct"].values()], abs=1e-9)


def test_a_part_of_a_set_is_measured_as_that_part_alone():
    random, names = np.random.default_rng(0), ["self_bleu", "distinct_2", "set_heaps", "set_taylor", "entropy", "mtld"]
    corpus = corpus_of(random.zipf(1.4, size) % 9999 for size in random.integers(50, 200, 40))
    rest = SetSubject.of_corpus(corpus, Settings()).without(3, 1)
    found = wl.measures.values_of(rest, wl.measures.chosen(names))
    assert found == pytest.approx(wl.measure(corpus.filter(rest.kept()), names))


def test_intervals_hold_the_mean_of_such_sets():
    random, names = np.random.default_rng(0), ["self_bleu", "distinct_1", "distinct_3", "set_taylor", "set_heaps"]
    sets = (corpus_of(random.zipf(random.uniform(1.2, 1.5), 60) % 9999 for _ in range(80)) for _ in range(60))
    found = [wl.measure(each, names, intervals=True) for each in sets]
    for name in names:
        values, (low, high) = (
            np.array([each[name] for each in found]),
            np.transpose([each[name].interval for each in found]),
        )
        assert np.mean((low < values.mean()) & (values.mean() < high)) > 0.86
        assert np.mean(high - low) < 2 * 3.92 * values.std()


def test_heaps_curve_is_the_mean_over_all_subsets():
    documents = [[1, 2, 2], [2, 3], [4, 1, 5, 6], [2], [7, 7, 3]]
    words, types = spread_of(SetSubject.of_corpus(corpus_of(documents), Settings())).growth()
    assert words == pytest.approx(np.arange(1, 6) * 13 / 5)
    assert types == pytest.approx(
        [np.mean([len(set().union(*some)) for some in combinations(documents, size)]) for size in range(1, 6)]
    )


def test_taylors_exponent_is_a_half_by_chance_and_higher_with_topics():
    random, rates = np.random.default_rng(0), 1 / np.arange(20, 1020)

    def measured(shape):
        mixes = (rates * random.gamma(shape, size=len(rates)) for _ in range(300))
        documents = (random.choice(len(mix), random.integers(200, 3000), p=mix / mix.sum()) for mix in mixes)
        return wl.measure(corpus_of(documents), ["set_taylor", "mean_dispersion"], shuffles=2)

    even, topical = measured(1e6), measured(0.3)
    assert (even["set_taylor"], topical["set_taylor"].shuffled) == pytest.approx((0.5, 0.5), abs=0.02)
    assert topical["set_taylor"] > 0.75
    assert topical["mean_dispersion"] > even["mean_dispersion"] + 0.1


@pytest.mark.parametrize("length", [30, 100, 2000])
def test_near_duplicates_are_found_and_mere_overlap_is_not(length):
    random = np.random.default_rng(length)
    originals = random.zipf(1.2, (200, length)) % 10**6

    def shares(kept):
        copies = originals.copy()
        copies[:, int(kept * length) :] = random.integers(10**6, size=(200, length - int(kept * length)))
        return list(wl.measure(corpus_of([*originals, *copies]), ["duplicate_share", "near_duplicate_share"]).values())

    assert shares(1) == [0.5, 0]
    assert shares(0.94) == pytest.approx([0, 0.5], abs=0.005)
    assert shares(0.6) == pytest.approx([0, 0], abs=0.005)


@pytest.mark.parametrize(
    ("period", "copies", "loops"), [(1, 25, 1), (1, 12, 0), (5, 5, 1), (5, 4, 0), (40, 3, 1), (40, 2, 0), (300, 3, 1)]
)
def test_what_counts_as_a_loop(period, copies, loops):
    random = np.random.default_rng(period)
    documents = [
        [*random.zipf(1.2, 80) % 999 + 999, *np.tile(random.zipf(1.2, period) % 999, copies), 5000] for _ in range(50)
    ]
    assert wl.measure(corpus_of(documents), "looping_share")["looping_share"] == loops


def test_a_single_text_or_document_has_no_laws_of_a_set():
    assert "set of documents" in wl.measure(wl.Text.from_string("a b a"), "self_bleu")["self_bleu"].missing
    found = wl.measure(wl.read_corpus(["a b a", "", "..."]), "sets", intervals=True)
    assert "needs 2 documents" in found["self_bleu"].missing
    assert (found["distinct_1"], found["distinct_4"].missing) == (pytest.approx(2 / 3), "no document has 4 words")


@pytest.mark.parametrize("seed", range(5))
def test_a_pool_without_a_block_has_the_counts_of_the_other_documents(seed):
    random = np.random.default_rng(seed)
    documents = [random.zipf(1.4, random.integers(0, 40)).clip(max=300).astype(np.int32) for _ in range(60)]
    block_of = random.integers(8, size=60).astype(np.int8)
    counts = np.array([np.bincount(each, minlength=301) for each in documents])
    pool = Pool(counts.sum(axis=0))
    for own in (slice(0, 25), slice(25, 60)):
        pool.add(np.concatenate(documents[own]), offsets_of(list(map(len, documents[own]))), block_of[own])
    for block in (None, *range(8)):
        rest, spread = counts[block_of != block], pool.without(block)
        assert spread.size == rest.any(axis=1).sum()
        assert (spread.counts.tolist(), spread.documents.tolist()) == (rest.sum(0).tolist(), (rest > 0).sum(0).tolist())


@pytest.mark.parametrize("filled", [1, 5, 30, 64])
def test_an_empty_bin_borrows_from_the_first_full_one_in_its_order(filled):
    random, least = np.random.default_rng(filled), np.full(64, copies._EMPTY)
    least[random.choice(64, filled, replace=False)] = random.integers(2**63, size=filled)
    bins = np.empty(64, np.uint8)
    copies._fill_bins(least, np.empty(64, np.uint16), bins)
    for place, lenders in enumerate(copies._LENDERS):
        found = next(int(least[each]) for each in [place, *lenders] if least[each] != copies._EMPTY)
        assert bins[place] == found * int(copies._ODD[2]) >> place % 48 + 8 & 0xFF
