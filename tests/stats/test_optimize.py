import math

import pytest

from wordlaws.stats.optimize import maximize


def test_a_smooth_peak_takes_few_evaluations():
    points = []

    def height(x, y):
        points.append((x, y))
        return -math.cosh(x - 1) - (x + y) ** 2

    assert maximize(height, [0.5, 0.5]) == pytest.approx([1, -1], abs=1e-6)
    assert len(points) < 50


@pytest.mark.parametrize(
    ("height", "start", "peak"),
    [
        (lambda x, y: -100 * (y - x * x) ** 2 - (1 - x) ** 2, [-1.2, 1], [1, 1]),
        (lambda x, y: x * x - x**4 / 2 - y * y if x > -0.1 else -math.inf, [0, 0], [1, 0]),
        (lambda x, y: x - y * y if x < 2 else -math.inf, [0, 1], [2, 0]),
    ],
    ids=["curved ridge", "start on a saddle", "peak on an edge"],
)
def test_awkward_peaks(height, start, peak):
    assert maximize(height, start) == pytest.approx(peak, abs=1e-3)
