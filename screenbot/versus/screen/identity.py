"""Finds which snake is ours by which one obeys our keys."""

from collections.abc import Mapping

from screenbot.snake.rules import MOVES, Move
from screenbot.versus.rules import Board, Rules
from screenbot.versus.solvers.one_move import soundness

# How much likelier each sight is if the snake is ours than if it is a rival.
OBEYED_TURN, WENT_STRAIGHT, DISOBEYED = 4.0, 1.6, 0.1
SURE = 12.0  # the odds at which a snake is taken for ours,
LEAD = 4.0  # if they are also this many times any other's
LOWEST, HIGHEST = 0.01, 1000.0  # so that a wrong belief soon goes
TURN_BONUS = 0.1
CLOSE_CALL = 0.4  # for facing the edge, where the next key must not be late


class Identity:
    """Each snake's odds of being ours. None need be: ours may be dead, or the keys wrong."""

    def __init__(self) -> None:
        self._odds: dict[str, float] = {}
        self.us: str | None = None

    def weigh(self, moves: Mapping[str, tuple[Move, ...]], keys: tuple[Move, ...]) -> None:
        """All snakes have stepped, and `keys` had been sent that may have decided the step."""
        for name, (*_, heading, move) in ((n, m) for n, m in moves.items() if len(m) > 1):
            expected = {_effect(key, heading) for key in keys} or {heading}
            sight = WENT_STRAIGHT if move is heading else OBEYED_TURN
            odds = self._odds.get(name, 1.0) * (sight if move in expected else DISOBEYED)
            self._odds[name] = min(HIGHEST, max(LOWEST, odds))
        # The dead keep their odds, so the loss of our snake does not hand us another.
        ranked = sorted(self._odds, key=self._odds.__getitem__, reverse=True)
        odds_of = [*map(self._odds.__getitem__, ranked), 0.0, 0.0]
        if odds_of[0] >= max(SURE, LEAD * odds_of[1]):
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
                worth = soundness(rules, view, move) - CLOSE_CALL * (not rules.holds(beyond))
                total += self._odds.get(name, 1.0) * (worth + TURN_BONUS * (move is not heading))
            return total

        return max(MOVES, key=merit)


def _effect(key: Move, heading: Move) -> Move:
    """Games ignore a key that would reverse the snake."""
    return heading if key is heading.opposite else key
