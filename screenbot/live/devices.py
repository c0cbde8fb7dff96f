"""The real desktop, as the loop's devices."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from screenbot.core.devices import Guard
from screenbot.core.geometry import Box
from screenbot.core.timing import SystemClock
from screenbot.desktop.checks import quick_checks
from screenbot.desktop.session import open_desktop
from screenbot.loop.player import Devices


class _DryGuard:
    """Nothing is typed, so a person can keep the focus in the terminal and watch the plans."""

    def __init__(self, guard: Guard) -> None:
        self.focused_window, self.stop_requested = guard.focused_window, guard.stop_requested

    def obstacle(self, board: Box) -> str | None:
        return None


@contextmanager
def real_devices(*, dry_run: bool) -> Iterator[Devices]:
    with open_desktop(dry_run=dry_run) as desktop, ThreadPoolExecutor(1) as worker:
        quick_checks(desktop)
        guard = _DryGuard(desktop.guard) if dry_run else desktop.guard
        yield Devices(
            desktop.screen, desktop.keyboard, guard, SystemClock(), worker, desktop.person
        )
