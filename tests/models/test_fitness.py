import pickle
from functools import partial

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import stats

import wordlaws as wl
from wordlaws.models import DirectedFitness
from wordlaws.models.fitness import power_law_weights


def arc_chances(weights, c, ratios):
    chances = np.minimum(1, c * np.outer(weights, weights)) * np.outer(ratios, 1 - ratios)
    np.fill_diagonal(chances, 0)
    return chances


def arcs(network):
    return {(source, target) for source, target, _ in network.edge_table().rows()}


@pytest.mark.parametrize("law", ["given", "parabolic", "uniform"])
def test_every_arc_has_its_exact_probability(law):
    random, samples = np.random.default_rng(0), 6000
    weights = random.permutation(np.r_[400, 30, 9, 8.5, 8, 7.5, 7.5, 3, 1, 0.9, 0.5])
    ratios = np.r_[0, 1, random.random(9)] if law == "given" else np.full(11, 0.5)
    model = DirectedFitness(weights, c=0.01, out_ratios=ratios if law == "given" else law)
    counts = np.zeros((11, 11), int)
    for _ in range(samples):
        network = model.sample(rng=random, whole=True)
        sources, targets = np.array(model.labels[:])[np.array(network.arcs())]
        assert network.link_count() == len(sources) == network.weights.sum()
        counts[sources, targets] += 1
    exact = stats.binom(samples, arc_chances(weights, 0.01, ratios))
    assert np.minimum(exact.cdf(counts), exact.sf(counts - 1)).min() > 1e-4


@pytest.mark.parametrize(("law", "exact"), [("parabolic", stats.beta(2, 2)), ("uniform", stats.uniform())])
def test_out_ratios_follow_their_law(law, exact):
    network = DirectedFitness(np.ones(1500), c=1, out_ratios=law).sample(rng=0)
    assert stats.kstest(network.degrees(kind="out") / network.degrees(), exact.cdf).pvalue > 0.01


def test_certain_arcs_are_all_drawn():
    model = DirectedFitness(np.ones(200), c=1, out_ratios=np.arange(200) % 2)
    assert arcs(model.sample(rng=0)) == {(odd, even) for odd in range(1, 200, 2) for even in range(0, 200, 2)}


def test_sampling_goes_on_when_its_buffer_is_full():
    from wordlaws.models.fitness_arcs import draw_arcs

    cramped, roomy = (draw_arcs(np.ones(50), np.full(50, 0.5), room, np.random.default_rng(0)) for room in (0, 9999))
    assert np.array_equal(cramped, roomy)


@given(st.lists(st.floats(-30, 30), min_size=2, max_size=12), st.floats(-30, 30), st.integers(0, 99))
def test_expected_degrees_are_the_sums_over_pairs(powers, power_of_c, seed):
    weights, c = 10.0 ** np.array(powers), 10.0**power_of_c
    ratios = np.random.default_rng(seed).uniform(0.01, 0.99, len(weights))
    model, chances = DirectedFitness(weights, c=c, out_ratios=ratios), arc_chances(weights, c, ratios)
    assert model.expected_degrees() == pytest.approx((chances + chances.T).sum(0)[model.labels[:]], abs=0, rel=1e-9)


@given(st.integers(0, 999), st.floats(1.05, 4))
def test_a_sample_is_the_largest_component_of_the_whole(seed, mean_degree):
    model = DirectedFitness(power_law_weights(60, exponent=3), mean_degree=mean_degree)
    sample, expected = model.sample(rng=seed), model.sample(rng=seed, whole=True).largest_component()
    assert (sample.labels, arcs(sample)) == (expected.labels, arcs(expected))


@pytest.mark.parametrize("out_ratios", ["parabolic", 0.9])
@pytest.mark.parametrize("scale", [1e-40, 1, 1e40])
def test_calibration_reaches_the_mean_degree(out_ratios, scale):
    model = DirectedFitness(scale * power_law_weights(4000, exponent=1.8), mean_degree=12, out_ratios=out_ratios)
    assert np.mean([model.sample(rng=seed).mean_degree() for seed in range(30)]) == pytest.approx(12, rel=0.02)
    assert np.all(np.diff(model.calibration_curve()["mean_degree"]) > 0)


def test_labels_keep_their_weights_and_ratios():
    weights = {"port": 1, "closed": 0, "source": 5, "sink": 3}
    network = DirectedFitness(weights, c=1, out_ratios={"source": 1, "sink": 0}).sample(rng=0, whole=True)
    assert network.labels == ["source", "sink", "port"]
    assert ("source", "sink") in arcs(network)


def test_a_size_keeps_the_most_important_nodes():
    assert DirectedFitness([1, 4, 2, 3], c=1).sample(2, rng=0, whole=True).labels == [1, 3]


def test_ensembles_do_not_depend_on_workers_and_can_travel():
    model = DirectedFitness(power_law_weights(300, exponent=2), mean_degree=6)
    measured = partial(wl.measure, measures="path_length in_hub", workers=1)
    copy, measure = pickle.loads(pickle.dumps((model, measured)))
    one = model.ensemble(300, measured, samples=6, workers=1)
    assert one.to_dict() == copy.ensemble(300, measure, samples=6, workers=3).to_dict()


@pytest.mark.parametrize(
    ("weights", "options", "cause"),
    [
        ([1, -2], {"c": 1}, "positive"),
        ([1, np.nan], {"c": 1}, "nan"),
        ([1, 0], {"c": 1}, "at least 2"),
        (["a", "b"], {"c": 1}, "numbers"),
        ([[1, 2], [3, 4]], {"c": 1}, "one column"),
        ([1, 2], {}, "either"),
        ([1, 2], {"c": 1, "mean_degree": 2}, "either"),
        ([1, 2], {"c": 0}, "positive"),
        ([1] * 9, {"mean_degree": 5}, "between 1 and 4.0"),
        ([1] * 9, {"mean_degree": np.nan}, "finite"),
        ([1] * 9, {"mean_degree": 2, "out_ratios": 1}, "cannot be 2"),
        ([1, 2], {"c": 1, "out_ratios": "normal"}, "parabolic, uniform"),
        ([1, 2], {"c": 1, "out_ratios": [0.5, 2]}, "between 0 and 1"),
        ([1, 2], {"c": 1, "out_ratios": [0.5] * 3}, "one for each"),
        ([1, 2], {"c": 1, "out_ratios": {"a": 0.5}}, "label"),
        (np.ones(100_000), {"c": 1}, "limit"),
    ],
)
def test_bad_parameters_are_refused(weights, options, cause):
    with pytest.raises(wl.InputError, match=cause):
        DirectedFitness(weights, **options)
