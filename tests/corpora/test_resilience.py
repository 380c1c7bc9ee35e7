import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import nullcontext, suppress
from functools import partial
from operator import add
from pathlib import Path

import filelock
import psutil
import pytest
from distributed import Client

import wordlaws as wl
from wordlaws.core import progress
from wordlaws.core.isolation import CallLost, Isolation
from wordlaws.corpora import jobs, worker
from wordlaws.corpora.folder import RESULTS, Journal
from wordlaws.scorecard import statistics

with_signals = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and process groups")
SLOW = {"measures": ["p_value"], "replicates": 20_000, "length": "whole"}


def wait_until(condition, seconds=300):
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
    isolation = Isolation()
    with pytest.raises(CallLost, match="crashed"):
        isolation.call(partial(exec, "import faulthandler; faulthandler._sigsegv()"), seconds=30)
    with pytest.raises(CallLost, match="took over"):
        isolation.call(partial(pow, 9, 9**9), seconds=0.3)  # holds the GIL throughout
    assert isolation.call(partial(print, "noise"), seconds=30) is None
    assert isolation.call(partial(add, 1, 2), seconds=30) == 3
    isolation.close()


@with_signals
def test_a_child_that_dies_or_cannot_start_gives_its_cause(monkeypatch):
    isolation = Isolation()
    last_words = "import os; os.write(2, b'noise\\nlibfoo: bad table\\n'); os._exit(7)"
    with pytest.raises(CallLost, match=r"exit status 7: libfoo: bad table"):
        isolation.call(partial(exec, last_words), seconds=30)
    with pytest.raises(CallLost, match="when memory runs out"):
        isolation.call(partial(exec, "import os; os.kill(os.getpid(), 9)"), seconds=30, tries=1)
    with pytest.raises(wl.WordlawsError, match=r"could not start.*No module named 'absent'"):
        isolation.call(int, seconds=30, warm_up=partial(exec, "import absent"))
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    with pytest.raises(wl.WordlawsError, match=r"could not start.*No such file"):
        isolation.call(int, seconds=30)
    isolation.close()


def test_a_bad_record_fails_alone_in_its_batch(tmp_path):
    @wl.define_measure("fragile")
    def _(text):
        words = set(text.vocabulary)
        if "crash" in words:
            os.abort()
        time.sleep(600 if "hang" in words else 0.4 * ("slow" in words))
        return len(text) / ("raise" not in words)

    texts = [f"record number {number}" for number in range(150)]
    texts[3], texts[70], texts[71], texts[149] = "raise", "crash", "", "hang"
    texts[80:90] = ["slow"] * 10  # together, but not singly, they pass the time limit
    study = wl.corpus(texts, tmp_path, measures=["fragile"], timeout=3, workers=1)
    causes = dict(study.errors.rows())
    assert causes.keys() == {"4", "71", "72", "150"}
    expected = {"4": "ZeroDivisionError", "71": "crashed", "72": "is empty", "150": "took over 3 seconds"}
    assert all(cause in causes[name] for name, cause in expected.items())
    assert table_in(tmp_path)["fragile"].sum() == study.words == 3 * 136 + 10


def test_records_resume_and_only_changed_batches_are_redone(prose, tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_SMALL_JOB", 2000)
    monkeypatch.setattr(jobs, "_JOBS_SO_FAR", 1000)
    texts = [prose[start : start + 150 + start % 97] for start in range(0, 100_000, 250)]
    done, store = [], Journal.add
    monkeypatch.setattr(Journal, "add", lambda *given: (done.extend(each.size for each in given[2]), store(*given)))
    options = {"measures": ["diversity"], "window": 10}
    with progress.reporting_to(Watcher(lambda: 1 / (len(done) < 5))), pytest.raises(ZeroDivisionError):
        wl.corpus(texts, tmp_path / "out", **options)
    resumed = wl.corpus(texts, tmp_path / "out", **options)
    assert sum(done) == len(texts)
    done.clear()
    wl.corpus(["A new one comes first.", *texts], tmp_path / "out", **options)
    assert 0 < sum(done) < len(texts) / 4
    monkeypatch.undo()
    unbroken = wl.corpus(texts, tmp_path / "whole", workers=1, **options)  # in one batch
    assert resumed.table.to_polars().equals(unbroken.table.to_polars())
    assert resumed.to_dict() == unbroken.to_dict()


def test_a_failed_run_leaves_the_earlier_results(library, tmp_path, monkeypatch):
    out, options = tmp_path / "out", {"measures": [], "length": "whole"}
    wl.save(wl.corpus(library, out, **options), out / "report.html")
    before = {name: (out / name).read_bytes() for name in RESULTS}
    replace = Path.replace

    def refuse_one(source, target):
        if target.name == "frequencies.parquet":
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    with (
        monkeypatch.context() as patch,
        pytest.raises(wl.WordlawsError, match=r"frequencies\.parquet.*open in another"),
    ):
        patch.setattr(Path, "replace", refuse_one)
        wl.corpus(library / "early", out, **options)
    with pytest.raises(wl.WordlawsError, match="earlier results stay"):
        wl.corpus(library, out, format="npy", **options)
    assert {name: (out / name).read_bytes() for name in RESULTS} == before
    assert not list(out.glob("*partial"))


def test_children_that_ended_while_idle_cost_no_call():
    isolation = Isolation()
    first = isolation._take(int)
    isolation.call(int, seconds=30)
    isolation._idle.append(first)
    assert len(isolation._idle) == 2
    for child in isolation._idle:
        child.process.kill()
        child.process.wait()
    assert isolation.call(partial(add, 1, 2), seconds=30) == 3
    isolation.close()


def test_a_crashing_document_becomes_a_row(library, tmp_path, monkeypatch):
    call = Isolation.call

    def crash_on_one(self, function, **options):
        return call(self, os.abort if function.args[0].names == ["early/03.txt"] else function, **options)

    monkeypatch.setattr(worker.Isolation, "call", crash_on_one)
    study = wl.corpus(library, tmp_path / "out", measures=[], length="whole")
    ((document, error),) = study.errors.rows()
    ending = {"win32": "exit status", "darwin": "abort trap"}.get(sys.platform, "aborted)")
    assert document == "early/03.txt"
    assert error.startswith(f"crashed the process that read it, twice ({ending}")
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


def running_in_group(group):
    found = []
    for process in psutil.process_iter():
        with suppress(ProcessLookupError, psutil.NoSuchProcess):
            if os.getpgid(process.pid) == group and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def stopped(script, *arguments):
    """The status and messages of a script that is stopped, once none of its processes is left."""
    command = [sys.executable, "-c", script, *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        said = process.stderr.read()
    wait_until(lambda: not running_in_group(process.pid), seconds=60)
    return process.returncode, said


# The command, which meets its fate when it has stored two more documents. No clock is involved.
FATED = """
import os, resource, signal, sys
from wordlaws import cli
from wordlaws.corpora.folder import Journal

signal.signal(signal.SIGINT, signal.default_int_handler)
add, fates = Journal.add, [sys.argv[1], "pass"]

def add_and_stop(journal, *outcomes):
    add(journal, *outcomes)
    exec(fates.pop() if fates else "pass")

Journal.add = add_and_stop
sys.exit(cli.main(sys.argv[2:]))
"""
FATES = {
    "os.kill(os.getpid(), signal.SIGINT)": (130, "interrupted"),
    "os.killpg(0, signal.SIGINT)": (130, "interrupted"),
    "os.kill(os.getpid(), signal.SIGKILL)": (-9, ""),
    "resource.setrlimit(resource.RLIMIT_FSIZE, (1, 1))": (1, "run again to resume"),
}


@with_signals
def test_interrupted_runs_resume_to_the_same_table(library, tmp_path):
    out, options = tmp_path / "out", {"measures": ["growth"], "length": "whole"}
    wl.corpus(library, tmp_path / "unbroken", workers=1, **options)
    for fate, (status, message) in FATES.items():
        ending, said = stopped(FATED, fate, "corpus", library, "-o", out, "--measures", "growth", "--length", "whole")
        assert ending == status
        assert message in said
        assert "Traceback" not in said
    assert measured(library, out, **options) == 12 - 2 * len(FATES)
    assert table_in(out).equals(table_in(tmp_path / "unbroken"))


HANGING = """
import signal, sys
from functools import partial
from wordlaws import cli
from wordlaws.core.isolation import Isolation

signal.signal(signal.SIGINT, signal.default_int_handler)
call = Isolation.call
Isolation.call = lambda self, function, seconds, **others: call(self, partial(exec, sys.argv[1]), seconds=seconds)
sys.exit(cli.main(sys.argv[2:]))
"""


@with_signals
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_does_not_wait_for_a_hanging_document(book, tmp_path, workers):
    late = tmp_path / "waited"
    hang = f"import os, time; time.sleep(0.5); os.kill(os.getppid(), 2); time.sleep(120); os.mkdir({str(late)!r})"
    assert stopped(HANGING, hang, "corpus", book, "-o", tmp_path / "out", "--workers", workers)[0] == 130
    assert not late.exists()


@with_signals
def test_a_hanging_child_ends_with_its_parent():
    hang = "import os, time; os.kill(os.getppid(), 9); time.sleep(600)"
    call = f"Isolation().call(partial(exec, {hang!r}), seconds=600)"
    script = f"from functools import partial; from wordlaws.core.isolation import Isolation; {call}"
    assert stopped(script) == (-signal.SIGKILL, "")


def test_a_busy_child_ends_when_its_pipe_closes():
    """This is all that a child sees of its parent's death, on any system."""
    isolation = Isolation()
    child = isolation._take(int)
    threading.Timer(0.2, child.process.stdin.close).start()
    with pytest.raises(EOFError):
        child.call(partial(exec, "import time; time.sleep(20)"), 30)
    child.end()
    isolation.close()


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
        with Client(address, timeout=300, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=300)
        yield address, processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_same_results(run, cluster, library, tmp_path):
    address, doomed = cluster
    ensemble = partial(wl.models.Simon(alpha=0.1).ensemble, 3000, partial(statistics, measures=["types"]), samples=6)
    here = wl.corpus(library, tmp_path / "here", **SLOW)
    with wl.on_cluster(address), progress.reporting_to(Watcher(doomed.kill)):
        there, remote_ensemble = wl.corpus(library, tmp_path / "there", **SLOW), ensemble()
    assert doomed.wait() != 0
    assert table_in(tmp_path / "there").equals(table_in(tmp_path / "here"))
    assert there.to_dict() == here.to_dict()
    assert remote_ensemble.to_dict() == ensemble().to_dict()
    wl.define_measure("longest")(lambda text: max(map(len, text.vocabulary)))
    records = {"text": [f"a {'b' * (number % 7 + 1)} c{number}" for number in range(60)], "group": ["x", "y"] * 30}
    with wl.on_cluster(address):
        there = wl.corpus(records, tmp_path / "records there", length=3)
    assert there.table.to_polars().equals(wl.corpus(records, tmp_path / "records here", length=3).table.to_polars())
    assert there.table["longest_equal_length"][6] == 7
    sweep = "simulate", "simon", "--alpha", 0.1, "--start", 10, "--samples", 3, "--json"
    assert run(*sweep, "--scheduler", address)[:2] == run(*sweep)[:2]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device stands for a full disk")
def test_a_full_disk_is_named_as_the_cause_when_parquet_is_written(tmp_path):
    table = wl.corpus(["One two three.", "Four five."], tmp_path / "out", measures=["types"]).table
    (tmp_path / "full.parquet").symlink_to("/dev/full")
    with pytest.raises(OSError, match=r"^No space left"):
        table.write_parquet(tmp_path / "full.parquet")
