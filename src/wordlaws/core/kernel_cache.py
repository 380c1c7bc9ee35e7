"""Compiled kernels on disk: never stale, and never a reason to fail. Importing this imports numba."""

import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, serialize
from numba.core.runtime import rtsys

_COMPILER_MODULES = ("dispatchers", "kernel_cache")


@cache
def _file_digest(path: str) -> bytes:
    return hashlib.sha256(Path(path).read_bytes()).digest()


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _ingredients(function: Any, seen: set[Any]) -> Iterator[Any]:
    """What numba builds into a function: its code, and each constant and function that it names, in any file."""
    seen.add(function)
    yield _file_digest(function.__code__.co_filename), function.__defaults__
    names: list[str] = []
    for code in _codes(function.__code__):  # the file may have been replaced since it was imported
        yield code.co_code, code.co_names, [each for each in code.co_consts if not isinstance(each, CodeType)]
        names += code.co_names
    package, scopes = function.__module__.partition(".")[0], [function.__globals__]
    for named in (scope[name] for scope in scopes for name in names if name in scope):
        value = inspect.unwrap(named) if callable(named) else named
        if isinstance(value, ModuleType):
            if value.__name__.partition(".")[0] == package and value not in seen:
                seen.add(value)
                scopes.append(vars(value))
        elif isinstance(value, FunctionType):
            if value.__module__.partition(".")[0] == package and value not in seen:
                yield from _ingredients(value, seen)
        elif isinstance(value, np.ndarray):
            yield value.dtype, value.shape, value.tobytes()
        else:
            yield getattr(value, "_fields", None) if callable(value) else value


class _ReadOnlyFolder(caching.InTreeCacheLocator):
    """The last resort, where no folder can be written: stored kernels can still be read."""

    def ensure_cache_path(self) -> None:
        pass


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (*caching.CompileResultCacheImpl._locator_classes, _ReadOnlyFolder)  # type: ignore[assignment]


class KernelCache(caching.FunctionCache):
    """A file for each signature and processor, in the folder that numba chooses.

    The file opens with a digest of its own content and of all that went into it. One that is outdated, damaged or still
    being written fails that check, and is compiled again.
    """

    _impl_class = _Storage

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
        own = [_file_digest(str(Path(__file__).with_name(f"{name}.py"))) for name in _COMPILER_MODULES]
        versions = [module.__version__ for module in (numba, llvmlite, np)]
        settings = [getattr(numba.config, name) for name in ("BOUNDSCHECK", "OPT")]
        self._recipe = repr([own, versions, settings, *_ingredients(function, set())]).encode()

    def _path(self, signature: Any, codegen: Any) -> Path:
        target = repr([signature, codegen.magic_tuple(), sys.implementation.cache_tag])
        return Path(self.cache_path, f"{self._name}.{hashlib.sha256(target.encode()).hexdigest()[:16]}.kernel")

    def _places(self, own: Path) -> Iterator[Path]:
        """A kernel's own file and then, if the source's folder is read-only, the one that may lie there."""
        yield own
        source = self._py_func.__code__.co_filename
        if caching.InTreeCacheLocator.from_function(self._py_func, source) is None:
            yield Path(source).with_name("__pycache__") / own.name

    def _seal(self, content: bytes) -> bytes:
        return hashlib.sha256(self._recipe + content).digest()

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Stored code needs only the allocator. A full `refresh`, which compiling does, imports scipy.linalg and more.
        rtsys.initialize(context)
        for path in self._places(self._path(signature, context.codegen())):
            with suppress(OSError):
                stored = path.read_bytes()
                if stored[:32] == self._seal(stored[32:]):
                    return self._impl.rebuild(context, pickle.loads(stored[32:]))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._impl.check_cachable(compiled):
            content = serialize.dumps(self._impl.reduce(compiled))
            with suppress(OSError):  # a full disk costs the next run some time, and no more
                self._path(signature, compiled.codegen).write_bytes(self._seal(content) + content)
