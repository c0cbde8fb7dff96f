"""`screenbot watch versus`"""

from typing import Annotated

import typer

from screenbot.cli.versus import options as versus


def watch_versus(
    solver: versus.Solver = "best",
    against: versus.Against = None,
    seed: versus.Seed = 0,
    move_ms: versus.MoveMs = 10,
    mode: versus.GameMode = "standard",
    grid: versus.Grid = "11x11",
    speed: Annotated[float, typer.Option(metavar="N", help="Turns a second.")] = 8,
    seconds: Annotated[
        float | None, typer.Option(metavar="N", help="Quit after this long.")
    ] = None,
) -> None:
    """Show a game against other snakes. Keys switch our solver and the speed while it runs."""
    from screenbot.simulation.watch import watch
    from screenbot.versus.show import VersusShow
    from screenbot.versus.solvers.ladder import SOLVERS, warm_up
    from screenbot.versus.tournament import Budget

    setup, names = versus.line_up(solver, against, mode, grid)
    budget = Budget(move_ms)
    for name in dict.fromkeys(names):
        warm_up(name)
    watch(
        lambda game: VersusShow(setup, names, budget, f"{seed}/{game}"),
        [name for name in SOLVERS if name != "minimax" or setup.snakes <= 2],
        solver=solver,
        speed=speed,
        seconds=seconds,
    )
