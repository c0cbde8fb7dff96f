"""A window above all others that takes neither clicks nor the focus, where the system has one."""

import sys

from screenbot.core.devices import Overlay
from screenbot.core.geometry import Box
from screenbot.desktop.environment import on_wayland, uses_x11


def open_overlay(bounds: Box, colour: tuple[int, int, int]) -> Overlay | None:
    """`colour` is blue, green and red."""
    platform: str = sys.platform  # as a plain string, so that mypy checks every branch
    if platform == "win32":
        from screenbot.desktop.systems.win32 import library
        from screenbot.desktop.systems.win32_overlay import Win32Overlay

        return Win32Overlay.open(library("user32"), library("gdi32"), bounds, colour)
    if uses_x11() and not on_wayland():
        from screenbot.desktop.systems.x11_overlay import X11Overlay

        return X11Overlay.open(bounds, colour)
    return None
