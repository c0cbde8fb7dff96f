"""How long to think, so that the reply reaches the engine in time."""

from collections import OrderedDict
from dataclasses import dataclass

from screenbot.versus.battlesnake.wire import Turn

RESERVE = 0.08  # seconds always kept back, for a busy machine or a slow packet
MAX_RESERVE_SHARE = 0.5  # of a timeout too short for that
FIRST_LAG_SHARE = 0.4  # of the timeout, until the engine has reported a latency
LAG_SAFETY = 1.5
LAG_MEMORY = 0.95  # each turn, so that one slow trip is allowed for over some dozens more
MIN_THINKING_SHARE = 0.02  # however long the lag, since the first turns of search matter most
MAX_THINKING = 5.0
MAX_PLAYERS = 1000


@dataclass(slots=True)
class _Pace:
    lag: float | None = None
    """The longest recent time that a round trip spent outside this server."""
    turn: int | None = None
    took: float = 0.0


class Pacer:
    """Learns each game's lag: the latency that the engine reports, less the time that we took."""

    def __init__(self) -> None:
        self._paces: OrderedDict[tuple[str, str], _Pace] = OrderedDict()

    def allowance(self, turn: Turn) -> float:
        """The seconds from the request's arrival to our reply."""
        pace = self._paces.pop(turn.player, None) or _Pace()
        self._paces[turn.player] = pace
        if len(self._paces) > MAX_PLAYERS:  # an engine that dies sends no /end
            self._paces.popitem(last=False)
        if turn.latency and pace.turn == turn.number - 1:
            pace.lag = max(turn.latency - pace.took, (pace.lag or 0) * LAG_MEMORY)
        elif turn.latency and pace.lag is None:
            pace.lag = turn.latency  # we joined in mid-game, so all of it may be the network's
        lag = turn.timeout * FIRST_LAG_SHARE if pace.lag is None else pace.lag * LAG_SAFETY
        reserve = min(RESERVE, turn.timeout * MAX_RESERVE_SHARE)
        spare = turn.timeout - reserve - lag
        return min(MAX_THINKING, max(spare, turn.timeout * MIN_THINKING_SHARE))

    def answered(self, turn: Turn, took: float) -> None:
        if pace := self._paces.get(turn.player):
            pace.turn, pace.took = turn.number, took

    def forget(self, player: tuple[str, str]) -> None:
        self._paces.pop(player, None)
