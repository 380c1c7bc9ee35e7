import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import chi2

import wordlaws as wl
from wordlaws.core.errors import InputError
from wordlaws.stats import (
    CutoffPowerLaw,
    Exponential,
    Geometric,
    Lognormal,
    StretchedExponential,
    YuleSimon,
    ZetaGeometric,
    fit_power_law,
)

TRUTHS = [
    ("lognormal", Lognormal(2, 1.1)),
    ("lognormal", Lognormal(1, 1.5, xmin=2, xmax=300, discrete=True)),
    ("exponential", Exponential(0.2, xmin=3)),
    ("exponential", Exponential(0.2, xmin=3, xmax=9)),
    ("stretched_exponential", StretchedExponential(0.5, 0.3)),
    ("stretched_exponential", StretchedExponential(2.5, 0.01, xmin=4, discrete=True)),
    ("cutoff", CutoffPowerLaw(1.3, 0.004, discrete=True)),
    ("cutoff", CutoffPowerLaw(1.3, 0.004, xmax=900)),
    ("geometric", Geometric(0.1, xmin=5, xmax=30)),
    ("yule_simon", YuleSimon(1.4)),
    ("zeta_geometric", ZetaGeometric(0.6, 2.1, 0.03)),
]


@pytest.mark.parametrize(("name", "truth"), TRUTHS, ids=repr)
def test_the_true_family_wins_at_its_most_likely_parameters(name, truth):
    fit = fit_power_law(truth.sample(20_000, rng=0), **truth.support())
    best, tail = fit.rivals().best, fit.tail()
    assert (best.name, best.boundary) == (name, None)
    assert best.ratio < 0 and best.p_value < 0.01
    assert best.parameters == pytest.approx(truth.parameters(), rel=0.1)

    def misfit(factors):
        try:
            law = type(truth)(*(factors * list(truth.parameters().values())), **truth.support())
        except InputError:
            return np.inf
        return -tail.counts @ law.logpdf(tail.values)

    peer = minimize(misfit, np.ones(len(best.parameters)), method="Nelder-Mead", tol=1e-6)
    assert best.log_likelihood == pytest.approx(-peer.fun, abs=1e-3)
    assert best.bic == pytest.approx(len(best.parameters) * np.log(20_000) + 2 * peer.fun, abs=1e-2)


@pytest.mark.parametrize("name", ["blackouts.txt", "cities.txt", "fires.txt", "quakes.txt"])
def test_published_likelihood_ratios(data, reference, name):
    rivals = fit_power_law(np.loadtxt(data / "samples" / name), discrete=False).rivals()
    for rival, (ratio, p_value) in reference["samples"][name]["paper"]["likelihood_ratio_and_p"].items():
        if (name, rival) == ("cities.txt", "stretched_exponential"):
            assert rivals[rival].ratio < 0 < ratio  # the family holds the power law as a limit, so cannot lose
        elif rival == "exponential":
            assert rivals[rival].ratio == pytest.approx(ratio, abs=0.25)
        else:
            assert (rivals[rival].ratio, rivals[rival].p_value) == pytest.approx((ratio, p_value), abs=0.025)


def test_the_words_of_moby_dick(data):
    rivals = fit_power_law(np.loadtxt(data / "samples" / "words.txt")).rivals()
    assert rivals.best.name == "power_law"
    assert rivals["lognormal"].boundary == "a power law"
    assert rivals["lognormal"].parameters == pytest.approx({"alpha": 1.95}, abs=0.01)
    assert (rivals["cutoff"].ratio, rivals["cutoff"].p_value) == pytest.approx((-0.899, 0.18), abs=0.01)
    assert rivals["exponential"].ratio == pytest.approx(9.09, abs=0.1)


def test_a_tail_heavier_than_a_power_law_sends_curved_rivals_to_their_boundary():
    logs = np.random.default_rng(0).gamma(0.5, 0.3, 2000)
    rivals = fit_power_law(np.exp(logs), xmin=1).rivals()
    for name in ("lognormal", "stretched_exponential", "cutoff"):
        assert (rivals[name].boundary, rivals[name].ratio, rivals[name].p_value) == ("a power law", 0, 1)


def test_other_boundaries():
    rising = fit_power_law(range(1, 30), range(1, 30), xmin=1, xmax=29).rivals()
    assert rising["geometric"].boundary == "a uniform distribution"
    assert rising["yule_simon"].boundary == "a power law with alpha 1"
    assert fit_power_law([1, 2], [50, 12]).rivals()["lognormal"].boundary == "two values only"
    assert fit_power_law([1, 1000], [5, 5]).rivals()["zeta_geometric"].boundary == "one part is a single value"


def test_a_narrow_peak_far_from_xmin():
    values = np.random.default_rng(0).normal(1e8, 30, 500)
    found = fit_power_law(values, xmin=1).rivals()["lognormal"].parameters
    assert found == pytest.approx({"mu": np.log(values).mean(), "sigma": np.log(values).std()}, rel=1e-4)


def test_lookup_by_name():
    rivals = fit_power_law(np.arange(1.5, 40)).rivals()
    assert [each.bic for each in rivals] == sorted(each.bic for each in rivals.candidates)
    assert rivals["power_law"].ratio is None and "yule_simon" not in rivals
    with pytest.raises(KeyError, match="lognormal"):
        rivals["yule_simon"]


@pytest.mark.parametrize(("name", "degrees"), [("cutoff", 1), ("zeta_geometric", 3)])
def test_nested_rivals_are_tested_by_chi_squared(name, degrees):
    rival = fit_power_law(CutoffPowerLaw(2, 0.02, discrete=True).sample(500, rng=0), xmin=1).rivals()[name]
    assert rival.nested and rival.p_value == pytest.approx(chi2.sf(-2 * rival.ratio, degrees))


def test_a_p_value_too_small_for_a_float_is_printed_as_a_bound():
    rivals = wl.fit_distribution(np.random.default_rng(0).lognormal(3, 0.5, 50_000), "lognormal").rivals()
    assert rivals["power_law"].p_value.at_floor and "< 1e-300" in repr(rivals)
