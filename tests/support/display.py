"""An X display that a test starts for itself."""

import shutil
from contextlib import contextmanager

import pytest

from screenbot.desktop.private_display import private_display


@contextmanager
def hidden_display(size=(1280, 800), window_manager=True):
    """This process and its children are pointed at it meanwhile."""
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    with private_display(size, hidden=True, window_manager=window_manager) as display:
        yield display
