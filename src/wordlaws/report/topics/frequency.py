"""Word frequencies: the cloud, the distribution and the ranks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wordlaws.core.estimate import format_number
from wordlaws.core.tables import Table
from wordlaws.report.cloud import word_cloud
from wordlaws.report.figure import Figure
from wordlaws.report.page import Finding, Section, sections
from wordlaws.report.phrases import spelled, with_interval
from wordlaws.report.series import Axis, Series
from wordlaws.report.topics import distribution
from wordlaws.report.topics.counts import by_rank, labelled_ranks, rank_figure
from wordlaws.stats import log_spaced
from wordlaws.stats.fit import describe_p, verdict_of
from wordlaws.stats.ranks import RankLaw, RankLaws
from wordlaws.studies.fits.distribution import DistributionStudy
from wordlaws.studies.text.frequency import FrequencyStudy

_NEAR = 2
_ZIPFIAN_EXPONENTS = 0.7, 1.4
_LEAST_SPAN, _LEAST_SHARE = 30, 0.5
_RANK_LAWS = (
    "The laws are fitted by maximum likelihood. Ranks come from the same text, so no test can say which law is "
    "true. Zipf's exponent is the steadiest of their parameters for comparing texts of equal length."
)
_EXPONENTS = (
    "The table has other exponents, for comparison with papers that use them. They are fitted to other ranges of "
    "words than Zipf's exponent, and so differ from it."
)
_P_VALUE = (
    "The p-value is the share of samples from the fitted law that fit it at least as badly as the words do. Under 0.1 "
    "the law is rejected, and a high value does not prove it. A text's words are not independent, so a verdict is "
    "given only if it stands with each eighth of the text left out."
)


def shares_figure(name: str, title: str, series: Sequence[Series], caption: str) -> Figure:
    return Figure(name, title, Axis("frequency", log=True), Axis("share of words", log=True), series, caption=caption)


def zeta_series(label: str, fit_label: str, whole: DistributionStudy) -> list[Series]:
    """The share of types at each frequency, and the zeta law fitted to them all."""
    curve = whole.curve
    law = distribution.fitted_line(fit_label, curve, "power_law_density", floor=1 / whole.n)
    return [Series(label, curve["value"], curve["share"]), law]


def _power_law_finding(tail: DistributionStudy, figure: Figure) -> Finding:
    subject = f"the frequencies of the {tail.n_tail:,} words used {format_number(tail.xmin)} times or more"
    if tail.verdict and tail.verdict != verdict_of(tail.p_value, tail.n_tail):
        p = describe_p(tail.p_value, tail.settings["replicates"])
        evidence = f"It gives {p}, but its outcome changes when an eighth of the text is left out."
        return Finding(f"The test of a power law for {subject} settles nothing.", evidence, figure)
    return Finding.of(distribution.verdict_finding(tail, subject), figure)


def _distribution_section(study: FrequencyStudy) -> Section:
    findings, text, figures, tables, curves = [], [_EXPONENTS], [], study.summary(), {}
    methods = []
    if tail := study.tail:
        names = [candidate.name for candidate in distribution.shown_candidates(tail)]
        figures.append(distribution.survival_figure(tail.curve, names, "word frequency", "words"))
        findings.append(_power_law_finding(tail, figures[0]))
        text = [distribution.rivals_sentence(tail), *[_P_VALUE] * bool(tail.verdict), *text]
        curves[f"power law from {format_number(tail.xmin)}"] = tail.curve
        tables += tail.rivals.summary()
        if tail.verdict:
            methods.append(
                "A power law was fitted to the tail of the word frequencies by maximum likelihood, and tested on "
                f"{tail.settings['replicates']:,} bootstrap replicates."
            )
    else:
        text.insert(0, f"No power law was fitted: {study.alpha.missing}.")
    if whole := study.whole:
        series = zeta_series("observed", f"zeta law, ρ = {study.zeta_rho:.3f}", whole)
        caption = "The floor at the right is the frequencies that only one word has."
        figures.append(shares_figure("zeta_fit", "The zeta law over all frequencies", series, caption))
        curves["zeta law, from 1"] = whole.curve
        if not tail or tail.xmin > 1:
            tables += whole.rivals.summary()
    if curves:
        figures.append(distribution.cdf_figure(curves))
    return Section(
        "Frequency distribution", findings=findings, text=text, figures=figures, tables=tables, methods=methods
    )


def ranks_near(law: RankLaw, counts: NDArray[np.int64]) -> tuple[int, int]:
    """The first and last of the longest run of ranks, on a log scale, whose counts lie near the law; or zeros.

    Words of equal count have no order, so they are judged together, at the middle of their ranks.
    """
    lasts = np.r_[np.flatnonzero(np.diff(counts)) + 1, len(counts)]
    firsts = np.r_[1, lasts[:-1] + 1]
    is_near = abs(np.log(counts[lasts - 1] / law.expected(np.sqrt(firsts * lasts)))) <= np.log(_NEAR)
    edges = np.flatnonzero(np.diff(np.r_[False, is_near, False]))
    runs = [(int(firsts[start]), int(lasts[end - 1])) for start, end in edges.reshape(-1, 2)]
    return max(runs, key=lambda run: run[1] / run[0], default=(0, 0))


def _zipf_finding(study: FrequencyStudy, laws: RankLaws, figure: Figure) -> Finding:
    counts, exponent = np.asarray(study.ranks["count"]), study.zipf_exponent
    first, last = ranks_near(laws["zipf"], counts[: laws.types])
    share = counts[max(first - 1, 0) : last].sum() / counts.sum()
    which = f"the {last:,} commonest words" if first == 1 else f"the words of ranks {first:,} to {last:,}"
    which = f"all {last:,} distinct words" if (first, last) == (1, len(counts)) else which
    holds = last > _LEAST_SPAN * first and share > _LEAST_SHARE
    holds = holds and _ZIPFIAN_EXPONENTS[0] <= exponent <= _ZIPFIAN_EXPONENTS[1]
    fitted = f"the words used {laws.fewest_uses} times or more" if laws.fewest_uses > 1 else "all ranks"
    near = f" Its line is within a factor of {_NEAR} of the counts of {{}}, which make up {share:.0%} of the text."
    return Finding(
        f"Zipf's law holds roughly for {which}." if holds else "The frequencies do not follow Zipf's law closely.",
        f"Zipf's exponent is {with_interval(exponent)}, fitted to {fitted}; the classic law has 1."
        + near.format("those words" if holds else which) * bool(last),
        figure,
    )


def _rank_section(study: FrequencyStudy) -> Section:
    words, counts, laws = study.ranks["word"], study.ranks["count"], study.rank_laws
    cloud, tables = word_cloud(words, counts), [Table("Every word", study.ranks.columns)]
    if laws is None or study.zipf_exponent.missing:
        reason = study.zipf_exponent.missing or study.missing["rank_laws"]
        figures = [labelled_ranks(words, counts), cloud]
        return Section("Words and ranks", text=[f"No law was fitted: {reason}."], figures=figures, tables=tables)
    ranks = log_spaced(1, laws.types, 100)
    label = f"Zipf's law, exponent {study.zipf_exponent.with_interval().split()[0]}"
    figure = labelled_ranks(words, counts, [Series(label, ranks, laws["zipf"].expected(ranks), "line")])
    fits = [Series(spelled(law.name), ranks, law.expected(ranks), "dashed") for law in laws]
    rivals = rank_figure("rank_laws", "Three laws of rank", [by_rank("words", counts), *fits], _RANK_LAWS)
    return Section(
        "Words and ranks",
        findings=[_zipf_finding(study, laws, figure)],
        figures=[figure, cloud, rivals],
        tables=[*tables, *laws.summary()],
    )


@sections.register
def _(study: FrequencyStudy) -> list[Section]:
    return [_rank_section(study), _distribution_section(study)]
