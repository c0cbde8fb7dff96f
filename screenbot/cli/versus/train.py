"""`screenbot train versus`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from screenbot.cli.options import Force
from screenbot.cli.versus import options as versus
from screenbot.core.errors import BadInput


def train_versus(
    output: Annotated[
        Path, typer.Option(metavar="FILE.json", help="Play with it by --solver FILE.json.")
    ] = Path("versus-weights.json"),
    start: Annotated[
        Path | None,
        typer.Option(metavar="FILE.json", help="The first weights.  [default: those of best]"),
    ] = None,
    rounds: Annotated[int, typer.Option(metavar="N", help="Times to play, then fit.")] = 2,
    games: Annotated[int, typer.Option(metavar="N", help="Games in each round.")] = 500,
    seed: versus.Seed = 0,
    jobs: versus.Jobs = None,
    force: Force = False,
) -> None:
    """Tune the evaluation of `best` by self-play."""
    from screenbot.storage.files import check_writable, write_atomically
    from screenbot.versus.engine.weights import load_weights, weights_text
    from screenbot.versus.solvers.ladder import warm_up
    from screenbot.versus.tuning import tune

    if rounds < 1 or games < 1:
        raise BadInput("There would be nothing to learn from. Give --rounds and --games above 0.")
    if output.suffix != ".json":
        raise BadInput(f"--solver would not take {output} for weights. End its name in .json.")
    check_writable(output, overwrite=force)
    first = load_weights(start)
    warm_up()
    for weights, positions in tune(first, rounds=rounds, games=games, seed=seed, jobs=jobs):
        write_atomically(output, [weights_text(weights).encode()])
        print(f"Fitted to {positions:,} positions, and saved as {output}.", file=sys.stderr)
