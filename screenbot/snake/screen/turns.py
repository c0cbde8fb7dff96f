"""The turns that have been sent, and have not yet shown on the screen."""

from dataclasses import dataclass

from screenbot.snake.rules import Move
from screenbot.snake.screen.keys import Keys
from screenbot.snake.screen.lag import Lag

GRACE_TICKS = 1  # a turn this late may still land
FIRST_GRACE_TICKS = 2  # while the lag is unknown


@dataclass(slots=True)
class Turn:
    move: Move
    sent: int
    """The tick that had last shown when its key went."""
    due: int
    """The tick at which it should show."""
    wait: float
    period: float
    repeated: bool = False
    """Whether its key went twice, so that it says nothing of the lag."""
    blind: bool = False
    """Whether it went by the clock, since the step before it was slow to show."""


class Turns:
    def __init__(self, keys: Keys, lag: Lag) -> None:
        self._keys, self._lag = keys, lag
        self.flying: list[Turn] = []
        self.missed = 0

    def sent(self, turn: Turn) -> None:
        if self.flying and self.flying[-1].move is turn.move:
            turn.repeated = True
            self.flying.pop()
        self.flying.append(turn)

    def shown(self, tick: int, move: Move, turned: bool) -> None:
        """The snake made `move` on this tick."""
        landed = next((t for t in self.flying if t.move is move and turned), None)
        if landed:
            self._keys.worked()
            if not (landed.repeated or landed.blind):
                self._lag.landed(landed.wait, landed.period, tick - landed.sent - 1)
            index = self.flying.index(landed)
            self.missed += index
            del self.flying[: index + 1]
        grace = GRACE_TICKS if self._lag.turns_seen else FIRST_GRACE_TICKS
        while self.flying and tick >= self.flying[0].due + grace:
            if self.flying.pop(0).move is not move:
                self.missed += 1
                self._keys.failed()

    def expected(self, tick: int) -> dict[int, Move]:
        """The turns to come after this tick, by the tick on which each should show."""
        expected = {}
        for turn in self.flying:
            tick = max(turn.due, tick + 1)
            expected[tick] = turn.move
        return expected

    def could_be_overruled(self, tick: int) -> bool:
        """Whether a turn may not have acted yet, as opposed to having acted and not yet shown."""
        return not all(turn.sent < tick < turn.due for turn in self.flying)

    def came_too_late(self) -> None:
        """The snake has crashed for want of the turn that was due first."""
        turn = self.flying[0]
        self.missed += 1
        if not turn.blind:
            self._lag.landed(turn.wait, turn.period, turn.due - turn.sent)
        if not self._keys.are_proven:
            self._keys.failed()
        self.clear()

    def clear(self) -> None:
        self.flying = []
