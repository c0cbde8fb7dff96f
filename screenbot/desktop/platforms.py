"""Picks this platform's way to ask about windows."""

import sys
from importlib import import_module

from screenbot.core.errors import ScreenbotError
from screenbot.desktop.environment import has_display, on_wayland
from screenbot.desktop.window_system import WindowSystem

PRIVATE_CURE = "give the game a display of its own with `screenbot play --url URL --private`."
WAYLAND = f"Wayland hides the screen from us. Use an X11 session, or {PRIVATE_CURE}"
BLACK_CAPTURE = (
    "The capture is wholly black. The likely causes are Wayland (use an X11 session, or `play "
    "--url URL --private`), a missing Screen Recording permission on macOS (allow your terminal in "
    "System Settings > Privacy & Security), and a locked screen (unlock it)."
)
NO_DISPLAY = f"There is no display: DISPLAY is not set. Use a desktop, or {PRIVATE_CURE}"


def open_windows() -> WindowSystem:
    if not has_display():
        raise ScreenbotError(WAYLAND if on_wayland() else NO_DISPLAY)
    platform: str = sys.platform  # as a plain string, so that mypy checks every branch
    if platform == "win32":
        from screenbot.desktop.systems.win32 import Win32Windows, library

        return Win32Windows(library("user32"), library("kernel32"))
    if platform == "darwin":
        from screenbot.desktop.systems.macos import MacWindows, application_services

        return MacWindows(import_module("Quartz"), import_module("AppKit"), application_services())
    from screenbot.desktop.systems.x11 import X11Windows

    return X11Windows()
