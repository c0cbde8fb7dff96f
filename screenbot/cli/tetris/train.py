"""screenbot train tetris"""

import json
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from screenbot.cli.options import Json
from screenbot.cli.output import say
from screenbot.cli.tetris import options as tetris
from screenbot.core.geometry import parse_grid
from screenbot.core.quoting import quoted


class Usual(NamedTuple):
    rules: str
    grid: str
    games: int
    max_pieces: int


FOR_SURVIVAL = Usual("classic", "10x8", 10, 100_000)  # low, so that games end and can be compared
FOR_STYLE = Usual("guideline", "10x20", 1, 500)
USUAL = {
    "attack": FOR_STYLE,
    "sprint": FOR_STYLE,
    "dig": Usual("guideline", "10x20", 3, 500),
    "tetrises": Usual("console", "10x20", 4, 1000),
}


def train_tetris(
    solver: Annotated[
        str, typer.Option(metavar="NAME", help="A built-in solver, or NAME=FILE, to start from.")
    ] = "dt10",
    from_zero: Annotated[
        bool, typer.Option("--from-zero", help="Keep the solver's features, but not its weights.")
    ] = False,
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="Saved after each generation, and resumed from.")
    ] = Path("tetris-weights.json"),
    generations: Annotated[int, typer.Option(help="In all, counting those already done.")] = 20,
    population: Annotated[int, typer.Option(help="Sets of weights in a generation.")] = 40,
    games: Annotated[
        int | None, typer.Option(help="For each set. By default, as suits the solver.")
    ] = None,
    rules: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="By default, those that the solver is for."),
    ] = None,
    grid: Annotated[
        str | None,
        typer.Option(metavar="CxR", help="By default 10x8, or 10x20 for aims besides survival."),
    ] = None,
    max_pieces: Annotated[
        int | None, typer.Option(help="By default 100,000, or 500 to 1,000 on 10x20.")
    ] = None,
    seed: tetris.Seed = 0,
    hold: tetris.Hold = None,
    previews: tetris.Previews = None,
    bag: tetris.Bag = None,
    garbage: tetris.Garbage = None,
    jobs: tetris.Jobs = None,
    force: Annotated[bool, typer.Option("--force", help="Start afresh over the output.")] = False,
    as_json: Json = False,
) -> None:
    """Tune a Tetris solver's weights. Run the same command again to resume."""
    from screenbot.storage.files import check_writable, write_atomically
    from screenbot.tetris.setting import Setting, check_range
    from screenbot.tetris.solvers.ladder import resolve
    from screenbot.tetris.training import Plan, Progress, next_generation

    check_range("--generations", generations, 1)
    kind, start = resolve(solver)
    usual = USUAL.get(kind, FOR_SURVIVAL)
    cap = usual.max_pieces if max_pieces is None else max_pieces
    size = parse_grid(grid or usual.grid)
    setting = Setting(rules or usual.rules, size, cap, hold, previews, bag, garbage, kind == "dig")
    games = usual.games if games is None else games
    plan = Plan(kind, start, from_zero, setting, population, games, seed)
    check_writable(output, overwrite=True)
    if output.exists() and not force:
        progress = Progress.resumed(plan, output)
        say(f"Resuming {output} after generation {len(progress.scores)}.")
    else:
        progress = Progress.first(plan)
    while len(progress.scores) < generations:
        progress = next_generation(plan, progress, jobs)
        write_atomically(output, [json.dumps(progress.as_json(plan), indent=2).encode(), b"\n"])
        done = f"{len(progress.scores)} of {generations}"
        say(f"Generation {done}: {progress.scores[-1]:,.3f} {plan.measure}")
    if as_json:
        report = {"output": str(output), "weights": progress.weights, "scores": progress.scores}
        print(json.dumps(report))
    else:
        print(f"Saved {output}. Play it with: --solver {quoted(f'{kind}={output}')}")
