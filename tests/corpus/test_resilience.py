import ctypes
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import nullcontext
from functools import partial
from operator import add

import filelock
import pytest
from distributed import Client

import wordlaws as wl
from wordlaws import progress
from wordlaws.isolation import CallLost, Isolation
from wordlaws.scorecard import statistics
from wordlaws.studies.corpus import worker

SLOW = {"measures": ["p_value"], "replicates": 20_000, "length": "whole"}
SLOW_OPTIONS = ["--measures", "p_value", "--replicates", "20000", "--length", "whole"]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def table_in(folder):
    return wl.load_corpus(folder)["table"]


class Watcher(progress.Reporter):
    """Counts the documents that are measured, and calls `on_step` after each batch."""

    def __init__(self, on_step=lambda: None):
        self.measured, self.on_step = 0, on_step

    def task(self, label, total):
        def advance(steps):
            if label == "Measuring":
                self.measured += steps
                self.on_step()

        return nullcontext(advance)


def measured(*arguments, **options):
    with progress.reporting_to(watcher := Watcher()):
        wl.corpus(*arguments, **options)
    return watcher.measured


def test_a_crash_or_a_hang_costs_one_call():
    isolation = Isolation(warm_up=int)
    with pytest.raises(CallLost, match="crashed"):
        isolation.call(partial(ctypes.string_at, 0), seconds=30)
    with pytest.raises(CallLost, match="took over"):
        isolation.call(partial(pow, 9, 9**9), seconds=0.3)  # holds the GIL throughout
    assert isolation.call(partial(print, "noise"), seconds=30) is None
    assert isolation.call(partial(add, 1, 2), seconds=30) == 3
    isolation.close()


def test_a_crashing_document_becomes_a_row(library, tmp_path, monkeypatch):
    call = Isolation.call

    def crash_on_one(self, function, *, seconds):
        return call(self, os.abort if function.args[1] == "early/03.txt" else function, seconds=seconds)

    monkeypatch.setattr(worker.Isolation, "call", crash_on_one)
    study = wl.corpus(library, tmp_path / "out", measures=[], length="whole")
    assert study.errors.to_dicts() == [{"document": "early/03.txt", "error": "crashed the process that read it, twice"}]
    monkeypatch.undo()
    assert measured(library, tmp_path / "out", measures=[], length="whole") == 1


def test_only_what_changed_is_redone(library, tmp_path):
    out, options = tmp_path / "out", {"measures": [], "length": "whole"}
    assert measured(library, out, **options) == 12
    first = table_in(out)
    assert measured(library, out, **options) == 0
    assert measured(library, out, first=50, **options) == 12
    assert table_in(out)["tokens"].to_list() == [50] * 12

    changed = library / "early" / "00.txt"
    before = changed.stat()
    changed.write_bytes(b"x " * (before.st_size // 2) + b" " * (before.st_size % 2))
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    (library / "late" / "11.txt").unlink()
    assert measured(library, out, **options) == 1
    assert table_in(out)["types"].to_list() == [1, *first["types"][1:-1]]


def test_two_runs_cannot_share_a_folder(library, tmp_path):
    (tmp_path / "out").mkdir()
    with filelock.FileLock(tmp_path / "out" / ".lock"), pytest.raises(wl.WordlawsError, match="another run"):
        wl.corpus(library, tmp_path / "out")


def test_interrupted_runs_resume_to_the_same_table(library, tmp_path):
    out = tmp_path / "out"
    command = [sys.executable, "-m", "wordlaws", "corpus", library, "-o", out, *SLOW_OPTIONS]
    wl.corpus(library, tmp_path / "unbroken", workers=1, **SLOW)

    def logged():
        return sum(path.stat().st_size for path in out.glob("*-wal"))

    full_disk = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (150_000, 150_000))
    stopped = subprocess.run(command, preexec_fn=full_disk, capture_output=True, text=True)
    assert (stopped.returncode, stopped.stderr.count("\n")) == (1, 1)
    assert "run again to resume" in stopped.stderr
    for ending, status in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
            wait_until(lambda: logged() > 80_000)
            os.killpg(process.pid, ending)
            assert process.wait() == status
            assert "Traceback" not in process.stderr.read()
    assert 0 < measured(library, out, **SLOW) < 12
    assert table_in(out).equals(table_in(tmp_path / "unbroken"))


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two worker processes on loopback."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [
        ["scheduler", "--port", str(port)],
        *[["worker", address, "--nthreads", "1", "--no-nanny"]] * 2,
    ]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *command, *common], cwd=tmp_path, stderr=subprocess.DEVNULL)
        for command in commands
    ]
    try:
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_same_results(run, cluster, library, tmp_path):
    address, doomed = cluster
    ensemble = partial(wl.models.Simon(alpha=0.1).ensemble, 3000, partial(statistics, names=["types"]), samples=6)
    here = wl.corpus(library, tmp_path / "here", **SLOW)
    with wl.on_cluster(address), progress.reporting_to(Watcher(doomed.kill)):
        there, remote_ensemble = wl.corpus(library, tmp_path / "there", **SLOW), ensemble()
    assert doomed.poll() is not None
    assert table_in(tmp_path / "there").equals(table_in(tmp_path / "here"))
    assert there.to_dict() == here.to_dict()
    assert remote_ensemble.to_dict() == ensemble().to_dict()
    sweep = "simulate", "simon", "--alpha", 0.1, "--start", 10, "--samples", 3, "--json"
    assert run(*sweep, "--scheduler", address)[:2] == run(*sweep)[:2]
