"""Runs a session in this process: its signals, its messages and the panel."""

import gc
import math
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import FrameType

from rich.console import Console

from screenbot.core.errors import BadInput
from screenbot.core.stages import Observer
from screenbot.games import game_of
from screenbot.loop.player import Devices
from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.session import Outcome, Request, Session
from screenbot.show.narrator import Narrator
from screenbot.show.panel import live_panel
from screenbot.storage.profiles import save_profile
from screenbot.storage.recording import check_unused

STOP_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]
THREAD_SWITCH_SECONDS = 0.0005  # the panel's thread must not hold up a key


def prepare(request: Request) -> None:
    """Refuse bad input and compile the solver, before any window opens or any game starts."""
    for flag, value in (
        ("--seconds", request.seconds),
        ("--games", request.games),
        ("--pps", request.options.pieces_per_second),
    ):
        if value is not None and not 0 < value < math.inf:
            raise BadInput(f"{flag} {value:g} is out of range. Give a number above 0.")
    if request.record is not None:
        check_unused(request.record)
    game_of(request.base.game).warm_up(request.options.solver)


def run_session(
    request: Request,
    devices: Devices,
    scoreboard: Scoreboard,
    say: Callable[[str], None],
    observers: Sequence[Observer] = (),
    finished: Callable[[], bool] = lambda: False,
    *,
    with_panel: bool = True,
) -> Outcome:
    console = Console(stderr=True)
    with_panel &= console.is_interactive
    with ExitStack() as stack:
        gc.freeze()  # else a full collection walks numba's objects, for tens of milliseconds
        stack.callback(gc.unfreeze)
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(THREAD_SWITCH_SECONDS)
        signalled = stack.enter_context(_stop_flag())
        watchers: list[Observer] = [Narrator(say, only_endings=with_panel), *observers]
        if with_panel:
            watchers.append(stack.enter_context(live_panel(console, scoreboard)))
        session = Session(request, devices, scoreboard, say, lambda: signalled() or finished())
        return session.run(watchers)


def conclude(
    outcome: Outcome,
    save: Path | None,
    say: Callable[[str], None],
    *,
    overwrite: bool,
    comments_from: Path | None = None,
) -> None:
    """Save what was learnt, and only then raise what went wrong."""
    if save is not None and outcome.profile is not None:
        save_profile(outcome.profile, save, overwrite=overwrite, comments_from=comments_from)
        say(f"The profile is saved in {save}")
    if outcome.failure:
        raise outcome.failure


@contextmanager
def handling_stop_signals(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    """Only the main thread gets signals, so on another this does nothing."""
    numbers = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else []
    earlier = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, earlier_handler in earlier.items():
            signal.signal(number, earlier_handler)


@contextmanager
def _stop_flag() -> Iterator[Callable[[], bool]]:
    """The first signal lets the loop end its turn, so that nothing is left half written."""
    received: list[int] = []

    def note(number: int, _frame: FrameType | None) -> None:
        if received:
            raise KeyboardInterrupt
        received.append(number)

    with handling_stop_signals(note):
        yield lambda: bool(received)
