"""Helper programs and their scratch folders, none of which outlives us."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO

import psutil

from screenbot.core.errors import ScreenbotError
from screenbot.desktop.environment import child_environment
from screenbot.desktop.programs.watchdog import Chore, Watchdog
from screenbot.desktop.window_system import WindowSystem

GRACE_SECONDS = 3
POLL_SECONDS = 0.03


@contextmanager
def running(
    command: Sequence[str], watchdog: Watchdog, stdout: int | IO[bytes] = subprocess.DEVNULL
) -> Iterator["subprocess.Popen[bytes]"]:
    try:
        process = subprocess.Popen(
            command,
            env=child_environment(),
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C must not close it before we have let go of the keys
        )
    except OSError as failure:
        raise ScreenbotError(f"Cannot start {command[0]}: {failure.strerror}.") from failure
    with process:
        watchdog.note(Chore.END_PROCESS, str(process.pid))
        try:
            yield process
        finally:
            if process.poll() is None:
                end_process_tree(process.pid)
            watchdog.forget(Chore.END_PROCESS, str(process.pid))


def scratch_folder(watchdog: Watchdog) -> AbstractContextManager[Path]:
    return removed_afterwards(Path(tempfile.mkdtemp(prefix="screenbot-")), watchdog)


@contextmanager
def removed_afterwards(folder: Path, watchdog: Watchdog) -> Iterator[Path]:
    watchdog.note(Chore.REMOVE_FOLDER, str(folder))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        watchdog.forget(Chore.REMOVE_FOLDER, str(folder))


def _process_tree(pid: int) -> list[psutil.Process]:
    try:
        top = psutil.Process(pid)
        return [top, *top.children(recursive=True)]
    except psutil.Error:
        return []


def end_process_tree(pid: int) -> None:
    tree = _process_tree(pid)
    for process in tree:
        with suppress(psutil.Error):
            process.terminate()
    if not wait_until(lambda: not any(map(_is_alive, tree)), GRACE_SECONDS):
        for process in tree:
            with suppress(psutil.Error):
                process.kill()


def focus_process(
    process: "subprocess.Popen[bytes]", windows: WindowSystem, seconds: float
) -> bool:
    """Wait for its window, and give that the keyboard focus. Gives up early if the process ends."""

    def has_focus() -> bool:
        pids = {member.pid for member in _process_tree(process.pid)}
        windows.activate(pids)
        focused = windows.focused()
        return focused is not None and focused.pid in pids

    return wait_until(lambda: process.poll() is not None or has_focus(), seconds) and has_focus()


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
