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
