import runpy
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.stats import kstest

import wordlaws as wl
from wordlaws.comparison.length import stretch_means
from wordlaws.comparison.yardstick import novels
from wordlaws.comparison.yardstick.placing import among_novels
from wordlaws.comparison.yardstick.spread import Spread
from wordlaws.measures import Settings, chosen

REBUILD = "the shipped yardsticks are stale; rebuild them with benchmarks/yardstick.py"
# One scene, written for this test. The languages after Hungarian have no yardstick.
SCENES = {
    "en": "The old woman had been at the door of the house for an hour, and she did not know that her son was on the "
    "road with a friend from the town. But when she saw him in the garden, it was as if all the years were gone.",
    "fr": "La vieille femme était à la porte de la maison depuis une heure, et elle ne savait pas que son fils était "
    "en route avec un ami qui vivait dans le village. Mais quand elle l'a vu au jardin, tout ce temps se perdit pour "
    "elle, et les années ne pesaient plus.",
    "de": "Die alte Frau stand seit einer Stunde an der Tür und wusste nicht, dass ihr Sohn mit einem Freund aus dem "
    "Dorf auf den Weg zu ihr gekommen war. Als sie ihn im Garten sah, war das wie ein Traum von Glück in der Nacht.",
    "es": "La anciana estaba en la puerta de su casa desde hacía una hora, y no sabía que el hijo venía por el camino "
    "con un amigo del pueblo. Pero cuando lo vio llegar al jardín, se echó a llorar como si los años no pasaran para "
    "ella.",
    "pt": "A velha estava à porta da casa havia uma hora, e não sabia que o filho vinha por um caminho com um amigo do "
    "povoado. Mas quando o viu chegar ao jardim, foi como se os anos de espera na aldeia e no campo não pesassem mais "
    "para ela, em paz com as dores.",
    "pl": "Stara kobieta od godziny stała w drzwiach i nie wiedziała, że jej syn idzie do domu z przyjacielem. Ale gdy "
    "go zobaczyła na drodze za ogrodem, było to tak, jak gdyby po latach się obudziła i zapomniała o tym, co minęło.",
    "hu": "Az öreg asszony már egy órája állt a ház előtt, és nem tudta, hogy a fia is úton van. De mikor meglátta, "
    "csak azt érezte, hogy ez olyan volt, mint egy álom, és még meg sem szólalt, ha ki is ment el a kertbe.",
    "gl": "A vella estaba na porta da casa desde había unha hora, e non sabía que o fillo viña por un camiño con un "
    "amigo do pobo. Pero cando o viu chegar ao xardín, foi como se os anos de espera xa non pesasen máis para ela.",
    "ca": "La vella era a la porta de la casa des de feia una hora, i no sabia que el seu fill venia pel camí amb un "
    "amic del poble. Però quan el va veure al jardí, es va posar a plorar com si els anys no passessin per a ella.",
    "it": "La vecchia era alla porta di casa da un'ora, e non sapeva che il figlio veniva per la strada con un amico "
    "del paese. Ma quando lo vide in giardino, si mise a piangere come se gli anni non fossero passati per lei.",
    "nl": "De oude vrouw stond al een uur aan de deur van het huis, en zij wist niet dat haar zoon met een vriend op "
    "weg was. Maar toen zij hem in de tuin zag, was het of al die jaren er niet waren geweest.",
    "cs": "Stará žena stála už hodinu ve dveřích a nevěděla, že její syn je na cestě do domu s přítelem z města. Ale "
    "když ho uviděla v zahradě, bylo to tak, jako by se po letech probudila a na nic si nevzpomněla.",
    "la": "Anus iam per horam ad ianuam stabat, et non sciebat filium cum amico in via esse. Sed ut eum in horto "
    "vidit, de annis qui ab illo die erant non iam cogitavit, nec se a lacrimis tenuit.",
    "en lemmas": "The old woman have be at the door of the house for a hour, and she do not know that her son be on "
    "the road with a friend from the town. But when she see he in the garden, it be as if all the year be go.",
    "en without stop words": "Old woman door house hour, know son road friend town. Saw garden, years gone.",
}


def scene(language, /, **options):
    return wl.Text.from_string(" ".join([SCENES[language]] * 12), **options)


def analysed(text, **options):
    return wl.analyze(text, **{"parts": "diversity", "replicates": 0, "shuffles": 0} | options)


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "yardstick.py"))


@pytest.fixture(scope="module")
def english(data):
    return [wl.read(path) for path in sorted((data / "novels").iterdir())[::2]]


def test_the_file_is_small_and_credits_each_collection():
    assert len((files(novels.__package__) / novels.FILE).read_bytes()) < 300_000
    assert {shelf.language for shelf in novels.shelves()} == {"en", "fr", "de", "es", "pt", "pl", "hu"}
    assert all("ELTeC-" in shelf.credit and "edited by" in shelf.credit for shelf in novels.shelves())


def test_no_shipped_measure_nor_the_word_rule_has_drifted(script):
    then, now = novels.stored()["probe"], script["probe"]()
    assert now["word_rule"] == then["word_rule"], REBUILD
    for length, values in then["values"].items():
        assert {name: now["values"][length].get(name) for name in values} == pytest.approx(values, rel=1e-4), REBUILD
    shipped = {name for shelf in novels.shelves() for _, rung in shelf.rungs.values() for name in rung}
    assert shipped == then["values"]["7000"].keys()


def test_real_novels_still_have_their_stored_values(script, english):
    shelf = novels.shelves()[0]
    for text in [each for each in english if len(each) > 2 * max(shelf.rungs)][:3]:
        placed = among_novels(text, script["measures"](), Settings())
        for name, spread in placed.spreads.items():
            assert np.abs(spread.values - placed.values[name]).min() <= 0.6 * spread.step, f"{name}: {REBUILD}"


def test_novels_left_out_get_even_percentiles(script, english, monkeypatch):
    patched = script["measured"].__globals__
    monkeypatch.setitem(patched, "measures", lambda: chosen("diversity"))
    monkeypatch.setitem(patched, "LADDER", (250, 2000, 7000, 20_000))
    placed = script["left_out"](english, script["measured"](english), novels.shelves()[0])
    for label, rows in placed.items():
        assert len(rows) >= len(english) - 1
        for name in ("mattr", "entropy", "hapax_share", "yule_k"):
            assert kstest([row[name] for row in rows], "uniform", (0, 100)).pvalue > 0.005, (label, name)


@given(st.lists(st.floats(-50, 50).map(lambda value: round(value, 3)), min_size=1, max_size=100))
def test_packing_keeps_each_value_to_half_a_step(values):
    spread = novels.unpacked(novels.packed(Spread(np.array(values), np.full(len(values), 1 / len(values)))))
    assert np.abs(spread.values - np.sort(values)).max() <= 0.501 * spread.step


@pytest.mark.parametrize("language", SCENES)
def test_the_commonest_words_choose_the_novels(language):
    found = analysed(scene(language))
    if any(shelf.language == language for shelf in novels.shelves()):
        assert (found.yardstick.language, found.no_yardstick) == (language, None)
    else:
        assert found.yardstick is None
        assert "commonest words do not match" in found.no_yardstick


def test_two_languages_in_one_text_get_none():
    assert analysed(wl.Text.from_string((SCENES["en"] + " " + SCENES["de"] + " ") * 10)).yardstick is None


def test_a_given_language_must_agree():
    assert analysed(scene("es", language="spa")).yardstick.language == "es"
    assert analysed(scene("pt", language="gl")).yardstick is None


def test_french_is_set_among_novels_whose_elisions_were_split_alike():
    joined, split = (analysed(scene("fr", language=given)).yardstick for given in (None, "fr"))
    assert joined.name == split.name
    assert joined.spreads["mattr"].quantiles([0.5]) > split.spreads["mattr"].quantiles([0.5])


@pytest.mark.parametrize(
    "options",
    [
        {"keep_case": True},
        {"lemmas": True, "language": "en"},
        {"stop_words": ["woman"]},
        {"drop_numbers": True},
        {"split": "whitespace"},
        {"pattern": r"\w+"},
    ],
)
def test_other_options_get_none(options):
    found = analysed(scene("en", **options))
    assert found.to_dict()["yardstick"] is None
    assert "not counted in the same way" in found.no_yardstick


def test_given_tokens_frequency_lists_and_stubs_get_none():
    text = scene("en")
    assert "not counted in the same way" in analysed(wl.Text.from_tokens(text.tokens())).no_yardstick
    assert "frequency list" in analysed(wl.Text.from_counts(text.counts())).no_yardstick
    assert "it needs 100 words" in analysed(text.head(90)).no_yardstick


def test_a_setting_takes_away_only_the_measures_that_it_moves(book):
    usual, window, uses = (
        analysed(book, parts=["diversity", "frequency"], **each).yardstick.percentiles
        for each in ({}, {"window": 50}, {"fewest_uses": 10})
    )
    assert dict(usual.items() - window.items()).keys() == usual.keys() - window.keys() == {"mattr"}
    assert dict(usual.items() - uses.items()).keys() == usual.keys() - uses.keys() == {"zipf_exponent"}


def test_without_punctuation_only_the_measures_of_words_are_placed(book):
    bare = wl.Text.from_string(" ".join(wl.read(book).words().tokens()))
    usual, found = (analysed(each, parts=["diversity", "network"]).yardstick.percentiles for each in (book, bare))
    assert ("clustering" in usual, "clustering" in found, "mattr" in found) == (True, False, True)


def test_the_text_is_measured_by_the_length_rule(book):
    text = wl.read(book)
    found, words = analysed(text).yardstick, text.word_frequencies().sum()
    assert words / 2 < found.length <= words
    means = stretch_means(wl.Corpus.of([text]), chosen(found.values), found.length, Settings())
    assert found.values == pytest.approx({name: mean[0] for name, mean in means.items()})


def test_only_measures_that_were_shipped_and_mean_something_are_placed(book):
    (mattr,), (heaps,) = chosen("mattr"), chosen("heaps")
    measures = [mattr, heaps, replace(mattr, name="newer"), replace(mattr, name="mtld", is_ours=False)]
    assert list(among_novels(wl.read(book, first=1000), measures, Settings()).percentiles) == ["mattr"]


def test_moby_dick_is_varied_and_alice_is_not(data):
    moby, alice = (analysed(data / "books" / name).to_dict()["yardstick"] for name in ("moby_dick.txt", "alice.txt"))
    assert moby["name"] == "English novels of 1840 to 1920"
    assert 80 < moby["percentiles"]["mattr"] < 95
    assert alice["percentiles"]["types"] < 10


def test_it_can_be_turned_off(run, book):
    assert (found := analysed(book, yardstick=False)).yardstick is found.no_yardstick is None
    quick = "analyze", book, "--only", "diversity", "--replicates", 0
    assert "English novels" in run(*quick)[1]
    assert "English novels" not in run(*quick, "--no-yardstick")[1]
