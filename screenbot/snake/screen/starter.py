"""Starts a game that waits for a key."""

from screenbot.snake.rules import MOVES, Move, Rules, State
from screenbot.snake.screen.keys import Keys
from screenbot.snake.screen.steering import CLEAR_RUN, free_run
from screenbot.snake.screen.ticks import TickLock
from screenbot.stages import KeyEvent

FIRST_WAIT = 0.25  # seconds in which to see whether the snake moves by itself
CAUTIOUS_TRIES = 6


class Starter:
    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._due = 0.0
        self._tries = 0

    def begin(self, now: float) -> None:
        self._due, self._tries = now + FIRST_WAIT, 0

    def put_off(self, now: float, ticks: TickLock) -> None:
        """Leave time for a step to show. Two keys inside one tick can be fatal."""
        self._due = now + ticks.longest_step

    def reconsider(self, now: float, ticks: TickLock) -> None:
        """The picture has changed: a key has started the game, or another game has come up."""
        if self._tries:
            self.put_off(now, ticks)
        else:
            self._due = max(self._due, now + FIRST_WAIT)

    def is_due(self, now: float) -> bool:
        return now >= self._due

    def nudge(self, rules: Rules, state: State, now: float, ticks: TickLock) -> list[KeyEvent]:
        if self._tries:
            self._keys.did_not_start()
        turn = self._tries // self._keys.layouts_to_try
        moves = opening_moves(rules, state)[: 2 if turn < CAUTIOUS_TRIES else None]
        self._tries += 1
        self.put_off(now, ticks)
        return self._keys.press(moves[turn % len(moves)], now, None)


def opening_moves(rules: Rules, state: State) -> list[Move]:
    """Best first. Sideways is safe whichever end of the snake is its head."""
    along = rules.move_between(state.body[1], state.head) if len(state.body) > 1 else None
    ends = (along, along.opposite) if along else ()
    # A snake of one cell may have been taken for its food.
    snakes = [state] if along else [state, *(State((cell,)) for cell in state.food)]
    room = {move: min(free_run(rules, snake, move) for snake in snakes) for move in MOVES}
    return sorted(MOVES, key=lambda move: (room[move] < CLEAR_RUN, move in ends, -room[move]))
