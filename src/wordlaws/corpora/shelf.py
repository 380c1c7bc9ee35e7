"""Bytes that are set aside on disk for a later pass, so that a corpus need not hold them in memory."""

import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, DTypeLike, NDArray

from wordlaws.core.columns import Rows
from wordlaws.core.files import SCRATCH_SUFFIX
from wordlaws.text.ids import in_batches

_HELD_IN_MEMORY, _READ_AT_ONCE = 1 << 23, 1 << 17

Shelved = Callable[[], bytes]
"""A call that gives the bytes back."""


def _discard(file: Any) -> None:
    with suppress(OSError):  # on a full disk, closing tries once more to write what is no longer wanted
        file.close()


class Shelf:
    """Beyond a few megabytes, a temporary file in `folder`. Any thread may use it.

    The file vanishes when the shelf is closed or no longer used, or its process dies.
    """

    def __init__(self, folder: Path | None) -> None:
        place = {"dir": folder, "prefix": ".", "suffix": SCRATCH_SUFFIX}
        self._file = tempfile.SpooledTemporaryFile(_HELD_IN_MEMORY, **place)  # type: ignore[call-overload]  # noqa: SIM115
        self.folder, self._lock, self._size = folder, threading.Lock(), 0
        self.close = weakref.finalize(self, _discard, self._file)

    def put(self, content: bytes) -> Shelved:
        start = self.reserve(len(content))
        self.write(start, content)
        return partial(self.read, start, len(content))

    def column(self, size: int, dtype: DTypeLike) -> "ShelvedColumn":
        """What stands for `np.zeros`."""
        return ShelvedColumn(self, size, np.dtype(dtype))

    def reserve(self, length: int) -> int:
        """Where so many new bytes start. They are zeros."""
        with self._lock:
            self._size += length
            self._file.truncate(self._size)
            return self._size - length

    def write(self, start: int, content: bytes) -> None:
        with self._lock:
            self._file.seek(start)
            self._file.write(content)

    def read(self, start: int, length: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(length).ljust(length, b"\0")  # in memory, a file grows only by writing


class ShelvedColumn:
    """A `Column` of which only what is being read or written is in memory. One thread may write by row numbers."""

    def __init__(self, shelf: Shelf, size: int, dtype: np.dtype[Any]) -> None:
        self._shelf, self._dtype, self._size = shelf, dtype, size
        self._start = shelf.reserve(size * dtype.itemsize)

    def __len__(self) -> int:
        return self._size

    def _neighbours(self, rows: Rows) -> Iterator[tuple[slice, Rows]]:
        """Short slices that cover the rows, each with the places of its own among them."""
        order = np.argsort(rows, kind="stable")
        for batch in in_batches(rows[order], _READ_AT_ONCE // self._dtype.itemsize) if len(rows) else ():
            places = order[batch]
            yield slice(int(rows[places[0]]), int(rows[places[-1]]) + 1), places

    def __getitem__(self, rows: slice | Rows) -> NDArray[Any]:
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(self._size)
            width = self._dtype.itemsize
            return np.frombuffer(self._shelf.read(self._start + start * width, (stop - start) * width), self._dtype)
        found = np.empty(len(rows), self._dtype)
        for span, places in self._neighbours(rows):
            found[places] = self[span][rows[places] - span.start]
        return found

    def __setitem__(self, rows: slice | Rows, values: ArrayLike) -> None:
        count = len(range(self._size)[rows] if isinstance(rows, slice) else rows)
        cells = np.empty(count, self._dtype)
        cells[:] = values
        if isinstance(rows, slice):
            self._shelf.write(self._start + rows.indices(self._size)[0] * self._dtype.itemsize, cells.tobytes())
            return
        for span, places in self._neighbours(rows):
            changed = self[span].copy()
            changed[rows[places] - span.start] = cells[places]
            self[span] = changed


class ShelvedFrames:
    """Frames of consecutive rows, lightly compressed. They are read one at a time; `columns` go by their places."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._held, self._firsts = shelf, list[Shelved](), [0]

    def __len__(self) -> int:
        return self._firsts[-1]

    def add(self, frame: pl.DataFrame) -> None:
        self._held.append(self._shelf.put(frame.write_ipc(None, compression="lz4").getvalue()))
        self._firsts.append(len(self) + len(frame))

    def frames(self, columns: list[int] | None = None) -> Iterator[pl.DataFrame]:
        return (pl.read_ipc(held(), columns=columns) for held in self._held)

    def slices(self) -> Iterator[slice]:
        """Each frame's rows."""
        return (slice(*ends) for ends in pairwise(self._firsts))

    def taken(self, numbers: Rows, columns: list[int] | None = None) -> Iterator[pl.DataFrame]:
        """The rows with these rising numbers, from each frame that has any."""
        for held, rows in zip(self._held, self.slices(), strict=True):
            if len(own := numbers[slice(*numbers.searchsorted([rows.start, rows.stop]))]):
                yield pl.read_ipc(held(), columns=columns)[own - rows.start]

    @contextmanager
    def scanning(self, folder: Path) -> Iterator[pl.LazyFrame]:
        """The frames as one, which polars streams from temporary files in `folder`."""
        with tempfile.TemporaryDirectory(dir=folder, prefix=".", suffix=SCRATCH_SUFFIX) as scratch:
            paths = [Path(scratch, str(number)) for number in range(len(self._held))]
            for path, held in zip(paths, self._held, strict=True):
                path.write_bytes(held())
            yield pl.scan_ipc(paths, glob=False)
