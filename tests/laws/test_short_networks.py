from dataclasses import replace

import numpy as np
import pytest

import wordlaws as wl
from wordlaws.measures import Settings, Subject, chosen
from wordlaws.measures.documents import by_document
from wordlaws.measures.engine import value_of


@pytest.mark.parametrize("name", ["clustering", "reciprocity", "repeated_share"])
def test_many_short_networks_equal_each_alone(name):
    random, measure = np.random.default_rng(0), replace(chosen(name)[0], least=1)
    sizes = [*range(8), *random.integers(1, 400, 60), 2048, 2049]
    texts = [wl.Text.from_ids(random.zipf(1.2, size) % random.choice([1, 2, 5, 70, 5000])) for size in sizes]
    corpus = wl.Corpus.of([*texts, wl.Text.from_ids(np.arange(2048))])
    values, _ = by_document(Subject(corpus.text, Settings(), corpus.offsets), measure)
    assert values == pytest.approx([value_of(Subject(text, Settings()), measure) for text in corpus], nan_ok=True)
