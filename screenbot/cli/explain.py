"""`screenbot explain`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from screenbot.cli import options
from screenbot.cli.output import say


def explain(
    recording: Annotated[Path, Argument(metavar="RECORDING", help="From --record, or of a loss.")],
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Default: the recording's name, with .html, here.")
    ] = None,
    game: Annotated[
        str | None, Option(metavar="MODULE:NAME", help="Loads a game of your own.")
    ] = None,
    force: options.Force = False,
) -> None:
    """Write one HTML page that shows what the bot saw, planned and sent."""
    from screenbot.games import chosen_game
    from screenbot.playback.sources import existing
    from screenbot.report.page import page_for
    from screenbot.report.timeline import timeline
    from screenbot.storage.files import check_writable, write_atomically

    folder = existing(recording)
    path = output or Path(f"{folder.resolve().name}.html")
    check_writable(path, overwrite=force)
    if game is not None:
        chosen_game(game)
    data = timeline(folder)
    write_atomically(path, [page_for(data).encode()])
    for end in filter(lambda end: end["cause"], data["ends"]):
        say(f"Lost with a score of {end['score']}. Cause: {end['cause']}.")
    say(f"The page is in {path}")
