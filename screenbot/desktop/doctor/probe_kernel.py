"""Tries numba on a kernel small enough to compile at once."""

import os
from pathlib import Path

from numba import njit

from screenbot.core.errors import ScreenbotError
from screenbot.core.kernel_cache import SCRATCH_PREFIX


def _triangle(n: int) -> int:
    return n * (n + 1) // 2


def check_kernels() -> str:
    kernel = njit(cache=True)(_triangle)
    if kernel(4) != _triangle(4):
        raise ScreenbotError("A compiled kernel gave a wrong answer. Install numba again.")
    if not hasattr(kernel, "stats"):
        raise ScreenbotError(
            "numba is not compiling, so play is too slow. Unset NUMBA_DISABLE_JIT."
        )
    folder = Path(str(kernel.stats.cache_path))
    if folder.parent.name.startswith(SCRATCH_PREFIX) or not any(folder.glob("*_triangle*.nbi")):
        raise ScreenbotError(
            "Kernels compile, but there is nowhere to keep them, so every run compiles them again. "
            "Set NUMBA_CACHE_DIR to a folder that you can write to."
        )
    return f"they compile, and are kept in {os.environ.get('NUMBA_CACHE_DIR', 'the package')}"
