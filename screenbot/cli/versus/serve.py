"""`screenbot serve`"""

from typing import Annotated

import typer

from screenbot.cli.versus import options as versus


def serve(
    host: Annotated[
        str, typer.Option(metavar="H", help="0.0.0.0 lets other machines connect.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="P", help="0 picks a free one.")] = 8000,
    solver: versus.Solver = "best",
) -> None:
    """Be a Battlesnake: answer the official HTTP API until Ctrl-C."""
    from screenbot.versus.battlesnake import server

    server.serve(host, port, solver)
