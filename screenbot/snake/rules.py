"""The rules of Snake, as plain values and one step function."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from screenbot.core.errors import BadInput
from screenbot.core.geometry import Cell


class Move(StrEnum):
    """In clockwise order, which kernels number 0 to 3."""

    UP = "up"
    RIGHT = "right"
    DOWN = "down"
    LEFT = "left"

    @property
    def delta(self) -> tuple[int, int]:
        return _DELTAS[self]

    @property
    def opposite(self) -> "Move":
        return MOVES[MOVES.index(self) - 2]


MOVES = tuple(Move)
_DELTAS = {Move.UP: (0, -1), Move.RIGHT: (1, 0), Move.DOWN: (0, 1), Move.LEFT: (-1, 0)}


@dataclass(frozen=True, slots=True)
class Rules:
    cols: int
    rows: int
    wrap: bool = False
    growth: int = 1
    """The cells that one meal adds. The tail stays for that many steps, from the meal's own on."""
    tail_follows: bool = False
    """Whether the head may enter the cell that the tail leaves in the same step."""
    walls: frozenset[Cell] = frozenset()

    def __post_init__(self) -> None:
        if self.cols < 1 or self.rows < 1:
            raise BadInput(
                f"A {self.cols}x{self.rows} board has no cells. Give sides of 1 or more."
            )
        if self.growth < 0:
            raise BadInput(f"A growth of {self.growth} would shrink the snake. Give 0 or more.")

    @property
    def area(self) -> int:
        """The number of open cells: the length of a snake that has won."""
        return self.cols * self.rows - sum(map(self.is_on_board, self.walls))

    def board(self) -> "Rules":
        """These rules with the usual growth and tail, as the key to what depends on shape alone."""
        return Rules(self.cols, self.rows, self.wrap, walls=self.walls)

    def is_on_board(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.cols and 0 <= cell[1] < self.rows

    def is_open(self, cell: Cell) -> bool:
        """Whether the cell is on the board, and no wall."""
        return self.is_on_board(cell) and cell not in self.walls

    def open_cells(self) -> list[Cell]:
        cells = ((col, row) for row in range(self.rows) for col in range(self.cols))
        return [cell for cell in cells if cell not in self.walls]

    def neighbour(self, cell: Cell, move: Move) -> Cell:
        """The next cell that way, which lies off the board at an edge that does not wrap."""
        across, down = _DELTAS[move]
        col, row = cell[0] + across, cell[1] + down
        return (col % self.cols, row % self.rows) if self.wrap else (col, row)

    def distance(self, start: Cell, end: Cell) -> int:
        """The steps between two cells on an empty board."""
        across, down = abs(start[0] - end[0]), abs(start[1] - end[1])
        if self.wrap:
            return min(across, self.cols - across) + min(down, self.rows - down)
        return across + down

    def move_between(self, start: Cell, end: Cell) -> Move | None:
        return next((move for move in MOVES if self.neighbour(start, move) == end), None)

    def cells_along(self, start: Cell, moves: Iterable[Move]) -> tuple[Cell, ...]:
        """The cells that the moves enter, one after another."""
        cells = [start]
        for move in moves:
            cells.append(self.neighbour(cells[-1], move))
        return tuple(cells[1:])


@dataclass(frozen=True, slots=True)
class State:
    body: tuple[Cell, ...]
    """Head first."""
    food: frozenset[Cell] = frozenset()
    pending: int = 0
    """The steps for which the tail will still stay, to make up for earlier meals."""
    heading: Move | None = None
    """The last move, for games in which even a snake of one cell cannot turn back."""

    @property
    def head(self) -> Cell:
        return self.body[0]


def step(rules: Rules, state: State, move: Move) -> State | None:
    """The state after a move, or None if it crashes. Eaten food is not replaced."""
    body = state.body
    head = rules.neighbour(body[0], move)
    eats = head in state.food
    pending = state.pending + eats * rules.growth
    kept = body if pending else body[:-1]
    if not rules.is_open(head) or head in (kept if rules.tail_follows else body):
        return None
    if head in body[:2] or (state.heading and len(body) == 1 and move is state.heading.opposite):
        return None
    food = state.food - {head} if eats else state.food
    return State((head, *kept), food, max(0, pending - 1), state.heading and move)


def follow(rules: Rules, state: State, moves: Iterable[Move]) -> State | None:
    """The state after all the moves, or None if one of them crashes."""
    for move in moves:
        if not (after := step(rules, state, move)):
            return None
        state = after
    return state


def safe_moves(rules: Rules, state: State) -> list[Move]:
    """The moves that do not crash at once."""
    return [move for move in MOVES if step(rules, state, move)]
