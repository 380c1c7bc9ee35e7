"""`wordlaws corpus` against scripts, and against itself as the corpus grows.

Name any of `records`, `books`, `gigabyte`, `memory` and a folder of novels in plain text. Short records are held
against polars and fast-bleu, and books and novels against re, plfit and igraph.
"""

import gzip
import json
import math
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from itertools import pairwise
from multiprocessing import Pool
from pathlib import Path

from harness import best_time, data_folder, report, usage_of

DOCUMENTS, RECORDS, PROCESSES = 2000, 300_000, 2
OUT = Path(tempfile.mkdtemp())
BOOKS = "alice moby_dick origin_of_species pride_and_prejudice war_and_peace de_die_verwandlung fr_madame_bovary"
TOKEN = re.compile(r"[^\W_]+(?:['-][^\W_]+|(?<=\d)[.,]\d[^\W_]*)*|([^\w\s\"'“”‘«»])\1*")

POLARS_SCRIPT = r"""
import sys, polars as pl
words = pl.col("text").str.to_lowercase().str.extract_all(r"\w+(?:['’-]\w+)*")
uses = pl.col("len").cast(pl.Float64)
pl.scan_parquet(sys.argv[1]).{}.sink_parquet(sys.argv[2])
"""
POLARS_QUERIES = {
    ("hapax_share,entropy,yule_k", "3x"): 'select("id", words).explode("text").group_by("id", "text").len()'
    '.group_by("id").agg(hapax_share=(uses == 1).mean(), entropy=uses.entropy(2), '
    "yule_k=1e4 * ((uses**2).sum() - uses.sum()) / uses.sum() ** 2)",
    ("types", "1x"): 'select("id", types=words.list.n_unique())',
}
NOVELS_SCRIPT = r"""
import pathlib, re, sys
from collections import Counter
import igraph

for path in pathlib.Path(sys.argv[1]).iterdir():
    tokens = re.findall(r"\w+(?:['’-]\w+)*|[^\w\s]", path.read_text(encoding="utf-8-sig").lower())
    counts = Counter(token for token in tokens if token[0].isalnum())
    igraph.power_law_fit(list(counts.values()), method="discrete", p_precision=0.5)
    number = {}
    ids = [number.setdefault(token, len(number)) for token in tokens]
    igraph.Graph(len(number), list(zip(ids, ids[1:]))).simplify().transitivity_avglocal_undirected(mode="zero")
"""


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
    shutil.rmtree(OUT, ignore_errors=True)
    used = usage_of("corpus", folder, "-o", OUT, *options, workers=workers)
    assert used.status == 0
    return used.seconds, used.megabytes


def check(rows: dict[str, dict[str, float]], figures: tuple[str, ...]) -> None:
    import wordlaws as wl

    ours = wl.load_corpus(OUT)["table"].rows_by_key("document", named=True, unique=True)
    assert all(math.isclose(ours[name][key], row[key], rel_tol=0.02) for name, row in rows.items() for key in figures)


def write_records(path: Path, count: int) -> None:
    """Records of 100 words, each made of the essays' sentences at random."""
    with gzip.open(data_folder() / "generated" / "essays.jsonl.gz") as essays:
        texts = [json.loads(line)["text"] for line in essays]
    sentences = [each.split(" ") for text in texts for each in re.split(r"(?<=[.!?]) ", text) if each.strip()]
    chooser = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            words: list[str] = []
            while len(words) < 100:
                words += chooser.choice(sentences)
            record = {"id": f"r{number}", "source": "abcd"[number % 4], "text": " ".join(words[:100])}
            print(json.dumps(record), file=file)


def script_time(script: str, *arguments: object) -> float:
    """The shortest wall time of three runs of a whole process."""
    words = [sys.executable, "-c", script, *map(str, arguments)]
    return best_time(lambda: subprocess.run(words, check=True), runs=3, budget=60)


def best_command(path: Path, *options: object, workers: int = 1) -> float:
    return min(command(path, *options, workers=workers)[0] for _ in range(3))


def self_bleu(path: Path) -> None:
    """fast-bleu has no option for its threads, so both sides are timed by the processor's clock."""
    import numpy as np
    from fast_bleu import SelfBLEU

    import wordlaws as wl

    documents = [text.words().tokens() for text in wl.read_corpus(path)[:5000]]
    start = time.process_time()
    theirs = np.mean(SelfBLEU(documents, {4: (0.25,) * 4}).get_score()[4])
    elapsed = time.process_time() - start
    assert math.isclose(wl.measure(wl.read_corpus(documents), "self_bleu")["self_bleu"], theirs, abs_tol=1e-6)
    ours = best_time(lambda: wl.measure(wl.read_corpus(documents), "self_bleu", workers=1))
    report("Self-BLEU of 5,000 documents, from lists of words", ours, "fast-bleu", elapsed, "30x")


def records(scratch: Path) -> None:
    import polars as pl

    lines, table, theirs = scratch / "records.jsonl", scratch / "records.parquet", scratch / "theirs.parquet"
    write_records(lines, RECORDS)
    pl.scan_ndjson(lines).sink_parquet(table)
    for (names, target), query in POLARS_QUERIES.items():
        peer = script_time(POLARS_SCRIPT.format(query), table, theirs)
        ours = best_command(table, "--measures", names)
        expected, found = pl.read_parquet(theirs), pl.read_parquet(OUT / "documents.parquet")
        assert all(math.isclose(found[name].mean(), expected[name].mean(), rel_tol=0.01) for name in names.split(","))
        report(f"`corpus --measures {names}`, {RECORDS:,} records of 100 words", ours, "polars", peer, target)
    report("the same with the default measures", best_command(table), "polars, distinct words only", peer, "none")
    self_bleu(lines)


def novels(scratch: Path, folder: Path) -> None:
    command(folder)
    theirs, asked = script_time(NOVELS_SCRIPT, folder), best_command(folder, "--measures", "alpha,clustering")
    alone, both = best_command(folder), best_command(folder, workers=2)
    report("`corpus --measures alpha,clustering`, novels", asked, "re, plfit and igraph", theirs, "3x")
    report("`corpus`, the same novels", alone, "re, plfit and igraph", theirs, "3x")
    report("the same on two workers", both, "itself on one", alone, "1.8x")


def write_passages(path: Path, size: int, words_each: tuple[int, int], rare_words: int = 1 << 19) -> int:
    """Records of three runs of ELTeC's novels, to `size` bytes. Half have a rare word, so that the vocabulary grows."""
    import wordlaws as wl

    words = " ".join(wl.extract(each).text for each in sorted((data_folder() / "novels").iterdir())).split()
    chooser, number = random.Random(0), 0
    with path.open("w", encoding="utf-8") as file:
        while size > 0:
            length = chooser.randint(*words_each) // 3
            starts = (chooser.randrange(len(words) - length) for _ in range(3))
            text = " ".join(word for start in starts for word in words[start : start + length])
            rare = f" u{chooser.randrange(rare_words):x}" * (number % 2)
            size -= file.write(json.dumps({"id": f"r{number}", "text": text + rare}) + "\n")
            number += 1
    return number


def gigabyte(scratch: Path) -> None:
    sizes = {"articles": (10**9, (30, 400)), "posts": (10**9, (9, 36))}
    counts = {name: write_passages(scratch / f"{name}.jsonl", *sizes[name]) for name in sizes}
    for options in ((), ("--measures", "diversity")):
        runs = {name: command(scratch / f"{name}.jsonl", *options) for name in sizes}
        for name in sizes:
            print(f"1 GB, {counts[name]:,} records", *options, f"{runs[name][0]:.1f} s, {runs[name][1]:.0f} MB")
        alone, _ = command(scratch / "articles.jsonl", *options, workers=1)
        report("1 GB on two workers", runs["articles"][0], "itself on one", alone, "1.8x")


def memory(scratch: Path) -> None:
    """Ever more short records of one vocabulary, alone and in two groups."""
    path, halves = scratch / "posts.jsonl", scratch / "halves"
    for megabytes in (125, 500, 2000):
        count = write_passages(path, megabytes * 10**6, (9, 36), rare_words=1)
        for options in ((), ("--measures", "diversity")):
            print(f"{count:,} records", *options, f"{command(path, *options, workers=1)[1]:.0f} MB")
    for megabytes in (60, 240):
        count = 0
        for group, longest in (("a", 36), ("b", 39)):
            (halves / group).mkdir(parents=True, exist_ok=True)
            count += write_passages(halves / group / "posts.jsonl", megabytes * 10**6, (9, longest), rare_words=1)
        print(f"{count:,} records in two groups {command(halves, workers=1)[1]:.0f} MB")


def books(scratch: Path) -> None:
    slow = "--measures", "quick,p_value,path_length"
    sizes = {"few": 20, "usual": DOCUMENTS, "many": 10 * DOCUMENTS}
    _, paths, _ = (write_documents(scratch / name, count) for name, count in sizes.items())
    command(scratch / "few", *slow)
    many, many_memory = command(scratch / "many")
    alone, _ = command(scratch / "usual", workers=1)
    quick, memory = min(command(scratch / "usual") for _ in range(2))
    theirs, rows = script(paths, 500, thorough=False)
    theirs_thorough, thorough_rows = script(paths, 20, thorough=True)
    check(rows, ("words", "zeta_rho", "entropy", "mattr"))
    thorough, _ = command(scratch / "usual", *slow)
    check(thorough_rows, ("path_length",))
    report("corpus of 2,000 documents, two processes", quick, "re, plfit and igraph", theirs, "5x")
    report("the same with p-values and path lengths", thorough, "re, plfit and igraph", theirs_thorough, "20x")
    report("corpus on two workers", quick, "itself on one", alone, "1.7x")
    job = f"corpus of 20,000 documents ({many_memory:.0f} MB)"
    report(job, many, f"itself on 2,000 ({memory:.0f} MB)", quick, "at most 12x", cost=True)


if __name__ == "__main__":
    for job in sys.argv[1:] or ["records", "books", "gigabyte"]:
        with tempfile.TemporaryDirectory() as scratch:
            jobs = {"records": records, "books": books, "gigabyte": gigabyte, "memory": memory}
            jobs.get(job, partial(novels, folder=Path(job)))(Path(scratch))
    shutil.rmtree(OUT)
