"""The loop itself: look, let the pilot decide, press, tell the observers, rest."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic

from screenbot.devices import Clock, Guard, Keyboard, Screen
from screenbot.loop.hands import Hands
from screenbot.loop.lookout import Lookout
from screenbot.loop.reader import Reader
from screenbot.loop.restarter import Restarter
from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.tempo import Tempo
from screenbot.stages import (
    Game,
    KeyEvent,
    Moment,
    NoBoard,
    Observer,
    PilotOptions,
    ProfileT,
    SightingT,
)
from screenbot.vision.threads import without_opencv_workers


@dataclass(frozen=True, slots=True)
class Devices:
    screen: Screen
    keyboard: Keyboard
    guard: Guard
    clock: Clock


class Ending(StrEnum):
    """Why a sitting ended."""

    SECONDS = "seconds"
    GAMES = "games"
    CORNER = "corner"
    STOPPED = "stopped"


class Player(Generic[ProfileT, SightingT]):
    def __init__(
        self,
        game: Game[ProfileT, SightingT],
        profile: ProfileT,
        devices: Devices,
        options: PilotOptions | None = None,
        scoreboard: Scoreboard | None = None,
    ) -> None:
        self.scoreboard = scoreboard or Scoreboard(game.kind)
        self.pilot = game.pilot(profile, options or PilotOptions())
        self._clock, self._keyboard = devices.clock, devices.keyboard
        self._reader = Reader(game, profile)
        self._lookout = Lookout(self._reader, devices.screen, devices.clock)
        self._hands = Hands(devices.keyboard, devices.guard, self._clock, self.scoreboard.reactions)
        self._restarter = Restarter(self._hands, devices.guard, devices.clock)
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
        tempo = Tempo()
        try:
            while not stopped():
                began = self._clock.now()
                if began >= until:
                    return Ending.SECONDS
                moment = self._turn(looking=tempo.looking)
                for observe in observers:
                    observe(moment)
                if self._hands.stop_requested:
                    return Ending.CORNER
                if games is not None and len(self.scoreboard.finished) >= games:
                    return Ending.GAMES
                self._clock.sleep(tempo.rest(moment, began, self._clock.now()))
            return Ending.STOPPED
        finally:
            self._keyboard.release_all()
            self.scoreboard.seconds += self._clock.now() - start

    def _turn(self, *, looking: bool) -> Moment:
        self._hands.keep_watch(self._reader.profile.grid.box)
        frame = self._lookout.look() if looking else None
        profile, seen = self._reader.profile, self._lookout.seen
        keys = () if self._hands.blocked else self._fly(seen)
        if self._hands.blocked or isinstance(seen, NoBoard):
            keys += self._hands.let_go()
        if self._hands.blocked and not self._interrupted:
            self.pilot.interrupt()
        self._interrupted = self._hands.blocked
        status, was_alive = self.pilot.status, self.scoreboard.alive
        self.scoreboard.note(status)
        ended = was_alive and not self.scoreboard.alive
        if ended:
            self._restarter.life_ended()
        elif self.scoreboard.alive and not was_alive:
            self._restarter.life_began()
        keys += self._restarter.act(profile)
        now = self._clock.now()
        return Moment(now, profile, frame, seen, status, keys, self._hands.obstacle, ended)

    def _fly(self, seen: SightingT | NoBoard) -> tuple[KeyEvent, ...]:
        events = self.pilot.step(seen, self._lookout.captured, self._clock.now())
        if not events or isinstance(seen, NoBoard):
            return ()
        return self._hands.send(events, self._reader.profile.grid.box)
