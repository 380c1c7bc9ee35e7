"""Tokenizing against polars, and Simon's model against a Python loop."""

import random

from harness import best_time, data_folder, report

import wordlaws as wl

BOOKS = "alice moby_dick origin_of_species pride_and_prejudice war_and_peace de_die_verwandlung fr_madame_bovary"
NEAREST_RULE = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['\-][\p{L}\p{N}][\p{L}\p{M}\p{N}]*)*"


def tokenizing() -> None:
    import polars as pl

    books = "\n".join(wl.extract(data_folder() / "books" / f"{name}.txt").text for name in BOOKS.split())
    string = books.replace("’", "'") * 2

    def with_polars() -> pl.DataFrame:
        lines = pl.Series("word", [string]).str.split("\n").explode()
        words = lines.str.to_lowercase().str.extract_all(NEAREST_RULE).explode().drop_nulls()
        return words.cast(pl.Categorical).value_counts()

    def with_wordlaws() -> int:
        return wl.Text.from_string(string, workers=1).word_frequencies().sum()

    assert abs(with_polars()["count"].sum() / with_wordlaws() - 1) < 0.001
    job = f"{len(string.encode()) / 1e6:.1f} MB of text to counted ids"
    report(job, best_time(with_wordlaws), "polars", best_time(with_polars), "3x")


def simon_loop(alpha: float, size: int) -> int:
    uniform = random.Random(0).random
    tokens, types = [0], 1
    for length in range(1, size):
        if uniform() < alpha:
            tokens.append(types)
            types += 1
        else:
            tokens.append(tokens[int(uniform() * length)])
    return types


def simon(alpha: float = 0.1, size: int = 10**7) -> None:
    model = wl.models.Simon(alpha=alpha)
    assert abs(len(model.sample(size, rng=0).vocabulary) / simon_loop(alpha, size) - 1) < 0.01
    ours, theirs = best_time(lambda: model.sample(size, rng=0)), best_time(lambda: simon_loop(alpha, size))
    report("Simon model, 10⁷ tokens", ours, "a Python loop", theirs, "15x")


if __name__ == "__main__":
    tokenizing()
    simon()
