"""A second process that tidies up if this one dies with no chance to, as under `kill -9`.

It is told of each chore as it arises and as it lapses, one line each. The system closes the pipe
however we end, and the watchdog then does the chores that are left. It also releases the keys
if we are stopped, which we cannot catch either.
"""

import io
import json
import os
import select
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from functools import cache
from typing import IO, TYPE_CHECKING

from screenbot.desktop.environment import python_command

if TYPE_CHECKING:
    from screenbot.desktop.key_sender import KeySender

PATIENCE_SECONDS = 5
POLL_SECONDS = 0.1


class Chore(StrEnum):
    RELEASE_KEY = "key"
    END_PROCESS = "process"
    REMOVE_FOLDER = "folder"


Chores = dict[tuple[Chore, str], None]
"""A set that keeps its order."""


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
    left: Chores = {}
    for line in lines:
        _update(left, line)
    return list(reversed(left))


def _update(left: Chores, line: bytes) -> None:
    due, chore, subject = json.loads(line)
    if due:
        left[Chore(chore), subject] = None
    else:
        left.pop((Chore(chore), subject), None)


def main() -> None:
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, signal.SIG_IGN)
    # Windows has no SIGSTOP.
    _do(chores_left(sys.stdin.buffer) if sys.platform == "win32" else _watch_until_the_end())


def _watch_until_the_end() -> list[tuple[Chore, str]]:
    """The chores that are left. Meanwhile, keys are released once each time the parent stops."""
    parent, pipe = os.getppid(), sys.stdin.fileno()
    left: Chores = {}
    unfinished, released = b"", False
    while True:
        keys = [entry for entry in left if entry[0] is Chore.RELEASE_KEY]
        if select.select([pipe], [], [], POLL_SECONDS if keys else None)[0]:
            if not (data := os.read(pipe, io.DEFAULT_BUFFER_SIZE)):
                return list(reversed(left))
            *lines, unfinished = (unfinished + data).split(b"\n")
            for line in lines:
                _update(left, line)
            released = False
            continue
        with suppress(Exception):  # the chores at the end matter more
            _sender()  # loaded ahead of need, since that is slow
            stopped = _is_stopped(parent)
            if stopped and not released:
                _do(keys)
            released = stopped


def _is_stopped(pid: int) -> bool:
    import psutil

    return psutil.Process(pid).status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)


@cache
def _sender() -> "KeySender":
    from screenbot.desktop.key_sender import KeySender

    return KeySender()


def _do(chores: Iterable[tuple[Chore, str]]) -> None:
    for chore, subject in chores:
        with suppress(Exception):  # one that fails must not stop the rest
            if chore is Chore.RELEASE_KEY:
                _sender().send(subject, down=False)
            elif chore is Chore.END_PROCESS:
                from screenbot.desktop.programs.processes import end_process_tree

                end_process_tree(int(subject))
            else:
                shutil.rmtree(subject, ignore_errors=True)
