"""What is left out of a comparison is counted, named and compared."""

import json

import numpy as np
import pytest
from comparison.texts import by_word, drawn, findings, many, row_of, strings

import wordlaws as wl
from wordlaws.report.output import summary
from wordlaws.report.page import leading, sections
from wordlaws.report.topics.makeup import _percent

SPOILERS = {
    "empty": (lambda text: "", "are empty or unreadable"),
    "too_short": (lambda text: "I cannot help with that.", "are too short to measure"),
    "duplicated": (lambda text: strings([drawn(100, 300)])[0], "are exact copies of another"),
    "looping": (lambda text: text + " and so on" * 12, "loop"),
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("share", SPOILERS)
def test_a_share_that_differs_leads(share, order, tmp_path):
    (spoil, state), plain = SPOILERS[share], strings(many(0, 60, 300))
    spoiled = [spoil(text) if at >= 42 else text for at, text in enumerate(strings(many(100, 60, 300)))]
    rows = [
        {"text": text, "g": name} for name, texts in [("plain", plain), ("spoiled", spoiled)][::order] for text in texts
    ]
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    corpus = wl.read_corpus(tmp_path / "t.jsonl")
    for result in (wl.compare(corpus, group_by="g", measures="mattr"), wl.compare(corpus.group("g"), measures="mattr")):
        assert findings(result).startswith(f"In spoiled, 30% of the documents {state}, against 0% in plain.")
        assert row_of(result.makeup.differences, share)["differs"]
        assert row_of(result.groups.taken(np.equal(result.groups["group"], "spoiled")), "mattr")["documents"] == (
            60 if share == "looping" else 42
        )


@pytest.mark.parametrize("order", [1, -1])
def test_a_length_that_differs_leads(order):
    groups = {"brief": many(0, 10, 200), "wordy": many(10, 10, 600)}
    said = (
        "shorter in brief than in wordy. They have 200" if order > 0 else "longer in wordy than in brief. They have 600"
    )
    assert findings(wl.compare(dict(list(groups.items())[::order]), measures="mattr")).startswith(
        f"Documents are {said}"
    )


def test_a_stray_stub_is_named_and_is_no_finding():
    groups = {"a": [*many(0, 20), drawn(77, 3)], "b": many(20, 20), "stray": [drawn(78, 3)]}
    result = wl.compare(groups, measures="mattr")
    assert (result.length, result.too_short) == (600, ("text77", "text78"))
    assert (
        "Left out of the measures for having under 600 words: 2 of the 42 documents (text77, text78)." in result.notes
    )
    assert "does not differ between a and b" in findings(result).splitlines()[0]
    assert (result.divergences["group"], result.divergences["against"]) == (["a"], ["b"])


def test_copies_count_once_and_are_named():
    first, second = many(0, 3), many(3, 3, slope=1.1)
    once, copied = (wl.compare({"a": first * times, "b": second * times}) for times in (1, 5))
    assert copied.differences["p_value"] == pytest.approx(once.differences["p_value"])
    for name in ("groups", "keywords", "divergences"):
        assert getattr(copied, name).to_dicts() == [pytest.approx(row) for row in getattr(once, name).to_dicts()]
    assert len(copied.distances.names) == 6
    assert "24 of the 30 documents (text0 (4) copies text0 (1)," in copied.notes[0]
    assert copied.documents["duplicate_of"][2:4] == [None, "text0 (1)"]


def test_equal_answers_to_different_items_all_count():
    groups = {"same": [drawn(0)] * 8, "varied": many(1, 8)}
    assert wl.compare(groups, measures="mattr", paired_by=[*range(8)] * 2).differences["observations"] == [8]


def test_a_set_of_copies_differs_in_self_bleu():
    result = wl.compare({"free": many(0, 100, 200), "copies": many(100, 10, 200) * 10}, measures="sets")
    row = row_of(result.differences, "self_bleu")
    assert (row["against_mean"], row["differs"]) == (1, True)
    assert findings(result).startswith("In copies, 90% of the documents are exact copies")


def posts(**columns):
    texts = many(0, 60, 15) + many(100, 60, 15, 1.5)
    return wl.Corpus.of(texts, metadata={"group": ["a"] * 60 + ["b"] * 60, **columns}), texts


def test_an_observations_short_documents_are_joined_in_order():
    corpus, texts = posts(author=[f"{at // 60}:{at % 5}" for at in range(120)])
    result = wl.compare(corpus, measures="mattr,clustering")
    joined = {
        name: [wl.Corpus.of(texts[start + at : start + 60 : 5]).join() for at in range(5)]
        for name, start in (("a", 0), ("b", 60))
    }
    expected = wl.compare(joined, measures="mattr,clustering")
    assert (result.length, result.differences.to_dicts()) == (
        180,
        list(map(pytest.approx, expected.differences.to_dicts())),
    )
    assert "The documents are short, so those of one author are joined in order." in result.recipe.choices
    for each, measured in ((result, "Each text of joined documents"), (expected, "Each document")):
        said = f"{measured} is measured as the mean of its stretches of 180 words."
        assert said in each.recipe.choices and any(said in part.lede for part in sections(each))


def test_short_documents_that_cannot_be_joined_are_not_measured():
    result = wl.compare(posts()[0])
    assert not len(result.differences) and len(result.keywords)
    assert findings(result).startswith("No measure is compared, as most documents have under 50 words")
    with pytest.raises(wl.TooLittleData, match="nested_in"):
        wl.compare(posts()[0], words=False)
    assert len(wl.compare(posts()[0], length="whole").differences)


@pytest.mark.parametrize("length", ["equal", 100])
def test_those_who_wrote_enough_are_joined_though_most_wrote_one_post(length):
    corpus, _ = posts(author=[f"{at // 60}:{at % 4}" if at % 60 < 40 else f"once {at}" for at in range(120)])
    result = wl.compare(corpus, measures="yule_k", length=length)
    assert (result.differences["observations"], len(result.too_short)) == ([4], 40)


def test_the_same_few_words_are_no_copy():
    thanks = [wl.Text.from_string("Thank you!")] * 20
    result = wl.compare({"a": many(0, 30, 15) + thanks, "b": many(30, 30, 15)})
    assert by_word(result.keywords)["thank"]["count"] == 20
    assert (
        "Too short for the tests of words: 20 of the documents. Their words are still in the counts and rates."
        in result.notes
    )


def test_sets_of_short_posts_say_their_own_length_and_single_words_are_refused():
    text = summary(wl.compare(posts()[0], measures="sets"))
    assert "cut to 15 words" in text and "stretches of" not in text
    assert (
        "10 words or more"
        in wl.compare({"a": many(0, 30, 2), "b": many(30, 30, 2)}, measures="sets").missing["self_bleu"]
    )


def test_a_nested_share_is_said_to_be_that_of_the_average_author():
    texts = [drawn(at, 3 if at < 40 and at % 2 else 300) for at in range(80)]
    corpus = wl.Corpus.of(texts, metadata={"group": ["a"] * 40 + ["b"] * 40, "author": np.arange(80) // 4})
    assert findings(wl.compare(corpus, measures="mattr")).startswith(
        "In a, for the average author, 50% of the documents"
    )


def test_documents_too_short_for_the_tests_of_words_are_counted_and_not_their_blocks():
    result = wl.compare({"long": many(0, 1, 20_000), "longer": many(1, 1, 30_000), "short": many(2, 1, 40)})
    assert any(note.startswith("Too short for the tests of words: 1 of the documents.") for note in result.notes)


@pytest.mark.parametrize(("share", "said"), [(0.000443, "0.044%"), (0.004, "0.4%"), (0.3, "30%"), (0, "0%")])
def test_a_tiny_share_is_not_rounded_to_zero(share, said):
    assert _percent(share) == said


def test_the_measures_of_a_set_that_differ_most_clearly_have_the_smallest_p():
    groups = {"a": many(0, 200, 30), "b": many(200, 200, 30, 1.6)}
    result = wl.compare(groups, measures="sets")
    [opening] = (each for _, each in leading(sections(result)) if "most clearly" in each)
    p_values = {row["figure"]: row["p_value"] for row in result.differences.to_dicts() if row["differs"]}
    assert list(opening.measures) == sorted(p_values, key=p_values.get)[:3] != list(p_values)[:3]


def test_joined_documents_that_are_still_too_short_are_said_to_be(prose):
    words = prose.split()
    lines = [" ".join(words[at * 12 :][:12]) for at in range(162)]
    authors = [*(f"p{at // 20}" for at in range(160)), "brief", "brief"]
    corpus = wl.read_corpus(lines, metadata={"author": authors, "side": ["a"] * 80 + ["b"] * 82})
    [said] = (note for note in wl.compare(corpus, group_by="side").notes if note.startswith("Left out of the measures"))
    assert "words even when joined: 2 of the 162 documents" in said


def speeches(prose, sizes):
    """Lines of 12 words. `sizes` gives, for each play, the number of each side's lines."""
    words = prose.split()
    cells = [
        (f"p{at}", side)
        for at, own in enumerate(sizes)
        for side, size in zip("ab", own, strict=True)
        for _ in range(size)
    ]
    lines = [" ".join(words[at * 12 :][:12]) for at in range(len(cells))]
    return wl.read_corpus(lines, metadata=dict(zip(("play", "side"), map(list, zip(*cells, strict=True)), strict=True)))


def test_documents_whose_partners_are_too_short_are_counted(prose):
    options = {"group_by": "side", "nested_in": "play", "paired_by": "play", "words": False}
    for last, lost in (((20, 2), ["20"]), ((20, 0), []), ((20, 20), [])):
        notes = wl.compare(speeches(prose, [(20, 20)] * 6 + [last]), **options).notes
        assert [note.split(": ")[1].split()[0] for note in notes if "partners are not measured" in note] == lost


def test_the_dots_of_a_trend_say_that_documents_were_joined(prose):
    corpus = speeches(prose, [(10, 10)] * 8)
    result = wl.compare(
        corpus, trend=[at // 20 for at in range(160)], nested_in="play", measures="entropy", words=False
    )
    assert wl.plot(result)["trend_entropy"].caption.startswith(
        "Dots are documents, each at the value of its joined text."
    )


def test_joined_texts_are_what_is_drawn_and_what_is_too_short(prose, tmp_path, monkeypatch):
    monkeypatch.setattr("wordlaws.corpora.study.MOST_SHOWN", 50)
    corpus, options = speeches(prose, [(20, 20)] * 6 + [(20, 1)] * 12), {"group_by": "side", "nested_in": "play"}
    for result in (wl.compare(corpus, **options), wl.corpus(corpus, tmp_path, **options)):
        figure = wl.plot(result)["groups_entropy"]
        assert figure.caption.endswith("Coloured dots are texts of joined documents.")
        assert [sorted(dots.names) for dots in figure.series[:2]] == [
            sorted(f"p{at}" for at in range(n)) for n in (18, 6)
        ]
        assert wl.plot(result)["makeup_too_short"].x.title == "share of joined texts too short"
        said = "In b, 67% of the joined texts, one for each play, are too short to measure, against 0% in a."
        assert any(said in finding for part in sections(result) for finding in part.findings)
