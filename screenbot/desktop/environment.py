"""Our environment: what it says of the display, and what children should inherit."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePath

CHANGED_BY_OPENCV = ("LD_LIBRARY_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR")


def uses_x11() -> bool:
    return sys.platform not in ("win32", "darwin")


def has_display() -> bool:
    """Windows and macOS have no variable to remove, so tests set one to keep off the desktop."""
    if uses_x11():
        return bool(os.environ.get("DISPLAY"))
    return not os.environ.get("SCREENBOT_NO_DISPLAY")


def on_wayland() -> bool:
    session = os.environ.get("XDG_SESSION_TYPE")
    return uses_x11() and (session == "wayland" or bool(os.environ.get("WAYLAND_DISPLAY")))


@contextmanager
def changed_environment(**values: str | None) -> Iterator[None]:
    """Set variables for a while. None removes one."""
    before = {name: os.environ.get(name) for name in values}
    _assign(values)
    try:
        yield
    finally:
        _assign(before)


def child_environment() -> dict[str, str]:
    """Ours, less the folders that importing OpenCV adds, whose libraries break other programs."""
    variables = dict(os.environ)
    for name in CHANGED_BY_OPENCV:
        folders = variables.pop(name, "").split(os.pathsep)
        if kept := [f for f in folders if f and "cv2" not in PurePath(f).parts]:
            variables[name] = os.pathsep.join(kept)
    return variables


def python_command(module: str) -> list[str]:
    """Calls a module's `main` in a new Python, which imports from the same places as this one."""
    program = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import main; main()"
    return [sys.executable, "-c", program, *sys.path]


def _assign(values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
