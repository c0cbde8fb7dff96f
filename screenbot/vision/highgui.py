"""Opens an OpenCV window that gets every one of its events."""

import ctypes
import sys
from contextlib import suppress

import cv2

from screenbot.core.devices import Image


def open_window(title: str, flags: int, image: Image) -> None:
    if sys.platform == "linux":
        _prefer_system_xlib_bridge()
    cv2.namedWindow(title, flags)
    cv2.imshow(title, image)


def _prefer_system_xlib_bridge() -> None:
    """OpenCV's wheel brings an old libX11-xcb, which sets the wrong field of a newer libX11.

    Xlib then takes some of Qt's events for itself: clicks are lost, and a window may stay blank.
    Qt binds to the system's copy if that is loaded before the first window opens.
    """
    with suppress(OSError):  # windows still open without it
        ctypes.CDLL("libX11-xcb.so.1", ctypes.RTLD_GLOBAL)
