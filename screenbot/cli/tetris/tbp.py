"""screenbot tbp"""

import json
import sys
from typing import Annotated

import typer

from screenbot.cli.tetris import options as tetris


def tbp(
    solver: Annotated[str, typer.Option(metavar="NAME", help=tetris.SOLVER_HELP)] = "best",
    move_ms: tetris.MoveMs = None,
) -> None:
    """Speak the Tetris Bot Protocol on standard input and output."""
    from screenbot.tetris.tbp.bot import Bot

    for reply in Bot(solver, move_ms).converse(sys.stdin.buffer):
        print(json.dumps(reply), flush=True)
