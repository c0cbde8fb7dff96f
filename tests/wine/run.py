"""The Linux side of `scripts/wine`: runs Windows commands on a display of their own."""

import subprocess
import sys

from screenbot.desktop.programs.private_display import private_display

PYTHON = r".venv\Scripts\python.exe"
USUAL = [
    [r"scripts\setup", "dev"],
    [PYTHON, "-m", "tests.wine.referee", "snake", "30"],
    [PYTHON, "-m", "tests.wine.referee", "tetris", "40"],
]


def main():
    with private_display(hidden=True):
        try:
            for command in [sys.argv[1:]] if sys.argv[1:] else USUAL:
                # Under Wine, Python cannot start with a closed or odd standard input.
                if code := subprocess.run(["wine", "cmd", "/c", *command], input=b"").returncode:
                    return code
        finally:
            subprocess.run(["wineserver", "--kill"])  # that of this prefix alone
    return 0


if __name__ == "__main__":
    sys.exit(main())
