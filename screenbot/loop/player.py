"""The loop itself: look, let the pilot decide, press, tell the observers, rest."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic

from screenbot.devices import Clock, Guard, Keyboard, Nobody, Person, Screen
from screenbot.loop.capture import BoardCapture
from screenbot.loop.guarded_keyboard import GuardedKeyboard
from screenbot.loop.pacer import LoopPacer
from screenbot.loop.reader import Reader
from screenbot.loop.restarter import Restarter
from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.scroll_back import ScrollBack
from screenbot.loop.scrolling_screen import ScrollingScreen
from screenbot.stages import (
    EstimateT,
    Game,
    KeyEvent,
    Moment,
    NoBoard,
    Observer,
    PilotOptions,
    ProfileT,
)
from screenbot.vision.threads import without_opencv_workers


class InlineExecutor(Executor):
    """Does the work at once, which suits a simulated clock."""

    def submit(self, work: Callable[..., Any], /, *args: object, **kwargs: object) -> Future[Any]:
        done: Future[Any] = Future()
        done.set_result(work(*args, **kwargs))
        return done


@dataclass(frozen=True, slots=True)
class Devices:
    """All that the loop sees, presses and waits on."""

    screen: Screen
    keyboard: Keyboard
    guard: Guard
    clock: Clock
    worker: Executor = field(default_factory=InlineExecutor)
    """For slow work that must not hold up the keys."""
    person: Person = field(default_factory=Nobody)


class Ending(StrEnum):
    """Why a session ended."""

    SECONDS = "seconds"
    GAMES = "games"
    CORNER = "corner"
    STOPPED = "stopped"


class Player(Generic[ProfileT, EstimateT]):
    """Plays one calibrated board."""

    def __init__(
        self,
        game: Game[ProfileT, EstimateT],
        profile: ProfileT,
        devices: Devices,
        options: PilotOptions | None = None,
        scoreboard: Scoreboard | None = None,
    ) -> None:
        self.scoreboard = scoreboard or Scoreboard(game.kind)
        self.pilot = game.pilot(profile, options or PilotOptions())
        self._clock, self._keyboard = devices.clock, devices.keyboard
        self._reader = Reader(game, profile)
        screen = ScrollingScreen(devices.screen)
        self._capture = BoardCapture(self._reader, screen, devices.clock)
        self._keys = GuardedKeyboard(
            devices.keyboard, devices.guard, self._clock, self.scoreboard.reactions
        )
        self._restarter = Restarter(self._keys, devices.guard, devices.clock)
        self._scroll_back = ScrollBack(screen, self._keys)
        self._interrupted = False

    @property
    def profile(self) -> ProfileT:
        """The profile with the board's present place and looks."""
        return self._reader.refresh()

    def taught(self) -> ProfileT:
        """`profile`, with the keys, rules and timing that the pilot has learnt too."""
        return self.pilot.taught(self.profile)

    @without_opencv_workers()
    def run(
        self,
        *,
        seconds: float | None = None,
        games: int | None = None,
        stopped: Callable[[], bool] = lambda: False,
        observers: Sequence[Observer] = (),
    ) -> Ending:
        """Play until a limit is reached. However it ends, no key stays down."""
        start = self._clock.now()
        until = math.inf if seconds is None else start + seconds
        pacer = LoopPacer()
        try:
            while not stopped():
                began = self._clock.now()
                if began >= until:
                    return Ending.SECONDS
                moment = self._turn(looking=pacer.looking)
                for observe in observers:
                    observe(moment)
                if self._keys.stop_requested:
                    return Ending.CORNER
                if games is not None and len(self.scoreboard.finished) >= games:
                    return Ending.GAMES
                self._clock.sleep(pacer.rest(moment, began, self._clock.now()))
            return Ending.STOPPED
        finally:
            self._keyboard.release_all()
            self.scoreboard.seconds += self._clock.now() - start

    def _turn(self, *, looking: bool) -> Moment:
        self._keys.keep_watch(self._reader.profile.grid.box)
        frame = self._capture.look() if looking else None
        profile, seen = self._reader.profile, self._capture.seen
        keys = () if self._keys.blocked else self._press(seen)
        if self._keys.blocked or isinstance(seen, NoBoard):
            keys += self._keys.let_go()
        if self._keys.blocked and not self._interrupted:
            self.pilot.interrupt()
        self._interrupted = self._keys.blocked
        status, was_alive = self.pilot.status, self.scoreboard.alive
        self.scoreboard.note(status)
        ended = was_alive and not self.scoreboard.alive
        if ended:
            self._restarter.life_ended()
        elif self.scoreboard.alive and not was_alive:
            self._restarter.life_began()
        keys += self._restarter.act(profile)
        self._capture.note_keys(keys)
        now = self._clock.now()
        self._scroll_back.act(profile.grid.box, now, is_shown=not isinstance(seen, NoBoard))
        return Moment(now, profile, frame, seen, status, keys, self._keys.obstacle, ended)

    def _press(self, seen: EstimateT | NoBoard) -> tuple[KeyEvent, ...]:
        events = self.pilot.step(seen, self._capture.captured, self._clock.now())
        if isinstance(seen, NoBoard):
            events = [event for event in events if event.undoes and not self._scroll_back.is_due]
        if not events:
            return ()
        return self._keys.send(events, self._reader.profile.grid.box)
