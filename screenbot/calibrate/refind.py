"""Finding a known board again after its window moved or its page was zoomed."""

from typing import Any, Generic

from screenbot.calibrate.fit import Hints, best_guess
from screenbot.devices import Frame
from screenbot.stages import Game, ProfileT


class Refinder(Generic[ProfileT]):
    """Looks for the board of `profile` in the full-screen frames that it is given."""

    def __init__(
        self, game: Game[ProfileT, Any], profile: ProfileT, last_seen: Frame | None = None
    ) -> None:
        self._game, self._profile, self._last_seen = game, profile, last_seen

    def look(self, frame: Frame) -> ProfileT | None:
        """The profile at the board's new place, or None while there is no other place."""
        old = self._profile.grid
        grid = best_guess(self._game, [frame], Hints(size=(old.cols, old.rows)))
        return self._profile.moved_to(grid.box) if grid else None
