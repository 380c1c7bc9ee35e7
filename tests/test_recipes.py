"""The commands of docs/recipes.md run on real data, and each sentence there says what they find."""

import os
import pickle
import runpy
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent.parent / "docs" / "recipes"
MAKE = runpy.run_path(str(FOLDER / "make.py"))
RECIPES = MAKE["recipes"]()


@pytest.fixture(scope="module")
def downloads(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipes")
    MAKE["lay_out"](data, folder)
    return folder


def row(table, **cells):
    [found] = (each for each in table if cells.items() <= each.items())
    return found


def span(values, digits, prefix=""):
    return f"{values[prefix + 'low']:.{digits}f} to {values[prefix + 'high']:.{digits}f}"


def change_over_time(result):
    trend = row(result["trends"], figure="sentence_length")
    years = [each["trend"] for each in result["documents"] if each["sentence_length"]]
    assert trend["high"] < 0 and trend["p_adjusted"] < 0.001
    return (
        f"From {min(years):.0f} to {max(years):.0f}, sentences in State of the Union addresses became shorter by an "
        f"average of {-10 * trend['slope']:.1f} words a decade ({-10 * trend['high']:.1f} to {-10 * trend['low']:.1f}; "
        f"p < 0.001; {len(years)} addresses by {trend['observations']} presidents)."
    )


def characters(compared, found):
    rates, keywords = found["rates"]["groups"], [each for each in compared["keywords"] if each["is_key"]]
    more, less = (row(keywords, word="lord", group=name, against="all others") for name in ("Horatio", "Hamlet"))
    assert more["log_ratio"] > 0 > less["log_ratio"] and max(more["q_value"], less["q_value"]) < 0.01
    assert min(each["words"] for each in rates) >= 1000
    assert max(rates, key=lambda each: each["rate"])["group"] == "Ophelia"
    assert "Ophelia" not in {each["group"] for each in keywords}
    horatio, hamlet = row(rates, group="Horatio"), row(rates, group="Hamlet")
    return (
        f"Among the {len(rates)} characters who speak 1,000 words or more, Horatio says “lord” more often than the "
        f"others do on average, at {horatio['rate']:.0f} uses in 10,000 words ({span(horatio, 0, 'rate_')}), and "
        f"Hamlet less often, at {hamlet['rate']:.0f} ({span(hamlet, 0, 'rate_')}; both q < 0.01)."
    )


def where_a_book_changes(result):
    profile = result["profile"]
    first, second, third = profile["breaks"]
    openings = ["BOOK TWO: 1805, CHAPTER I", "BOOK NINE: 1812, CHAPTER I", "SECOND EPILOGUE, CHAPTER I"]
    for each, title in zip(profile["breaks"], openings, strict=True):
        assert each["word"] == row(profile["chapters"], title=title)["word"]
    rising, falling = ("“{}” and “{}”".format(*second[way].split(", ")) for way in ("rising", "falling"))
    return (
        "In the Maudes' translation, the use of common words changes most sharply where Book Two, Book Nine and the "
        f"Second Epilogue begin (strengths {first['strength']:.1f}, {second['strength']:.1f} and "
        f"{third['strength']:.1f}, against a threshold of {profile['threshold']:.1f}). At Book Nine, {rising} become "
        f"more frequent, and {falling} less."
    )


def unlabelled_text(result):
    distances = result["distances"]
    placed = row(distances["nearest_groups"], document="ENG18610_Eliot.xml", group=None)
    authors = {each["group"] for each in distances["neighbours"]} - {None}
    return (
        f"Of {len(authors)} candidate authors, {placed['nearest']} is nearest to *Silas Marner* by cosine Delta on the "
        f"{distances['words']} most frequent words ({placed['distance']:.2f}, against "
        f"{placed['distance'] + placed['margin']:.2f} for the next, {placed['second']}). The same method attributes "
        f"{placed['right']:.0f} of the {placed['tried']:.0f} labelled novels correctly, with the longer ones cut to "
        "about its length."
    )


def affix(found):
    productivity = found["productivity"]
    ness, ity = (row(productivity["equal"], query=query, figure="productivity") for query in ("*ness", "*ity"))
    test = row(productivity["differences"], query="*ness", figure="productivity")
    assert test["times"] > 1 and test["p_adjusted"] < 0.001
    return (
        f"In {found['documents']} English novels of 1900 to 1920, the ending -ness is more productive than -ity: at "
        f"{productivity['size']:,} tokens of each, Baayen's P is {ness['value']:.3f} ({span(ness, 3)}) against "
        f"{ity['value']:.3f} ({span(ity, 3)}; p < 0.001)."
    )


def parallel_languages(result):
    mattr = row(result["differences"], figure="mattr", group="de", against="en")
    assert mattr["low"] > 0 and mattr["differs"] and result["paired_by"] == "chapter"
    return (
        f"Across the {len(result['documents']) // 2} chapters of one technical manual, the German translation has more "
        "varied word forms than the English original: its moving-average type-token ratio (MATTR, in windows of "
        f"{result['settings']['window']} words) is {mattr['group_mean']:.3f} against {mattr['against_mean']:.3f}, a "
        f"paired difference of {mattr['difference']:.3f} ({span(mattr, 3)})."
    )


def which_law(fit):
    geometric, yule, cutoff = (
        row(fit["rivals"]["candidates"], name=name) for name in ("geometric", "yule_simon", "cutoff")
    )
    assert geometric["ratio"] > 0 and geometric["p_value"] < 0.001 and min(yule["p_value"], cutoff["p_value"]) > 0.1
    low, high = fit["alpha_interval"]
    return (
        f"A power law is {fit['verdict']} for the {fit['n_tail']:,} words that occur {fit['xmin']:.0f} times or more "
        f"(goodness of fit p = {fit['p_value']:.2f}), with an exponent of {fit['alpha']:.2f} ({low:.2f} to "
        f"{high:.2f}). It fits better than a geometric distribution (p < 0.001), but likelihood ratio tests cannot "
        f"tell it from the Yule-Simon law (p = {yule['p_value']:.2f}) or from a power law with a cutoff "
        f"(p = {cutoff['p_value']:.2f})."
    )


def generators(result):
    ranking = result["ranking"]
    assert [each["group"] for each in ranking if each["rank"] == 1] == ["flan"]
    assert len(ranking) == 3 and max(each["p_value"] for each in ranking) <= 0.001
    [prompts] = {each["observations"] for each in ranking}
    said = {each["group"]: f"{each['distance']:.1f} ({span(each, 1)})" for each in ranking}
    return (
        f"On {prompts} prompts, the essays of FLAN-T5-XXL are nearest to the "
        f"students' in surface features, at a distance of {said['flan']}, against {said['chatgpt']} for ChatGPT and "
        f"{said['davinci']} for text-davinci-003. All three differ from the students (p ≤ 0.001)."
    )


SENTENCES = {
    "trend_sentence_length": change_over_time,
    "rates_lord": characters,
    "breaks": where_a_book_changes,
    "delta_tree": unlabelled_text,
    "form_growth": affix,
    "groups_mattr": parallel_languages,
    "distribution": which_law,
    "distance": generators,
}


def has_debian_reference():
    indexes = [Path(f"/usr/share/debian-reference/index.{language}.html") for language in ("en", "de")]
    return all(index.exists() and b"version 2.100" in index.read_bytes() for index in indexes)


@pytest.mark.parametrize("picture", RECIPES)
def test_the_sentence_says_what_the_commands_find(downloads, picture):
    if SENTENCES[picture] is parallel_languages and not (os.environ.get("CI") or has_debian_reference()):
        pytest.skip("needs debian-reference-en and debian-reference-de, version 2.100")
    results, drawn = MAKE["follow"](picture, downloads)
    assert RECIPES[picture].sentence == SENTENCES[picture](*results)
    assert drawn.exists()


def test_each_recipe_has_its_check_and_a_small_picture():
    sizes = {path.stem: path.stat().st_size for path in FOLDER.glob("*.png")}
    assert set(sizes) == set(RECIPES) == set(SENTENCES)
    assert max(sizes.values()) < 80_000


def test_the_outfox_script_reads_only_plain_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    essays = Path("OUTFOX/data/common/test/test_humans.pkl")
    essays.parent.mkdir(parents=True)
    essays.write_bytes(pickle.dumps([Path("an object")]))
    with pytest.raises(pickle.UnpicklingError, match="expected a list of essays"):
        runpy.run_path(str(FOLDER / "outfox.py"), run_name="__main__")
