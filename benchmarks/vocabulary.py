"""The vocabulary forecast: its accuracy, and its speed beside zipfR, iNEXT and lexicalrichness.

python benchmarks/vocabulary.py accuracy [FOLDER...]   # the novels, and further folders of long texts
python benchmarks/vocabulary.py models hill hdd rate   # needs Rscript (or RSCRIPT) with zipfR and iNEXT
"""

import csv
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from harness import best_time, data_folder, report

# isort: split
import numpy as np

import wordlaws as wl
from wordlaws.laws.forecast import Outlook
from wordlaws.laws.hill import hill_table
from wordlaws.measures import Settings
from wordlaws.stats.lnre import FAMILIES, fit_model
from wordlaws.stats.spectrum import Spectrum
from wordlaws.studies.vocabulary.sample import sample_of

DATA = data_folder()


def _counts(book: str) -> dict[str, int]:
    return wl.read(DATA / "books" / f"{book}.txt").counts()


def _in_r(program: str, counts: dict[str, int]) -> np.ndarray:
    """The numbers that an R program prints. It finds the counts in x."""
    command = [os.environ.get("RSCRIPT", "Rscript"), "-e", f'x <- scan("stdin", quiet=TRUE); set.seed(1); {program}']
    given = "\n".join(map(str, counts.values()))
    return np.array(
        subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout.split(), float
    )


def _score(name: str, paths: Iterable[Path]) -> None:
    texts, cells = [wl.read(path).words() for path in paths], []
    for times, from_counts in ((2, False), (4, False), (10, False), (4, True)):
        errors, hits = [], []
        for whole in texts:
            start, truth = whole.head(len(whole) // times), len(whole.vocabulary)
            types = Outlook.of(sample_of(start.counts() if from_counts else start, Settings())).types_at(len(whole))
            errors.append(abs(types / truth - 1))
            hits.append(types.interval[0] <= truth <= types.interval[1])
        cells.append(f"{np.median(errors):.1%}, {np.mean(hits):.0%}")
    print(f"| {name} | {len(texts)} | {' | '.join(cells)} |", flush=True)


def accuracy() -> None:
    """The median error and the share of intervals that hold the truth."""
    with (DATA / "novels.tsv").open(encoding="utf-8") as file:
        author_of = {DATA / "novels" / row["file"]: row["author"] for row in csv.DictReader(file, delimiter="\t")}
    set_on = sorted(set(author_of.values()))[::2]
    print("| Texts | Number | From a half | A quarter | A tenth | A quarter's counts |")
    _score("Authors that the constants were set on", [path for path in author_of if author_of[path] in set_on])
    _score("The other authors", [path for path in author_of if author_of[path] not in set_on])
    _score("All", author_of)
    for folder in filter(Path.is_dir, map(Path, sys.argv[1:])):
        _score(folder.name, sorted(folder.iterdir()))


def models() -> None:
    counts = _counts("moby_dick")
    program = """library(zipfR); s <- tfl2spc(tfl(x)); fit <- function(k) lnre(k, s)$gof$X2
        t <- replicate(3, system.time(found <<- sapply(c("zm", "fzm", "gigp"), fit))[[3]]); cat(min(t), found)"""
    seconds, *theirs = _in_r(program, counts)

    def ours() -> list[float]:
        spectrum = Spectrum.of(np.fromiter(counts.values(), np.int64))
        return [fit_model(family, spectrum).chi_square for family in FAMILIES]

    assert all(np.array(ours()) <= np.multiply(theirs, 1 + 1e-6))
    report("ZM, finite ZM and GIGP, Moby Dick", best_time(ours), "zipfR", seconds, "5x")


def hill() -> None:
    counts = _counts("alice")
    program = """library(iNEXT); t <- system.time(found <- iNEXT(x, q=c(0, 1, 2))$iNextEst$size_based)[[3]]
        cat(t, found$m, found$qD)"""
    seconds, *found = _in_r(program, counts)
    lengths, theirs = np.reshape(found, (2, 3, -1))

    def ours() -> wl.Table:
        return hill_table(sample_of(counts, Settings(workers=1)), lengths[0].astype(np.int64))

    assert np.allclose([ours()[f"order_{order}"] for order in range(3)], theirs, rtol=1e-5)
    report("Hill curves with intervals, Alice", best_time(ours), "iNEXT", seconds, "100x")


def hdd() -> None:
    from lexicalrichness import LexicalRichness

    text = wl.read(DATA / "books" / "moby_dick.txt")
    peer = LexicalRichness(text.words().tokens(), preprocessor=None, tokenizer=None)
    assert abs(wl.measure(text, "hdd")["hdd"] - peer.hdd()) < 1e-6
    report(
        "HD-D, Moby Dick", best_time(lambda: wl.measure(text, "hdd")), "lexicalrichness", best_time(peer.hdd), "100x"
    )


def rate() -> None:
    novels = wl.read_corpus(DATA / "novels").join().words()
    assert len(novels) >= 10**7
    short, long = (
        best_time(lambda text=novels.head(size): wl.measure(text, "entropy_rate"), budget=8)  # noqa: B008
        for size in (10**6, 10**7)
    )
    report("Entropy rate, 10⁷ words", long, "itself at 10⁶", short, "at most 20x the time", cost=True)


if __name__ == "__main__":
    for job in (accuracy, models, hill, hdd, rate):
        if job.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            job()
