import math
from collections import Counter
from statistics import median

import numpy as np
import pytest

import wordlaws as wl
from wordlaws.models import ControlledGrowth, Simon
from wordlaws.studies.models.controlled_growth import tail_exponent


@pytest.mark.parametrize("cutoff", [1, 3])
def test_agrees_with_plain_counting(cutoff):
    text = Simon(alpha=0.3, start=50).sample(3050, rng=1)
    tokens = text.tokens()[:3000]
    final, seen, factors, shares, sizes = Counter(tokens), Counter(), [], [], []
    for start in range(0, 3000, 100):
        unit = Counter(word for word in tokens[start : start + 100] if final[word] >= cutoff)
        known = [word for word in unit if word in seen]
        factors += [unit[word] / seen[word] for word in known]
        shares += [len(known) / len(seen)] if seen else []
        seen += unit
        sizes.append(len(seen))
    b, rate, r = median(factors), median(shares), np.polyfit(range(30), np.log(sizes), 1)[0]
    alpha = wl.fit_power_law(list(final.values()), xmin=cutoff).alpha - 1
    found = wl.cohesion(text, unit=100, cutoff=cutoff, shuffles=3, replicates=0, sensitivity=False).calibration
    assert (found.b, found.update_rate, found.production_rate) == pytest.approx((b, rate, r))
    assert found.model_exponent == pytest.approx(math.log(1 + r / rate) / math.log(1 + b))
    squared = 2 * (1 - (1 + b) ** alpha / (1 + r / rate))
    assert found.interaction_squared == pytest.approx(squared)
    assert found.interaction == pytest.approx(squared**0.5) if squared >= 0 else "negative" in found.interaction.missing


@pytest.mark.parametrize("unit", ["sentence", "paragraph", "page"])
def test_natural_units(prose, unit):
    text = wl.Text.from_string("\f".join(prose[start : start + 3000] for start in range(0, 30_000, 3000)))
    assert wl.cohesion(text, unit=unit, shuffles=0, replicates=0, sensitivity=False).calibration.units == len(
        text.words().starts(unit)
    )


def test_the_korean_constitution(data):
    result = wl.cohesion(wl.read(data / "korean" / "law_constitution.txt"))
    assert result.calibration.cutoff == 1
    assert result.calibration.b == pytest.approx(1 / 3)
    assert result.interaction == pytest.approx(0.82, abs=0.05)
    assert result.overlap.interval[0] > 0 and result.overlap > 0.1


@pytest.mark.parametrize(("b", "r", "exponent"), [(0.2, 0.25, 1.224), (0.1, 0.2, 1.913), (0.5, 0.5, 1.0)])
def test_the_process_has_its_closed_form_exponent(b, r, exponent):
    model = ControlledGrowth(b=b, update_rate=1, production_rate=r)
    assert model.exponent() == pytest.approx(exponent, abs=0.001)
    simulated = [tail_exponent(model.sample(200_000, rng=seed)) for seed in range(5)]
    assert np.mean(simulated) == pytest.approx(exponent, rel=0.03)


def test_growth_before_the_second_arrival_is_geometric():
    model = ControlledGrowth(b=0.5, interaction=0.5, update_rate=1, production_rate=1)
    random = np.random.default_rng(0)
    doublings = Counter(np.log2([model.sample(2, rng=random)[0] for _ in range(4000)]))
    assert [doublings[k] / 4000 for k in range(3)] == pytest.approx([1 / 2, 1 / 4, 1 / 8], abs=0.025)


@pytest.mark.parametrize("options", [{"b": 0}, {"production_rate": 1e-8}, {"interaction": 50}])
def test_impossible_runs_are_refused(options):
    with pytest.raises(wl.WordlawsError):
        ControlledGrowth(**options).sample(10_000, rng=0)
