"""Makes sure that numba has somewhere to keep kernels. With nowhere, it raises at import."""

import os
from pathlib import Path

SCRATCH_PREFIX = "screenbot-kernels-"


def ensure_kernel_cache() -> None:
    if os.environ.get("NUMBA_CACHE_DIR") or _writable(Path(__file__).parent / "__pycache__"):
        return
    import platformdirs

    folder = platformdirs.user_cache_path("screenbot", appauthor=False) / "kernels"
    os.environ["NUMBA_CACHE_DIR"] = str(folder) if _writable(folder) else _scratch_folder()


def _writable(folder: Path) -> bool:
    nearest = next(p for p in (folder, *folder.absolute().parents) if os.access(p, os.F_OK))
    return nearest.is_dir() and os.access(nearest, os.W_OK)


def _scratch_folder() -> str:
    """A new one each run: the cache holds code, so it must not lie where others can write."""
    import atexit
    import shutil
    import tempfile

    folder = tempfile.mkdtemp(prefix=SCRATCH_PREFIX)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
