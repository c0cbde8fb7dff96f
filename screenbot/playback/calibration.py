"""Calibrating on saved frames."""

from collections.abc import Callable, Sequence
from pathlib import Path

from screenbot.calibrate.fit import Hints, fit
from screenbot.devices import Frame
from screenbot.games import game_of
from screenbot.playback.sources import calibration_frames
from screenbot.profile import Profile
from screenbot.storage.recording import is_recording


def calibrated_on(
    source: Path, base: Profile, report: Callable[[str], None], hints: Hints | None = None
) -> Profile:
    frames = calibration_frames(source, report)
    profile: Profile = fit(game_of(base.game), frames, base, hints or Hints())
    return profile.changed(screen=screen_size(source, frames))


def screen_size(source: Path | None, frames: Sequence[Frame]) -> tuple[int, int] | None:
    """None for a recording, which holds only the game's part of the screen."""
    if source is not None and is_recording(source):
        return None
    return round(frames[0].box.width), round(frames[0].box.height)
