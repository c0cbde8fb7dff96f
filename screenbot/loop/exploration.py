"""Calibration that acts: the game's explorer keeps play going while a worker fits the board."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from screenbot.calibrate.fit import Guess, Hints, first_learnt, guesses
from screenbot.calibrate.history import ScreenHistory
from screenbot.core.errors import Unsure
from screenbot.core.stages import Explorer, Game, ProfileT
from screenbot.core.timing import Delays
from screenbot.loop.guarded_keyboard import GuardedKeyboard
from screenbot.loop.player import Devices
from screenbot.vision.frames import BLACK_SCREEN
from screenbot.vision.locate import NO_CELLS
from screenbot.vision.threads import without_opencv_workers

GLANCE_SECONDS = 0.02
FIT_PAUSE_SECONDS = 0.3
LEAD_SECONDS = 0.05  # of pictures from before the mover set off
HANDOVER_SECONDS = 2.0  # that a fitted board waits for a safe moment
BUTTON_CELLS = 10  # a side. A smaller box that shows no cells is likelier a part of a menu
NOT_MOVING = "A board is in sight, but nothing on it has moved yet. Start the game."


@without_opencv_workers()
def explore_and_fit(
    game: Game[ProfileT, Any],
    explorer: Explorer[ProfileT],
    devices: Devices,
    base: ProfileT,
    hints: Hints,
    *,
    until: float,
    report: Callable[[str], None],
    stopped: Callable[[], bool],
    tell: Callable[[str], None] = lambda _: None,
) -> ProfileT:
    """A profile that movement has borne out. Raises the last `Unsure` at `until`, or if stopped."""

    def fit(history: ScreenHistory) -> tuple[list[ProfileT], str | None]:
        """The text of a doubt, and not the exception, whose traceback holds the pictures."""
        evidence, notes[:] = history.evidence(), []
        if not evidence.background.any():
            return [], BLACK_SCREEN
        found = guesses(game, evidence, hints)
        try:
            return [first_learnt(game, found, base, history.clips, notes.append)], None
        except Unsure as doubt:
            return _despite_doubt(game, found, base, history), str(doubt)

    notes: list[str] = []
    screen, clock = devices.screen, devices.clock
    keys = GuardedKeyboard(devices.keyboard, devices.guard, clock, Delays())
    history, doubt, has_news = ScreenHistory(), NOT_MOVING, False
    fitting: Future[tuple[list[ProfileT], str | None]] | None = None
    due, attempts = clock.now(), 0
    try:
        while (now := clock.now()) < until and not stopped():
            frame = screen.grab(screen.bounds)
            is_new = history.add(frame)
            has_news |= is_new
            changes = [blob.bounds for blob in history.last_change if is_new]
            events = explorer.step(frame, changes, now)
            if events and not keys.send(events, explorer.target):
                explorer.interrupt()
            keys.keep_watch(explorer.target)
            if keys.blocked:
                keys.let_go()
            if fitting and fitting.done():
                rivals, reason = fitting.result()
                explorer.offer(rivals, is_sure=reason is None)
                doubt, fitting, due = reason or NOT_MOVING, None, now + FIT_PAUSE_SECONDS
                if not explorer.confirmed:
                    report(doubt)
            if explorer.confirmed:
                if not events and (explorer.can_hand_over or now > due + HANDOVER_SECONDS):
                    break
            elif not (fitting or explorer.wants_time) and has_news and now >= due:
                # Menus mislead, but short lives need each other's evidence. So both are tried.
                since, attempts = explorer.moving_since, attempts + 1
                if since is not None:
                    past = history.since(since - LEAD_SECONDS)
                else:
                    past = history.since(now - 2 if attempts % 2 else 0)
                fitting, has_news = devices.worker.submit(fit, past), False
            clock.sleep(now + GLANCE_SECONDS - clock.now())
    finally:
        keys.let_go()
    if explorer.confirmed:
        for note in notes:
            tell(note)
        return explorer.taught(explorer.confirmed)
    raise Unsure(doubt)


def _despite_doubt(
    game: Game[ProfileT, Any], found: Sequence[Guess], base: ProfileT, history: ScreenHistory
) -> list[ProfileT]:
    """A profile for each of a doubtful board's rival grids on which the game's pieces fit."""
    learnt = []
    for guess in found[:1]:
        is_button = guess.doubt == NO_CELLS and min(guess.grid.cols, guess.grid.rows) < BUTTON_CELLS
        if guess.doubt and guess.is_enclosed and not is_button:
            for grid in (guess.grid, *guess.rivals):
                with suppress(Unsure):
                    learnt.append(first_learnt(game, [Guess(grid)], base, history.clips))
    return learnt
