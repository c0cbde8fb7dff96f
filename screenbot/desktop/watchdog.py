"""A second process that tidies up if this one dies with no chance to, as under `kill -9`.

It is told of each chore as it arises and as it lapses, one line each. The system closes the pipe
however we end, and the watchdog then does the chores that are left.
"""

import json
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from typing import IO

from screenbot.desktop.environment import python_command

PATIENCE_SECONDS = 5


class Chore(StrEnum):
    RELEASE_KEY = "key"
    END_PROCESS = "process"
    REMOVE_FOLDER = "folder"


class Watchdog:
    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe

    def note(self, chore: Chore, subject: str) -> None:
        self._tell(True, chore, subject)

    def forget(self, chore: Chore, subject: str) -> None:
        self._tell(False, chore, subject)

    def _tell(self, due: bool, chore: Chore, subject: str) -> None:
        with suppress(OSError):  # if someone ended the watchdog, ordinary exits still tidy up
            self._pipe.write(json.dumps([due, chore, subject]).encode() + b"\n")


@contextmanager
def start_watchdog() -> Iterator[Watchdog]:
    process = subprocess.Popen(
        python_command(__name__),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,  # out of reach of signals to our process group
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # and of our console's closing
    )
    assert process.stdin
    try:
        yield Watchdog(process.stdin)
    finally:
        process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(PATIENCE_SECONDS)


def chores_left(lines: Iterable[bytes]) -> list[tuple[Chore, str]]:
    """Newest first, the order in which to undo things."""
    left: dict[tuple[Chore, str], None] = {}
    for line in lines:
        due, chore, subject = json.loads(line)
        if due:
            left[Chore(chore), subject] = None
        else:
            left.pop((Chore(chore), subject), None)
    return list(reversed(left))


def main() -> None:
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, signal.SIG_IGN)
    for chore, subject in chores_left(sys.stdin.buffer):
        with suppress(Exception):  # one that fails must not stop the rest
            _do(chore, subject)


def _do(chore: Chore, subject: str) -> None:
    if chore is Chore.RELEASE_KEY:
        from screenbot.desktop.key_sender import KeySender

        KeySender().send(subject, down=False)
    elif chore is Chore.END_PROCESS:
        from screenbot.desktop.processes import end_process_tree

        end_process_tree(int(subject))
    else:
        shutil.rmtree(subject, ignore_errors=True)
