from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import stats

import wordlaws as wl
from wordlaws.laws.word_network import NetworkSubject
from wordlaws.measures import Settings, catalogue, evaluate
from wordlaws.networks import Network, rewiring


def pairs(network):
    return frozenset(zip(*(ends.tolist() for ends in network.edges()[:2]), strict=True))


@pytest.mark.parametrize(
    ("edges", "directed"),
    [
        ("01 23", False),
        ("01 02 03 12 34 45", False),
        ("01 12 20", True),
        ("01 12 20 30 31 32", True),
        ("01 02 12 23 34 40", True),
    ],
)
def test_every_graph_of_a_degree_sequence_is_equally_likely(edges, directed):
    network = Network.from_edges(*zip(*(map(int, edge) for edge in edges.split()), strict=True), directed=directed)

    def degrees(edges):
        ends = list(zip(*edges, strict=True))
        return [sorted(each) for each in ends] if directed else sorted(ends[0] + ends[1])

    possible = (permutations if directed else combinations)(range(len(network)), 2)
    wanted = degrees(pairs(network))
    graphs = {frozenset(each) for each in combinations(possible, network.edge_count()) if degrees(each) == wanted}
    random = np.random.default_rng(0)
    seen = Counter(pairs(network.rewired(rng=random)) for _ in range(3000))
    assert set(seen) == graphs and len(graphs) > 1
    assert stats.chisquare(list(seen.values())).pvalue > 0.001


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=60), st.booleans())
def test_degrees_loops_and_weights_are_kept(edges, directed):
    network = Network.from_edges(*zip(*edges, strict=True), directed=directed)
    rewired = network.rewired(rng=1)
    for kind in ("in", "out"):
        assert rewired.degrees(kind=kind).tolist() == network.degrees(kind=kind).tolist()
    assert len(pairs(rewired)) == network.edge_count() and sorted(rewired.weights) == sorted(network.weights)
    assert rewired.to_scipy().diagonal().tolist() == network.to_scipy().diagonal().tolist()
    assert rewired.directed == directed and (directed or (rewired.to_scipy() != rewired.to_scipy().T).nnz == 0)


@pytest.mark.parametrize("directed", [False, True])
def test_the_hash_table_gives_what_the_matrix_does(monkeypatch, directed):
    network = Network.from_networkx(nx.gnm_random_graph(200, 3000, seed=0, directed=directed))
    with_matrix = pairs(network.rewired(rng=3))
    monkeypatch.setattr(rewiring, "_MOST_MATRIX_BYTES", 0)
    assert pairs(network.rewired(rng=3)) == with_matrix != pairs(network.rewired(rng=4))
    assert len(with_matrix & pairs(network)) < 600


def test_rewiring_is_the_baseline_of_any_measure_of_a_network():
    ring = Network.from_networkx(nx.watts_strogatz_graph(100, 6, 0))
    found = wl.measure(ring, "undirected_clustering path_length mean_degree modularity", shuffles=10)
    assert found["undirected_clustering"] == pytest.approx(0.6) and found["undirected_clustering"].shuffled < 0.1
    assert found["path_length"].shuffled < 3 < found["path_length"] and found["modularity"].shuffled < 0.5
    assert (found["mean_degree"].shuffled, found["mean_degree"].shuffled_sd) == (6, 0)


def test_a_graph_need_not_be_as_long_as_a_text():
    karate = Network.from_networkx(nx.karate_club_graph())
    demanding = replace(catalogue()["undirected_clustering"], least=5000)
    [found] = evaluate(NetworkSubject(karate, Settings()), [demanding], shuffles=2).estimates.values()
    assert found == pytest.approx(0.571, abs=5e-4) and found.shuffled < found
