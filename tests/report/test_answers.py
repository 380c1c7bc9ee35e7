"""The plain answers at the head of each page, on data whose answer is known."""

import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure as Sheet

import wordlaws as wl
from wordlaws.comparison.models import captured
from wordlaws.networks.layout import draw
from wordlaws.report import sections
from wordlaws.report.output import page_of
from wordlaws.report.page import leading
from wordlaws.report.style import in_legend, styles_of
from wordlaws.report.topics.captures import JUDGED, account
from wordlaws.studies.ocr import OcrStudy, Recognition
from wordlaws.text import Origin


def answers(result):
    return " ".join(finding.answer for _, finding in leading(sections(result)))


def drawn(seed, slope, size=1500):
    return wl.Text.from_ids(np.random.default_rng(seed).zipf(slope, size) % 3000)


def test_a_text_has_one_exponent_one_test_and_no_shuffled_variety(analysis):
    parts = sections(analysis)
    top = " ".join(finding for _, finding in leading(parts))
    everything = " ".join(sentence for part in parts for sentence in (*part.findings, *part.text))
    assert top.startswith("Zipf's law holds") and top.count("Zipf's exponent") == 1 and "power law" not in top
    assert len(re.findall("A power law is|The test of a power law", everything)) == 1
    assert not re.search(r"MATTR[^.]*\d\.\d[^.]*shuffled", everything)
    words, forecast = analysis.vocabulary.forecast_words, analysis.vocabulary.forecast_types
    assert f"{words:,} words would hold about {forecast.with_interval().split()[0]} distinct" in everything


@pytest.mark.parametrize("how", ["less", "more"])
def test_pairs_are_called_one_way_only_if_they_are(how):
    first, second = np.random.default_rng(0).integers(0, 150, (2, 3000))
    steps = [first, second, first] if how == "more" else [first, second + 150, (first * second) % 140 + 300]
    study = wl.analyze(wl.Text.from_ids(np.column_stack(steps).ravel()), parts=["network"], shuffles=4).network
    assert f"in both orders {how} often than by chance" in answers(study)
    assert f"{study.repeated_share:.0%} have come up before" in answers(study)


def test_the_growth_model_named_is_the_closest(analysis):
    models = analysis.network.models
    gaps = {run.model: abs(run.means["clustering"] - models.text["clustering"]) for run in models.runs}
    assert f"and {wl.report.phrases.model_name(min(gaps, key=gaps.get))} gives" in sections(models)[0].findings[0]


def test_groups_are_pictured_in_their_colours_and_their_words_lie_apart():
    groups = {"steep": [drawn(at, 1.6) for at in range(6)], "flat": [drawn(at + 6, 1.1) for at in range(6)]}
    result = wl.compare(groups, measures=["mattr"])
    first = leading(sections(result))[0][1]
    dots = {series.label: len(series.x) for series in first.figure.series}
    assert "lower in steep than in flat" in first.answer and (dots["steep"], dots["flat"]) == (6, 6)
    assert "the vocabularies of steep and flat differ by more than chance" in answers(result)
    assert "100% of the documents are most like another of their own group" in answers(result)


def test_a_corpus_opens_with_its_groups_or_else_its_median(tmp_path):
    texts = [drawn(at, 1.1 + at % 2 / 2) for at in range(11)]
    for at, text in enumerate(texts):
        path = tmp_path / "texts" / "ab"[at % 2] / f"{at}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(" ".join(f"w{word}" for word in text.ids))
    grouped = wl.corpus(tmp_path / "texts", tmp_path / "grouped", measures=["mattr", "sets"], workers=1)
    tally, first = answers(grouped).split(". ")[:2]
    assert tally.startswith("The groups a and b differ in") and first.endswith(" is higher in a than in b")
    alone = wl.corpus(tmp_path / "texts" / "a", tmp_path / "alone", measures=["mattr"], workers=1)
    median = np.median([wl.measure(text, "mattr")["mattr"] for text in texts[::2]])
    assert f"is {median:.3f} in the median document" in answers(alone)


def test_the_better_engine_is_named():
    def reading(text):
        pages = wl.Table("Pages", {"page": [1], "confidence": [0.9]})
        return Recognition(text=text, confidence=0.9, pages=pages, errors=wl.error_rates("abcdefghij", text))

    engines = {"lstm": reading("abcdefghiX"), "legacy": reading("abcdefgXYZ")}
    told = answers(OcrStudy(origin=Origin(), engines=engines, missing={}, settings={}))
    assert "LSTM engine misreads 10.0%" in told and "20.0 percentage points above the legacy" in told


def test_simons_model_captures_its_own_text_and_misses_another_on_the_right_side():
    own = sections(wl.compare_with_simon(wl.models.Simon(alpha=0.2).sample(20_000, rng=1)))[0].findings[0]
    assert re.search("captures (all 5|4 of the 5) measures", own.answer)
    steep = sections(wl.compare_with_simon(drawn(0, 1.05, 20_000)))[0].findings[0]
    assert re.search("captures (none|[12]) of the 5", steep.answer) and "Heaps' exponent (too high)" in steep.evidence


@pytest.mark.parametrize(
    ("mean", "sd", "verdict", "said"),
    [
        (0.020, 0.02, True, " It captures x."),
        (0.031, 0.02, None, " The verdict is unclear for x."),
        (0.026, 0.001, False, " It misses x (too high)."),
    ],
)
def test_a_noisy_model_does_not_capture_what_it_lies_outside_of(mean, sd, verdict, said):
    text, model = {"x": wl.Estimate(0.018, (0.014, 0.024))}, {"x": wl.Estimate(mean, sd=sd)}
    assert captured(text, model, 5) == {"x": verdict} and account({"x": verdict}, text, model, {}) == said


def test_a_ranking_explains_its_entrants_and_its_colours(book):
    result = wl.compare_models(book, models=["simon", "dorogovtsev-mendes", "shuffled"], samples=2)
    first, methods = sections(result)[0].findings[0], page_of(result).methods
    assert "leave out the Dorogovtsev-Mendes model" in first and JUDGED in methods and "Shuffling puts" in methods
    assert list(in_legend(styles_of(first.figure.series), first.figure.series)) == [
        "models",
        "baselines",
        "noise floor",
    ]


def test_the_sweep_names_the_law_that_simons_model_tends_to():
    assert "Yule-Simon" in answers(wl.sweep_simon(alphas=[0.4], starts=[10], steps=50_000, samples=3))


@pytest.mark.parametrize(("mean_degree", "least", "most"), [(20, 98, 100), (2.2, 55, 79)])
def test_a_sparse_fitness_model_has_a_small_component(mean_degree, least, most):
    # With equal weights the graph is random, and a giant component of mean degree 2.2 holds two thirds of it.
    told = answers(wl.study_fitness(np.ones(300), mean_degree=mean_degree, samples=3))
    assert least <= int(re.search(r"holds (\d+)% of the nodes", told)[1]) <= most


def test_shared_words_need_both_the_interval_and_the_shuffles(analysis):
    def told(low, p_value):
        estimates = {"overlap": wl.Estimate(0.05, interval=(low, 0.1))}
        return answers(replace(analysis.cohesion, estimates=estimates, p_value=wl.Estimate(p_value)))

    assert "share more words" in told(0.02, 0.01)
    assert "do not clearly share" in told(0.02, 0.3) and "do not clearly share" in told(-0.01, 0.01)


@pytest.mark.parametrize(("low", "p_value"), [(-0.01, 0.01), (0.02, 0.01), (-0.01, 0.3)])
def test_a_small_p_beside_an_interval_that_holds_zero_is_explained(analysis, low, p_value):
    estimates = {"overlap": wl.Estimate(0.05, interval=(low, 0.1))}
    [said] = sections(replace(analysis.cohesion, estimates=estimates, p_value=wl.Estimate(p_value)))[0].findings
    assert ("the interval, which holds zero" in said) == (low < 0 and p_value < 0.05)


@pytest.mark.parametrize(("sizes", "is_warned"), [((4, 8, 9), True), ((7, 8, 9), False)])
def test_no_difference_among_many_groups_names_the_measures_and_no_one_pairs_sizes(sizes, is_warned):
    groups = {f"g{size}": [drawn(10 * size + at, 1.3) for at in range(size)] for size in sizes}
    result = wl.compare(groups, measures=["mattr", "yule_k"])
    [measures] = [part for part in sections(result) if part.title == "Measures"]
    [said] = measures.findings
    assert said.startswith("None of the 2 measures differs by more than chance. Here each document is one observation.")
    assert ("only a large difference would show" in said) == is_warned
    assert ("With so few observations in g4, only" in said) == is_warned
    assert "MATTR" in " ".join(measures.methods) and "Yule's K" in " ".join(measures.methods)
    assert "The vocabularies differ in none of the 3 comparisons tested." in leading(sections(result))[-2][1]
    assert not any(row["low"] == row["high"] is not None for row in result.makeup.groups.to_dicts())


def test_single_texts_differ_most_clearly_in_the_measure_of_the_smallest_p():
    result = wl.compare(
        {f"t{at}": drawn(at, 1.1 + at / 5, 5000) for at in range(3)}, measures=["yule_k", "mattr", "entropy"]
    )
    clearest = min(result.overall.to_dicts(), key=lambda row: row["p_value"])["figure"]
    first = leading(sections(result))[0][1]
    assert "differ most clearly in" in first and list(first.measures) == [clearest] != result.overall["figure"][:1]


def test_a_longer_stretch_is_suggested_for_the_measures_that_need_it():
    groups = {name: [drawn(at + 6 * ord(name), 1.3, 300) for at in range(4)] for name in "ab"}
    assert any("longer stretches" in note for note in wl.compare(groups, measures=["mattr", "zipf_middle"]).notes)
    assert not any("longer stretches" in note for note in wl.compare(groups, measures=["mattr"]).notes)


def test_a_count_keeps_its_digits_beside_a_model():
    table = wl.Table("Beside", {"text": [wl.Estimate(18_833, interval=(15_000, 23_000))]})
    assert table.written()["text"] == ["18,833"]


def test_a_page_says_why_it_has_no_yardstick():
    study = wl.analyze(drawn(0, 1.2))
    assert any(f"no yardstick, as {study.no_yardstick}" in line for part in sections(study) for line in part.text)


@pytest.mark.parametrize("directed", [True, False])
def test_only_a_directed_network_is_drawn_with_arrowheads(directed):
    drawing = draw(wl.Network.from_edges(["a", "b"], ["b", "c"], directed=directed))
    figure = wl.plot(drawing)["drawing"]
    assert ("triangle" in str(figure.spec())) == directed
    assert bool(figure.draw(Sheet().subplots()).collections) == directed
