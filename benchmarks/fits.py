"""Power-law fits beside plfit, as igraph ships it.

igraph always runs bootstrap replicates with a fit. A replicate is one more fit of as many values, so the
fit alone is taken as half of a run with one replicate. plfit's continuous scan takes quadratic time, so
the row for a million values runs only with `--full`.
"""

from harness import best_time, data_folder, report  # isort: skip

import math
import sys

import igraph
import numpy as np

from wordlaws.stats import fit_power_law


def plfit_fit(values: list[float], method: str) -> tuple[igraph.FittedPowerLaw, float]:
    """plfit's fit, and the time that it takes without replicates."""
    fits = []
    # plfit runs 0.25/precision² replicates.
    with_one = best_time(lambda: fits.append(igraph.power_law_fit(values, method=method, p_precision=0.5)))
    return fits[0], with_one / 2


def discrete() -> None:
    words = np.random.default_rng(0).permutation(np.loadtxt(data_folder() / "samples" / "words.txt"))
    listed = words.tolist()
    fit = fit_power_law(words)
    peer, fit_time = plfit_fit(listed, "discrete")
    assert fit.xmin == peer.xmin and math.isclose(fit.alpha, peer.alpha, abs_tol=1e-6)
    ours = best_time(lambda: fit_power_law(words), runs=200)
    report("Discrete fit with xmin scan, 18,855 values", ours, "plfit", fit_time, "20x")

    peers = []
    theirs = best_time(lambda: peers.append(igraph.power_law_fit(listed, p_precision=0.01)), runs=1)
    test = fit.test(workers=1)
    assert abs(test.p_value - peers[0].p) < 6 * test.standard_error
    report("p-value, 2,500 replicates", best_time(lambda: fit.test(workers=1)), "plfit", theirs, "40x")


def continuous(size: int) -> None:
    values = np.random.default_rng(0).pareto(1.5, size) + 1
    fit = fit_power_law(values)
    peer, fit_time = plfit_fit(values.tolist(), "continuous")
    # The exact scan can only find a closer fit than the approximate one.
    assert fit.ks <= peer.D + 1e-12
    assert math.isclose(fit_power_law(values, xmin=peer.xmin).alpha, peer.alpha, abs_tol=1e-6)
    ours = best_time(lambda: fit_power_law(values))
    report(f"Exact continuous scan, {size:,} values", ours, "plfit, approximate", fit_time, "5x")


if __name__ == "__main__":
    discrete()
    for size in (10**4, 10**5, 10**6) if "--full" in sys.argv else (10**4, 10**5):
        continuous(size)
