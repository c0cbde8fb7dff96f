"""The command line. Commands import their work inside the call, so that --help is quick."""

import sys

from screenbot.errors import ScreenbotError


def main() -> None:
    from screenbot.cli.app import app

    try:
        app()
    except ScreenbotError as error:
        print(f"screenbot: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
