"""Telling whether a network's value lies beyond those of random networks."""

import math

from wordlaws.core.estimate import Estimate

_USUAL = 20
_FEWEST_FOR_A_VERDICT = 3
_ROUNDING = 1e-9


def rewiring_count(asked: int | None, arcs: int, *, arcs_in_all: int) -> int:
    """The rewirings that were asked for, or else 20, and fewer where they would hold over `arcs_in_all`."""
    return min(_USUAL, max(_FEWEST_FOR_A_VERDICT, arcs_in_all // max(arcs, 1))) if asked is None else asked


def sides_of(estimates: dict[str, Estimate], rewirings: int) -> dict[str, int]:
    """For each estimate, 1 or −1 if it lies above or below the range of 99% of rewirings, and 0 within it.

    The range is Student's for one more draw. An estimate with too few rewirings to tell is left out.
    """
    from scipy.special import stdtrit

    if rewirings < _FEWEST_FOR_A_VERDICT:
        return {}
    reach, sides = float(stdtrit(rewirings - 1, 0.995)) * math.sqrt(1 + 1 / rewirings), {}
    for name, each in estimates.items():
        if each.shuffled is not None and each.shuffled_sd is not None:
            margin = reach * math.hypot(each.shuffled_sd, each.sd or 0) + _ROUNDING
            sides[name] = int(each > each.shuffled + margin) - int(each < each.shuffled - margin)
    return sides
