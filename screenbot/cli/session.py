"""Runs a session in a terminal: signals, the panel and the summary. `play` and `demo` share it."""

import gc
import json
import math
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import FrameType

from rich.console import Console

from screenbot.cli.output import say
from screenbot.errors import BadInput
from screenbot.games import game_of
from screenbot.loop.player import Devices, Ending
from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.session import Outcome, Request, Session
from screenbot.show.narrator import Narrator
from screenbot.show.panel import live_panel
from screenbot.show.words import summary
from screenbot.stages import Observer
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
    observers: Sequence[Observer] = (),
    finished: Callable[[], bool] = lambda: False,
) -> Outcome:
    console = Console(stderr=True)
    gc.freeze()  # else a full collection walks numba's objects, for tens of milliseconds
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    with ExitStack() as stack:
        signalled = stack.enter_context(_stop_flag())
        watchers: list[Observer] = [*observers, Narrator(say, only_endings=console.is_interactive)]
        if console.is_interactive:
            watchers.append(stack.enter_context(live_panel(console, scoreboard)))
        session = Session(request, devices, scoreboard, say, lambda: signalled() or finished())
        return session.run(watchers)


def conclude(
    outcome: Outcome, save: Path | None, *, overwrite: bool, comments_from: Path | None = None
) -> None:
    """Save what was learnt, and only then raise what went wrong."""
    if save is not None and outcome.profile is not None:
        save_profile(outcome.profile, save, overwrite=overwrite, comments_from=comments_from)
        say(f"The profile is saved in {save}")
    if outcome.failure:
        raise outcome.failure


def print_summary(scoreboard: Scoreboard, ending: Ending, *, as_json: bool) -> None:
    if ending is Ending.CORNER and as_json:
        say(summary(scoreboard, ending))
    as_data = scoreboard.as_json() | {"ended_by": ending}
    print(json.dumps(as_data) if as_json else summary(scoreboard, ending))


@contextmanager
def handling_stop_signals(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    earlier = {number: signal.signal(number, handler) for number in STOP_SIGNALS}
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
