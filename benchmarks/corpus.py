"""`wordlaws corpus` against a script of re, plfit and igraph, and against itself as the corpus grows."""

import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import pairwise
from multiprocessing import Pool
from pathlib import Path

from harness import data_folder, report

DOCUMENTS, PROCESSES = 2000, 2
BOOKS = "alice moby_dick origin_of_species pride_and_prejudice war_and_peace de_die_verwandlung fr_madame_bovary"
TOKEN = re.compile(r"[^\W_]+(?:['-][^\W_]+|(?<=\d)[.,]\d[^\W_]*)*|([^\w\s\"'“”‘«»])\1*")


def write_documents(folder: Path, count: int) -> list[Path]:
    """Passages of real books, log-uniform from 5 kB to 500 kB."""
    import numpy as np

    import wordlaws as wl

    books = "\n".join(wl.extract(data_folder() / "books" / f"{name}.txt").text for name in BOOKS.split())
    random = np.random.default_rng(0)
    folder.mkdir()
    for number, size in enumerate(np.geomspace(5e3, 5e5, count)[random.permutation(count)].astype(int)):
        start = random.integers(len(books) - size)
        (folder / f"{number:05}.txt").write_text(books[start : start + size], encoding="utf-8")
    return sorted(folder.iterdir())


def moving_figures(words: list[str]) -> tuple[float, float]:
    """MATTR over 100 words, and MTLD."""
    window, total = Counter(words[:100]), 0
    for leaving, entering in zip(words, words[100:], strict=False):
        total += len(window)
        window[entering] += 1
        window[leaving] -= 1
        if not window[leaving]:
            del window[leaving]
    lengths = []
    for stream in (words, words[::-1]):
        factors, seen, used = 0, set(), 0
        for word in stream:
            seen.add(word)
            used += 1
            if len(seen) <= 0.72 * used:
                factors, seen, used = factors + 1, set(), 0
        lengths.append(len(words) / (factors + (1 - len(seen) / used) / 0.28 if used else factors))
    return (total + len(window)) / 100 / (len(words) - 99), sum(lengths) / 2


def script_row(path: Path, thorough: bool) -> dict[str, float]:
    """The same figures as people get them today. igraph has no out-clustering, so it gives its own."""
    import igraph
    import numpy as np

    tokens = [match[0] for match in TOKEN.finditer(path.read_text(encoding="utf-8").replace("’", "'").lower())]
    words = [token for token in tokens if token[0].isalnum()]
    counts = list(Counter(words).values())
    shares = np.array(counts) / len(words)
    # A precision of 0.5 is one replicate, the least that plfit runs; 0.01 is 2,500.
    fit = igraph.power_law_fit(counts, method="discrete", p_precision=0.01 if thorough else 0.5)
    row = {
        "words": len(words),
        "alpha": fit.alpha,
        "entropy": -shares @ np.log2(shares),
        "yule_k": shares @ shares,
    }
    row["zeta_rho"] = igraph.power_law_fit(counts, xmin=1, method="discrete", p_precision=0.5).alpha - 1
    row["mattr"], row["mtld"] = moving_figures(words)
    lengths = np.geomspace(min(1000, len(words) / 2), len(words), 30)
    firsts = sorted({word: len(words) - 1 - back for back, word in enumerate(reversed(words))}.values())
    row["heaps"] = np.polyfit(np.log(lengths), np.log(np.searchsorted(firsts, lengths)), 1)[0]
    ids = {token: number for number, token in enumerate(set(tokens))}
    graph = igraph.Graph(len(ids), list(pairwise(map(ids.get, tokens))), directed=True).simplify()
    row["repeated_share"], row["reciprocity"] = 1 - graph.ecount() / (len(tokens) - 1), graph.reciprocity()
    graph.to_undirected()
    row["clustering"] = graph.transitivity_avglocal_undirected(mode="zero")
    row["path_length"] = graph.average_path_length() if thorough else math.nan
    return row


def script(paths: list[Path], sample: int, *, thorough: bool) -> tuple[float, dict[str, dict[str, float]]]:
    """The script's time for all the documents, from a sample spread over their sizes, and its rows."""
    step = len(paths) // sample
    chosen = sorted(paths, key=lambda path: -path.stat().st_size)[step // 2 :: step]
    with Pool(PROCESSES) as pool:
        start = time.perf_counter()
        rows = pool.starmap(script_row, [(path, thorough) for path in chosen], chunksize=1)
        elapsed = time.perf_counter() - start
    return elapsed * len(paths) / len(chosen), {path.name: row for path, row in zip(chosen, rows, strict=True)}


def command(folder: Path, *options: object, workers: int = PROCESSES) -> tuple[float, float]:
    """The seconds of a whole fresh run, and the peak megabytes of its largest process."""
    shutil.rmtree(folder.with_name("out"), ignore_errors=True)
    words = [
        sys.executable,
        "-m",
        "wordlaws",
        "corpus",
        folder,
        "-o",
        folder.with_name("out"),
        "--workers",
        workers,
        *options,
    ]
    environment = os.environ | {"POLARS_MAX_THREADS": str(workers)}
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, words)), env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def check(folder: Path, rows: dict[str, dict[str, float]], figures: tuple[str, ...]) -> None:
    import wordlaws as wl

    ours = wl.load_corpus(folder)["table"].rows_by_key("document", named=True, unique=True)
    assert all(math.isclose(ours[name][key], row[key], rel_tol=0.02) for name, row in rows.items() for key in figures)


def main(scratch: Path) -> None:
    slow = "--measures", "quick,p_value,path_length"
    with Pool(1) as pool:  # so that this process stays small, since a child's peak memory starts from it
        sizes = {"few": 20, "usual": DOCUMENTS, "many": 10 * DOCUMENTS}
        _, paths, _ = pool.starmap(write_documents, [(scratch / name, count) for name, count in sizes.items()])
    command(scratch / "few", *slow)
    many, many_memory = command(scratch / "many")
    alone, _ = command(scratch / "usual", workers=1)
    quick, memory = min(command(scratch / "usual") for _ in range(2))
    theirs, rows = script(paths, 500, thorough=False)
    theirs_thorough, thorough_rows = script(paths, 20, thorough=True)
    check(scratch / "out", rows, ("words", "zeta_rho", "entropy", "mattr"))
    thorough, _ = command(scratch / "usual", *slow)
    check(scratch / "out", thorough_rows, ("path_length",))
    report("corpus of 2,000 documents, two processes", quick, "re, plfit and igraph", theirs, "5x")
    report("the same with p-values and path lengths", thorough, "re, plfit and igraph", theirs_thorough, "20x")
    report("corpus on two workers", quick, "itself on one", alone, "1.7x")
    job = f"corpus of 20,000 documents ({many_memory:.0f} MB)"
    report(job, many, f"itself on 2,000 ({memory:.0f} MB)", quick, "at most 12x", cost=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
