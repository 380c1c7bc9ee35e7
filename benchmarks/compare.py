"""`compare`: its speed beside quanteda, and how often it finds a difference where there is none.

    python benchmarks/compare.py [speed] [growth] [nulls] [power] [trends] [small]

`speed` needs Rscript with quanteda, on the PATH or named by RSCRIPT. `small` needs the Brown corpus as NLTK
distributes it, in the folder named by BROWN.
"""

import csv
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
from harness import best_time, data_folder, process_time, report
from scipy.signal import lfilter

import wordlaws as wl

TRIALS = int(os.environ.get("TRIALS", "100"))


def novels() -> list[dict[str, str]]:
    with (data_folder() / "novels.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def essays() -> dict[str, wl.Corpus]:
    return wl.read_corpus(data_folder() / "generated" / "essays.jsonl.gz").group("source")


def speed() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, table, ours, theirs = (Path(name, each) for each in ("plain", "authors.tsv", "ours.json", "theirs.tsv"))
        folder.mkdir()
        lines = ["file\tauthor"]
        for number, row in enumerate(novels()):
            (folder / f"{number}.txt").write_text(wl.extract(data_folder() / "novels" / row["file"]).text, "utf-8")
            lines.append(f"{number}.txt\t{row['author']}")
        table.write_text("\n".join(lines) + "\n", encoding="utf-8")
        options = ["--metadata", table, "--group-by", "author", "--workers", "1", "-o", ours]
        commands: list[list[Any]] = [
            [sys.executable, "-m", "wordlaws", "compare", folder, *options],
            [os.environ.get("RSCRIPT", "Rscript"), Path(__file__).with_suffix(".R"), folder, table, theirs],
        ]

        peer = process_time(*commands[1])
        for label, more in (("", []), (", diversity alone", ["--measures", "diversity"])):
            own = min(process_time(*commands[0], *more) for _ in range(2))
            report(f"`compare`, 99 novels by author{label}, whole process", own, "quanteda", peer, "3x")
        nearest = {row["document"]: row["burrows_nearest"] for row in wl.load(ours)["distances"]["neighbours"]}
        rows = list(csv.DictReader(theirs.read_text(encoding="utf-8").splitlines(), delimiter="\t"))
        agreed = sum(nearest[row["file"]] == row["nearest"] for row in rows)
        print(f"The nearest novel agrees for {agreed} of {len(rows)}; the two split words differently.")


def growth() -> None:
    stream = wl.read(data_folder() / "books" / "war_and_peace.txt").words()
    for count in (5000, 20_000, 80_000):
        starts = np.random.default_rng(0).integers(len(stream) - 120, size=count)
        text = wl.Text(stream.ids[starts[:, None] + np.arange(120)].ravel(), stream.vocabulary, stream.is_word)
        groups = wl.Table("Metadata", {"group": ["a", "b"] * (count // 2)})
        corpus = wl.Corpus(text, 120 * np.arange(count + 1), list(map(str, range(count))), groups)
        print(f"{count:,} documents: {best_time(lambda corpus=corpus: wl.compare(corpus, workers=1), runs=2):.2f} s")


def cut(text: wl.Text, size: int) -> list[wl.Text]:
    return [text.part(*ends) for ends in pairwise(range(0, len(text) + 1, size))]


def has_difference(found: wl.Comparison) -> bool:
    """Whether any measure, length or share differs."""
    return any(any(table["differs"]) for part in (found, found.makeup) for table in (part.differences, part.overall))


def null_rates(label: str, trial: Callable[[np.random.Generator], wl.Comparison]) -> None:
    figures = words = vocabularies = 0
    for seed in range(TRIALS):
        found = trial(np.random.default_rng(seed))
        figures += has_difference(found)
        vocabularies += any(found.divergences["differs"])
        words += bool(len(found.keywords) and found.keywords["is_key"].any())
    print(f"| {label} | {figures / TRIALS:.0%} | {words / TRIALS:.0%} | {vocabularies / TRIALS:.0%} |", flush=True)


def nulls() -> None:
    quick: dict[str, Any] = {"shuffles": 0, "delta_words": 2, "workers": 1}
    students = essays()["human"]
    books = [wl.read(data_folder() / "novels" / row["file"]).head(60_000) for row in novels()[::3]]
    blocks = cut(wl.read(data_folder() / "books" / "moby_dick.txt").words(), 2000)

    def split(*sizes: int, **options: Any) -> Callable[[np.random.Generator], wl.Comparison]:
        def trial(random: np.random.Generator) -> wl.Comparison:
            parts = np.split(random.permutation(len(students))[: sum(sizes)], np.cumsum(sizes)[:-1])
            return wl.compare({str(at): students[part] for at, part in enumerate(parts)}, **quick, **options)

        return trial

    def nested(random: np.random.Generator) -> wl.Comparison:
        chosen = [cut(books[at].head(20_000), 2000)[::2] for at in random.choice(len(books), 8, replace=False)]
        nests = [number for number, book in enumerate(chosen) for _ in book]
        texts = [text for book in chosen for text in book]
        return wl.compare({"a": texts[: len(texts) // 2], "b": texts[len(texts) // 2 :]}, nested_in=nests, **quick)

    def halves(*, joined: bool) -> Callable[[np.random.Generator], wl.Comparison]:
        def trial(random: np.random.Generator) -> wl.Comparison:
            sides = [
                [blocks[at] for at in np.sort(half)] for half in np.array_split(random.permutation(len(blocks)), 2)
            ]
            return wl.compare(
                {str(at): wl.Corpus.of(side).join() if joined else side for at, side in enumerate(sides)}, **quick
            )

        return trial

    def lengths(random: np.random.Generator) -> wl.Comparison:
        order = random.permutation(len(blocks))
        short = [blocks[at].head(400) for at in order[::2]]
        found = wl.compare({"short": short, "long": [blocks[at] for at in order[1::2]]}, **quick)
        return replace(found, makeup=found)  # their lengths do differ

    def neighbours(random: np.random.Generator) -> wl.Comparison:
        book, size = books[random.integers(len(books))], random.choice([2500, 10_000, 20_000])
        start = int(random.integers(max(len(book) - 2 * size, 1)))
        found = wl.compare_texts(book.part(start, start + size), book.part(start + size, start + 2 * size), shuffles=0)
        usual = wl.compare([book.part(start, start + size), book.part(start + size, start + 2 * size)], **quick)
        on_scorecard.append(any(found.comparison.differences["differs"]))
        return usual

    on_scorecard: list[bool] = []
    print("| No true difference | Some figure differs | Some keyword | The vocabularies differ |\n|---|---|---|---|")
    null_rates("Essays, 100 against 100", split(100, 100))
    null_rates("The same, with the measures of a set too", split(100, 100, measures="quick,sets"))
    null_rates("Essays, 5 against 5", split(5, 5))
    null_rates("Essays, seven groups of 10", split(*[10] * 7))
    null_rates("Essays, 10 against 490", split(10, 490))
    null_rates("Essays, 30 against 470", split(30, 470))
    null_rates("Essays, four groups of 25", split(25, 25, 25, 25))
    null_rates("Four novels against four, five excerpts each", nested)
    null_rates("Random halves of Moby Dick's blocks, as documents", halves(joined=False))
    null_rates("The same, each half as one text", halves(joined=True))
    null_rates("Blocks of 400 words against blocks of 2,000", lengths)
    null_rates("Neighbouring stretches of one novel, whose words may truly differ", neighbours)
    print(f"On the scorecard, neighbouring stretches differ in {np.mean(on_scorecard):.0%}.")


def power() -> None:
    books = [data_folder() / "books" / name for name in ("moby_dick.txt", "pride_and_prejudice.txt")]
    sources = essays()
    for label, groups in (("two novels", books), ("essays", {name: sources[name] for name in ("human", "chatgpt")})):
        print(f"Keywords, {label}: {wl.compare(groups).keywords['is_key'].sum():,}")
    written = Counter(row["author"] for row in novels())
    authors = {
        author: [data_folder() / "novels" / row["file"] for row in novels() if row["author"] == author]
        for author, count in written.items()
        if count == 3
    }
    distances = wl.compare(authors, measures="diversity").distances
    assert distances
    for name in ("burrows", "cosine"):
        right = sum(row["group"] == row[f"{name}_group"] for row in distances.neighbours.to_dicts())
        print(f"The nearest novel by {name} is the same author's for {right} of {len(distances.names)}.")


def small() -> None:
    def texts(prefix: str) -> list[wl.Text]:
        tagged = (
            path.read_text(encoding="utf-8").split()
            for path in sorted(Path(os.environ["BROWN"]).glob(f"{prefix}[0-9][0-9]"))
        )
        return [wl.Text.from_string(" ".join(token.rpartition("/")[0] for token in tokens)) for tokens in tagged]

    news, learned = texts("ca"), texts("cj")
    for label, first, second in (
        ("news against learned", news, learned),
        ("news", news, news),
        ("learned", learned, learned),
    ):
        in_measures = in_any = 0
        for seed in range(TRIALS):
            random = np.random.default_rng(seed)
            order = random.permutation(len(first))
            others = order[5:] if first is second else random.permutation(len(second))
            found = wl.compare(
                {"a": [first[at] for at in order[:5]], "b": [second[at] for at in others[:5]]}, words=False
            )
            in_measures, in_any = in_measures + any(found.differences["differs"]), in_any + has_difference(found)
        print(f"5 against 5, {label}: a measure in {in_measures / TRIALS:.0%}, anything in {in_any / TRIALS:.0%}")


def trends() -> None:
    speeches = wl.read_corpus(data_folder() / "speeches" / "state_of_the_union.jsonl.xz")
    measured = wl.compare(speeches, trend="year", words=False).documents.columns
    figures = {
        name: cells for name, cells in measured.items() if name not in ("document", "group", "trend", "stretches")
    }
    presidents = np.unique(speeches.metadata["president"], return_inverse=True)[1]

    def dealt(random: np.random.Generator, nested_in: Any) -> bool:
        places = np.argsort(np.argsort(random.permutation(presidents.max() + 1)[presidents], kind="stable"))
        return any(
            wl.compare_groups(figures, [None] * len(places), trend=places, nested_in=nested_in).trends["differs"]
        )

    def drifting(random: np.random.Generator, count: int, likeness: float) -> bool:
        values = lfilter([1], [1, -likeness], random.normal(size=count + 100))[100:]
        return any(wl.compare_groups({"x": values}, [None] * count, trend=np.arange(count)).trends["differs"])

    trials: dict[str, Callable[[np.random.Generator], bool]] = {
        "Speeches, with the presidents in random order": partial(dealt, nested_in=presidents),
        "The same, not nested": partial(dealt, nested_in=None),
    }
    for count, likeness in product((12, 30, 100, 300), (0.5, 0.8)):
        trials[f"{count} values of AR(1), φ = {likeness}"] = partial(drifting, count=count, likeness=likeness)
    for label, trial in trials.items():
        print(
            f"| {label} | {np.mean([trial(np.random.default_rng(seed)) for seed in range(10 * TRIALS)]):.1%} |",
            flush=True,
        )


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (speed, growth, nulls, power, trends, small)}
    for chosen_job in sys.argv[1:] or jobs:
        jobs[chosen_job]()
