"""`screenbot profiles`."""

import json as json_text
from pathlib import Path

from screenbot.cli import options
from screenbot.cli.output import say
from screenbot.core.errors import BadInput


def profiles(json: options.Json = False) -> None:
    """List the profiles and presets that --profile knows by name."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from screenbot.storage.profiles import named_profiles, user_folder

    rows = [_described(name, path) for name, path in sorted(named_profiles().items())]
    if json:
        print(json_text.dumps(rows))
        return
    columns = ("name", "game", "board", "description")
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(row[column] or "-") for column in columns))
    Console().print(table)
    say(f"\nOne with no board is a preset: play calibrates it. Yours go in {user_folder()}")


def _described(name: str, path: Path) -> dict[str, str | None]:
    from screenbot.storage.profiles import load_profile

    row = {"name": name, "game": None, "board": None, "path": str(path)}
    try:
        profile = load_profile(path)
    except BadInput as error:
        return row | {"description": str(error)}
    board = f"{profile.board.columns}x{profile.board.rows}" if profile.board else None
    return row | {"game": profile.game, "board": board, "description": profile.description}
