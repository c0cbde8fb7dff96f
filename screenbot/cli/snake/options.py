"""The options that set up a simulated game of Snake."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from screenbot.core.geometry import parse_grid

if TYPE_CHECKING:
    from screenbot.snake.simulation import Setup


class Tail(StrEnum):
    KILLS = "kills"
    FOLLOWS = "follows"


SOLVER_NAMES = (
    "random, random-safe, greedy, direct, gap, bfs, astar, safe, sweep, shortcut, learned, best, "
    "learned=FILE or module:name"
)
Grid = Annotated[str, typer.Option(metavar="CxR", help="Columns x rows.")]
Seed = Annotated[int, typer.Option(metavar="S", help="The first game's seed. Later ones count up.")]
Wrap = Annotated[bool, typer.Option("--wrap", help="Opposite edges are joined.")]
Growth = Annotated[int, typer.Option(metavar="N", help="The cells that a meal adds.")]
Foods = Annotated[int, typer.Option(metavar="N", help="Foods on the board at a time.")]
TailRule = Annotated[Tail, typer.Option(help="What entering the cell that the tail leaves does.")]
StartLength = Annotated[int, typer.Option(metavar="N", help="The snake's length at the start.")]
Obstacles = Annotated[int, typer.Option(metavar="N", help="Walls on random cells.")]


def setup_of(
    grid: str, wrap: bool, growth: int, foods: int, tail: Tail, start_length: int, obstacles: int
) -> "Setup":
    from screenbot.snake.rules import Rules
    from screenbot.snake.simulation import Setup

    rules = Rules(*parse_grid(grid), wrap, growth, tail is Tail.FOLLOWS)
    return Setup(rules, foods, start_length, obstacles)
