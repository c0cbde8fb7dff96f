"""`screenbot bench snake`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from screenbot.cli.options import Json
from screenbot.cli.snake import options as snake
from screenbot.core.errors import BadInput

MOST_GAMES = 1_000_000


def bench_snake(
    solver: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=f"{snake.SOLVER_NAMES}. Repeat it, or use commas, to compare several; "
            "`all` is the whole ladder.  [default: best]",
        ),
    ] = None,
    grid: snake.Grid = "10x10",
    games: Annotated[int, typer.Option(metavar="N", help="Games for each solver.")] = 100,
    seed: snake.Seed = 0,
    wrap: snake.Wrap = False,
    growth: snake.Growth = 1,
    foods: snake.Foods = 1,
    tail: snake.TailRule = snake.Tail.KILLS,
    start_length: snake.StartLength = 1,
    obstacles: snake.Obstacles = 0,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Processes.  [default: one a core]")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Draw length against steps.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the plot if it exists.")] = False,
    as_json: Json = False,
) -> None:
    """Play seeded games of Snake, and compare solvers on them."""
    from screenbot.snake.benchmark import Report, describe, print_reports
    from screenbot.snake.solvers.ladder import warm_up
    from screenbot.storage.files import check_writable, write_atomically

    setup = snake.setup_of(grid, wrap, growth, foods, tail, start_length, obstacles)
    if not 1 <= games <= MOST_GAMES:
        raise BadInput(f"--games {games} is out of range. Give 1 to {MOST_GAMES:,}.")
    if plot:
        if plot.suffix.lower() != ".svg":
            raise BadInput(
                f"The plot is an SVG picture, and {plot} is not named so. End it in .svg."
            )
        check_writable(plot, overwrite=force)
    names = _names(solver or ["best"])
    for name in names:
        warm_up(name)
    reports = [Report.play(name, setup, range(seed, seed + games), jobs) for name in names]
    if as_json:
        figures = [report.as_json() for report in reports]
        print(json.dumps(figures if len(figures) > 1 else figures[0]))
    else:
        print_reports(reports)
    if plot:
        from screenbot.snake.plot import chart

        picture = chart(describe(setup), {report.solver: report.curve() for report in reports})
        write_atomically(plot, [picture])


def _names(given: list[str]) -> list[str]:
    from screenbot.snake.solvers.ladder import SOLVERS

    words = (word.strip() for text in given for word in text.split(","))
    return list(dict.fromkeys(n for word in words for n in (SOLVERS if word == "all" else [word])))
