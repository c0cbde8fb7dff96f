import os
from pathlib import Path

import pytest

from screenbot.core import kernel_cache

pytestmark = pytest.mark.linux


@pytest.fixture
def writable_only(monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", "")
    access = os.access

    def choose(root):
        def limited(path, mode):
            return access(path, mode) and (mode != os.W_OK or Path(path).is_relative_to(root))

        monkeypatch.setattr(os, "access", limited)
        kernel_cache.ensure_kernel_cache()
        return os.environ["NUMBA_CACHE_DIR"]

    return choose


def test_a_writable_install_keeps_kernels_beside_the_code(writable_only):
    assert writable_only("/") == ""


def test_a_read_only_install_uses_the_users_cache(writable_only):
    home = os.environ["XDG_CACHE_HOME"]
    assert writable_only(home) == f"{home}/screenbot/kernels"


def test_with_no_cache_at_all_a_private_folder_serves(writable_only):
    assert Path(writable_only("/nowhere")).stat().st_mode & 0o777 == 0o700
