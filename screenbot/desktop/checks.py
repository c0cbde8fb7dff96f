"""Checks of the faults that would otherwise leave the bot silently blind or mute."""

import sys

from screenbot.core.errors import ScreenbotError
from screenbot.desktop.environment import on_wayland
from screenbot.desktop.keyboard import DryKeyboard
from screenbot.desktop.platforms import WAYLAND
from screenbot.desktop.session import Desktop
from screenbot.desktop.systems import macos


def quick_checks(desktop: Desktop) -> None:
    """Raise if play cannot work. This opens no window and sends no key."""
    check_permissions(typing=not isinstance(desktop.keyboard, DryKeyboard))
    if on_wayland() and not shows_anything(desktop):
        raise ScreenbotError(WAYLAND)


def check_permissions(*, typing: bool) -> None:
    names = [name for name in macos.PERMISSIONS if typing or name != "Accessibility"]
    if sys.platform == "darwin" and (needed := macos.request_permissions(names)):
        raise ScreenbotError(
            f"macOS has not given your terminal the permission for {' and '.join(needed)}. "
            "Turn it on in System Settings > Privacy & Security, then restart the terminal."
        )


def shows_anything(desktop: Desktop) -> bool:
    """Xwayland's root window is black, or cannot be read. A nested X server's is true."""
    try:
        return bool(desktop.screen.grab(desktop.screen.bounds).image.any())
    except ScreenbotError:
        return False
