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
from numpy.typing import DTypeLike, NDArray

from wordlaws.core.files import SCRATCH_SUFFIX

_HELD_IN_MEMORY = 1 << 23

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
    """A number for each document. It is written a slice at a time, and only what is being read is in memory."""

    def __init__(self, shelf: Shelf, size: int, dtype: np.dtype[Any]) -> None:
        self._shelf, self._dtype, self._size = shelf, dtype, size
        self._start = shelf.reserve(size * dtype.itemsize)

    def __setitem__(self, rows: slice, values: NDArray[Any]) -> None:
        self._shelf.write(self._start + rows.start * self._dtype.itemsize, values.astype(self._dtype).tobytes())

    def __getitem__(self, rows: Any) -> NDArray[Any]:
        if not isinstance(rows, slice):
            return self[:][rows]
        start, stop, _ = rows.indices(self._size)
        width = self._dtype.itemsize
        return np.frombuffer(self._shelf.read(self._start + start * width, (stop - start) * width), self._dtype)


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

    def taken(self, numbers: NDArray[np.int64], columns: list[int] | None = None) -> Iterator[pl.DataFrame]:
        """The rows with these rising numbers, from each frame that has any."""
        for held, (first, end) in zip(self._held, pairwise(self._firsts), strict=True):
            if len(own := numbers[slice(*numbers.searchsorted([first, end]))]):
                yield pl.read_ipc(held(), columns=columns)[own - first]

    @contextmanager
    def scanning(self, folder: Path) -> Iterator[pl.LazyFrame]:
        """The frames as one, which polars streams from temporary files in `folder`."""
        with tempfile.TemporaryDirectory(dir=folder, prefix=".", suffix=SCRATCH_SUFFIX) as scratch:
            paths = [Path(scratch, str(number)) for number in range(len(self._held))]
            for path, held in zip(paths, self._held, strict=True):
                path.write_bytes(held())
            yield pl.scan_ipc(paths, glob=False)
