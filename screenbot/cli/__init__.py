"""The command line. Commands import their work inside the call, so that --help is quick."""

import os
import sys

from screenbot.errors import ScreenbotError


def main() -> None:
    from screenbot.cli.app import app

    try:
        app()
    except ScreenbotError as error:
        print(f"screenbot: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    except OSError as error:  # such as a name too long, or a full disk behind standard output
        place = f" ({os.fsdecode(error.filename)})" if error.filename else ""
        print(
            f"screenbot: {error.strerror or error}{place}. Mend that, and try again.",
            file=sys.stderr,
        )
        sys.exit(1)
