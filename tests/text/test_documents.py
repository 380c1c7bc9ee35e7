import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import wordlaws as wl
from wordlaws.text.corpus import with_document_breaks
from wordlaws.text.origin import Origin
from wordlaws.text.rule import scanner
from wordlaws.text.tokenizer import documents as module
from wordlaws.text.tokenizer.documents import tokenize_documents

SPACED = [
    *"aB1 .,!-'’\"(\n\r\f\0\u00ad\u0301\ufffeİж👍🏽🇬",
    "Mr",
    "the",
    "it's",
    "l'a",
    "\n\n",
    "-\n",
    "www.a.b",
    "a@b.cd",
]
UNSPACED = ["학생이 읽었다", "猫が魚を食べた。", "北京", "แมวกินปลา", "བོད"]
OPTIONS = [
    {},
    {"keep_case": True, "drop_numbers": True},
    {"first": 2},
    {"stop_words": ["a", "the", ".", "\0"], "first": 3},
    {"language": "fr"},
    {"language": "en", "lemmas": True, "first": 4},
    {"language": "ko"},
    {"lemmas": True},
    {"scheme": "content"},
    {"tags": ["N"], "first": 2},
    {"pattern": "[ab]+"},
    {"split": "characters", "first": 3},
]


def documents_of(parts):
    return st.lists(st.lists(st.sampled_from(parts), max_size=12).map("".join), max_size=6)


@settings(max_examples=60, deadline=None)
@pytest.mark.parametrize("options", OPTIONS)
@given(documents_of(SPACED) | documents_of(SPACED + UNSPACED), st.sampled_from([7, scanner.BLOCK]))
def test_each_document_gets_what_it_would_alone(options, documents, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scanner, "BLOCK", block)
        batch, failures = tokenize_documents(documents, Origin(options=wl.TextOptions(**options)))
        whole = batch.text
        assert (len(batch.offsets), batch.offsets[0], batch.offsets[-1]) == (len(documents) + 1, 0, len(whole))
        assert whole.frequencies().all() and len(set(whole.vocabulary)) == len(whole.vocabulary)
        assert whole.ids.dtype == np.int32
        for position, document in enumerate(documents):
            own = whole.part(*batch.offsets[position : position + 2])
            try:
                alone = wl.Text.from_string(document, **options)
            except wl.WordlawsError as error:
                assert (str(failures[position]), len(own)) == (str(error), 0)
                continue
            assert position not in failures
            assert own.tokens() == alone.tokens()
            assert own.breaks.tolist() == with_document_breaks(alone, np.array([0])).breaks.tolist()
            assert own.is_word[own.ids].tolist() == alone.is_word[alone.ids].tolist()
            assert batch[position].origin.analyser == alone.origin.analyser
            if alone.tags is not None:
                assert [own.tag_names[tag] for tag in own.tags] == [alone.tag_names[tag] for tag in alone.tags]


def test_ordinary_documents_are_split_together(monkeypatch):
    monkeypatch.setattr(module, "tokenize", None)
    documents = ["One more. ", "", "Ещё ﬁve 👍🏽 at www.example.org"] * 10_000
    batch, _ = tokenize_documents(documents, Origin())
    assert np.diff(batch.offsets).tolist() == [3, 0, 5] * 10_000
    assert batch.text.counts() == dict.fromkeys(["one", "more", "ещё", "five", "at"], 10_000)


@pytest.mark.parametrize("options", [{"pattern": "("}, {"lemmas": True, "language": "zu"}])
def test_a_bad_option_is_no_documents_failure(options):
    with pytest.raises(wl.WordlawsError):
        tokenize_documents(["a"], Origin(options=wl.TextOptions(**options)))
