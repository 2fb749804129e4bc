"""How every hot loop is compiled."""

from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar, cast

import numba
import numpy as np

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a loop with numba on first use, and keep the result on disk.

    Kernels are serial and release the GIL, which is safe under both threads and forks; numba's
    own parallel mode is not. They check nothing, so each sits behind a function that does.
    Kernels that call each other share a file, because the cache only watches the caller's file.
    """
    # Reordered sums and division without a zero test are what let the loops vectorise.
    compile_loop = partial(
        numba.njit, nogil=True, error_model="numpy", fastmath={"contract", "reassoc", "nsz", "nnan"}
    )
    try:
        return cast(Callable[P, R], compile_loop(function, cache=True))
    except RuntimeError:
        # There is nowhere to write the cache, so each process compiles for itself.
        return cast(Callable[P, R], compile_loop(function))


# glibc returns freed memory to the system until it has seen one large block freed (see
# mallopt(3)), and faulting a photo's work arrays back in on every call costs a third of the run.
# This block is freed at once, without a page of it being touched.
np.empty(30 * 2**20, np.uint8)
