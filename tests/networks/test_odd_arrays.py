"""Kernels do not check their indices, so whatever reaches them must have been checked."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import wordlaws as wl

SOURCES, TARGETS = np.array([0, 1, 2, 2, 3]), np.array([1, 2, 0, 3, 3])
FORMS = {
    "list": np.ndarray.tolist,
    "series": pl.Series,
    "strided": lambda ends: ends.astype(np.int32).repeat(2)[::2],
    "big-endian": lambda ends: ends.astype(">i4"),
    "narrow": lambda ends: ends.astype(np.uint8),
    "unsigned": lambda ends: ends.astype(np.uint64),
    "unmasked": np.ma.array,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_any_column_gives_the_same_network(form):
    plain = wl.Network.from_edges(SOURCES, TARGETS)
    for network in (
        wl.Network.from_edges(form(SOURCES), TARGETS),
        wl.Network.from_ids(form(SOURCES), form(TARGETS), pl.Series(range(4))),
    ):
        assert list(network.edge_table().rows()) == list(plain.edge_table().rows())
        assert network.pagerank() == pytest.approx(plain.pagerank())
        assert network.subnetwork([True, True, False, True]).labels == [0, 1, 3]


def test_large_ids_of_mixed_types_stay_apart():
    network = wl.Network.from_edges(SOURCES.astype(np.uint64) + 2**60, TARGETS + 2**60)
    assert network.labels == [2**60 + number for number in range(4)]


@pytest.mark.parametrize(
    "build",
    [
        lambda: wl.Network.from_ids(np.ma.array([0, 2**30], mask=[0, 1]), [1, 0], "ab"),
        lambda: wl.Network.from_edges(np.ma.array([0, 7], mask=[0, 1]), [1, 0]),
        lambda: wl.Network.from_ids(SOURCES, TARGETS, range(2**33)),
        lambda: wl.Network.from_edges([0, 0], [1, 1], weights=[2**62, 2**62]),
        lambda: wl.Network.from_edges([0], [1], weights=[1e-320]),
        lambda: wl.Network([0, 1], [1, 2], "abc"),
        lambda: replace(wl.Network.from_edges(SOURCES, TARGETS), weights=np.ones(1)),
    ],
)
def test_what_a_kernel_cannot_take_is_refused(build):
    with pytest.raises(wl.InputError):
        build()


@pytest.mark.parametrize("kind", ["Composite", "LocalAttachment", "HubAttachment"])
@pytest.mark.parametrize("integer", [np.int16, np.uint64])
def test_a_size_may_be_any_integer(kind, integer):
    model = getattr(wl.models, kind)()
    assert np.array_equal(model.sample(integer(20_000), rng=0).ids, model.sample(20_000, rng=0).ids)
