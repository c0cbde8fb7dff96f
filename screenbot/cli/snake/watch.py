"""`screenbot watch snake`"""

from typing import Annotated

import typer

from screenbot.cli.snake import options as snake

HUMAN_SPEED, SOLVER_SPEED = 8.0, 30.0


def watch_snake(
    solver: Annotated[
        str, typer.Option(metavar="NAME", help=f"human (arrows or WASD), {snake.SOLVER_NAMES}.")
    ] = "best",
    grid: snake.Grid = "20x16",
    seed: snake.Seed = 0,
    wrap: snake.Wrap = False,
    growth: snake.Growth = 1,
    foods: snake.Foods = 1,
    tail: snake.TailRule = snake.Tail.KILLS,
    start_length: snake.StartLength = 1,
    obstacles: snake.Obstacles = 0,
    speed: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            help=f"Steps a second.  [default: {SOLVER_SPEED:g}, or {HUMAN_SPEED:g} for human]",
        ),
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="N", help="Quit after this long.")
    ] = None,
) -> None:
    """Show a game of Snake. Keys switch the solver and the speed while it runs."""
    from screenbot.simulation.watch import watch
    from screenbot.snake.show import HUMAN, SnakeShow
    from screenbot.snake.solvers.ladder import SOLVERS, warm_up

    setup = snake.setup_of(grid, wrap, growth, foods, tail, start_length, obstacles)
    if solver != HUMAN:
        warm_up(solver)
    if speed is None:
        speed = HUMAN_SPEED if solver == HUMAN else SOLVER_SPEED
    watch(
        lambda game: SnakeShow(setup, seed + game),
        [HUMAN, *SOLVERS],
        solver=solver,
        speed=speed,
        seconds=seconds,
    )
