"""Options that several commands share, and their parsers."""

import math
import re
from typing import Annotated

import typer

from screenbot.errors import BadInput
from screenbot.geometry import Box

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
GameKind = Annotated[str | None, typer.Option(metavar="KIND", help="snake, tetris or versus.")]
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
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]


def parse_grid(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,6})\s*[xX\u00d7]\s*(\d{1,6})\s*", text)
    if not match:
        raise BadInput(f"--grid {text!r} is not columns x rows. Write it like 10x20.")
    return int(match[1]), int(match[2])


def parse_region(text: str) -> Box:
    cure = "Give left, top, width and height in pixels, like 368,104,544,480."
    try:
        left, top, width, height = numbers = [float(part) for part in text.split(",")]
    except ValueError:
        raise BadInput(f"--region {text!r} is not four numbers. {cure}") from None
    if not all(map(math.isfinite, numbers)) or width < 1 or height < 1:
        raise BadInput(f"--region {text!r} has no area. {cure}")
    return Box(left, top, width, height)
