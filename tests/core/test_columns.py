"""Work that takes a slice at a time gives what NumPy gives for the whole, in memory and on disk."""

from collections import Counter
from contextlib import closing

import numpy as np
import pytest

from wordlaws.core import columns
from wordlaws.corpora.shelf import Shelf


@pytest.fixture(params=["arrays", "shelf"])
def zeros(request, monkeypatch, tmp_path):
    monkeypatch.setattr(columns, "AT_ONCE", 64)
    monkeypatch.setattr(columns, "_BETWEEN_SIGNPOSTS", 7)
    monkeypatch.setattr("wordlaws.corpora.shelf._READ_AT_ONCE", 200)
    with closing(Shelf(tmp_path)) as shelf:
        yield np.zeros if request.param == "arrays" else shelf.column


def column_of(values, zeros):
    return columns.filled(zeros(len(values), values.dtype), values.__getitem__)


@pytest.mark.parametrize("dtype", [np.int32, np.dtype((np.uint8, 3))])
def test_rows_are_read_and_written_in_any_order(zeros, dtype):
    random, column, plain = np.random.default_rng(0), zeros(500, dtype), np.zeros(500, dtype)
    for count in (0, 1, 40, 500):
        rows = random.permutation(500)[:count]
        column[rows] = plain[rows] = random.integers(200, size=plain[rows].shape)
        wanted = random.integers(500, size=count)
        np.testing.assert_array_equal(column[wanted], plain[wanted])
    np.testing.assert_array_equal(column[:], plain)


@pytest.mark.parametrize("size", [1, 2, 63, 64, 65, 700])
@pytest.mark.parametrize("kinds", [1, 4, 10**9])
def test_every_rank_and_quantile_is_exact(zeros, size, kinds):
    values = np.random.default_rng(size).integers(kinds, size=size) / 3 - 1
    ordered = columns.InOrder([values[:0], *(values[rows] for rows in columns.slices(size))], zeros(size, float))
    np.testing.assert_array_equal(ordered.at(np.arange(size)), np.sort(values))
    shares, probes = [0, 0.25, 0.5, 0.75, 1], [-9, *values[:20], 0.1]
    np.testing.assert_allclose(ordered.quantiles(shares), np.quantile(values, shares), atol=1e-12)
    for side in ("left", "right"):
        np.testing.assert_array_equal(ordered.searchsorted(probes, side), np.sort(values).searchsorted(probes, side))
    assert (len(ordered), ordered.sum) == (size, pytest.approx(values.sum()))


@pytest.mark.parametrize("size", [0, 1, 64, 900])
def test_recurring_hashes_are_found_with_their_first_rows(zeros, size):
    random = np.random.default_rng(size)
    distinct = random.integers(2**64, size=400, dtype=np.uint64)
    distinct[:3] = 0, distinct[3] ^ np.uint64(1 << 40), 2**64 - 1  # none; alike in the last 32 bits; the highest
    hashes, firsts, uses, expected = random.choice(distinct, size), {}, Counter(), set()
    for row, value in enumerate(hashes.tolist()):
        if firsts.setdefault(value, row) != row and value:
            expected.add((row, firsts[value], uses[value]))
        uses[value] += 1
    pieces = columns.recurring(column_of(hashes, zeros), zeros(size, np.uint64))
    assert sorted(each for piece in pieces for each in zip(*piece, strict=True)) == sorted(expected)


def test_marks_are_counted_and_listed(zeros):
    marks = np.random.default_rng(0).random(300) < 0.2
    column = column_of(marks, zeros)
    assert columns.total(column) == marks.sum()
    for most in (0, 30, 999):
        assert columns.first_marked(column, most).tolist() == np.flatnonzero(marks)[:most].tolist()


def test_each_wanted_row_is_drawn_as_often(monkeypatch):
    monkeypatch.setattr(columns, "AT_ONCE", 100)
    is_wanted = np.append(np.arange(100) % 5 == 0, np.ones(180, bool))
    assert columns.drawn(280, is_wanted.__getitem__, 0, 999).tolist() == np.flatnonzero(is_wanted).tolist()
    draws = np.array([columns.drawn(280, is_wanted.__getitem__, seed) for seed in range(400)])
    assert draws.shape == (400, 100) and (np.diff(draws) > 0).all()
    np.testing.assert_allclose(np.bincount(draws.ravel()) / 400, is_wanted / 2, atol=0.1)
