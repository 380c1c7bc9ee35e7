"""numba's dispatchers for kernels. Importing this imports numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import event, registry, types

from wordlaws.core import progress
from wordlaws.core.kernel_cache import KernelCache

_config: Any = numba.config
_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Announcer(event.Listener):
    announced = False

    def on_start(self, started: event.Event) -> None:
        if not self.announced:
            self.announced = True
            progress.notice("Compiling kernels for this machine; later runs reuse them.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())


class _Inlined(registry.CPUDispatcher):
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        # One version serves every constant and every width of integer; numba's arithmetic widens them anyway.
        plain = map(types.unliteral, arguments)
        return super().get_call_template(
            [types.int64 if kind in types.signed_domain else kind for kind in plain], keywords
        )

    def add_overload(self, compiled: Any) -> None:
        self.overloads[compiled.signature.args] = compiled


def for_python(function: Callable[..., Any]) -> Any:
    """The compiled function, cached on disk."""
    if _config.DISABLE_JIT:
        return function
    dispatcher: Any = registry.CPUDispatcher(function, targetoptions=dict(_OPTIONS))
    with suppress(RuntimeError, OSError):  # the function has no file, so each process compiles for itself
        dispatcher._cache = KernelCache(function)
    return dispatcher


def for_inlining(function: Callable[..., Any]) -> Any:
    """The function as a part of the kernels that call it."""
    options = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": True}
    return _Inlined(function, targetoptions=options)
