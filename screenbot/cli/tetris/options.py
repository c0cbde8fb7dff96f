"""The options that `bench tetris`, `watch tetris` and `train tetris` share."""

from typing import Annotated

import typer

SOLVER_HELP = (
    "holes, low, pillars, dellacherie, bcts, dt10, dt20, best, sprint, attack, tetrises, dig or "
    "score; NAME=FILE for trained weights; or your own as module:name."
)

RuleSet = Annotated[
    str, typer.Option("--rules", metavar="NAME", help="classic, guideline or console.")
]
Grid = Annotated[str, typer.Option(metavar="CxR", help="4 to 16 columns x 4 to 40 rows.")]
Seed = Annotated[int, typer.Option(help="The same seed deals the same pieces.")]
Hold = Annotated[
    bool | None, typer.Option("--hold/--no-hold", help="By default, as the rules have it.")
]
Previews = Annotated[
    int | None, typer.Option(help="Pieces shown ahead, 0 to 6. By default, as the rules have it.")
]
Bag = Annotated[
    bool | None,
    typer.Option("--bag/--uniform", help="How pieces are dealt. By default, as the rules have it."),
]
Garbage = Annotated[
    int | None, typer.Option(metavar="N", help="Push in a row with one gap every N pieces.")
]
MoveMs = Annotated[float | None, typer.Option(help="The time that one choice may take.")]
Jobs = Annotated[int | None, typer.Option(help="Processes. By default, one a core.")]
Goal = Annotated[
    str,
    typer.Option(metavar="NAME", help="survive, sprint, score, or dig through 100 rows."),
]
Level = Annotated[
    int | None, typer.Option(help="The first level under console rules, 0 to 28. By default 18.")
]
