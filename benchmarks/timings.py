"""Every command and whole-text function on a story, a novel and ten novels, in English and Japanese.

Ten novels are the books at hand, repeated to ten times the novel's length. A cold run has no compiled kernels.

    python benchmarks/timings.py [MEGABYTES [JOB ...]]

With a size, only the `JOBS` are timed, or those named, and also on the 99 novels repeated to that size. Each cell then
has the processor's seconds on one worker for the command and for its function, and the command's peak memory.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path

from harness import best_time, data_folder, duration, usage_of

# isort: split
import numpy as np

import wordlaws as wl

FUNCTIONS: dict[str, Callable[[Path, wl.Text], object]] = {
    "read": lambda path, text: wl.read(path),
    "count_words": lambda path, text: wl.count_words(path),
    "shuffled": lambda path, text: text.shuffled(rng=0),
    "fit_power_law": lambda path, text: wl.fit_power_law(text.word_frequencies()),
    "fit_rank_laws": lambda path, text: wl.fit_rank_laws(text.word_frequencies()),
    "study_frequencies": lambda path, text: wl.study_frequencies(text.counts()),
    "compare_with_simon": lambda path, text: wl.compare_with_simon(text),
    "word_network": lambda path, text: wl.word_network(text),
    "study_word_network": lambda path, text: wl.study_word_network(text),
    "simulate_growth": lambda path, text: wl.simulate_growth(text=text),
    "study_long_range": lambda path, text: wl.study_long_range(text),
    "cohesion": lambda path, text: wl.cohesion(text),
    "diversity": lambda path, text: wl.diversity(text),
    "forecast_vocabulary": lambda path, text: wl.forecast_vocabulary(text),
    "study_network": lambda path, text: wl.study_network(wl.word_network(text)),
    "compare": lambda path, text: wl.compare({"text": text, "half": text.head(len(text) // 2)}),
    "compare_texts": lambda path, text: wl.compare_texts(text, text),
    "compare_models": lambda path, text: wl.compare_models(text),
    "analyze": lambda path, text: wl.analyze(text),
}
ON_TEXTS = (
    "text {}",
    "count {}",
    "analyze {} -o a.html",
    "vocabulary {}",
    "compare {} alice.txt",
    "network {} -o a.graphml",
    "cohesion {}",
    "models {}",
)
OTHERS = (
    "--help",
    "measures",
    "demo",
    "analyze alice.txt -o alice.json",
    "report alice.json -o alice.html",
    "network {data}/faults/karate.edgelist",
    "fit {data}/samples/words.txt",
    "fit {data}/samples/fires.txt",
    "compounds {data}/compounds/ja_unidic.words.txt",
    "ocr {data}/scans/korean_clean.png",
    *(f"simulate {model}" for model in ("simon", "hub-attachment", "directed-fitness", "controlled-growth")),
)

# Each is a command, and the same job in the library. `write_companions` makes the other forms of a text.
JOBS: dict[str, tuple[str, Callable[[Path], object]]] = {
    "chapters": ("compare {}.books --divide chapter", lambda path: _compare_parts(path, "chapter")),
    "sentences": (
        "find {} the --divide sentence",
        lambda path: wl.find(wl.read_corpus(path, divide="sentence"), "the", workers=1),
    ),
    "dialogue": ("compare {}.books --divide dialogue", lambda path: _compare_parts(path, "dialogue")),
    "where": (
        "count {} --divide 500 --where part=2",
        lambda path: wl.read_corpus(path, divide=500, where={"part": 2})[0].counts(),
    ),
    "pool": (
        "compare {}.jsonl --pool source",
        lambda path: wl.compare(wl.read_corpus(f"{path}.jsonl", workers=1).pool("source"), workers=1),
    ),
    "profile": ("analyze {} --only profile", lambda path: wl.analyze(path, parts=["profile"], workers=1)),
    "lengths": ("analyze {} --only lengths", lambda path: wl.analyze(path, parts=["lengths"], workers=1)),
    "find": ("find {} the", lambda path: wl.find(path, "the", workers=1)),
    "affix": ("find {} *ness", lambda path: wl.find(path, "*ness", workers=1)),
    "rates": (
        "find {}.jsonl the --trend year",
        lambda path: wl.find(f"{path}.jsonl", "the", trend="year", workers=1),
    ),
    "ngrams": ("count {} --ngrams 3", lambda path: wl.count_words(path, ngrams=3)),
    "characters": (
        "analyze {} --split characters --ngrams 3 --only frequency",
        lambda path: wl.analyze(wl.read(path, split="characters", ngrams=3), parts=["frequency"], workers=1),
    ),
    "lognormal": ("fit {}.sizes --family lognormal", lambda path: _fit(path, "lognormal")),
    "gamma": ("fit {}.sizes --family gamma", lambda path: _fit(path, "gamma")),
    "sweep": ("", lambda path: _sweep(wl.read(path))),
    "trend": (
        "compare {}.jsonl --trend year",
        lambda path: wl.compare(f"{path}.jsonl", trend="year", workers=1),
    ),
    "against": (
        "compare {}.jsonl --group-by source --against a",
        lambda path: wl.compare(f"{path}.jsonl", group_by="source", against="a", workers=1),
    ),
    "models": ("models {}", lambda path: wl.compare_models(path, workers=1)),
}


def _compare_parts(path: Path, unit: str) -> object:
    return wl.compare(wl.read_corpus(f"{path}.books", divide=unit, workers=1), workers=1)


def _fit(path: Path, family: str) -> object:
    return wl.study_distribution(wl.fit_distribution(np.loadtxt(f"{path}.sizes"), family), workers=1)


def _sweep(text: wl.Text) -> object:
    return wl.sweep(text, measures=["types", "zeta_rho"], sizes=[len(text) // 100 + 200, len(text) // 3], workers=1)


def write_texts(folder: Path) -> list[Path]:
    def book(name: str) -> str:
        return wl.extract(data_folder() / "books" / f"{name}.txt").text

    english, japanese = book("pride_and_prejudice"), book("ja_kokoro_utf8")
    shelf = english + book("moby_dick") + book("war_and_peace") + book("origin_of_species") + book("alice") + english
    texts = [english[:11_500], english, shelf[: 10 * len(english)], japanese[:3400], japanese, japanese * 10]
    paths = [folder / f"{language} {size}.txt" for language in ("en", "ja") for size in ("story", "novel", "ten")]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    (folder / "alice.txt").write_text(book("alice"), encoding="utf-8")
    return paths


def command_time(words: list[str], folder: Path, cache: Path) -> str:
    start = time.perf_counter()
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    subprocess.run(
        [sys.executable, "-m", "wordlaws", *words], cwd=folder, env=environment, capture_output=True, check=True
    )
    return duration(time.perf_counter() - start)


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def main(folder: Path) -> None:
    paths = write_texts(folder)
    row("Command", "cold novel", *(path.stem for path in paths))
    for number, command in enumerate(ON_TEXTS):
        runs = [[word.format(path) for word in command.split()] for path in [paths[1], *paths]]
        row(f"`{command.split()[0]}`", *(command_time(words, folder, folder / f"text{number}") for words in runs))
    row("Command", "cold", "warm")
    for number, command in enumerate(OTHERS):
        words = [word.format(data=data_folder()) for word in command.split()]
        shown = " ".join(Path(word).name for word in words)
        row(f"`{shown}`", *(command_time(words, folder, folder / f"other{number}") for _ in range(2)))
    texts = list(map(wl.read, paths))
    row("Function", *(path.stem for path in paths))
    for name, function in FUNCTIONS.items():
        function(paths[1], texts[1])
        jobs = (partial(function, path, text) for path, text in zip(paths, texts, strict=True))
        row(f"`{name}`", *(duration(best_time(job, budget=0.5)) for job in jobs))


def write_large(folder: Path, megabytes: int) -> Path:
    novels = cycle(wl.extract(path).text + "\n\n" for path in sorted((data_folder() / "novels").glob("*.xml.xz")))
    with (folder / "large.txt").open("wb") as file:
        while (room := megabytes * 10**6 - file.tell()) > 0:
            file.write(next(novels)[:room].encode())
    return folder / "large.txt"


def write_companions(path: Path) -> None:
    """The text as `.books` of up to a million characters, as `.jsonl` records of up to 4,000, and the `.sizes` of
    the stretches between its full stops."""
    (books := Path(f"{path}.books")).mkdir()
    with path.open(encoding="utf-8") as text:
        for number, book in enumerate(iter(partial(text.read, 10**6), "")):
            (books / f"{number}.txt").write_text(book, encoding="utf-8")
    step = min(4000, path.stat().st_size // 24)
    with (
        path.open(encoding="utf-8") as text,
        Path(f"{path}.jsonl").open("w") as records,
        Path(f"{path}.sizes").open("w") as sizes,
    ):
        for number, part in enumerate(iter(partial(text.read, step), "")):
            print(json.dumps({"text": part, "source": "abc"[number % 3], "year": 1900 + number % 20}), file=records)
            print(*filter(None, map(len, part.split("."))), sep="\n", file=sizes)


def job_cell(name: str, path: Path) -> str:
    command, function = JOBS[name]
    shown = "no command"
    if command:
        used = usage_of(*(word.format(path) for word in command.split()), workers=1)
        if used.status:
            return "refused"
        shown = f"{duration(used.processor_seconds)}, {used.megabytes / 1024:.1f} GB"
    start = time.process_time()
    function(path)
    return f"{shown}; {duration(time.process_time() - start)}"


def time_jobs(folder: Path, megabytes: int, names: list[str]) -> None:
    paths = [*write_texts(folder)[:3], write_large(folder, megabytes)]
    for path in paths:
        write_companions(path)
    row("Command; function", *(path.stem for path in paths))
    for name in names or JOBS:
        job_cell(name, paths[1])  # compiles and loads the kernels
        row(name, *(job_cell(name, path) for path in paths))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if len(sys.argv) > 1:
            time_jobs(Path(scratch), int(sys.argv[1]), sys.argv[2:])
        else:
            main(Path(scratch))
