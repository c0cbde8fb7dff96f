"""How an outside author describes a game that waits for each move."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from screenbot.core.errors import BadInput
from screenbot.core.keynames import key_map

Cells = tuple[int, ...]
"""A board, row by row from the top left. Each number has one look on the screen; 0 is empty."""
Chances = Iterable[tuple[Cells, float]]
"""Boards, each with its probability."""


@dataclass(frozen=True, kw_only=True)
class TurnGame:
    """A game on a grid, in which one key makes one move. It says nothing of pixels."""

    name: str
    size: tuple[int, int]
    """Columns and rows."""
    keys: Mapping[str, str]
    """Every move, with its usual key."""
    moves: Callable[[Cells], Sequence[str]]
    """The legal ones. With none, the game is over."""
    score: Callable[[Cells], int]
    starts: Callable[[], Chances]
    """Every board that a new game can show."""
    successors: Callable[[Cells, str], Chances]
    """Every board that a legal move can lead to."""
    solvers: Mapping[str, Callable[[Cells], str]]
    """Each gives a legal move. One is called `best`."""
    is_won: Callable[[Cells], bool] = lambda _: False

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", self.name):
            raise BadInput(f"{self.name!r} cannot name a game. Use small letters, digits, - and _.")
        if "best" not in self.solvers:
            raise BadInput(f"The game {self.name} has no solver called 'best'. Add one.")
        if len(self.size) != 2 or min(self.size) < 2:
            raise BadInput(f"{self.size} is no board's size. Give 2 or more columns and rows.")
        key_map(self.keys.items(), self.keys)
