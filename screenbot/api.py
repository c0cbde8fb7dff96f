"""Calibration, replay and regression checks for programs. Import these from `screenbot`."""

import warnings
from collections.abc import Iterator
from typing import Any

from screenbot.calibrate.fit import Hints
from screenbot.games import game_of
from screenbot.geometry import Box
from screenbot.playback.calibration import calibrated_on
from screenbot.playback.check import mismatch, readings_path, save_readings
from screenbot.playback.replay import readings
from screenbot.playback.sources import Source, existing
from screenbot.profile import Profile


def calibrate_from(
    source: Source,
    game: str,
    *,
    region: tuple[float, float, float, float] | None = None,
    grid: tuple[int, int] | None = None,
) -> Profile:
    """Make a profile from a recording, screenshots or a video. Raises `Unsure`."""
    base = game_of(game).profile_type(game=game)
    hints = Hints(Box(*region) if region else None, grid)
    return calibrated_on(existing(source), base, warnings.warn, hints)


def replay(
    source: Source, profile: Profile | Source | None = None, *, solver: str = "best"
) -> Iterator[dict[str, Any]]:
    """One dict a frame, equal to that frame's line of `screenbot replay --json`."""
    return (reading.as_json() for reading in readings(source, profile, solver))


def check_replay(
    source: Source, profile: Profile | Source | None = None, *, update: bool = False
) -> None:
    """Raise `AssertionError`, with a board diff, unless each frame reads as it was saved.

    With `update`, save the present readings instead.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    present, path = readings(source, profile, solver=None), readings_path(existing(source))
    if update:
        save_readings(present, path)
    elif fault := mismatch(present, path):
        raise AssertionError(fault)
