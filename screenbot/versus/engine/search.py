"""Loads a board into the kernel's records, and runs the kernel a slice at a time."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from screenbot.core.geometry import Cell
from screenbot.snake.rules import MOVES, Move
from screenbot.versus.engine import kernel, layout
from screenbot.versus.engine.bitboard import WIDE
from screenbot.versus.engine.layout import MAX_LENGTH, MAX_TURNS, PLIES_PER_TURN, WIN
from screenbot.versus.engine.weights import Weights
from screenbot.versus.rules import FULL_HEALTH, Board, Rules

TABLE_ENTRIES = 1 << 17
STEPS_PER_SLICE = 1500  # about half a millisecond
KEY_STRIDE = 0x2545F4914F6CDD1D


def fits(rules: Rules, board: Board) -> bool:
    """Whether the kernel's records have room for the board."""
    short_enough = all(len(snake.body) <= MAX_LENGTH for snake in board.snakes)
    few_enough = len(board.snakes) <= layout.MAX_SNAKES
    return max(rules.cols, rules.rows) <= WIDE and few_enough and short_enough


def win_chance(value: int) -> float:
    return (1 + math.tanh(value / (2 * layout.POINTS_PER_LOGIT))) / 2


class Search:
    """The memory for one search at a time."""

    def __init__(self, weights: Weights) -> None:
        self._games = np.zeros(1, layout.GAME)
        self._positions = np.zeros(MAX_TURNS + 1, layout.POSITION)
        self._nodes = np.zeros(PLIES_PER_TURN * MAX_TURNS + 1, layout.NODE)
        self._table = np.zeros(TABLE_ENTRIES, layout.ENTRY)
        self._game, self._position, self._root = self._games[0], self._positions[0], self._nodes[0]
        self._game["weights"] = weights
        self._terrain: object = None
        self._loads = 0

    def load(self, rules: Rules, board: Board) -> None:
        """Start afresh on a board that `fits`."""
        game, position = self._game, self._position
        if self._terrain != (rules, board.hazards):
            self._load_terrain(rules, board)
        game["snakes"], game["evaluated"], game["history"] = len(board.snakes), 0, 0
        for number, snake in enumerate(board.snakes):
            trail = [_index(cell) for cell in reversed(snake.body)]
            game["trails"][number, MAX_LENGTH + 1 - len(trail) : MAX_LENGTH + 1] = trail
            position["health"][number], position["length"][number] = snake.health, len(trail)
        position["blocked"], position["food"] = _rows(board.blocked()), _rows(board.food)
        position["now"], position["rivals"] = MAX_LENGTH, len(board.snakes) - 1
        # A new key for each root makes the old entries strangers, without clearing the table.
        self._loads += 1
        position["key"] = self._loads * KEY_STRIDE % 2**64

    def deepen(self, turns: int, steps: int = STEPS_PER_SLICE) -> Iterator[None]:
        """Search the loaded board so many turns ahead, with a pause after each slice of steps."""
        root = self._root
        root["depth"], root["tried"] = PLIES_PER_TURN * turns, layout.UNOPENED
        root["alpha"], root["beta"], self._game["ply"] = -WIN, WIN, 0
        while not kernel.resume(self._games, self._positions, self._nodes, self._table, steps):
            yield

    def value_at(self, turns: int) -> int:
        """`deepen` without a pause."""
        for _ in self.deepen(turns):
            pass
        return self.value

    @property
    def value(self) -> int:
        """Of the best move that this depth has finished with."""
        return int(self._root["value"])

    @property
    def move(self) -> Move | None:
        """The best move at this depth so far. The last depth's best is the first to be tried."""
        return MOVES[self._root["best"]] if self._root["tried"] > 0 else None

    @property
    def evaluated(self) -> int:
        return int(self._game["evaluated"])

    def terms(self) -> tuple[int, NDArray[np.float32]]:
        """Which situation's weights judge the loaded board, and what they multiply."""
        self.value_at(0)
        crowding = self._game["crowding"]
        terms = np.outer([1 - crowding, crowding], self._game["features"]).astype(np.float32)
        return int(self._game["situation"]), terms

    def _load_terrain(self, rules: Rules, board: Board) -> None:
        game, self._terrain = self._game, (rules, dict(board.hazards))
        game["cols"], game["rows"], game["neighbours"] = rules.cols, rules.rows, _neighbours(rules)
        game["wrap"], game["constrictor"] = rules.wrap, rules.constrictor
        costs = {
            cell: max(-FULL_HEALTH, min(FULL_HEALTH, 1 + layers * rules.hazard_damage))
            for cell, layers in board.hazards.items()
        }
        game["cost"] = 1
        game["cost"][[_index(cell) for cell in costs]] = list(costs.values())
        floor = [cell for cell in rules.cells() if costs.get(cell, 1) < FULL_HEALTH]
        game["floor"] = _rows(floor)
        game["hazards"] = _rows(cell for cell, cost in costs.items() if cost > 1)
        game["step_cost"] = sum(max(1, costs.get(cell, 1)) for cell in floor) / max(1, len(floor))


def _index(cell: Cell) -> int:
    return cell[1] * WIDE + cell[0]


def _rows(cells: Iterable[Cell]) -> list[int]:
    rows = [0] * WIDE
    for col, row in cells:
        rows[row] |= 1 << col
    return rows


@lru_cache(maxsize=16)
def _neighbours(rules: Rules) -> NDArray[np.int16]:
    table = np.full((layout.CELLS, len(MOVES)), layout.NOWHERE, np.int16)
    for cell in rules.cells():
        for move, near in rules.exits(cell):
            table[_index(cell), MOVES.index(move)] = _index(near)
    return table
