"""Tells a game that a person has paused from one that was lost, which can look just the same."""

import math
from collections.abc import Sequence
from dataclasses import replace

from screenbot.core.devices import Gesture
from screenbot.core.stages import Phase, Status
from screenbot.loop.scoreboard import ENDINGS

AROUND_THE_STOP = -0.3, 1.0  # seconds from the game's last move, in which a gesture has stopped it
NOTE = "it stopped at a key or a click of yours"


class PauseCheck:
    """Holds back an ending until the game either goes on or begins again."""

    def __init__(self) -> None:
        self._gesture_at = -math.inf
        self._phase = Phase.WAITING
        self._stopped: Status | None = None

    @property
    def is_paused(self) -> bool:
        return self._stopped is not None

    def judged(self, status: Status, gestures: Sequence[Gesture]) -> Status:
        early, late = (status.moved_at + seconds for seconds in AROUND_THE_STOP)
        for gesture in gestures:
            self._gesture_at = gesture.time if gesture.time <= late else self._gesture_at
        was_playing, self._phase = self._phase is Phase.PLAYING, status.phase
        if status.phase is Phase.PLAYING:
            stopped, self._stopped = self._stopped, None
            is_new_game = stopped and stopped.phase in ENDINGS and status.life != stopped.life
            return stopped if stopped and is_new_game else status
        has_stopped = was_playing and status.phase in (Phase.PAUSED, *ENDINGS)
        if self._stopped or (has_stopped and self._gesture_at >= early):
            self._stopped = status
            return replace(status, phase=Phase.PAUSED, note=NOTE)
        return status
