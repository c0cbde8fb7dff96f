"""A pilot that sends no key, for `coach` and `--dry-run`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Generic

from screenbot.core.stages import (
    EstimateT,
    Game,
    KeyEvent,
    NoBoard,
    Phase,
    PilotOptions,
    Plan,
    ProfileT,
    Status,
)


class Watcher(Generic[ProfileT, EstimateT]):
    """Plans for each new estimate. It knows too little of the game to tell its lives apart."""

    def __init__(self, advise: Callable[[EstimateT], Plan]) -> None:
        self.status = Status(is_watching=True)
        self._advise = advise
        self._seen: object = None

    def step(self, seen: EstimateT | NoBoard, captured: float, now: float) -> list[KeyEvent]:
        if seen is not self._seen and not isinstance(seen, NoBoard):
            self.status = replace(self.status, phase=Phase.PLAYING, plan=self._advise(seen))
        self._seen = seen
        return []

    def interrupt(self) -> None:
        """It holds no key."""

    def taught(self, profile: ProfileT) -> ProfileT:
        return profile


def watching(game: Game[ProfileT, EstimateT]) -> Game[ProfileT, EstimateT]:
    def watcher(profile: ProfileT, options: PilotOptions) -> Watcher[ProfileT, EstimateT]:
        return Watcher(game.adviser(profile, options.solver))

    return replace(game, pilot=game.coach or watcher)
