"""Plays Snake and Tetris by looking at the screen and pressing keys.

The public API is `__all__` here and in `screenbot.snake`, `screenbot.tetris` and
`screenbot.versus`. Every other module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from screenbot.core.errors import BadInput, ScreenbotError, Unsure
from screenbot.core.kernel_cache import ensure_kernel_cache

if TYPE_CHECKING:
    from screenbot.api import Reading, Result, calibrate_from, check_replay, play, read, replay
    from screenbot.conformance import check_game
    from screenbot.core.profile import Profile
    from screenbot.storage.profiles import load_profile, save_profile
    from screenbot.turns.game import TurnGame

__all__ = [
    "BadInput",
    "Profile",
    "Reading",
    "Result",
    "ScreenbotError",
    "TurnGame",
    "Unsure",
    "calibrate_from",
    "check_game",
    "check_replay",
    "load_profile",
    "play",
    "read",
    "replay",
    "save_profile",
]

# Imported on first use, since OpenCV and pydantic would make `screenbot --help` slow.
_HOMES = {
    "Profile": "screenbot.core.profile",
    "load_profile": "screenbot.storage.profiles",
    "save_profile": "screenbot.storage.profiles",
    "TurnGame": "screenbot.turns.game",
    "check_game": "screenbot.conformance",
    **dict.fromkeys(
        ("Reading", "Result", "calibrate_from", "check_replay", "play", "read", "replay"),
        "screenbot.api",
    ),
}

if not TYPE_CHECKING:  # else a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'screenbot' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


ensure_kernel_cache()
