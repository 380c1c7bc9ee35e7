"""Lists that are costly to make, and often not read."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

T = TypeVar("T")


class Later(Sequence[T]):
    """What `make(*arguments)` gives, once it is first read. A terminal, for one, never reads a figure's series."""

    def __init__(self, make: Callable[..., list[T]], *arguments: Any) -> None:
        self._make = partial(make, *arguments)

    @cached_property
    def _items(self) -> list[T]:
        return self._make()

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)
