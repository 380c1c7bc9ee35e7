"""A fitted family and its rivals, ranked by BIC and compared by likelihood ratios."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from wordlaws.core.estimate import floored, format_number
from wordlaws.core.results import Result, bulk
from wordlaws.core.tables import Table
from wordlaws.stats.distribution import Distribution
from wordlaws.stats.histogram import Floats, Histogram
from wordlaws.stats.likelihood import Fitted, Search
from wordlaws.stats.named import Family, FamilyLike, family_of

_CONTINUOUS = ("power_law", "lognormal", "stretched_exponential", "cutoff", "exponential")
_DISCRETE = (*_CONTINUOUS, "yule_simon", "zeta_geometric")


def bic(log_likelihood: float, parameter_count: int, observations: float) -> float:
    """The Bayesian information criterion; lower is better."""
    return parameter_count * math.log(observations) - 2 * log_likelihood


def describe_parameters(parameters: Mapping[str, float]) -> str:
    """Parameters on one line."""
    return ", ".join(f"{name} {format_number(value)}" for name, value in parameters.items())


class Candidate(Result, stored_as="candidate"):
    """One family's best fit to the tail, and how the power law, or whichever family was fitted, compares with it.

    A positive `ratio` favours the power law, and `p_value` says whether its sign can be trusted. The ratio
    is Vuong's normalised statistic or, where one of the two holds the other (`nested`), the plain difference
    of log-likelihoods. Both are None for the power law itself. When the best fit is a limit of the family,
    `boundary` names it, and `distribution` and `parameters` are those of the limit.

    With dᵢ the power law's log-likelihood of observation i less the rival's, Vuong's ratio is Σdᵢ/(√n·sd(d)), with a
    two-sided normal p-value. For `cutoff`, −2Σdᵢ is tested as χ² with one degree of freedom, and for `zeta_geometric`
    with three. That is approximate: mixtures have no exact χ² limit, and in simulation two degrees reject twice too
    often.

    Where a limit is no class of ours ("two values only", "one part is a single value"), the parameters are those at
    which the search stopped, and their size means nothing.
    """

    name: str
    parameters: dict[str, float]
    log_likelihood: float
    bic: float
    ratio: float | None
    p_value: float | None
    nested: bool
    boundary: str | None
    distribution: Distribution = bulk()

    def row(self) -> dict[str, object]:
        """This fit as a row of a table."""
        return {
            "distribution": self.name,
            "parameters": describe_parameters(self.parameters),
            "bic": self.bic,
            "ratio": self.ratio,
            "p_value": self.p_value,
        } | ({"boundary": self.boundary} if self.boundary else {})

    def summary(self) -> list[Table]:
        return [Table.from_rows("Fitted distribution", [self.row()])]


class Rivals(Result, stored_as="rivals"):
    """Distributions fitted to the same `n_tail` values, the best by BIC first. Index it by name.

    BIC alone names the winner; the ratios weigh no parameters.
    On whole numbers the exponential is the geometric distribution, and both names find it.

    BIC is k ln n − 2 ln L, and always counts the whole family's parameters. A discrete lognormal or stretched
    exponential gives x the continuous mass between x − ½ and x + ½. The likelihood of `zeta_geometric` can have several
    peaks; the search climbs the three highest on a grid, and can miss one that is slightly higher.
    """

    candidates: tuple[Candidate, ...]
    xmin: float
    xmax: float | None
    n_tail: int

    @property
    def best(self) -> Candidate:
        """The candidate with the lowest BIC."""
        return self.candidates[0]

    def __iter__(self) -> Iterator[Candidate]:
        return iter(self.candidates)

    def _by_name(self) -> dict[str, Candidate]:
        named = {candidate.name: candidate for candidate in self}
        return named | ({"exponential": named["geometric"]} if "geometric" in named else {})

    def __contains__(self, name: object) -> bool:
        return name in self._by_name()

    def __getitem__(self, name: str) -> Candidate:
        if name not in self:
            raise KeyError(f"{name!r} is not among {', '.join(self._by_name())}")
        return self._by_name()[name]

    def summary(self) -> list[Table]:
        title = f"Fits from xmin {format_number(self.xmin)}, best first by BIC"
        return [Table.from_rows(title, (candidate.row() for candidate in self))]

    def tables(self) -> dict[str, Table]:
        extras = ({"log_likelihood": each.log_likelihood, "nested": each.nested} for each in self)
        return {
            "rivals": Table.from_rows("Rivals", (each.row() | extra for each, extra in zip(self, extras, strict=True)))
        }


def _is_nested(own: Family, rival: Family) -> bool:
    return own.name in rival.holds or rival.name in own.holds


def _compare(
    differences: Floats, tail: Histogram, own: Family, rival: Family, autocorrelation_time: float
) -> tuple[float, float]:
    """The ratio and its p-value, from the fitted family's lead in log-likelihood at each value."""
    total = float(tail.counts @ differences)
    if _is_nested(own, rival):
        total /= autocorrelation_time
        gain = max(total if rival.name in own.holds else -total, 0.0)
        p_value = math.erfc(math.sqrt(gain))  # twice the gain is chi-squared with one degree of freedom
        if 3 in (own.parameter_count, rival.parameter_count):
            # Wilks's theorem fails for a mixture: simulation calls for three degrees of freedom, not two.
            p_value += 2 * math.sqrt(gain / math.pi) * math.exp(-gain)
        return total, p_value
    if np.abs(differences).max() < 1e-5:  # the same distribution, as far as the search can tell
        return 0.0, 1.0
    deviations = differences - total / tail.total()
    scale = np.abs(deviations).max()  # an exponential's misfit can be too large to square
    ratio = float(total / scale / np.sqrt(tail.counts @ (deviations / scale) ** 2 * autocorrelation_time))
    return ratio, math.erfc(abs(ratio) / math.sqrt(2))


def rank_rivals(
    search: Search, own: Family, own_fit: Fitted, more: Sequence[FamilyLike], autocorrelation_time: float
) -> Rivals:
    """Fit the usual families and `more` to the tail of a search, and compare each with the family `own`.

    In BIC and the tests, `autocorrelation_time` values count as one.
    """
    tail, law = search.tail, search.law
    wanted = (family_of(each, discrete=law.discrete) for each in (*(_DISCRETE if law.discrete else _CONTINUOUS), *more))
    families = {family.name: family for family in (*wanted, own)}
    fits = {name: own_fit if family is own else family.fit_to(search) for name, family in families.items()}
    candidates, independent = [], max(tail.total() / autocorrelation_time, 2)
    with np.errstate(all="ignore"):
        own_logs = search.exact_logs(own_fit.distribution)
        for name, fitted in fits.items():
            family, logs = families[name], search.exact_logs(fitted.distribution)
            log_likelihood, lead = float(tail.counts @ logs), own_logs - logs
            ratio, p_value = (None, None) if family is own else _compare(lead, tail, own, family, autocorrelation_time)
            candidate = Candidate(
                name=name,
                parameters=fitted.distribution.parameters(),
                log_likelihood=log_likelihood,
                bic=bic(log_likelihood / autocorrelation_time, family.parameter_count, independent),
                ratio=ratio,
                p_value=None if p_value is None else floored(p_value),
                nested=_is_nested(own, family),
                boundary=fitted.boundary,
                distribution=fitted.distribution,
            )
            candidates.append(candidate)
    ranked = tuple(sorted(candidates, key=lambda candidate: candidate.bic))
    return Rivals(candidates=ranked, xmin=law.xmin, xmax=law.xmax, n_tail=tail.total())
