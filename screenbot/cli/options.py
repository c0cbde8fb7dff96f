"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, to stdout.")]
Region = Annotated[
    str | None,
    typer.Option(metavar="L,T,W,H", help="The box of the playable cells, in screen pixels."),
]
GridSize = Annotated[str | None, typer.Option(metavar="CxR", help="Columns x rows.")]
Keys = Annotated[
    str | None,
    typer.Option(metavar="ACTION=KEY,...", help="Every action that the game has, and its key."),
]
GameKind = Annotated[
    str | None, typer.Option(metavar="KIND", help="snake, tetris, versus or module:NAME.")
]
ProfileName = Annotated[
    str | None,
    typer.Option(metavar="FILE_OR_NAME", help="A saved calibration, or a preset to start from."),
]
RestartKeys = Annotated[
    str | None,
    typer.Option(metavar="KEY,...", help="The keys that start the next game, after any click=X,Y."),
]
Goal = Annotated[
    str, typer.Option(metavar="NAME", help="survive, or in Tetris sprint, score or dig.")
]
Solver = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A solver, or module:name. By default, the goal's best."),
]
Score = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Stop once one life has scored this much.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]
Reviews = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where the pictures of a review go. Default: your cache."),
]
