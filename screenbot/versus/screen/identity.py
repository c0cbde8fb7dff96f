"""Finds which snake is ours by which one obeys our keys."""

from collections.abc import Mapping
from dataclasses import dataclass

from screenbot.snake.rules import MOVES, Move
from screenbot.versus.rules import Board, Rules
from screenbot.versus.solvers.one_move import soundness


@dataclass(frozen=True)
class IdentityParameters:
    """Odds that a snake is ours and not a rival, and the worth of a probing key."""

    turned: float = 4.0  # factor for a turn that obeys a key
    straight: float = 1.6  # factor for going straight when that is obedient
    disobeyed: float = 0.1  # factor for any other move
    sure: float = 12.0  # odds at which a snake is taken for ours,
    lead: float = 4.0  # if they are also this many times any other's
    limits: tuple[float, float] = (0.01, 1000.0)  # odds, so that a wrong belief soon goes
    turn_bonus: float = 0.1  # of a sound move's worth
    close_call: float = 0.4  # the same, for facing the edge, where the next key must not be late


IDENTITY = IdentityParameters()


class Identity:
    """Each snake's odds of being ours. None need be: ours may be dead, or the keys wrong."""

    def __init__(self) -> None:
        self._odds: dict[str, float] = {}
        self.us: str | None = None

    def weigh(self, moves: Mapping[str, tuple[Move, ...]], keys: tuple[Move, ...]) -> None:
        """All snakes have stepped, and `keys` had been sent that may have decided the step."""
        for name, (*_, heading, move) in ((n, m) for n, m in moves.items() if len(m) > 1):
            expected = {_effect(key, heading) for key in keys} or {heading}
            sight = IDENTITY.straight if move is heading else IDENTITY.turned
            odds = self._odds.get(name, 1.0) * (sight if move in expected else IDENTITY.disobeyed)
            self._odds[name] = min(IDENTITY.limits[1], max(IDENTITY.limits[0], odds))
        # The dead keep their odds, so the loss of our snake does not hand us another.
        ranked = sorted(self._odds, key=self._odds.__getitem__, reverse=True)
        odds_of = [*map(self._odds.__getitem__, ranked), 0.0, 0.0]
        if odds_of[0] >= max(IDENTITY.sure, IDENTITY.lead * odds_of[1]):
            self.us = ranked[0]
        elif self.us and self._odds[self.us] < 1:
            self.us = None

    def probe(self, rules: Rules, board: Board, headings: Mapping[str, Move]) -> Move:
        """The key that is safest for whichever snake is ours, and if it can be, a turn."""

        def merit(key: Move) -> float:
            total = 0.0
            for name, heading in headings.items():
                move = _effect(key, heading)
                view = board.seen_by(name)
                beyond = rules.neighbour(rules.neighbour(view.snakes[0].head, move), move)
                worth = soundness(rules, view, move) + IDENTITY.turn_bonus * (move is not heading)
                worth -= IDENTITY.close_call * (not rules.holds(beyond))
                total += self._odds.get(name, 1.0) * worth
            return total

        return max(MOVES, key=merit)


def _effect(key: Move, heading: Move) -> Move:
    """Games ignore a key that would reverse the snake."""
    return heading if key is heading.opposite else key
