"""Distances from a reference: the ranking, its sentences, its course along a trend, and `--fail-over`."""

import json

import numpy as np
import pytest
from comparison.texts import drawn, findings, many, strings
from report.test_agreement import numbers_in, stated

import wordlaws as wl
from wordlaws.comparison import ranking
from wordlaws.comparison.significance import energy
from wordlaws.report import sections
from wordlaws.report.topics.distance import _is_straight


def compared(groups, **options):
    return wl.compare(groups, **{"against": "people", "measures": "yule_k", "words": False} | options)


def rows_in(result):
    return {row["group"]: row for row in result.ranking.to_dicts()}


def essays(first, slope=1.0, count=40):
    return many(first, count, 200, slope)


def written(path, **groups):
    rows = ({"source": name, "text": text} for name, texts in groups.items() for text in strings(texts))
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def models():
    groups = {"far": essays(100, 1.5), "people": essays(0), "near": essays(200, 1.1), "twin": essays(300, 1.1)}
    return compared(groups | {"same": essays(400)})


def test_groups_are_ranked_and_those_of_one_source_tie(models):
    rows = rows_in(models)
    assert list(models.ranking.columns) == ["group", "distance", "low", "high", "p_value", "rank", "observations"]
    assert {name: row["rank"] for name, row in rows.items()} == {"same": 1, "near": 2, "twin": 2, "far": 4}
    assert list(models.ranking["distance"]) == sorted(models.ranking["distance"])
    assert rows["same"]["low"] < 0 < rows["same"]["high"] < rows["near"]["low"]
    assert rows["same"]["p_value"] > 0.05 > rows["near"]["p_value"]
    for name, row in rows.items():
        parts = [each["part"] for each in models.distance_parts.to_dicts() if each["group"] == name]
        assert sum(parts) == pytest.approx(row["distance"])
    assert models.to_dict()["ranking"][0]["group"] == models.tables()["ranking"]["group"][0] == "same"


@pytest.mark.parametrize("against", [None, "each", "rest"])
def test_there_is_no_ranking_without_a_reference(against):
    assert compared({"a": essays(0, count=4), "b": essays(9, count=4)}, against=against).ranking is None


def test_the_lead_finding_is_true_of_its_picture(models):
    finding = sections(models)[0].findings[0]
    [points] = finding.figure.series
    assert finding.answer == "Of the 4 other groups, same is nearest to people."
    assert (points.y[np.argmin(points.x)], points.y[np.argmax(points.x)]) == ("same", "far")
    ends = [[each[at] for each in (points.x, points.low, points.high)] for at in (0, -1)]
    assert ends[0] == numbers_in(finding, "The distance of same is # (95% interval # to #)")
    assert ends[1] == numbers_in(
        finding, "So it cannot be told from people. The furthest group is far, at # (95% interval # to #)"
    )
    assert "knows nothing of truth or meaning" in sections(models)[0].text[0]


def test_a_tie_names_no_winner():
    said = findings(compared({"people": essays(0), "a": essays(200, 1.1), "b": essays(300, 1.1)}))
    assert said.startswith("Of the 2 other groups, these tie for nearest to people: ")
    assert said.splitlines()[0].count("So it differs from people.") == 1 and "furthest" not in said


@pytest.mark.parametrize(("words", "way"), [(2000, "higher"), (60, "lower")])
def test_the_largest_part_is_named_with_its_direction(words, way):
    result = compared({"people": essays(0), "model": many(100, 40, words)})
    assert findings(result).startswith("The group model lies further from people than chance would put it.")
    finding = stated(result, "departs")
    [bars] = finding.figure.series
    largest = bars.y[np.argmax(bars.x)].lower()
    assert finding.answer == f"The group model departs from people most in {largest}."
    assert [max(bars.x)] == numbers_in(finding, f"distance: {largest} ({way}; adds #)")
    assert f"and length ({way};" in finding


@pytest.mark.parametrize("paired_by", [None, [*range(40)] * 2])
def test_the_same_documents_lie_at_no_distance(paired_by):
    result = compared({"people": essays(0), "again": essays(0)}, paired_by=paired_by)
    [row] = result.ranking.to_dicts()
    assert row["low"] <= row["distance"] <= 0 <= row["high"]
    assert row["p_value"] > 0.9
    assert findings(result).startswith("The group again cannot be told from people by its distance.")
    assert "departs" not in findings(result)


def test_documents_that_are_all_alike():
    one, other = "the same few words " * 20, "quite another line of text here " * 20
    rows = rows_in(compared({"people": [one] * 8, "same": [one] * 8, "other": [other] * 8}))
    assert rows["same"]["distance"] < 1e-9 < rows["other"]["distance"] < np.inf
    assert rows["other"]["p_value"] < 0.05 < rows["same"]["p_value"]


@pytest.mark.parametrize("spoiled", ["", "I cannot help.", "copy"])
def test_empty_short_and_copied_documents_count(spoiled):
    people, model = strings(essays(0, count=100)), strings(essays(100, count=100))
    filler = model[-1] if spoiled == "copy" else spoiled
    shares = {str(count): [filler] * count + model[count:] for count in (0, 20, 40)}
    rows = rows_in(compared({"people": people} | shares))
    assert rows["0"]["distance"] < rows["20"]["distance"] < rows["40"]["distance"]
    assert rows["20"]["p_value"] < 0.05 < rows["0"]["p_value"]


def test_posts_too_short_for_any_measure_have_a_distance():
    assert rows_in(compared({"people": many(0, 80, 8), "bots": many(100, 80, 8, 2.0)}))["bots"]["low"] > 0


def test_the_documents_of_a_nest_are_one_observation():
    slopes = [0.9, 1.3, 1.0, 1.2, 1.25, 0.8, 1.4, 1.35]
    texts = [text for at, slope in enumerate(slopes) for text in essays(100 * at, slope, 15)]
    groups = {"people": texts[:60], "others": texts[60:]}
    nested = rows_in(compared(groups, nested_in=np.repeat(range(8), 15).tolist()))["others"]
    assert rows_in(compared(groups))["others"]["p_value"] < 0.05 < nested["p_value"]
    assert nested["low"] <= 0


def test_pairs_show_what_their_items_would_hide():
    slopes = np.linspace(0.7, 1.7, 40)
    people, model = (
        [drawn(first + at, 400, slope + more) for at, slope in enumerate(slopes)]
        for first, more in ((0, 0), (100, 0.08))
    )
    groups = {"people": people, "model": model}
    paired = rows_in(compared(groups, paired_by=[*range(40)] * 2))["model"]
    assert paired["p_value"] < 0.05 < rows_in(compared(groups))["model"]["p_value"]


def test_a_partner_in_the_reference_does_not_vouch_for_a_document():
    people, model = (
        [drawn(first + at, 200, **{f"topic{at}x{word}": 1 for word in range(40)}) for at in range(40)]
        for first in (0, 100)
    )
    assert rows_in(compared({"people": people, "model": model}, paired_by=[*range(40)] * 2))["model"]["p_value"] > 0.05


def test_single_texts_and_lists_have_no_distance_and_the_note_says_why():
    listed = wl.Text.from_counts(drawn(2, 3000).counts())
    for people in (drawn(0, 3000), listed):
        result = compared({"people": people, "book": drawn(1, 3000)})
        assert result.ranking.to_dicts() == [dict.fromkeys(result.ranking.columns) | {"group": "book"}]
        assert any("needs 3 observations on each side, so there is none for book" in note for note in result.notes)
        assert "Distance" not in [section.title for section in sections(result)]


def test_single_texts_have_a_distance_once_divided(run, tmp_path):
    for name, text in {"a.txt": drawn(0, 12_000), "b.txt": drawn(1, 12_000, 1.4)}.items():
        (tmp_path / name).write_text(" ".join(text.tokens()))
    options = "compare", tmp_path / "a.txt", tmp_path / "b.txt", "--against", "a.txt", "--fail-over", 1
    status, _, said = run(*options)
    assert (status, "--fail-over cannot judge b.txt" in said) == (1, True)
    assert run(*options, "--divide", 1000)[0] == 4


def test_of_very_many_observations_a_sample_is_taken(monkeypatch):
    groups = {"people": essays(0, count=90), "model": essays(100, 1.3, 90)}
    whole = compared(groups)
    for module in (energy, ranking):
        monkeypatch.setattr(module, "MOST_OBSERVATIONS", 50)
    sampled = compared(groups)
    assert sampled.ranking["low"][0] < whole.ranking["distance"][0] < sampled.ranking["high"][0]
    assert sampled.ranking["distance"] != whole.ranking["distance"]
    assert [any("at most 50 observations" in note for note in each.notes) for each in (whole, sampled)] == [False, True]


def checkpoints(slopes, **more):
    texts = [text for at, slope in enumerate(slopes) for text in strings(essays(100 + 50 * at, slope, 20))]
    return {"text": texts, "step": np.repeat(range(len(slopes)), 20).tolist()} | more


@pytest.mark.parametrize(
    ("slopes", "said"),
    [
        ([1, 1.1, 1.2, 1.3], "rises with step."),
        ([1.3, 1.2, 1.1, 1], "falls with step."),
        ([1.2] * 4, "shows no clear trend with step."),
    ],
)
def test_the_distance_is_followed_over_checkpoints(slopes, said):
    table = checkpoints(slopes, source=["model"] * 80)
    people = {"text": strings(essays(0, count=100)), "step": [None] * 100, "source": ["people"] * 100}
    frame = wl.read_corpus({name: people[name] + cells for name, cells in table.items()})
    result = wl.compare(frame, group_by="source", against="people", trend="step", words=False)
    finding = stated(result, "The distance of model")
    assert (sections(result)[0].findings == [finding]) == ("no clear" not in said)
    assert finding.answer == f"The distance of model from people {said}"
    line = finding.figure.series[0]
    assert (list(line.x), list(line.y)) == ([0, 1, 2, 3], result.distance_along_trend["distance"])
    assert np.polyfit(line.x, line.y, 1)[0] == pytest.approx(result.distance_trends["slope"][0])
    assert not any("cannot place" in note for note in result.notes)
    if said.startswith("rises"):
        assert "(distinct-1) falls with step" in findings(result)


def test_two_places_at_much_the_same_distance_show_no_trend():
    table = checkpoints([1, 1.2, 1.2])
    few = wl.read_corpus({name: cells[:24] + cells[40:44] for name, cells in table.items()})
    assert "shows no clear trend with step. It has 2 places" in findings(wl.compare(few, trend="step", words=False))


def test_of_many_groups_the_furthest_are_drawn():
    groups = {f"model {at}": essays(100 * at, 1 + at / 10, 6) for at in range(1, 11)}
    result = compared({"people": essays(0)} | groups)
    figure = wl.plot(result)["distance_parts"]
    assert "These are the 8 furthest groups" in figure.caption
    assert [series.label for series in figure.series] == result.ranking["group"][:1:-1]
    assert [sum(series.x) for series in figure.series] == pytest.approx(result.ranking["distance"][:1:-1])


def test_checkpoints_that_are_groups_make_one_series_and_the_first_is_the_default_reference():
    corpus = wl.read_corpus(checkpoints([1, 1.1, 1.2, 1.3]))
    unasked, asked = (
        wl.compare(corpus, trend="step", words=False, **options)
        for options in ({}, {"group_by": "step", "against": "0"})
    )
    assert unasked.ranking is None
    assert "The distance from the first step rises with step." in findings(unasked)
    assert asked.distance_along_trend["distance"] == asked.ranking["distance"]
    assert unasked.distance_along_trend["trend"] == asked.distance_along_trend["trend"] == [1, 2, 3]


@pytest.mark.parametrize("command", ["compare", "corpus"])
def test_a_build_fails_only_beyond_the_limit_by_more_than_chance(command, run, tmp_path):
    path = written(tmp_path / "texts.jsonl", people=essays(0), good=essays(100), bad=essays(200, 1.4))
    output = tmp_path / ("out" if command == "corpus" else "out.json")
    options = (
        command,
        path,
        "--group-by",
        "source",
        "--against",
        "people",
        "--measures",
        "yule_k",
        "-o",
        output,
        "--json",
    )
    status, printed, said = run(*options, "--fail-over", 0)
    [bad] = (row for row in json.loads(printed)["ranking"] if row["group"] == "bad")
    assert (status, output.exists(), "good lies" in said) == (4, True, False)
    assert [bad["distance"], bad["low"], bad["high"]] == numbers_in(
        said, "wordlaws: bad lies beyond 0 from people, at # (95% interval # to #). What adds most"
    )
    assert "variety of words (lower;" in said
    status, _, said = run(*options, "--fail-over", (bad["low"] + bad["distance"]) / 2)
    assert (status, "lies beyond" in said) == (0, False)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--fail-over", 1], "needs --against"),
        (["--fail-over", 1, "--against", "each"], "needs --against"),
        (["--fail-over=-1", "--against", "a"], "--fail-over must"),
        (["--fail-over", "nan", "--against", "a"], "--fail-over must"),
    ],
)
def test_a_limit_that_cannot_be_checked_is_refused(options, said, run, tmp_path):
    path = written(tmp_path / "texts.jsonl", a=essays(0, count=4), b=essays(9, count=4))
    status, _, error = run("compare", path, "--group-by", "source", *options)
    assert (status, said in error) == (1, True)


@pytest.mark.parametrize(
    ("words", "options", "network"),
    [
        (170, {}, set()),
        (170, {"length": "whole"}, set()),
        (170, {"measures": "quick,reciprocity"}, {"reciprocity"}),
        (1000, {}, {"clustering", "reciprocity", "repeated_share"}),
    ],
)
def test_short_documents_are_not_compared_in_their_networks_unasked(words, options, network):
    result = wl.compare({"a": many(0, 5, words), "b": many(9, 5, words)}, words=False, **options)
    every = {"clustering", "reciprocity", "repeated_share"}
    assert set(result.differences["figure"]) & every == network
    note = " ".join(each for each in result.recipe.choices if "mostly noise at this length" in each)
    assert {name for name in every if name in note} == every - network


def test_real_essays(data):
    sources = wl.read_corpus(data / "generated" / "essays.jsonl.gz").group("source")
    order = np.random.default_rng(0).permutation(500)
    groups = {name: corpus[order[250:]] for name, corpus in sources.items()} | {"people": sources["human"][order[:250]]}
    rows = rows_in(compared(groups))
    assert [rows[name]["rank"] for name in ("human", "flan")] == [1, 2]
    assert abs(rows["human"]["distance"]) < 0.05


def test_real_chinese(data):
    text = wl.extract(data / "books" / "zh_xiyouji.txt").text
    random, passages = np.random.default_rng(0), [text[at : at + 400] for at in range(2000, 74_000, 400)]
    shuffled = ["".join(random.permutation(list(each))) for each in passages[2::3]]
    groups = {"people": passages[::3], "same": passages[1::3], "shuffled": shuffled}
    rows = rows_in(compared({name: wl.read_corpus({"text": own}) for name, own in groups.items()}))
    assert rows["same"]["low"] <= 0 < rows["shuffled"]["low"]


def test_a_shared_prompt_does_not_set_a_model_apart_without_pairs():
    prompts = [" ".join(text.tokens()) for text in many(500, 100, 40, 0.5)]
    people, model = (
        [f"{prompt} {text}" for prompt, text in zip(prompts, strings(essays(first, count=100)), strict=True)]
        for first in (0, 100)
    )
    row = rows_in(compared({"people": people, "model": model}))["model"]
    assert row["distance"] < 0.05 < row["p_value"]


def test_real_passages_that_share_their_openings_lie_at_no_distance(data):
    words = wl.extract(data / "books" / "moby_dick.txt").text.split()[5000:]
    parts = np.random.default_rng(0).permutation(np.reshape(words[:60_000], (3 * 200, 100))).reshape(3, 200, 100)
    people, model = ([" ".join(each) for each in np.hstack([parts[0, :, :40], own])] for own in parts[1:])
    assert rows_in(compared({"people": people, "model": model}))["model"]["distance"] < 0.05


def test_a_small_reference_is_trusted_less_in_what_its_own_documents_score(monkeypatch):
    def p_value(size):
        people, model = many(0, size, 200), many(100, 40, 199, strange=1)
        return float(rows_in(compared({"people": people, "model": model}))["model"]["p_value"])

    weighted = p_value(10), p_value(30)
    monkeypatch.setattr(ranking, "_WEIGHTS_IF_SMALL", 1)
    assert weighted[0] > p_value(10)
    assert weighted[1] == p_value(30)


@pytest.mark.parametrize(
    ("values", "ranks"),
    [([0, 0.28, 0.29, 0.4], [1, 2, 2, 2]), ([0, 0.1, 0.348, 0.35], [1, 1, 3, 3]), ([0, 0.1, 0.2], [1, 1, 1])],
)
def test_ranks_part_at_the_widest_gap(values, ranks):
    noise = np.random.default_rng(0).normal(size=(len(values), energy.BLOCKS))
    noise *= 0.07 / energy.block_error(noise)[:, None]
    rising = [
        energy.Distance(np.array([value]), None, own, 19, 1, 20) for value, own in zip(values, noise, strict=True)
    ]
    assert ranking._ranks(rising) == ranks


def test_the_nearest_group_is_explained_if_it_differs(models):
    lead = sections(compared({"people": essays(0), "near": many(100, 40, 150), "far": essays(200, 1.6)}))[0].findings[0]
    assert lead.answer == "Of the 2 other groups, near is nearest to people."
    assert "and length (lower;" in lead
    assert "What adds most" not in sections(models)[0].findings[0]


@pytest.mark.parametrize(("lone", "is_unpaired"), [(2, False), (24, True)])
def test_documents_without_a_partner_count_unless_they_are_few(lone, is_unpaired):
    model = strings(essays(100, count=40 - lone)) + ["I cannot help."] * lone
    prompts = [*range(40), *range(40 - lone), *[None] * lone]
    result = compared({"people": strings(essays(0)), "model": model}, paired_by=prompts)
    assert (result.ranking["low"][0] > 1) == is_unpaired
    assert any("the distance is unpaired" in note for note in result.notes) == is_unpaired


@pytest.mark.parametrize("empty", [0, 5])
def test_a_note_says_that_empty_documents_count(empty):
    result = compared({"people": essays(0), "model": strings(essays(100)) + [""] * empty})
    assert any("still count in the distance" in note for note in result.notes) == bool(empty)


def test_the_error_names_a_group_that_is_all_empty():
    with pytest.raises(wl.InputError, match="the group model: "):
        compared({"people": essays(0), "model": [""] * 5})


def training(path, last):
    """People's essays, five checkpoints that write as they do, and a last one."""
    steps = [strings(essays(100 + 20 * at, count=20)) for at in range(5)] + [last]
    rows = [{"source": "people", "text": text} for text in strings(essays(0, count=60))]
    rows += [{"source": "run", "step": 250_000 * at, "text": text} for at, own in enumerate(steps) for text in own]
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("last", "status", "said"),
    [
        (strings(essays(900, count=20)), 0, None),
        (strings(essays(900, 1.5, 20)), 4, "run at step 1250000 lies beyond 1 from people"),
        ([""] * 20, 4, "run at step 1250000 lies beyond 1 from people"),
        (strings(essays(900, count=2)), 1, "cannot judge run at step 1250000"),
    ],
    ids=["sound", "collapsed", "empty", "too few"],
)
def test_a_build_fails_on_one_checkpoint(last, status, said, run, tmp_path):
    options = "--group-by source --against people --trend step --figures-only --measures yule_k --fail-over 1"
    found, _, error = run("compare", training(tmp_path / "run.jsonl", last), *options.split())
    assert found == status
    assert said in error if said else "wordlaws:" not in error
    assert error.count("lies beyond") == error.count("Its largest part is") == (status == 4)


def test_the_trend_names_the_furthest_place(tmp_path):
    result = compared(training(tmp_path / "run.jsonl", [""] * 20), group_by="source", trend="step")
    last = result.distance_along_trend.to_dicts()[-1]
    assert [last["distance"], last["low"], last["high"]] == numbers_in(
        stated(result, "The distance of run"),
        "The largest distance is that of run at step 1250000, # (95% interval # to #)",
    )


def test_a_sudden_collapse_is_given_no_rate(tmp_path):
    result = compared(training(tmp_path / "run.jsonl", [""] * 20), group_by="source", trend="step")
    said = stated(result, "The distance of run")
    assert "rises with step" in said and "does not move steadily" in said and "It rises by" not in said


@pytest.mark.parametrize(("distances", "is_straight"), [([0, 1.1, 1.9, 3], True), ([0, 0, 0, 3], False)])
def test_only_a_steady_distance_counts_as_straight(distances, is_straight):
    places = [{"trend": at, "distance": y, "low": y - 0.1, "high": y + 0.1} for at, y in enumerate(distances)]
    assert _is_straight(places) == is_straight


def test_each_set_along_a_trend_has_its_true_size(tmp_path):
    path = training(tmp_path / "run.jsonl", strings(essays(900, count=20)))
    result = compared(path, group_by="source", trend="step", measures="sets")
    assert (result.set_size[0], result.trend_set_size[0]) == (60, 20)
    assert (
        "each set is a sample of 20 documents" in next(s for s in sections(result) if s.title == "Trends").findings[0]
    )
    assert "sets of 20 documents" in next(table.title for table in result.in_brief() if "slope" in table.columns)


@pytest.mark.parametrize(
    ("sources", "is_pooled"), [(["a", "b"] * 40, True), (["a"] * 80, False), (np.repeat(list("abcd"), 20), False)]
)
def test_a_trend_leaves_out_the_reference_and_says_if_it_pools_groups(sources, is_pooled):
    table = checkpoints([1] * 4, source=list(map(str, sources)))
    people = {"text": strings(essays(0, 1.6)), "step": [0] * 40, "source": ["people"] * 40}
    corpus = wl.read_corpus({name: people[name] + cells for name, cells in table.items()})
    result = compared(corpus, group_by="source", trend="step")
    assert (result.trends["observations"], result.trends["differs"]) == ([80], [False])
    assert "The trend leaves out the reference group, people." in result.notes
    for said in (" ".join(result.notes), findings(result)):
        assert ("pool the groups (a, b)" in said) == is_pooled


def test_a_reference_that_is_a_place_stays_on_the_trend():
    result = compared(wl.read_corpus(checkpoints([1] * 4)), group_by="step", against="0", trend="step")
    assert result.trends["observations"] == [80]


def test_a_trend_on_which_only_the_reference_has_places():
    table = checkpoints([1] * 4, source=["people"] * 60 + ["model"] * 20)
    table["step"][60:] = [None] * 20
    with pytest.raises(wl.InputError, match="step"):
        findings(compared(wl.read_corpus(table), group_by="source", trend="step"))


def test_paired_means_are_those_of_the_difference():
    people = [drawn(at, 200 + 10 * at, 1 + at / 100) for at in range(40)]
    model = [drawn(100 + at, 250 + 10 * at, 1.2 + at / 100) for at in range(20)]
    result = compared({"people": people, "model": model}, paired_by=[*range(40), *range(20)])
    length = "They have # words on average, against # in the complete pairs: a difference of #"
    assert numbers_in(findings(result), length) == [345, 295, 50]
    [row] = result.differences.to_dicts()
    measure = "It is # against # in the complete pairs. The difference within pairs is #"
    assert [row["group_mean"], row["against_mean"], row["difference"]] == numbers_in(findings(result), measure)
    assert "complete pairs" not in findings(
        compared({"people": people[:20], "model": model}, paired_by=[*range(20)] * 2)
    )


@pytest.mark.parametrize(("languages", "is_mixed"), [(("ru", "ru"), False), (("ru", "en"), True), ((None, None), True)])
def test_another_script_in_one_language_is_not_another_language(languages, is_mixed):
    lines = "кот сидит на окне и смотрит ", "the cat sits at the window "
    groups = {
        name: [wl.Text.from_string(line * count, language=language) for count in (30, 31, 32)]
        for name, line, language in zip(("people", "model"), lines, languages, strict=True)
    }
    assert any("several languages" in note for note in compared(groups).notes) == is_mixed


def test_a_distance_counts_its_observations_with_those_too_short_for_the_measures():
    result = compared({"people": essays(0), "model": many(100, 27, 300) + many(200, 3, 20)})
    assert (len(result.too_short), list(result.ranking["observations"])) == (3, [30])
    assert "over 30 observations" in findings(result)
