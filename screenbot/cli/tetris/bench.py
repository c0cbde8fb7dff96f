"""screenbot bench tetris"""

import json
from typing import Annotated, Any

import typer

from screenbot.cli.options import Json
from screenbot.cli.tetris import options as tetris
from screenbot.core.geometry import parse_grid

HEADINGS = (
    "solver", "top-outs", "reached cap", "mean lines", "keys/line",
    "placements/s", "p99 ms",
)  # fmt: skip


def bench_tetris(
    solver: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME,...", help=f"The goal's, all, or: {tetris.SOLVER_HELP}"),
    ] = None,
    rules: tetris.RuleSet = "guideline",
    goal: tetris.Goal = "survive",
    level: tetris.Level = None,
    grid: tetris.Grid = "10x20",
    games: Annotated[int, typer.Option(help="How many games each solver plays.")] = 10,
    seed: tetris.Seed = 0,
    max_pieces: Annotated[
        int | None,
        typer.Option(help="The cap on a game. By default 5,000, or 10 million for classic."),
    ] = None,
    hold: tetris.Hold = None,
    previews: tetris.Previews = None,
    bag: tetris.Bag = None,
    garbage: tetris.Garbage = None,
    move_ms: tetris.MoveMs = None,
    jobs: tetris.Jobs = None,
    as_json: Json = False,
) -> None:
    """Play seeded games of Tetris. Every solver gets the same pieces."""
    from screenbot.core.goals import solver_for
    from screenbot.simulation.bench import print_table
    from screenbot.tetris.setting import Setting
    from screenbot.tetris.simulation import bench
    from screenbot.tetris.solvers.ladder import GOALS, SOLVERS, make_solver

    strongest, size = solver_for(goal, GOALS, "tetris"), parse_grid(grid)
    setting = Setting(rules, size, max_pieces, hold, previews, bag, garbage, goal == "dig", level)
    words = [word.strip() for word in ",".join(solver or [strongest]).split(",")]
    names = [name for word in words for name in (SOLVERS if word == "all" else [word])]
    for name in names:  # a misspelt last name must not wait for the games of the first
        make_solver(name)
    reports = [bench(setting, name, games, seed, move_ms, jobs) for name in names]
    if as_json:
        print(json.dumps(reports[0] if len(reports) == 1 else reports))
    else:
        title = f"Tetris, {rules} {grid}: {games:,} games of at most {setting.cap:,} pieces"
        measure = _measure(reports[0])[0]
        print_table(title, (*HEADINGS[:4], measure, *HEADINGS[4:]), map(_row, reports))


def _measure(report: dict[str, Any]) -> tuple[str, str]:
    """The heading and the figure for what these games are played for."""
    from screenbot.simulation.bench import Mean

    for name in ["pieces"] * ("goal" in report) + ["points"] * ("level" in report):
        return f"mean {name}", Mean(report[f"mean_{name}"], report[f"{name}_error"]).text()
    return "attack/piece", f"{report['attack_per_piece']:.3f}"


def _row(report: dict[str, Any]) -> list[object]:
    from screenbot.simulation.bench import Mean

    return [
        report["solver"],
        report["top_outs"],
        report["reached_cap"],
        Mean(report["mean_lines"], report["lines_error"]).text(),
        _measure(report)[1],
        f"{report['keys_per_line']:.2f}" if report["keys_per_line"] else "-",
        f"{report['placements_per_s']:,.0f}",
        report["decision_ms"]["p99"] if report["decision_ms"] else "-",
    ]
