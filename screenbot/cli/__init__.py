"""The command line. Commands import their work inside the call, so that --help is quick."""

import io
import sys
from typing import NoReturn

from screenbot.cli.output import say
from screenbot.core.errors import ScreenbotError


def main() -> None:
    from screenbot.cli.app import app

    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows has a narrow code page
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except ScreenbotError as error:
        _fail(str(error), error.exit_code)
    except ImportError as error:
        _fail(f"A library cannot be loaded: {error}. `screenbot doctor` says how to mend it.")
    except OSError as error:  # such as a name too long, or a full disk behind standard output
        place = f" ({error.filename})" if error.filename else ""
        _fail(f"{error.strerror or error}{place}. Mend that, and try again.")


def _fail(message: str, exit_code: int = 1) -> NoReturn:
    say(f"screenbot: {message}")
    sys.exit(exit_code)
