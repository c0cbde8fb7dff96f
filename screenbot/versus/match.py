"""A simulated game: the rules, plus the chance that places snakes, food and hazards."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from string import ascii_uppercase

from screenbot.core.errors import BadInput
from screenbot.core.geometry import Cell
from screenbot.snake.rules import Move
from screenbot.versus.rules import Board, Rules, Snake, step

MIN_SIDE, MAX_SIDE = 7, 25
MAX_SNAKES = 8
MAX_TURNS = 5000
START_LENGTH = 3
FOOD_CHANCE = 0.15
TURNS_PER_SHRINK = 25
NAMES = ascii_uppercase[:MAX_SNAKES]
US = NAMES[0]


class Mode(StrEnum):
    STANDARD = "standard"
    SOLO = "solo"
    ROYALE = "royale"
    WRAPPED = "wrapped"
    CONSTRICTOR = "constrictor"


@dataclass(frozen=True, slots=True)
class Setup:
    snakes: int = 2
    mode: Mode = Mode.STANDARD
    cols: int = 11
    rows: int = 11

    def __post_init__(self) -> None:
        if not (MIN_SIDE <= self.cols <= MAX_SIDE and MIN_SIDE <= self.rows <= MAX_SIDE):
            raise BadInput(
                f"A {self.cols}x{self.rows} board is out of range. "
                f"Give sides of {MIN_SIDE} to {MAX_SIDE}."
            )
        if self.snakes > MAX_SNAKES:
            raise BadInput(f"{self.snakes} snakes are too many. Name 1 to {MAX_SNAKES - 1} rivals.")
        if self.mode is Mode.SOLO and self.snakes != 1:
            raise BadInput("A solo game has no rivals. Leave out --against.")
        if self.mode is not Mode.SOLO and self.snakes < 2:
            raise BadInput(f"A {self.mode} game needs a rival. Name one, or give --mode solo.")

    @property
    def rules(self) -> Rules:
        return Rules(self.cols, self.rows, self.mode is Mode.WRAPPED, self.mode is Mode.CONSTRICTOR)


class Match:
    """Snakes are named A, B, C and so on, and start as they do in the official engine."""

    def __init__(self, setup: Setup, seed: int | str) -> None:
        self.setup, self.rules, self.turn = setup, setup.rules, 0
        self._random = random.Random(seed)
        self._safe_cols, self._safe_rows = range(setup.cols), range(setup.rows)
        self._centre = (setup.cols - 1) // 2, (setup.rows - 1) // 2
        seats = self._seats()
        food = [] if self.rules.constrictor else [self._centre, *map(self._food_beside, seats)]
        snakes = (Snake(NAMES[n], (seat,) * START_LENGTH) for n, seat in enumerate(seats))
        self.board = Board(tuple(snakes), frozenset(food))

    @property
    def over(self) -> bool:
        return len(self.board.snakes) < min(2, self.setup.snakes)

    def play(self, moves: Sequence[Move]) -> None:
        """One turn, with a move for each living snake in order."""
        self.board = step(self.rules, self.board, moves)
        self.turn += 1
        if self.setup.mode is Mode.ROYALE and self.turn % TURNS_PER_SHRINK == 0:
            self._shrink()
        hungry = not self.board.food or self._random.random() < FOOD_CHANCE
        if hungry and not self.rules.constrictor:
            self._drop_food()

    def _seats(self) -> list[Cell]:
        right, bottom = self.setup.cols - 2, self.setup.rows - 2
        col, row = self._centre
        corners = [(1, 1), (1, bottom), (right, 1), (right, bottom)]
        sides = [(1, row), (col, 1), (col, bottom), (right, row)]
        groups = [self._random.sample(seats, len(seats)) for seats in (corners, sides)]
        self._random.shuffle(groups)
        return (groups[0] + groups[1])[: self.setup.snakes]

    def _food_beside(self, seat: Cell) -> Cell:
        """On an edge but in no corner, one diagonal step from the seat."""
        diagonal = [(seat[0] + across, seat[1] + down) for across in (-1, 1) for down in (-1, 1)]
        cols, rows = (0, self.setup.cols - 1), (0, self.setup.rows - 1)
        return self._random.choice([c for c in diagonal if (c[0] in cols) != (c[1] in rows)])

    def _shrink(self) -> None:
        cut = self._random.choice((slice(1, None), slice(-1)))
        if self._random.random() < 0.5:
            self._safe_cols = self._safe_cols[cut]
        else:
            self._safe_rows = self._safe_rows[cut]
        safe = {(col, row) for col in self._safe_cols for row in self._safe_rows}
        hazards = {cell: 1 for cell in self.rules.cells() if cell not in safe}
        self.board = replace(self.board, hazards=hazards)

    def _drop_food(self) -> None:
        """Never where a head could get at once, so no snake eats by surprise."""
        taken = set(self.board.food)
        for snake in self.board.snakes:
            taken.update(snake.body, (cell for _, cell in self.rules.exits(snake.head)))
        if free := [cell for cell in self.rules.cells() if cell not in taken]:
            self.board = replace(self.board, food=self.board.food | {self._random.choice(free)})
