"""Calibrating on the live screen, without pressing a key."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from screenbot.calibrate.fit import Hints, first_learnt, guesses
from screenbot.calibrate.history import ScreenHistory
from screenbot.core.devices import Clock, Frame, Screen
from screenbot.core.errors import Unsure
from screenbot.core.stages import Game, ProfileT
from screenbot.vision.frames import BLACK_SCREEN, same_pixels
from screenbot.vision.locate import NO_CELLS

GLANCE_SECONDS = 0.03
GLIDE_SECONDS = 0.15  # after which a screen that is still changing is taken as it is
FIRST_LOOK_SECONDS = 0.5
LOOK_SECONDS = 0.3
WATCH_PER_THOUGHT = 2.0  # the game goes unseen during a fit, so most of the time is for watching
FRESH_EVERY = 3  # fits, one forgets the past, in case the window has moved or the page scrolled
LONGEST_LOOK_SECONDS = 3.0
DENIALS = 3  # fits
WRONG_SIZE = "The game does not fit the --grid that was given, so the cells were counted."


def collect(screen: Screen, clock: Clock, seconds: float) -> list[Frame]:
    """The last different pictures that the screen shows in the next `seconds`, oldest first."""
    history = ScreenHistory()
    _watch(history, screen, clock, clock.now() + seconds, lambda: False)
    return history.latest()


def watch_and_fit(
    game: Game[ProfileT, Any],
    screen: Screen,
    clock: Clock,
    base: ProfileT,
    hints: Hints,
    *,
    until: float,
    report: Callable[[str], None],
    stopped: Callable[[], bool],
    tell: Callable[[str], None] = lambda _: None,
    may_overrule: bool = False,
) -> tuple[ProfileT, list[Frame]]:
    """Watch until the fit is sure. Raises the last `Unsure` at the time `until`, or when stopped.

    Evidence adds up over all the lives that go by. If it `may_overrule`, a given size that keeps
    failing gives way to one that keeps fitting. `report` gets doubts, and `tell` what is settled.
    """
    history, seconds, doubt = ScreenHistory(), FIRST_LOOK_SECONDS, None
    attempt = denials = 0
    while True:
        news = _watch(history, screen, clock, min(until, clock.now() + seconds), stopped)
        if doubt is None or (news and not stopped()):
            began, attempt = clock.now(), attempt + 1
            evidence = history.evidence(attempt % FRESH_EVERY == 0)
            try:
                found = [] if denials else guesses(game, evidence, hints)
                return first_learnt(game, found, base, history.clips, tell), history.latest()
            except Unsure as unsure:
                if not denials:
                    doubt = str(unsure)  # not the exception, whose traceback holds the pictures
            if not evidence.background.any():
                doubt = BLACK_SCREEN
            with suppress(Unsure):
                found = guesses(game, evidence, Hints(hints.region)) if may_overrule else []
                profile = first_learnt(game, found, base, history.clips)
                denials = (denials + 1) * ((profile.grid.cols, profile.grid.rows) != hints.size)
                if denials >= DENIALS:
                    tell(WRONG_SIZE)
                    return profile, history.latest()
            thought = clock.now() - began
            seconds = min(LONGEST_LOOK_SECONDS, max(LOOK_SECONDS, WATCH_PER_THOUGHT * thought))
        if clock.now() >= until or stopped():
            raise Unsure(doubt or NO_CELLS)
        report(doubt or NO_CELLS)


def _watch(
    history: ScreenHistory, screen: Screen, clock: Clock, until: float, stopped: Callable[[], bool]
) -> bool:
    """Add to the history until the time `until`, and say whether anything new was seen."""
    news, last, still_at = False, None, -math.inf
    while True:
        began, frame = clock.now(), screen.grab(screen.bounds)
        if last is not None and same_pixels(last, frame):
            still_at = began
        # A piece that glides to its next cell says where the cells are only once it is there.
        if not 0 < began - still_at < GLIDE_SECONDS:
            news |= history.add(frame)
        if clock.now() >= until or stopped():
            return news
        last = frame
        clock.sleep(began + GLANCE_SECONDS - clock.now())
