"""A column of numbers, a histogram or a frequency table, out of a user's table."""

import re
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from wordlaws.core.errors import InputError, option
from wordlaws.core.notes import choice
from wordlaws.core.tables import as_written
from wordlaws.readers.files.source import Source, read_bytes, source_name
from wordlaws.readers.tables import bins as binning, summaries
from wordlaws.readers.tables.bins import Floats
from wordlaws.readers.tables.columns import distinct, in_order, named_columns, recognised_columns
from wordlaws.readers.tables.grid import Grid
from wordlaws.readers.tables.header import COUNT_HEADING, YEAR
from wordlaws.readers.tables.numerals import DecimalMark, is_numeral, parse_numerals
from wordlaws.readers.tables.table import SPACES, Rows, is_filled, parse_rows

_ROWS_SAMPLED = 2000
_RANGES_SAMPLED = 50
_MOST_BINS = 100_000


@dataclass(frozen=True)
class Numbers:
    """What a table holds.

    Attributes:
        counts: How often each value occurs, if the table is a histogram.
        labels: What each value belongs to, if the table has a column of text.
        notes: How the table was understood and which rows were left out, in sentences.
        bins: The edges and counts, if the table is one of bins. `values` then has each bin's lower edge.
    """

    name: str
    values: Floats
    counts: Floats | None
    labels: list[str] | None
    notes: tuple[str, ...]
    bins: binning.Bins | None = None


def _commas_are_in_numbers(rows: Rows, decimal: DecimalMark | None) -> bool:
    """Whether lines like 12,5 or 1 200 are single numbers, not pairs."""
    if rows.separator is None or rows.separator not in (",", SPACES):
        return False
    sample = [list(filter(None, rows.row(index))) for index in range(min(len(rows), _ROWS_SAMPLED))]
    body = [row for row in sample if row[0][-1].isdecimal()]
    if all(len(row) == 1 for row in body) or not all(is_numeral(rows.separator.join(row)) for row in body):
        return False
    above = sample[: sample.index(body[0])]
    if above and len(above[-1]) > 1 and rows.separator == ",":
        return False
    firsts = [row[0] for row in body]
    unlike_pairs = any(len(row) != 2 or re.match(r"0\d", row[1]) for row in body) or not distinct(firsts)
    return unlike_pairs or decimal == rows.separator or bool(above and not in_order(firsts))


def _labels(grid: Grid, rows: Rows) -> list[str] | None:
    """The column of words: of several with text, the one least like codes, which are ASCII."""
    columns = [rows.columns[column] for column in grid.textual]
    return list(map(as_written, min(columns, key=lambda cells: sum(map(str.isascii, cells))))) if columns else None


def _observations(grid: Grid, column: int, decimal: DecimalMark | None) -> tuple[Rows, Floats]:
    """The rows that have a number in a column and sum up no others, and those numbers."""
    rows = grid.body.without(np.flatnonzero(~is_filled(grid.body.columns[column])), "for an empty cell")
    if not len(rows):
        raise InputError(f"{grid.describe(column)} is empty; numbers are in {grid.describe(*grid.numeric)}")
    # Such a row's label may stand in the column of ranks or values.
    labelling = next((each for each in [*grid.textual, *grid.numeric] if each != column), None)
    amounts = parse_numerals(rows.columns[column], rows.lines, separator=rows.separator, decimal=decimal)
    if labelling is not None:
        for find, reason in ((summaries.statistics, "as a statistic of the rest"), (summaries.subtotals, "as a total")):
            labels = rows.columns[labelling]
            if labelling and "" in labels:
                labels = [label or first for label, first in zip(labels, rows.columns[0], strict=True)]
            found = find(labels, amounts)
            rows, amounts = rows.without(found, reason), np.delete(amounts, found)
    found = summaries.total(rows, amounts, are_counts=labelling is not None and not grid.textual)
    return rows.without(found, "as the total"), np.delete(amounts, found)


def _ends(lows: list[str], highs: list[str], rows: Rows, decimal: DecimalMark | None) -> tuple[Floats, Floats]:
    """The ends of bins as numbers. One that is left open is 0 or infinite."""
    cells = [*lows, *highs]
    given = np.array([*map(bool, lows), *(not binning.NO_END.fullmatch(cell) for cell in highs)])
    ends = np.repeat([0, np.inf], len(lows))
    lines = np.tile(rows.lines, 2)[given]
    ends[given] = parse_numerals(list(compress(cells, given)), lines, separator=rows.separator, decimal=decimal)
    return ends[: len(lows)], ends[len(lows) :]


def _binned(rows: Rows, bins: binning.Bins, edges: str, counts: str) -> Numbers:
    note = f"The rows were read as bins, with their {edges} and their counts in {counts}."
    return Numbers(rows.name, bins.edges[:-1], bins.counts, None, (note, *rows.notes), bins)


def _holds_ranges(cells: list[str]) -> bool:
    """The last cell may be a total's label, or the only range, as in 1, 2, 3, 4+."""
    ends_in_a_range = cells and not is_numeral(cells[-1]) and binning.range_ends([*cells[:2], cells[-1]])
    return bool(ends_in_a_range or binning.range_ends(cells[:_RANGES_SAMPLED][:-1]))


def _edge_columns(grid: Grid, count_column: int) -> tuple[list[int], bool]:
    """The column of ranges or the two of ends, and whether the table says so or they only stand where ends would."""
    others = [column for column in range(grid.width) if column != count_column]
    if labelled := [column for column in others if _holds_ranges(grid.body.columns[column])]:
        return labelled[:1], True
    others = [column for column in others if column in grid.numeric and not grid.textual]
    lows, highs = ([each for each in others if heading.search(grid.heading(each))] for heading in binning.END_HEADINGS)
    if len(lows) == len(highs) == 1 and lows != highs:
        return lows + highs, True
    before = [column for column in others if column < count_column]
    return before[-2:] if len(before) > 1 else [], False


def _ranges(grid: Grid, counts: str | int | None, decimal: DecimalMark | None) -> Numbers | None:
    """The bins of a table that gives both ends of each, in two columns or as labels such as "10-19"."""
    counted = [column for column in grid.numeric if COUNT_HEADING.search(grid.heading(column))]
    count_column = (counted or grid.numeric[2:] or grid.numeric[-1:])[0] if counts is None else grid.find(counts)
    edges, is_sure = _edge_columns(grid, count_column)
    if not edges or len(grid.body) > _MOST_BINS:
        return None
    try:
        rows, amounts = _observations(grid, count_column, decimal)
        first, last = rows.columns[edges[0]], rows.columns[edges[-1]]
        ends = binning.range_ends(first) if len(edges) == 1 else (first, last)
        if ends is None or all(map(YEAR.fullmatch, filter(None, ends[0]))):
            return None
        lows, highs = _ends(*ends, rows, decimal)
    except InputError:
        if is_sure:
            raise
        return None
    bins = binning.between(lows, highs, amounts, holds_upper_edge=first[-1].startswith("("))
    if is_sure and not bins:
        remedy = f"mend them, or fit the counts as values with {option('column', count_column + 1)}"
        raise InputError(f"has bins in {grid.describe(*edges)} that overlap, lie apart or are under three; {remedy}")
    if not bins or (
        not is_sure and (highs - lows <= 1).all() and not (lows % 1).any()
    ):  # two columns that number the rows
        return None
    return _binned(rows, bins, f"edges in {grid.describe(*edges)}", grid.describe(count_column))


def _numbers(grid: Grid, columns: tuple[int, int | None], decimal: DecimalMark | None, bins: bool | None) -> Numbers:
    value_column, count_column = columns
    rows, amounts = _observations(grid, value_column if count_column is None else count_column, decimal)
    notes = [f"The values are {grid.describe(value_column)}."] if grid.width > 1 else []
    if count_column is None:
        if bins:
            raise InputError(
                f"has no bins with counts; name their columns with {option('column')} and {option('counts')}"
            )
        return Numbers(rows.name, amounts, None, _labels(grid, rows), (*notes, *rows.notes))
    values = parse_numerals(rows.columns[value_column], rows.lines, separator=rows.separator, decimal=decimal)
    heading = grid.heading(value_column)
    if bins or (bins is None and binning.are_bins(values, amounts, heading)):
        found, role = binning.around(values, amounts, heading)
        return _binned(rows, found, f"{role} in {grid.describe(value_column)}", grid.describe(count_column))
    notes.append(choice(f"How often each occurs is in {grid.describe(count_column)}."))
    return Numbers(rows.name, values, amounts, _labels(grid, rows), (*notes, *rows.notes))


def read_numbers(
    source: Source,
    *,
    column: str | int | None = None,
    counts: str | int | None = None,
    decimal: DecimalMark | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    bins: bool = False,
    exact: bool = False,
) -> Numbers:
    """Read a column of numbers, values or bins with their counts, or words with their frequencies.

    The layout is recognised from the table; where it could be read in two ways, the error says what to give.

    The decimal mark is the one that fits every number in the column. When three digits follow every mark, both fit.
    Then `1.250` is a fraction if every number has a point, and `1,250` is thousands if some have no comma. A
    comma-separated file always has the decimal point, and every other case is an error. Currency signs and full-width
    digits are read. A cell such as `NaN`, `n/a` or `>100` is an error that gives its line, and so is a row with more
    numbers than the others.

    Bins are read from two columns of ends, or from labels such as `10-19`, `[2, 4)`, `<5` and `100+`. Values start bins
    if they grow by a constant factor, run 1, 2, 5, 10, leave widening gaps between large counts, or stand under the
    heading `bin`; a heading such as `centre` or `upper` places them otherwise. The last bin is open unless the spacing
    is regular. Values at even steps other than 1 are an error, as they may be bins or rounded values.

    These rows are left out, and named in `notes`:

    - A title, a `# ` comment or a repeated header. A first row such as `city,2020` is the header unless it fits the
      order or the labels of the rest.
    - A row with no number in the column of values.
    - A total, anywhere: a label such as `Total` or `World` and no less than the sum of the rest; or exactly that sum,
      in a table of 10 labelled or 20 bare rows. A subtotal has such a label, and the sum of the rows next to it.
    - A mean, median or the like, by its label, at either end. In a list of lower-case words, `mean` is a word.
    - A note under the table: `Source:` and the like, or a sentence with no number but a year.

    Args:
        column: The column of values, by heading or by number from 1.
        counts: The column that says how often each value occurs.
        decimal: The decimal mark.
        sheet: The sheet of a workbook.
        bins, exact: Say that the values of a histogram are the starts of bins, or that they are not.
    """
    if bins and exact:
        raise InputError(f"give {option('bins', True)} or {option('exact', True)}, not both")
    name, data = source_name(source), read_bytes(source)
    rows = parse_rows(data, name, encoding=encoding, sheet=sheet)
    named = column is not None or counts is not None
    if not named and not bins and _commas_are_in_numbers(rows, decimal):
        rows = parse_rows(data, name, encoding=encoding, separator="")
    try:
        grid = Grid(rows)
        wants_a_column = column is not None and grid.find(column) in grid.numeric and counts is None
        numbers = None if exact or wants_a_column else _ranges(grid, counts, decimal)
        if numbers is None:
            columns = named_columns(grid, column, counts) if named else recognised_columns(grid, bins=bins)
            numbers = _numbers(grid, columns, decimal, bins if bins or exact else None)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    if rows.encoding and not rows.encoding.startswith(("utf-8", "ascii")):
        return replace(numbers, notes=(choice(f"The file was read as {rows.encoding}."), *numbers.notes))
    return numbers
