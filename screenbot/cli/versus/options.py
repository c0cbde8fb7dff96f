"""Options that `bench versus`, `watch versus` and `serve` share."""

from typing import TYPE_CHECKING, Annotated

import typer

from screenbot.core.errors import BadInput, suggestion
from screenbot.core.geometry import parse_grid

if TYPE_CHECKING:
    from screenbot.versus.match import Setup

USUAL_RIVAL = "voronoi"

Solver = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="best, food, voronoi, minimax, paranoid, maxn, a .json file of weights for best, "
        "or your own as module:Class.",
    ),
]
Against = Annotated[
    str | None,
    typer.Option(metavar="B,C,D", help=f"The solvers of 1 to 7 rivals.  [default: {USUAL_RIVAL}]"),
]
GameMode = Annotated[
    str, typer.Option(metavar="NAME", help="standard, solo, royale, wrapped or constrictor.")
]
Grid = Annotated[str, typer.Option(metavar="CxR", help="Columns x rows, from 7 to 25 each.")]
MoveMs = Annotated[float, typer.Option(metavar="N", help="CPU time for each snake's move.")]
Seed = Annotated[int, typer.Option(metavar="S", help="Picks the seats, the food and the hazards.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Processes.  [default: one a core]")]


def line_up(solver: str, against: str | None, mode: str, grid: str) -> tuple["Setup", list[str]]:
    """The game, and the name of each snake's solver."""
    from screenbot.versus.match import Mode, Setup

    if mode not in list(Mode):
        raise BadInput(
            f"There is no mode called {mode!r}. {suggestion(mode, list(map(str, Mode)))}"
        )
    if against is None:
        against = "" if mode == Mode.SOLO else USUAL_RIVAL
    names = [solver, *filter(None, map(str.strip, against.split(",")))]
    return Setup(len(names), Mode(mode), *parse_grid(grid)), names
