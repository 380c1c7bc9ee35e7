"""The profile: its detector against a plain version and known joins, and each sentence against its data."""

import itertools
import json
import math
import re
import statistics
from collections import Counter

import numpy as np
import pytest

import wordlaws as wl
from wordlaws.core.errors import InputError
from wordlaws.report import sections
from wordlaws.report.page import leading
from wordlaws.studies.text.breaks import Cuts, threshold

TYPES = 1500


def drawn(author, length, seed=0):
    """Independent words. Each author has rates of their own, and uses the word of their number very often."""
    rates = np.random.default_rng(author).lognormal(0, 0.7, TYPES) / (np.arange(TYPES) + 20)
    rates[:3] = np.where(np.arange(3) == author, 0.6, 0.02)
    return np.random.default_rng([author, length, seed]).choice(TYPES, length, p=rates / rates.sum()).astype(np.int32)


def joined(*passages):
    return np.concatenate([drawn(author, length, at) for at, (author, length) in enumerate(passages)])


def spelled(ids):
    return " ".join(f"w{number}" for number in ids)


def profile_of(text, **options):
    text = wl.Text.from_string(spelled(text)) if isinstance(text, np.ndarray) else text
    return wl.analyze(text, parts=["profile"], yardstick=False, **options).profile


def in_chapters(ids, starts, folder):
    """A TEI book whose chapters have these starts. A chapter's title stands in place of its first word."""
    chapters = (
        f'<div type="chapter"><head>Part{number}</head><p>{spelled(ids[start + 1 : stop])}</p></div>'
        for number, (start, stop) in enumerate(itertools.pairwise([*starts, len(ids)]), start=1)
    )
    path = folder / "book.xml"
    path.write_text(f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{"".join(chapters)}</body></text></TEI>')
    return wl.read(path)


def series_of(figure, label):
    return next(series for series in figure.series if series.label == label)


def plain_strengths(words):
    blocks = [Counter(words[start : start + 1000]) for start in range(0, len(words) - 999, 1000)]
    totals = Counter(words)
    commonest = sorted(np.random.default_rng(0).permutation(sorted(totals)), key=lambda word: -totals[word])[:800]
    followed = sorted(commonest, key=lambda word: -sum(word in block for block in blocks))[:400]
    roots = [[math.sqrt(block[word] + 3 / 8) for block in blocks] for word in followed]
    variances = [statistics.fmean((a - b) ** 2 for a, b in itertools.pairwise(row)) / 2 for row in roots]

    def strength(cut, before, after):
        squares = []
        for row, variance in zip(roots, variances, strict=True):
            left, right = row[max(cut - before, 0) : cut], row[cut : cut + after]
            difference = statistics.fmean(left) - statistics.fmean(right)
            squares.append(difference**2 / (variance / len(left) + variance / len(right)))
        return statistics.fmean(squares)

    sides = list(itertools.product((5, 10, 15, 20), repeat=2))
    return [max(strength(cut, *pair) for pair in sides) for cut in range(5, len(blocks) - 4)]


def test_strengths_are_those_of_a_plain_version():
    words = joined((0, 17_300), (1, 11_400))
    assert Cuts(words).strengths.max(axis=0) == pytest.approx(plain_strengths(words.tolist()))


@pytest.mark.parametrize("authors", [(0,), (0, 1), (0, 1, 2), (0, 1, 0), (0, 1, 0, 2, 1, 0)])
def test_each_join_is_found_once_and_placed_within_its_block(authors):
    breaks = profile_of(joined(*((author, 20_400) for author in authors))).breaks
    assert breaks["word"] == pytest.approx([20_400 * at for at in range(1, len(authors))], abs=100)
    assert all(row["strength"] > row["threshold"] == threshold(20_400 * len(authors)) for row in breaks.to_dicts())


def test_a_strength_is_about_one_where_nothing_changes():
    assert Cuts(drawn(0, 60_000)).strengths.mean() == pytest.approx(1, abs=0.1)


def test_a_text_that_repeats_one_block_has_no_strength():
    assert not Cuts(np.tile(np.arange(1000, dtype=np.int32), 12)).strengths.any()


def test_real_novels_stay_under_the_threshold_and_their_splices_pass_it(data):
    novels = {path.name.split("_")[1]: path for path in sorted((data / "novels").iterdir())}  # one for each surname
    texts = [wl.read(path).words() for path in novels.values()]
    books = [text.head(60_000).tokens() for text in texts if len(text) >= 60_000]
    numbers = {}
    books = [np.array([numbers.setdefault(word, len(numbers)) for word in book], np.int32) for book in books]
    assert np.mean([bool(Cuts(book).breaks()) for book in books]) <= 0.05
    splices = [Cuts(np.r_[first[:27_500], second[27_500:]]).breaks() for first, second in itertools.pairwise(books)]
    assert np.mean([any(abs(each.word - 27_500) <= 1000 for each in found) for found in splices]) >= 0.9


def test_war_and_peace_breaks_at_1812_and_at_its_essay_on_history(data):
    text = wl.read(data / "books" / "war_and_peace.txt")
    assert profile_of(text).breaks["chapter"] == [
        f"{volume}, CHAPTER I" for volume in ("BOOK TWO: 1805", "BOOK NINE: 1812", "SECOND EPILOGUE")
    ]


def test_a_long_text_has_longer_sides_which_show_a_faint_change():
    random = np.random.default_rng(0)
    second = np.where(random.random(160_000) < 0.3, drawn(4, 160_000), drawn(3, 160_000, seed=1))
    words = np.r_[drawn(3, 160_000), second]
    profile = profile_of(words)
    assert profile.breaks["word"] == [pytest.approx(160_000, abs=1000)]
    assert "5 to 80 blocks" in sections(profile)[0].methods[0]
    assert "Beyond 200,000 words, that threshold is extrapolated" in sections(profile)[0].findings[0]
    assert not Cuts(words[100_000:220_000]).breaks()


def test_values_along_the_text_are_those_of_its_stretches(prose):
    text = wl.Text.from_string(prose[:30_000]).words()
    profile = profile_of(text, measures="yule_k,mean_word_length,mattr", window=300)
    assert list(profile.along.columns) == ["word", "yule_k", "mean_word_length", "mattr"]
    assert (profile.stretch_length, len(profile.along)) == (300, len(text) // 300)
    for row in profile.along.to_dicts():
        middle = row.pop("word")
        alone = wl.measure(text.part(middle - 150, middle + 150), list(row), window=300)
        assert row == pytest.approx({name: float(value) for name, value in alone.items()})
    assert all("each stretch of 300 words" in figure.caption for figure in wl.plot(profile).values())


def test_stretches_are_capped_and_grow_for_a_measure_that_needs_it():
    assert len(profile_of(drawn(0, 90_000)).along) == 60
    assert profile_of(drawn(0, 6000), measures=["abbreviation"]).stretch_length == 800


def test_a_short_text_keeps_its_measures_and_says_what_it_lacks():
    profile = profile_of(drawn(0, 3000), measures=["mattr", "abbreviation"])
    [section] = sections(profile)
    assert list(section.text) == [
        "Law of abbreviation has no value in stretches of 250 words: it needs 800 words, and there are 250.",
        "Breaks were not sought, as the search takes 10,000 words, and there are 3,000.",
    ]
    assert ([figure.name for figure in section.figures], section.methods) == (["profile_mattr"], [])
    assert (profile.breaks["word"], profile.threshold) == ([], None)


def test_breaks_are_not_sought_among_few_distinct_words():
    assert "400 distinct words, and there are 4" in profile_of(drawn(0, 12_000) % 4).missing["breaks"]


def test_breaks_are_not_sought_among_words_that_hardly_recur():
    assert "200 words that occur 3 times" in profile_of(np.arange(12_000) % 11_000).missing["breaks"]


def test_words_that_are_equally_rare_make_no_break_after_the_opening():
    kmers = wl.Text.from_string(
        "".join(np.random.default_rng(0).choice(list("acgt"), 40_000)), split="characters", ngrams=7
    )
    assert profile_of(kmers).breaks["word"] == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (wl.Text.from_counts({"the": 9000, "a": 5000}), "a frequency list does not give the order of the words"),
        (wl.Text.from_string("One two three."), "it needs 1,250 words, and there are 3"),
    ],
)
def test_a_profile_is_missing_with_the_reason(text, reason):
    analysis = wl.analyze(text, parts=["profile"], yardstick=False)
    assert analysis.profile is None
    assert f"The profile is missing: {reason}." in sections(analysis)[-1].text


def test_measures_that_could_not_be_shown_are_refused():
    text = wl.Text.from_string("One two three.")
    with pytest.raises(InputError, match="add profile"):
        wl.analyze(text, parts=["growth"], measures=["mattr"])
    with pytest.raises(InputError, match="did you mean mattr"):
        wl.analyze(text, measures=["matr"])


@pytest.mark.parametrize(("start", "word", "title"), [(12_400, 12_400, "Part3"), (13_000, 12_300, "Part2")])
def test_a_break_names_its_chapter_and_moves_to_a_start_that_is_near(start, word, title, tmp_path):
    profile = profile_of(in_chapters(joined((0, 12_300), (1, 12_000)), [0, 6000, start, 20_000], tmp_path))
    assert profile.chapters["word"] == [0, 6000, start, 20_000]
    assert (profile.breaks["word"], profile.breaks["chapter"]) == ([pytest.approx(word, abs=50)], [title])
    [finding] = sections(profile)[0].findings
    [found] = profile.breaks["word"]
    into = "at the start of" if word == start else f"{found - 6000:,} words into"
    assert finding.answer == f"The text has a break after {found:,} words, {into} “{title}”."
    for figure in wl.plot(profile).values():
        assert series_of(figure, "chapters").x == profile.chapters["word"]
        assert series_of(figure, "break").x == profile.breaks["word"]


def test_many_chapters_are_thinned_in_figures(tmp_path):
    profile = profile_of(in_chapters(drawn(0, 36_500), range(0, 36_500, 100), tmp_path))
    assert len(profile.chapters) == 365
    assert series_of(wl.plot(profile)["breaks"], "chapters (one of every 7)").x == list(range(0, 36_500, 700))


def test_the_finding_is_of_the_highest_peak_in_its_picture():
    words = joined((2, 9000), (0, 21_000), (1, 21_000))
    [section] = sections(profile_of(words))
    [finding] = section.findings
    curve, marked, level = (series_of(finding.figure, label) for label in ("text", "break", "threshold"))
    place = marked.x[1]
    assert abs(curve.x[curve.y.argmax()] - place) < 500
    assert finding.answer == f"The text has 2 breaks, the sharpest after {place:,} words."
    assert f"is {curve.y.max():.2f}, above the threshold of {level.y[0]:.2f}: a sharper break than in 95%" in finding
    assert "extrapolated" not in finding
    more, less = re.search("More frequent after it: (.*) Less frequent after it: (.*)", finding).groups()
    before, after = Counter(words[place - 20_000 : place].tolist()), Counter(words[place : place + 20_000].tolist())
    rising, falling = ([int(number) for number in re.findall(r"“w(\d+)”", named)] for named in (more, less))
    assert (rising[0], falling[0], len(rising), len(falling)) == (1, 0, 5, 5)
    assert all(after[word] > before[word] for word in rising)
    assert all(after[word] < before[word] for word in falling)
    assert "400 common words in the 5 to 20 blocks of 1,000 words" in section.methods[0]
    assert "not a test of significance" in section.methods[0]
    assert "pass it more often" in section.text[0]


def test_no_break_leads_the_page_only_if_nothing_else_was_asked():
    text = spelled(drawn(0, 20_000))
    alone, among_others = (
        sections(wl.analyze(wl.Text.from_string(text), parts=parts)) for parts in (["profile"], ["profile", "growth"])
    )
    finding = leading(alone)[0][1]
    assert finding in among_others[0].stated() and finding not in [each for _, each in leading(among_others)]
    curve, level = (series_of(finding.figure, label).y for label in ("text", "threshold"))
    assert finding.answer == "No break was found."
    assert curve.max() < level[0]
    assert f"strength of {curve.max():.2f}, within the threshold of {level[0]:.2f}" in finding


@pytest.fixture
def splice(tmp_path):
    path = tmp_path / "splice.txt"
    path.write_text(spelled(joined((0, 8000), (1, 8000))))
    return path


@pytest.mark.parametrize("only", [[], ["--only", "frequency,growth,diversity,profile"]])
def test_a_break_leads_the_terminal_and_the_stored_page(run, splice, tmp_path, only):
    stored, page = tmp_path / "result.json", tmp_path / "page.html"
    status, out, _ = run("analyze", splice, *only, "--measures", "yule_k,entropy", "--replicates", 0, "-o", stored)
    assert status == 0
    assert re.search(r"\n[1-6]\. The text has a break after [78],\d{3} words\.", out)
    assert list(json.loads(stored.read_text())["profile"]["along"][0]) == ["word", "yule_k", "entropy"]
    assert run("report", stored, "-o", page)[0] == 0
    assert "The text has a break" in page.read_text(encoding="utf-8")


def test_texts_side_by_side_keep_their_own_breaks(splice, book):
    analyses = wl.analyze([splice, book], parts=["diversity", "profile"], replicates=0, yardstick=False)
    said = {part.title: " ".join(part.text) for part in sections(analyses)}
    assert "The text has a break" in said["splice.txt"]


def test_of_many_breaks_only_the_sharpest_are_drawn(monkeypatch):
    monkeypatch.setattr("wordlaws.report.topics.profile._MOST_BREAKS_MARKED", 2)
    profile = profile_of(joined((0, 20_000), (1, 20_000), (2, 20_000), (3, 20_000)))
    drawn, markers = (each for each in sections(profile)[0].findings[0].figure.series if "break" in each.label)
    weakest = np.argmin(profile.breaks["strength"])
    assert list(markers.y) == np.delete(profile.breaks["strength"], weakest).tolist()
    assert (drawn.label, list(drawn.x)) == (
        "the 2 sharpest breaks",
        np.delete(profile.breaks["word"], weakest).tolist(),
    )


def test_a_break_is_quoted_and_does_not_take_the_words_of_the_next():
    words = joined((0, 20_000), (1, 7000), (2, 20_000))
    analysis = wl.analyze(wl.Text.from_string(spelled(words)), parts=["profile"])
    first, second = analysis.profile.breaks.to_dicts()
    assert first["opening"] in analysis.to_json(quotes=True) and first["opening"] not in analysis.to_json()
    assert first["opening"] == spelled(words[first["word"] :][:6])
    assert first["rising"].startswith("w1,") and second["rising"].startswith("w2,")
    assert "w2" not in first["rising"].split(", ")
