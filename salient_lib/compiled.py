"""How every hot loop is compiled."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

P = ParamSpec("P")
R = TypeVar("R")
_NumbasCache: Any = FunctionCache

# Reordered sums and division without a zero test are what let the loops vectorise.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "nsz", "nnan"},
    "no_cfunc_wrapper": True,
}


class _ForgivingCache(_NumbasCache):  # type: ignore[misc]
    """numba's cache on disk, except that a damaged or full one costs only time."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except Exception:
            _warn_once()


@cache
def _warn_once() -> None:
    warnings.warn(
        "Compiled code could not be saved, so each run will compile it again. Free some disk "
        "space, or set NUMBA_CACHE_DIR to a folder that you can write to.",
        stacklevel=1,
    )


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a loop with numba on first use, and keep the result on disk.

    Kernels are serial and release the GIL, which is safe under both threads and forks; numba's
    own parallel mode is not. They check nothing, so each sits behind a function that does.
    Kernels that call each other share a file, because the cache only watches the caller's file.
    """
    compiled: Any = numba.njit(function, nogil=True, **_OPTIONS)
    # With nowhere to write the cache, each process compiles for itself.
    with suppress(RuntimeError):
        compiled._cache = _ForgivingCache(function)
    return cast(Callable[P, R], compiled)


def inner(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that only kernels call. With no way in from Python, it compiles sooner."""
    return cast(Callable[P, R], cast(Any, register_jitable)(**_OPTIONS)(function))


# glibc returns freed memory to the system until it has seen one large block freed (see
# mallopt(3)), and faulting a photo's work arrays back in on every call costs a third of the run.
# This block is freed at once, without a page of it being touched.
np.empty(30 * 2**20, np.uint8)
