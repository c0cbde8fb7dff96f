"""The rules for several snakes that move at once, as plain values and one step function."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from screenbot.core.geometry import Cell
from screenbot.snake.rules import MOVES, Move

FULL_HEALTH = 100
HAZARD_DAMAGE = 14


@dataclass(frozen=True, slots=True)
class Rules:
    cols: int
    rows: int
    wrap: bool = False
    constrictor: bool = False
    """No food and no hunger: every snake grows on every turn."""
    hazard_damage: int = HAZARD_DAMAGE
    """The health that each layer of hazard takes from a head. Less than 0 heals."""

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.cols and 0 <= cell[1] < self.rows

    def cells(self) -> list[Cell]:
        return [(col, row) for row in range(self.rows) for col in range(self.cols)]

    def neighbour(self, cell: Cell, move: Move) -> Cell:
        """The next cell that way, which lies off the board at an edge that does not wrap."""
        across, down = move.delta
        col, row = cell[0] + across, cell[1] + down
        return (col % self.cols, row % self.rows) if self.wrap else (col, row)

    def exits(self, cell: Cell) -> Iterator[tuple[Move, Cell]]:
        """The moves that stay on the board, and where each leads."""
        for move in MOVES:
            if self.holds(near := self.neighbour(cell, move)):
                yield move, near

    def move_between(self, start: Cell, end: Cell) -> Move | None:
        return next((move for move, near in self.exits(start) if near == end), None)

    def distance(self, start: Cell, end: Cell) -> int:
        """In moves, on an empty board."""
        across, down = abs(start[0] - end[0]), abs(start[1] - end[1])
        if self.wrap:
            return min(across, self.cols - across) + min(down, self.rows - down)
        return across + down


@dataclass(frozen=True, slots=True)
class Snake:
    name: str
    body: tuple[Cell, ...]
    """Head first. Growth that is still to come lies stacked on the tail's cell."""
    health: int = FULL_HEALTH

    @property
    def head(self) -> Cell:
        return self.body[0]


@dataclass(frozen=True, slots=True)
class Board:
    snakes: tuple[Snake, ...]
    """The living. A solver plays the first."""
    food: frozenset[Cell] = frozenset()
    hazards: Mapping[Cell, int] = field(default_factory=dict)
    """The layers of hazard on each cell that has any."""

    def has(self, name: str) -> bool:
        return any(snake.name == name for snake in self.snakes)

    def seen_by(self, name: str) -> "Board":
        """The same board with that snake first."""
        return replace(self, snakes=tuple(sorted(self.snakes, key=lambda s: s.name != name)))

    def blocked(self) -> set[Cell]:
        """The cells that will still hold a body when the heads next arrive."""
        return {cell for snake in self.snakes for cell in snake.body[:-1]}


def step(rules: Rules, board: Board, moves: Sequence[Move]) -> Board:
    """The board after one move for each snake, in order. No new food or hazard appears."""
    moved = [_moved(rules, board, *pair) for pair in zip(board.snakes, moves, strict=True)]
    # Those that starve or leave the board are gone before anyone can run into them.
    present = [snake for snake in moved if snake.health > 0 and rules.holds(snake.head)]
    bodies = {cell for snake in present for cell in snake.body[1:]}
    heads = Counter(snake.head for snake in present)
    alive = tuple(
        snake
        for snake in present
        if snake.head not in bodies and (heads[snake.head] == 1 or _wins_head_on(snake, present))
    )
    if rules.constrictor:
        return Board(tuple(map(_constricted, alive)), frozenset(), board.hazards)
    return Board(alive, board.food.difference(heads), board.hazards)


def health_after(rules: Rules, board: Board, health: int, cell: Cell) -> int:
    """The health of a snake once its head has entered `cell`."""
    if cell in board.food:
        return FULL_HEALTH
    return min(FULL_HEALTH, health - 1 - board.hazards.get(cell, 0) * rules.hazard_damage)


def _moved(rules: Rules, board: Board, snake: Snake, move: Move) -> Snake:
    head = rules.neighbour(snake.head, move)
    body = (head, *snake.body[:-1])
    if head in board.food:
        body += body[-1:]
    return Snake(snake.name, body, health_after(rules, board, snake.health, head))


def _wins_head_on(snake: Snake, snakes: Sequence[Snake]) -> bool:
    met = (other for other in snakes if other.head == snake.head and other is not snake)
    return all(len(other.body) < len(snake.body) for other in met)


def _constricted(snake: Snake) -> Snake:
    tail = snake.body[-1:]
    return Snake(snake.name, snake.body if snake.body[-2:-1] == tail else snake.body + tail)


def safe_moves(rules: Rules, board: Board) -> list[list[Move]]:
    """For each snake, the moves that hit no wall or body and leave it some health."""
    blocked = board.blocked()
    return [
        [
            move
            for move, cell in rules.exits(snake.head)
            if cell not in blocked and health_after(rules, board, snake.health, cell) > 0
        ]
        for snake in board.snakes
    ]


def options(rules: Rules, board: Board) -> list[list[Move]]:
    """`safe_moves`, but a snake that has none still has a move to die by."""
    return [moves or [Move.UP] for moves in safe_moves(rules, board)]
