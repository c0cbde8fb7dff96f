"""screenbot watch tetris"""

from typing import Annotated

import typer

from screenbot.cli import options_tetris as tetris
from screenbot.cli.options import parse_grid


def watch_tetris(
    solver: Annotated[str, typer.Option(metavar="NAME", help=tetris.SOLVER_HELP)] = "best",
    rules: tetris.RuleSet = "guideline",
    grid: tetris.Grid = "10x20",
    seed: tetris.Seed = 0,
    max_pieces: Annotated[int | None, typer.Option(help="End a game after so many.")] = None,
    hold: tetris.Hold = None,
    previews: tetris.Previews = None,
    bag: tetris.Bag = None,
    garbage: tetris.Garbage = None,
    speed: Annotated[float, typer.Option(help="Steps a second. A piece takes two.")] = 8,
    seconds: Annotated[float | None, typer.Option(help="Stop after this long.")] = None,
) -> None:
    """Show a game of Tetris. Keys switch the solver and the speed."""
    from screenbot.tetris.registry import SOLVERS, make_solver
    from screenbot.tetris.setting import Setting, check_range
    from screenbot.tetris.show import TetrisShow
    from screenbot.watch import watch

    setting = Setting(rules, parse_grid(grid), max_pieces, hold, previews, bag, garbage)
    check_range("--seed", seed, 0)
    make_solver(solver)
    watch(
        lambda game: TetrisShow(setting, (seed, game)),
        SOLVERS,
        solver=solver,
        speed=speed,
        seconds=seconds,
    )
