"""What a solver is, and how one is held to a deadline."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from screenbot.snake.rules import Move
from screenbot.versus.rules import Board, Rules


@dataclass(frozen=True, slots=True)
class Choice:
    """The best move so far, and the work behind it."""

    move: Move
    depth: int = 0
    """The turns ahead that have been searched to the end."""
    positions: int = 0
    """The positions evaluated."""


class Solver(Protocol):
    def think(self, rules: Rules, board: Board) -> Iterator[Choice]:
        """Ever better choices for the board's first snake: at least one, even if all moves die.

        A solver has no clock. It yields about every millisecond, and its caller stops asking when
        time is up. It thinks about one board at a time.
        """


def decide(
    solver: Solver,
    rules: Rules,
    board: Board,
    seconds: float,
    clock: Callable[[], float] = time.perf_counter,
) -> Choice:
    """The solver's choice after `seconds`, or sooner if it has nothing more to find out."""
    deadline = clock() + seconds
    thoughts = solver.think(rules, board)
    choice = next(thoughts)
    while clock() < deadline and (better := next(thoughts, None)):
        choice = better
    return choice


def decide_at_depth(solver: Solver, rules: Rules, board: Board, depth: int) -> Choice:
    """The solver's choice once it has looked so many turns ahead. It needs no clock, so repeats."""
    thoughts = solver.think(rules, board)
    choice = next(thoughts)
    while choice.depth < depth and (better := next(thoughts, None)):
        choice = better
    return choice
