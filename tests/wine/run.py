"""The Linux side of `scripts/wine`: runs Windows commands on a display of their own."""

import signal
import subprocess
import sys

from screenbot.desktop.programs.private_display import private_display

PYTHON = r".venv\Scripts\python.exe"
USUAL = [
    [r"scripts\setup", "dev"],
    [PYTHON, "-m", "tests.wine.referee", "snake", "30"],
    [PYTHON, "-m", "tests.wine.referee", "tetris", "40"],
]


def run(command):
    """Under Wine, Python cannot start unless its standard streams are pipes or a terminal."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", "cmd", "/c", *command], **pipes) as process:
        process.stdin.close()
        for line in process.stdout:
            print(line.decode(errors="replace").rstrip(), flush=True)
    return process.returncode


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that Wine is ended too
    with private_display(hidden=True):
        try:
            for command in [sys.argv[1:]] if sys.argv[1:] else USUAL:
                if code := run(command):
                    return code
        finally:
            subprocess.run(["wineserver", "--kill"])  # that of this prefix alone
    return 0


if __name__ == "__main__":
    sys.exit(main())
