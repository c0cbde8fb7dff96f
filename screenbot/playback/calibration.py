"""Calibrating on saved frames."""

from collections.abc import Callable, Sequence

from screenbot.calibrate.fit import Hints, check_region, fit
from screenbot.core.devices import Frame
from screenbot.core.errors import Unsure
from screenbot.core.profile import Profile
from screenbot.games import game_of
from screenbot.playback.sources import Footage, as_recording, calibration_clips
from screenbot.vision.locate import NO_CELLS


def calibrated_on(
    source: Footage, base: Profile, report: Callable[[str], None], hints: Hints | None = None
) -> Profile:
    """From the first stretch of the frames that shows the game in play."""
    hints, doubts = hints or Hints(), []
    for frames in calibration_clips(source, report):
        check_region(hints, frames[0].box, "the picture")
        try:
            profile: Profile = fit(game_of(base.game), frames, base, hints, report)
        except Unsure as doubt:
            doubts.append(str(doubt))
        else:
            return profile.changed(screen=screen_size(source, frames))
    raise Unsure(max(doubts, key=lambda doubt: (doubt != NO_CELLS, doubts.count(doubt))))


def screen_size(source: Footage | None, frames: Sequence[Frame]) -> tuple[int, int] | None:
    """None for a recording, which holds only the game's part of the screen."""
    if source is not None and as_recording(source):
        return None
    return round(frames[0].box.width), round(frames[0].box.height)
