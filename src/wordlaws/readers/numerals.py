"""Numbers as different countries write them."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from wordlaws.errors import InputError

DecimalMark = Literal[".", ","]

_GROUPING = " '’\u00a0\u202f"
_NUMERAL = {
    mark: re.compile(
        rf"[-+−]?(?=\{mark}?\d)(?:[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{2,3}})*[{other}{_GROUPING}]\d{{3}}|\d*)"
        rf"(?:\{mark}\d*)?(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_TO_PLAIN = {
    mark: str.maketrans({mark: ".", other: None, "−": "-"} | dict.fromkeys(_GROUPING)) for mark, other in (".,", ",.")
}


def is_numeral(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    return cell.isdecimal() or any(pattern.fullmatch(cell) for pattern in _NUMERAL.values())


def _decimal_mark(cells: Sequence[str], lines: Sequence[int], separator: str | None) -> str:
    marked = {cell for cell in cells if not cell.isdecimal()}
    possible = [mark for mark, pattern in _NUMERAL.items() if all(map(pattern.fullmatch, marked))]
    if len(possible) == 1:
        return possible[0]
    line, example = next(
        ((line, cell) for line, cell in zip(lines, cells, strict=True) if "." in cell or "," in cell), (0, "")
    )
    # Both readings work only if three digits follow every mark. Bare numbers beside them suggest thousands.
    some_bare = any(map(str.isdecimal, cells))
    unsurprising = separator == "," or some_bare == ("," in example)
    if possible and (not example or (unsurprising and separator != ";")):
        return "."
    cause = "could be a fraction or thousands" if possible else "is written unlike other numbers in its column"
    raise InputError(f"line {line}: {example} {cause}; give the decimal mark with --decimal")


def parse_numerals(
    cells: Sequence[str], lines: Sequence[int], *, separator: str | None, decimal: DecimalMark | None
) -> NDArray[np.float64]:
    """A column's numbers. Unless it is given, the decimal mark is the one that fits all of them."""
    distinct = dict.fromkeys(cells)
    fits = _NUMERAL[decimal].fullmatch if decimal else is_numeral
    for cell in distinct:
        if not fits(cell):
            raise InputError(
                f"line {lines[cells.index(cell)]}: {cell[:40]!r} is not a finite number; mend or remove it"
            )
    to_plain = _TO_PLAIN[decimal or _decimal_mark(cells, lines, separator)]
    number_of = {cell: float(cell.translate(to_plain)) for cell in distinct}
    return np.fromiter(map(number_of.__getitem__, cells), float, len(cells))
