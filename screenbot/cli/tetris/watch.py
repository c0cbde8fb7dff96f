"""screenbot watch tetris"""

from typing import Annotated

import typer

from screenbot.cli.tetris import options as tetris
from screenbot.core.geometry import parse_grid


def watch_tetris(
    solver: Annotated[str | None, typer.Option(metavar="NAME", help=tetris.SOLVER_HELP)] = None,
    rules: tetris.RuleSet = "guideline",
    goal: tetris.Goal = "survive",
    level: tetris.Level = None,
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
    from screenbot.core.goals import solver_for
    from screenbot.simulation.watch import watch
    from screenbot.tetris.setting import Setting, check_range
    from screenbot.tetris.show import TetrisShow
    from screenbot.tetris.solvers.ladder import GOALS, SOLVERS, make_solver

    solver, size = solver_for(goal, GOALS, "tetris", solver), parse_grid(grid)
    setting = Setting(rules, size, max_pieces, hold, previews, bag, garbage, goal == "dig", level)
    check_range("--seed", seed, 0)
    make_solver(solver)
    watch(
        lambda game: TetrisShow(setting, (seed, game)),
        SOLVERS,
        solver=solver,
        speed=speed,
        seconds=seconds,
    )
