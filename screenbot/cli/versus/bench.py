"""`screenbot bench versus`"""

import json
from typing import Annotated

import typer

from screenbot.cli.options import Json
from screenbot.cli.versus import options as versus


def bench_versus(
    solver: versus.Solver = "best",
    against: versus.Against = None,
    games: Annotated[int, typer.Option(metavar="N", help="Games to play.")] = 20,
    seed: versus.Seed = 0,
    move_ms: versus.MoveMs = 20,
    depth: Annotated[
        int | None,
        typer.Option(metavar="N", help="Search N turns ahead, without a clock: repeats exactly."),
    ] = None,
    mode: versus.GameMode = "standard",
    grid: versus.Grid = "11x11",
    jobs: versus.Jobs = None,
    as_json: Json = False,
) -> None:
    """Play seeded games against other snakes, and report the win rate."""
    from screenbot.versus.tournament import Budget, print_figures, tournament

    setup, names = versus.line_up(solver, against, mode, grid)
    figures = tournament(setup, names, Budget(move_ms, depth), games=games, seed=seed, jobs=jobs)
    if as_json:
        print(json.dumps(figures))
    else:
        print_figures(figures)
