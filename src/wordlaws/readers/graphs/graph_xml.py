"""The edges of GraphML and GEXF files."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from wordlaws.core.errors import InputError
from wordlaws.readers.documents.xml import local_name
from wordlaws.readers.graphs.edge_lists import Edges


class _Edge(NamedTuple):
    element: Element
    weight: str | None
    directed: bool


def _all(root: Element, tag: str) -> Iterator[Element]:
    return root.iter(root.tag.removesuffix(local_name(root.tag)) + tag)


def _graphml_values(root: Element, elements: list[Element], name: str) -> list[str | None]:
    """An attribute of each element, or its default. NetworkX gives one attribute a key for each type of value."""
    keys = [key for key in _all(root, "key") if key.get("attr.name", key.get("id", "")).lower() == name]
    keys = [key for key in keys if elements and key.get("for", "all") in ("all", local_name(elements[0].tag))]
    ids, default = {key.get("id") for key in keys}, next((each.text for key in keys for each in key), None)
    if not ids:
        return [None] * len(elements)
    return [next((data.text for data in element if data.get("key", "") in ids), default) for element in elements]


def _graphml(root: Element, graph: Element, nodes: list[Element]) -> tuple[list[list[str | None]], list[_Edge]]:
    if next(_all(root, "hyperedge"), None) is not None:
        raise InputError("has hyperedges, which join more than two vertices; replace them by edges")
    edges, usual = list(_all(root, "edge")), "false" if graph.get("edgedefault") == "undirected" else "true"
    weights = _graphml_values(root, edges, "weight")
    return [_graphml_values(root, nodes, name) for name in ("name", "label")], [
        _Edge(edge, weight, edge.get("directed", usual) in ("true", "1"))
        for edge, weight in zip(edges, weights, strict=True)
    ]


def _gexf(root: Element, graph: Element, nodes: list[Element]) -> tuple[list[list[str | None]], list[_Edge]]:
    usual = graph.get("defaultedgetype", "undirected")
    edges = [_Edge(edge, edge.get("weight"), edge.get("type", usual) == "directed") for edge in _all(root, "edge")]
    return [[node.get("label") for node in nodes]], edges


def _weights(edges: list[_Edge]) -> np.ndarray | None:
    if not any(edge.weight for edge in edges):
        return None
    try:
        weights = np.array([float(edge.weight or 1) for edge in edges])
    except ValueError as error:
        raise InputError(f"has a weight that is no number ({error}); mend it") from error
    return weights.astype(np.int64) if ((np.abs(weights) < 2**53) & (np.floor(weights) == weights)).all() else weights


def xml_edges(root: Element) -> Edges:
    """A vertex goes by its name or label if all have distinct ones, and otherwise by its id.

    Among directed edges, an undirected one is an arc each way.
    """
    read = {"graphml": _graphml, "gexf": _gexf}.get(local_name(root.tag))
    graphs = [child for child in root if local_name(child.tag) == "graph"]
    if read is None or len(graphs) != 1:
        raise InputError("is XML, but not GraphML or GEXF with one graph")
    nodes = list(_all(root, "node"))
    namings, edges = read(root, graphs[0], nodes)
    kinds = {edge.directed for edge in edges} or {"directed" in graphs[0].attrib.values()}
    ends = [(edge.element.get("source"), edge.element.get("target")) for edge in edges]
    if len(kinds) > 1:
        back = [place for place, edge in enumerate(edges) if not edge.directed and len(set(ends[place])) > 1]
        edges, ends = edges + [edges[place] for place in back], ends + [ends[place][::-1] for place in back]
    index_of = {name: index for index, name in enumerate(dict.fromkeys(node.get("id") for node in nodes))}
    indices = np.array([index_of.setdefault(end, len(index_of)) for pair in ends for end in pair], np.int64)
    if None in index_of:
        raise InputError("has a node without an id, or an edge without a source or a target; mend it")
    labels = next((each for each in namings if all(each) and len(set(each)) == len(each) == len(index_of)), index_of)
    return Edges(
        sources=indices[::2],
        targets=indices[1::2],
        labels=list(labels),
        weights=_weights(edges),
        directed=True in kinds,
    )
