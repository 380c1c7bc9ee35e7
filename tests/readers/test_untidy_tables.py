import io

import numpy as np
import pytest

import wordlaws as wl

AMOUNTS = [int(value) for value in 40 * np.random.default_rng(3).pareto(1.2, 30) + 40]
NAMES = [
    f"{first}{second}" for first in ("Al", "Bre", "Cor", "Dun", "Elm") for second in "ley ton by ham wick d".split()
]
BODY = "".join(f"{name},{amount}\n" for name, amount in zip(NAMES[::-1], AMOUNTS, strict=True))
HEAD, SUM = "village,acres\n", sum(AMOUNTS)


def read(content, encoding="utf-8", **options):
    return wl.read_numbers(io.BytesIO(content.encode(encoding)), **options)


@pytest.mark.parametrize(
    ("above", "below", "note"),
    [
        (f"{HEAD}All villages,{SUM}\n", "", "Line 2 was left out as"),
        (f"{HEAD}Wessex,{SUM}\n", "", "Line 2 was left out as the total"),
        (f"{HEAD}World,{SUM * 3}\n", "", "Line 2 was left out as the total"),
        (HEAD, f"County total,{SUM + 1}\n", "Line 32 was left out as the total"),
        (HEAD, "Mean,211.5\n", "Line 32 was left out as a statistic"),
        (
            HEAD,
            f"Total,{SUM}\nMedian,70\nStd. dev.,300\nMax,{max(AMOUNTS)}\n",
            "statistic of the rest: lines 33, 34, 35.",
        ),
        (f"{HEAD}Average,99\n", "", "Line 2 was left out as a statistic"),
        (HEAD, "Source: Tithe maps, 1841\n", "Line 32 was left out as a note"),
        (HEAD, "Source: Tithe maps, volume 2, 1841\nSee the preface\n", "lines 32, 33."),
        (HEAD, "\nLand Registry, 1999\n", "Line 33 was left out as a note"),
        (HEAD, "Compiled by the county record office, 1999\n", "Line 32 was left out as a note"),
        ("village,1999\n", "", "Line 1 was read as the header"),
        ("Dorf,2011\n", "", "Line 1 was read as the header"),
        (f"Villages, 1999\n{HEAD}", "", "Line 1 was left out as a title"),
        (f"Villages, hamlets, 1999\n\n{HEAD}", "", "Line 1 was left out as a title"),
        (f"Year,1999\nCounty,Kent\n{HEAD}", "", "2 rows were left out as a title"),
        ("Table,3\ntown,acres\n", "", "Line 1 was left out as a title"),
        (HEAD, "Source,1999\n", "Line 32 was left out as a note"),
        (f"{HEAD}Ash,\nOak,\n", "", "2 rows were left out for an empty cell: lines 2, 3."),
        (HEAD, HEAD, "Line 32 was left out as a repeat"),
        (f"# checked\n{HEAD}", "", "Line 1 was left out as commentary"),
    ],
)
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_what_is_no_observation_is_left_out_and_reported(above, below, note, separator):
    numbers = read((above + BODY + below).replace(",", separator))
    assert numbers.values.tolist() == AMOUNTS
    assert note in " ".join(numbers.notes)
    assert "column 2" not in numbers.notes[0]


def test_a_label_in_the_column_of_ranks():
    ranked = "".join(f"{rank},{line}\n" for rank, line in enumerate(BODY.split(), 1))
    assert read(f"rank,{HEAD}{ranked}Mean,,105\n").values.tolist() == AMOUNTS


def test_subtotals_above_their_rows(tmp_path):
    rows = [f"Town {chr(65 + at % 26)}{at},{amount}" for at, amount in enumerate(AMOUNTS)]
    lines = ["town,size", f"North total,{sum(AMOUNTS[:9])}", *rows[:9], f"South total,{sum(AMOUNTS[9:])}", *rows[9:]]
    (tmp_path / "towns.csv").write_text("\n".join(lines), encoding="utf-8")
    assert sorted(wl.read_numbers(tmp_path / "towns.csv").values.tolist()) == sorted(AMOUNTS)


def test_subtotals():
    lines = BODY.splitlines(keepends=True)
    north, south = f"North total,{sum(AMOUNTS[:9])}\n", f"Subtotal,{sum(AMOUNTS[9:])}\nTotal,{SUM}\n"
    assert read("".join([HEAD, *lines[:9], north, *lines[9:], south])).values.tolist() == AMOUNTS


@pytest.mark.parametrize("word", ["mean", "total", "source", "average", "world", "max", "n"])
def test_in_a_list_of_words_they_are_words(word):
    numbers = read(f"word,count\n{word},9\n{BODY.lower()}{word}s,1\n{word},1\n")
    assert numbers.values.tolist() == [9, *AMOUNTS, 1, 1]


@pytest.mark.parametrize(
    "row",
    ["Max,77", "Newton le Willows,77", "Mean Creek,77", "Media,77", "*New Town,77", "as of the,77", "Total Oil,77"],
)
def test_names_that_look_like_summaries_stay(row):
    assert read(f"{HEAD}{BODY}{row}\n").values.tolist() == [*AMOUNTS, 77]


def series(positions, header=""):
    return header + "".join(f"{position} {amount}\n" for position, amount in zip(positions, AMOUNTS, strict=False))


def test_values_against_years_are_the_values():
    assert read(series(range(1701, 2000, 10))).values.tolist() == AMOUNTS
    assert read(series(range(2020, 1900, -1), "season count\n")).values.tolist() == AMOUNTS


@pytest.mark.parametrize("content", [series(range(99)), series(range(1, 999, 7)), series(range(1, 99), "day count\n")])
def test_values_against_time_are_no_histogram(content):
    with pytest.raises(wl.InputError, match=r"could be a series \(`column=2`"):
        read(content)


@pytest.mark.parametrize("size", [40, 300, 100_000])
@pytest.mark.parametrize("alpha", [1.6, 2.2, 3])
def test_a_histogram_of_exact_values_is_neither_bins_nor_a_series(size, alpha):
    for seed in range(20):
        sample = wl.stats.PowerLaw(alpha, xmin=1 + seed % 4, discrete=True).sample(size, rng=seed)
        values, counts = np.unique(sample, return_counts=True)
        numbers = read("size,count\n" + "".join(f"{v:.0f},{c}\n" for v, c in zip(values, counts, strict=True)))
        assert (numbers.bins, numbers.counts.tolist()) == (None, counts.tolist())


COUNTS = [900, 300, 110, 40, 12]


def table(header, rows):
    return header + "".join(f"{row};{count}\n" for row, count in zip(rows, COUNTS, strict=True))


@pytest.mark.parametrize(
    ("content", "edges", "whole"),
    [
        (table("size;count\n", [1, 2, 4, 8, 16]), [1, 2, 4, 8, 16, 32], False),
        (table("", [1, 3, 9, 27, 81]) + "Total;1362\n", [1, 3, 9, 27, 81, 243], False),
        (table("size;n\n", [5, 10, 25, 50, 100]), [5, 10, 25, 50, 100, np.inf], False),
        (table("bin;n\n", [0, 10, 20, 30, 40]), [0, 10, 20, 30, 40, 50], False),
        (table("bin_centre;n\n", [2, 8, 32, 128, 512]), [1, 4, 16, 64, 256, 1024], False),
        (table("up to;n\n", [2, 4, 8, 16, 32]), [0, 2, 4, 8, 16, 32], False),
        (table("from;to;firms\n", ["1;2", "2;5", "5;10", "10;50", "50;"]), [1, 2, 5, 10, 50, np.inf], False),
        (table("", ["1;1", "2;4", "5;9", "10;49", "50;99"]), [1, 2, 5, 10, 50, 100], True),
        (table("staff;firms\n", ["1", "2-4", "5–9", "10 to 49", "50+"]), [1, 2, 5, 10, 50, np.inf], True),
        (table("children;count\n", [1, 2, 3, 4, "5+"]), [1, 2, 3, 4, 5, np.inf], True),
        (table("max;min;count\n", ["2;1", "4;2", "8;4", "16;8", "32;16"]), [1, 2, 4, 8, 16, 32], False),
        (table("size;count\n", ["<2", "2-5", "5-10", "10-50", "50 or more"]), [0, 2, 5, 10, 50, np.inf], False),
        (
            table("", ["[1.0, 2.5)", "[2.5, 5)", "[5,10)", "[10,500)", "[500, inf)"]),
            [1, 2.5, 5, 10, 500, np.inf],
            False,
        ),
    ],
)
def test_bins(content, edges, whole):
    bins = read(content).bins
    assert (bins.edges.tolist(), bins.counts.tolist(), bins.whole) == (pytest.approx(edges), COUNTS, whole)


def test_bins_may_be_out_of_order_with_empty_ones_left_out():
    bins = read("low,high,count,density\n8,16,1,0.1\n1,2,50,50\n2,4,20,10\n").bins
    assert (bins.edges.tolist(), bins.counts.tolist()) == ([1, 2, 4, 8, 16], [50, 20, 0, 1])


def test_bins_with_small_counts():
    assert read("size,n\n1,30\n2,9\n5,4\n10,2\n20,1\n50,1\n100,1\n").bins
    with pytest.raises(wl.InputError, match="even steps of 5"):
        read("size,n\n" + "".join(f"{5 * k},{12 // k}\n" for k in range(1, 10)))


def test_columns_that_number_the_rows_are_no_edges():
    numbers = read(",rank,count\n" + "".join(f"{k},{k + 1},{count}\n" for k, count in enumerate(COUNTS)))
    assert (numbers.values.tolist(), numbers.bins) == (COUNTS, None)


def test_a_bad_edge_is_named():
    with pytest.raises(wl.InputError, match="line 3: 'n/a'"):
        read(table("from;to;count\n", ["1;2", "n/a;4", "4;8", "8;16", "16;32"]))


def test_even_steps_must_be_settled():
    content = table("size;count\n", [10, 20, 30, 40, 50])
    with pytest.raises(wl.InputError, match=r"bins=True.*exact=True"):
        read(content)
    assert read(content, exact=True).bins is None
    assert read(content, bins=True).bins.edges.tolist() == [10, 20, 30, 40, 50, 60]


def test_the_encoding_is_named_unless_it_is_utf8():
    content = "город,жители\n" + "".join(f"Большой город номер {n},{n}\n" for n in AMOUNTS)
    assert read(content, "cp1251").notes[0] == "The file was read as cp1251."
    assert "read as" not in " ".join(read(content).notes)
