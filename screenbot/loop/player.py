"""The loop itself: look, let the pilot decide, press, tell the observers, rest."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic

from screenbot.core.devices import Clock, Gesture, Guard, Keyboard, Nobody, Person, Screen
from screenbot.core.geometry import Box
from screenbot.core.stages import (
    EstimateT,
    Game,
    KeyEvent,
    Moment,
    NoBoard,
    Observer,
    Phase,
    PilotOptions,
    ProfileT,
)
from screenbot.loop.capture import BoardCapture
from screenbot.loop.guarded_keyboard import GuardedKeyboard
from screenbot.loop.pacer import LoopPacer
from screenbot.loop.pauses import PauseCheck
from screenbot.loop.reader import Reader
from screenbot.loop.restarter import Restarter
from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.scroll_back import ScrollBack
from screenbot.loop.scrolling_screen import ScrollingScreen
from screenbot.vision.threads import without_opencv_workers

SUSPENDED_SECONDS = 2.0  # between two turns, after which the process must have been stopped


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
        self._screen = screen = ScrollingScreen(devices.screen)
        self._shown_box = profile.grid.box
        """Where the board was last seen, with any scroll. Keys go to the window there."""
        self._capture = BoardCapture(self._reader, screen, devices.clock)
        self._keys = GuardedKeyboard(
            devices.keyboard, devices.guard, self._clock, self.scoreboard.reactions
        )
        self._restarter = Restarter(self._keys, devices.guard, devices.screen, devices.clock)
        self._person, self._pauses = devices.person, PauseCheck()
        self._scroll_back = ScrollBack(screen, self._keys)
        self._interrupted = False
        self._turned_at = math.inf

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
        before = self._reader.profile.grid.box
        self._keys.keep_watch(self._shown_box)
        is_gliding = self._scroll_back.is_gliding(self._clock.now())
        frame = self._capture.look() if looking and not is_gliding else None
        profile, seen = self._reader.profile, self._capture.seen
        is_shown = not isinstance(seen, NoBoard)
        box = profile.grid.box
        if is_shown or box != before:
            self._shown_box = self._screen.really_at(box)
        board, gestures = self._shown_box, self._person.gestures()
        keys = self._drive(seen, board, gestures)
        status, was_alive = self._pauses.judged(self.pilot.status, gestures), self.scoreboard.alive
        self.scoreboard.note(status)
        self._restarter.note(gestures)
        ended, learnt = was_alive and not self.scoreboard.alive, None
        if ended:
            self._restarter.life_ended(status)
        elif (
            self.scoreboard.alive
            and not was_alive
            and (learnt := self._restarter.life_began(profile.restart))
        ):
            self._reader.profile = profile = profile.changed(restart=learnt)
        keys += () if status.is_watching else self._restarter.act(profile.restart, board)
        self._capture.note_keys(keys)
        self._turned_at = now = self._clock.now()
        self._scroll_back.act(board, now, self._capture.searched_at, is_shown=is_shown)
        return Moment(
            now,
            profile,
            frame,
            seen,
            status,
            keys,
            obstacle=self._keys.obstacle,
            life_ended=ended,
            has_moved=box != before and str(box) != str(before),  # in whole pixels
            learnt_restart=learnt,
            scroll=self._screen.scroll,
        )

    def _drive(
        self, seen: EstimateT | NoBoard, board: Box, gestures: Sequence[Gesture]
    ) -> tuple[KeyEvent, ...]:
        keys: tuple[KeyEvent, ...] = ()
        is_clicked = any(each.click and board.contains(Box(*each.click, 0, 0)) for each in gestures)
        if is_clicked or self._clock.now() - self._turned_at > SUSPENDED_SECONDS:
            keys += self._keys.let_go()
            self.pilot.interrupt()
        keys += () if self._keys.blocked else self._press(seen)
        if self._keys.blocked or isinstance(seen, NoBoard):
            keys += self._keys.let_go()
        if self._keys.blocked and not self._interrupted:
            self.pilot.interrupt()
        self._interrupted = self._keys.blocked
        return keys

    def _press(self, seen: EstimateT | NoBoard) -> tuple[KeyEvent, ...]:
        events = self.pilot.step(seen, self._capture.captured, self._clock.now())
        if isinstance(seen, NoBoard):
            events = [event for event in events if event.undoes and not self._scroll_back.is_due]
        if self._pauses.is_paused and self.pilot.status.phase is not Phase.PLAYING:
            events = [event for event in events if not event.down]
        if not events:
            return ()
        return self._keys.send(events, self._shown_box)
