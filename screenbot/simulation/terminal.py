"""Keys typed in the terminal, read without waiting, on POSIX and on Windows."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

ANSI_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
WINDOWS_ARROWS = {"H": "up", "P": "down", "M": "right", "K": "left"}
KEY = re.compile(r"\x1b[\[O][0-9;]*(?P<ansi>.)|[\x00\xe0](?P<windows>.)|.", re.DOTALL)


def key_names(typed: str) -> list[str]:
    """Arrows and `esc` by name, and characters as they are. Other special keys are left out."""
    names = []
    for key in KEY.finditer(typed):
        if key["ansi"] or key["windows"]:
            names.append(ANSI_ARROWS.get(key["ansi"]) or WINDOWS_ARROWS.get(key["windows"]))
        else:
            names.append("esc" if key[0] == "\x1b" else key[0])
    return [name for name in names if name]


if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def key_reader() -> Iterator[Callable[[], list[str]]]:
        """Gives a function that returns the keys typed since its last call."""

        def read() -> list[str]:
            typed = ""
            while msvcrt.kbhit():
                typed += msvcrt.getwch()
                if typed[-1] in "\x00\xe0":
                    typed += msvcrt.getwch()
            return key_names(typed)

        yield read

else:
    import select
    import termios
    import tty

    @contextmanager
    def key_reader() -> Iterator[Callable[[], list[str]]]:
        """Gives a function that returns the keys typed since its last call."""
        stdin = sys.stdin.fileno()

        def read() -> list[str]:
            if not select.select([stdin], [], [], 0)[0]:
                return []
            typed = os.read(stdin, 1024)
            return key_names(typed.decode(errors="ignore")) if typed else ["esc"]  # hung up

        settings = termios.tcgetattr(stdin)
        tty.setcbreak(stdin)
        try:
            yield read
        finally:
            termios.tcsetattr(stdin, termios.TCSAFLUSH, settings)
