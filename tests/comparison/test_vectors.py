"""The documents' vectors and the distance between them, against plain versions."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from comparison.texts import many
from scipy.stats import energy_distance

import wordlaws as wl
from wordlaws.comparison.held import gather
from wordlaws.comparison.plan import Asked, plan_for
from wordlaws.comparison.significance import energy
from wordlaws.comparison.significance.design import Design
from wordlaws.comparison.twins import twin_finder
from wordlaws.comparison.vectors import document_vectors
from wordlaws.comparison.word_model import FOLDS, WordModel
from wordlaws.measures import Settings
from wordlaws.text.ids import offsets_of


def plain_sums(document, others):
    uses = Counter(word for each in others for word in each)
    pairs = Counter(pair for each in others for pair in pairwise(each))
    users, followers = Counter(word for each in others for word in set(each)), Counter(first for first, _ in pairs)
    gain = 0.0
    for first, second in pairwise(document):
        ratio = 0.75 * followers[first] / uses[first] if followers[first] else 1
        if pairs[first, second]:
            ratio += (pairs[first, second] - 0.75) / uses[first] / (uses[second] / uses.total())
        gain += math.log2(ratio)
    return [sum(not uses[word] for word in document), sum(users[word] for word in document) / len(others), gain]


@pytest.mark.parametrize("seed", range(5))
def test_each_document_is_scored_by_the_other_folds(seed):
    random = np.random.default_rng(seed)
    documents = [(random.zipf(1.4, random.integers(1, 80)) % 90).tolist() for _ in range(30)]
    folds, lengths = random.integers(FOLDS, size=30), np.array(list(map(len, documents)))
    words = np.concatenate(documents).astype(np.int32)
    model = WordModel.of(words[: lengths[:20].sum()], lengths[:20], folds[:20], 90)
    expected = [
        plain_sums(document, [each for each, other in zip(documents[:20], folds, strict=False) if other != fold])
        for document, fold in zip(documents, folds, strict=True)
    ]
    found = model.sums(words, offsets_of(lengths), folds).T
    assert found == pytest.approx(np.array(expected))


def vectors_of(texts, **design):
    held, everything = gather(iter(texts)), np.ones(len(texts), np.bool_)
    return document_vectors(held, Design.of([None] * len(texts), **design), everything, ~everything, Settings())


def test_the_traits_of_a_document():
    found = vectors_of(["We saw 12 cats, and we saw 12 dogs. Then rain", "itâ isâ aâ miâ!", ""])
    expected = {
        "length": [math.log(12), math.log(5), 0],
        "variety": [8 / 11, 1, 0],
        "repeated_phrases": [1 / 11, 0, 0],
        "word_length": [math.log(33 / 11), math.log(11 / 4), 0],
        "sentence_words": [math.log(11 / 2), math.log(4), 0],
        "marks": [2 / 13, 1 / 5, 0],
        "numbers": [2 / 11, 0, 0],
        "garbled": [0, 2 / 4, 0],
        "unknown_words": [1, 1, 0],
        "ending": [0, 1, 0],
    }
    assert {name: found[name].tolist() for name in expected} == {
        name: pytest.approx(values) for name, values in expected.items()
    }


def test_neither_its_nest_nor_its_copy_vouches_for_a_document():
    texts = [f"own{at // 2} rare{at // 2} {at}" for at in range(20)]
    assert (vectors_of(texts, nested_in=[at // 2 for at in range(20)])["unknown_words"] == 1).all()
    assert vectors_of(texts)["unknown_words"].mean() < 0.6
    assert (vectors_of(texts[::2] * 2)["unknown_words"] == 1).all()


def measured(first, second, seed=0, *, is_paired=False):
    sides = (energy.Side(each, np.arange(len(each))) for each in (first, second))
    return energy.distance(*sides, np.full(first.shape[1], 1e-9), seed, is_paired=is_paired)


def test_each_part_is_half_the_squared_energy_distance_of_scipy():
    random = np.random.default_rng(0)
    reference, group = random.normal(5, 2, (4000, 3)), random.normal([8, 5, 1], [2, 6, 2], (4000, 3))
    scaled = [np.arcsinh((each - reference.mean(axis=0)) / reference.std(axis=0)).T for each in (group, reference)]
    found = measured(group, reference)
    assert found.parts == pytest.approx([energy_distance(*pair) ** 2 / 2 for pair in zip(*scaled, strict=True)], 0.02)
    assert found.shifts == pytest.approx(scaled[0].mean(axis=1) - scaled[1].mean(axis=1), abs=0.02)


@pytest.mark.parametrize("is_paired", [False, True])
def test_samples_of_one_law_lie_at_zero_and_seldom_differ(is_paired):
    random = np.random.default_rng(1)
    found = []
    for seed in range(200):
        shared = random.exponential(size=(15, 3)) * is_paired
        found.append(measured(*(shared + random.exponential(size=(2, 15, 3))), seed, is_paired=is_paired))
    values = np.array([each.value for each in found])
    assert abs(values.mean()) < 3 * values.std() / math.sqrt(200)
    assert 0.01 <= np.mean([each.p < 0.05 for each in found]) <= 0.08


def test_the_jackknife_gives_the_spread_of_the_distance():
    random = np.random.default_rng(2)
    found = [measured(random.normal(3, 1, (60, 2)), random.normal(0, 1, (60, 2)), seed) for seed in range(200)]
    errors = np.array([energy.block_error(each.without_blocks) for each in found])
    assert math.sqrt(np.mean(errors**2)) == pytest.approx(np.std([each.value for each in found]), rel=0.15)


def plain_nearest(document, others):
    """The likeness to each nest, from a set of pairs for each."""
    users = Counter(pair for pairs in others.values() for pair in pairs)
    own = {pair for pair in pairwise(document) if users[pair] == 1}
    return {nest: len(own & pairs) / math.sqrt(len(document)) for nest, pairs in others.items()}


@pytest.mark.parametrize("seed", range(5))
def test_a_twin_shares_unusually_many_pairs_that_no_other_nest_has(seed):
    random = np.random.default_rng(seed)
    documents = [random.integers(60, size=random.integers(30, 80)).tolist() for _ in range(40)]
    for at in range(20, 30):
        documents[at] += documents[at - 20][: 3 * (at - 19)] * 2
    nests, lengths = np.arange(20) // 2, np.array(list(map(len, documents)))
    words, size = np.concatenate(documents).astype(np.int32), lengths[:20].sum()
    pairs = WordModel.of(words[:size], lengths[:20], nests % FOLDS, 60).pair_rows(words, offsets_of(lengths))
    found = twin_finder(pairs[:size], lengths[:20], nests)(pairs[size:], offsets_of(lengths[20:]))

    by_nest = {nest: {pair for at in (0, 1) for pair in pairwise(documents[2 * nest + at])} for nest in range(10)}
    usual = [
        max(plain_nearest(document, {other: own for other, own in by_nest.items() if other != nest}).values())
        for document, nest in zip(documents, nests, strict=False)
    ]
    for document, twin in zip(documents[20:], found, strict=True):
        likeness = plain_nearest(document, by_nest)
        best = max(likeness.values())
        assert likeness.get(twin) == (best if best > 1.5 * np.quantile(usual, 0.9) else None)
    assert found[9] == 4


@pytest.mark.parametrize(
    "text",
    [
        "irmã amanhã lá",
        "því að það er",
        "på å gå",
        "2 m² ½ nº 1ª señor año",
        "náš váš",
        "été à è",
        "срце рђа рік ѕвезда µm",
    ],
)
def test_real_accents_are_not_garbled(text):
    assert vectors_of([f"{text} " * 10])["garbled"].tolist() == [0]


def test_russian_that_was_read_as_windows_1251_is_garbled():
    text = "Что это значит? Не понимаю вас, сударь. " * 5
    clean, garbled = vectors_of([text, text.encode().decode("cp1251")])["garbled"]
    assert clean == 0 and garbled > 0.2


def test_lost_letters_are_garbled():
    assert vectors_of(["a\ufffdb c\ufffd d\ufffd e\ufffd", "f g", "h\ufffd"])["garbled"] == pytest.approx([2 / 5, 0, 0])


def test_vectors_are_the_same_in_any_batches(monkeypatch):
    held = gather({"a": many(0, 12, 300), "b": [*many(12, 9, 200), wl.Text.from_string("?!")]})
    design = plan_for(held, Asked(), 0, held.groups).design
    given = held, design, design.groups == 0, np.zeros(22, np.bool_), Settings()
    at_once, batches = document_vectors(*given), []
    monkeypatch.setattr("wordlaws.comparison.held._TOKENS_SCANNED", 700)
    held.scan_words(batches.append)
    assert len(batches) > 5
    np.testing.assert_equal(document_vectors(*given), at_once)
