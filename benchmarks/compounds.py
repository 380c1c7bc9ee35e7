"""The compound network and the directed fitness model, beside igraph."""

from harness import best_time, data_folder, report

# isort: split
import warnings

import igraph
import numpy as np

import wordlaws as wl
from wordlaws.laws.compounds import SCORES, scores_of
from wordlaws.laws.word_network import NetworkSubject
from wordlaws.measures import Settings
from wordlaws.models import DirectedFitness
from wordlaws.models.fitness import power_law_weights

SAMPLES, PEER_SAMPLES = 1000, 20


def both_ways(network: wl.Network) -> tuple[igraph.Graph, igraph.Graph]:
    """A network and its reverse, as igraph's graphs."""
    arcs = np.column_stack(network.arcs())
    forwards, backwards = (igraph.Graph(len(network), each.tolist(), directed=True) for each in (arcs, arcs[:, ::-1]))
    return forwards, backwards


def rankings(network: wl.Network) -> dict[str, np.ndarray]:
    return scores_of(NetworkSubject(network, Settings()))


def peer_rankings(graph: igraph.Graph, reverse: igraph.Graph) -> list[list[float]]:
    return [
        graph.authority_score(),
        graph.hub_score(),
        graph.pagerank(damping=0.5),
        reverse.pagerank(damping=0.5),
    ]


def peer_values(graph: igraph.Graph, reverse: igraph.Graph, simple: igraph.Graph) -> dict[str, float]:
    correlations = np.corrcoef([graph.indegree(), graph.outdegree(), *peer_rankings(graph, reverse)])
    return {
        "path_length": simple.average_path_length(),
        "undirected_clustering": simple.transitivity_avglocal_undirected(mode="zero"),
    } | {
        f"{direction}_{score}": correlations[row, column]
        for row, direction in enumerate(("in", "out"))
        for column, score in enumerate(SCORES, start=2)
    }


def ensemble() -> None:
    counts = wl.read_character_frequencies(data_folder() / "compounds" / "ja_wikipedia.freq.tsv").counts
    model = DirectedFitness(counts, mean_degree=27.3)
    networks = [model.sample(rng=seed) for seed in range(PEER_SAMPLES)]
    graphs = [(*pair, pair[0].as_undirected()) for pair in map(both_ways, networks)]
    answers: list[dict[str, float]] = []
    theirs = best_time(lambda: answers.extend(peer_values(*each) for each in graphs), runs=1)
    for network, expected in zip(networks, answers, strict=True):
        found = wl.measure(network, expected)
        np.testing.assert_allclose([found[name] for name in expected], list(expected.values()), atol=1e-6)
    ours = best_time(lambda: wl.study_fitness(counts, c=model.c, out_ratios="parabolic", samples=SAMPLES, workers=1))
    peer = f"igraph, measuring only ({PEER_SAMPLES} samples, scaled)"
    report("1,000 fitness samples with their statistics", ours, peer, theirs * SAMPLES / PEER_SAMPLES, "20x")


def scores() -> None:
    words = wl.read_dictionary(data_folder() / "compounds" / "ja_unidic.words.txt")
    network = wl.compound_network(words).largest_component()
    graphs = both_ways(network)
    for found, expected in zip(rankings(network).values(), peer_rankings(*graphs), strict=True):
        np.testing.assert_allclose(found, np.divide(expected, sum(expected)), atol=1e-9)
    ours, theirs = (
        best_time(lambda: rankings(network), runs=30),
        best_time(lambda: peer_rankings(*graphs), runs=30),
    )
    report("HITS and both PageRanks, UniDic", ours, "igraph", theirs, "2x")


def scaling() -> None:
    def time_for(nodes: int) -> float:
        weights = power_law_weights(nodes, exponent=2.5)
        return best_time(lambda: DirectedFitness(weights, mean_degree=27.3).sample(rng=0), budget=5)

    job = "Calibrate and sample a fitness model of 10⁶ nodes"
    report(job, time_for(10**6), "itself at 10⁵ nodes", time_for(10**5), "at most 20x", cost=True)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "More than 30% of hub")  # the answers are checked against ours
    ensemble()
    scores()
    scaling()
