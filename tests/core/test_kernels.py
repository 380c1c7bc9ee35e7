"""The kernels' cache is never stale and never fatal."""

import importlib
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core import caching

from wordlaws.core import kernel_cache
from wordlaws.core.jit import inline_kernel, kernel

HELPERS = """
from wordlaws.core.jit import inline_kernel
STEP = {step}
@inline_kernel
def scaled(x):
    return {factor} * x
"""
MAIN = """
from wordlaws.core.jit import kernel
from toy import helpers
from toy.helpers import scaled
@kernel
def answer(x):
    return scaled(x) + helpers.STEP
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Writes a package and imports it anew; gives its kernel's answer to 1, and whether that came from the cache."""
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy" / "main.py").write_text(MAIN, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))

    def run(factor=2, step=1, *, then=lambda: None):
        (tmp_path / "toy" / "helpers.py").write_text(HELPERS.format(factor=factor, step=step), encoding="utf-8")
        importlib.invalidate_caches()
        kernel_cache._file_digest.cache_clear()
        answer = importlib.import_module("toy.main").answer
        then()
        try:
            return answer(1), bool(answer._compiled.stats.cache_hits)
        finally:
            for name in ("toy", "toy.main", "toy.helpers"):
                del sys.modules[name]

    return run


def test_a_change_in_another_file_is_noticed(toy):
    assert [toy(), toy()] == [(3, False), (3, True)]
    assert toy(factor=5) == (6, False)
    assert [toy(factor=5, step=2), toy(factor=5, step=2)] == [(7, False), (7, True)]


def test_a_process_that_outlives_an_upgrade_leaves_no_old_code(toy, tmp_path):
    upgraded = HELPERS.format(factor=5, step=1)
    assert toy(then=lambda: (tmp_path / "toy" / "helpers.py").write_text(upgraded, encoding="utf-8")) == (3, False)
    assert toy(factor=5) == (6, False)


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: old[:-9], lambda old: old[:999] + b"??" + old[1001:]])
def test_a_damaged_file_is_replaced(toy, tmp_path, damage):
    toy()
    (stored,) = (tmp_path / "cache").rglob("*.kernel")
    stored.write_bytes(damage(stored.read_bytes()))
    assert [toy(), toy()] == [(3, False), (3, True)]


def test_a_failed_write_costs_only_time(toy, monkeypatch):
    def refuse(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", refuse)
    assert [toy(), toy()] == [(3, False), (3, False)]


@pytest.mark.parametrize("has_own_cache", [True, False])
def test_a_read_only_install_uses_the_kernels_beside_it(toy, monkeypatch, has_own_cache):
    own_cache = numba.config.CACHE_DIR
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    assert toy() == (3, False)

    def refuse(locator):
        if not (has_own_cache and isinstance(locator, caching.UserProvidedCacheLocator)):
            raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    monkeypatch.setattr(numba.config, "CACHE_DIR", own_cache)
    assert toy() == (3, True)


@inline_kernel
def _rest(row, skipped):
    return row[skipped:]


@kernel
def _drawn_from_rest(row, random):
    return _rest(row, 1)[0] + _rest(row, np.int32(2))[0] + random.random()


def test_arguments_are_neither_leaked_nor_freed():
    row, random = np.arange(4.0), np.random.default_rng(0)
    assert _drawn_from_rest(row, random) == 3 + np.random.default_rng(0).random()
    before = sys.getrefcount(row), sys.getrefcount(random)
    for _ in range(5):
        _drawn_from_rest(row, random)
    assert (sys.getrefcount(row), sys.getrefcount(random)) == before


def test_a_stored_kernel_loads_without_what_only_compiling_needs():
    script = "import sys, wordlaws as wl; wl.Text.from_ids(range(50_000)).frequencies(); print(*sys.modules)"
    runs = [subprocess.run([sys.executable, "-c", script], capture_output=True, check=True) for _ in range(2)]
    modules = runs[-1].stdout.decode().split()
    assert "numba" in modules and "numba.np.linalg" not in modules
