"""Calibrating on the live screen, without pressing a key."""

from collections.abc import Callable
from typing import Any

import numpy as np

from screenbot.calibrate.fit import Hints, fit
from screenbot.devices import Clock, Frame, Screen
from screenbot.errors import Unsure
from screenbot.stages import Game, ProfileT

MOST_FRAMES = 30
GLANCE_SECONDS = 0.03
RETRY_SECONDS = 0.4


def collect(screen: Screen, clock: Clock, seconds: float) -> list[Frame]:
    """The different pictures that the screen shows in the next `seconds`, oldest first."""
    end = clock.now() + seconds
    frames = [screen.grab(screen.bounds)]
    while clock.now() < end:
        clock.sleep(GLANCE_SECONDS)
        frame = screen.grab(screen.bounds)
        if not np.array_equal(frame.image, frames[-1].image):
            frames = [*frames, frame][-MOST_FRAMES:]
    return frames


def watch_and_fit(
    game: Game[ProfileT, Any],
    screen: Screen,
    clock: Clock,
    base: ProfileT,
    hints: Hints,
    *,
    until: float,
    report: Callable[[str], None],
    stopped: Callable[[], bool],
) -> tuple[ProfileT, list[Frame]]:
    """Watch until `fit` is sure. Raises the last `Unsure` at the time `until`, or when stopped."""
    frames: list[Frame] = []
    while True:
        frames = [*frames, *collect(screen, clock, RETRY_SECONDS)][-MOST_FRAMES:]
        try:
            return fit(game, frames, base, hints), frames
        except Unsure as doubt:
            if clock.now() >= until or stopped():
                raise
            report(str(doubt))
