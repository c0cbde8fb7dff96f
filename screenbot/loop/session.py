"""A whole session: calibrate if need be, then play until a limit is reached."""

import math
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from screenbot.calibrate.fit import Hints
from screenbot.calibrate.watching import watch_and_fit
from screenbot.core.devices import Clock
from screenbot.core.errors import ScreenbotError, Unsure
from screenbot.core.profile import Profile
from screenbot.core.stages import Observer, PilotOptions
from screenbot.games import game_of
from screenbot.loop.exploration import explore_and_fit
from screenbot.loop.player import Devices, Ending, Player
from screenbot.loop.progress import ProgressCheck
from screenbot.loop.recorders import recorders
from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.watcher import watching

CALIBRATION_SECONDS = 120.0
SECOND_LOOK_SECONDS = 15.0
DOUBT_SECONDS = 7.0  # before a doubt of calibration is said, and between two
MOST_FAULTS = 20
NOT_SCORING = "That calibration is not scoring, so it may be wrong."
OUT_OF_SIGHT = "That board has gone, so it may not have been the game."
OFF_GRID = "The pieces do not keep to the cells of that grid, so it is wrong."
NEVER_SCORED = (
    "Nothing was scored, so the calibration is unproven. To check it, run `screenbot calibrate`."
)


@dataclass(frozen=True, slots=True)
class Request:
    """What the user asked to have played, and within which limits."""

    base: Profile
    hints: Hints = field(default_factory=Hints)
    options: PilotOptions = field(default_factory=PilotOptions)
    seconds: float | None = None
    """For calibration and play together."""
    games: int | None = None
    record: Path | None = None
    losses: Path | None = None
    """Where the last seconds of each lost game go."""
    dry_run: bool = False

    @property
    def needs_calibration(self) -> bool:
        return self.base.board is None or self.hints != Hints()

    @property
    def is_on_trial(self) -> bool:
        """Whether the calibration is made here, and can prove itself by scoring."""
        return self.needs_calibration and not self.dry_run


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a session ended."""

    ending: Ending
    profile: Profile | None = None
    """With all that was learnt. None if the session was stopped during calibration."""
    failure: ScreenbotError | None = None
    """What cut play or a recording short. It is to be raised once the profile is saved."""


@dataclass
class Session:
    """Calibrates and plays, and starts again after a fault or a wrong calibration."""

    request: Request
    devices: Devices
    scoreboard: Scoreboard
    say: Callable[[str], None]
    stopped: Callable[[], bool] = lambda: False
    _until: float = field(default=math.inf, init=False)
    _faults: int = field(default=0, init=False)

    def run(self, observers: Sequence[Observer] = ()) -> Outcome:
        request = self.request
        if request.seconds is not None:
            self._until = self.devices.clock.now() + request.seconds
        try:
            profile = self._first_profile()
        except Unsure as doubt:
            if ending := self._interruption():
                self.say(f"No board had been found yet. {doubt}")
                return Outcome(ending)
            raise
        failures: list[ScreenbotError] = []
        with recorders(profile, request.record, request.losses, self.say, failures) as recording:
            outcome = self._play(profile, [*recording, *observers])
        return replace(outcome, failure=outcome.failure or next(iter(failures), None))

    def _play(self, profile: Profile, observers: Sequence[Observer]) -> Outcome:
        """Start a new player whenever one faults, or its calibration fails its trial."""
        trials, hints = 0, self.request.hints
        while True:
            game = game_of(profile.game)
            game = watching(game) if self.request.dry_run else game
            trial = ProgressCheck(self.scoreboard, game.proving_score, trials)
            player = Player(game, profile, self.devices, self.request.options, self.scoreboard)
            try:
                ending = self._attempt(player, trial, observers)
                if ending is Ending.STOPPED and not self.stopped():
                    idle = OUT_OF_SIGHT if self.request.dry_run else NOT_SCORING
                    self.say(OFF_GRID if trial.doubts_grid else idle)
                    if trial.doubts_grid:  # so what the person said may be wrong too
                        hints = Hints(hints.region if hints.size else None)
                    trials += 1
                    with suppress(Unsure):
                        profile = self._calibrate(SECOND_LOOK_SECONDS, hints)
                    profile = profile.changed(restart=player.profile.restart)
                elif ending is not None:
                    if self.request.is_on_trial and not self.scoreboard.best:
                        self.say(NEVER_SCORED)
                    return Outcome(ending, self._learnt(player, profile))
                else:
                    profile = self._learnt(player, profile)
            except ScreenbotError as failure:  # such as a display that has closed
                return Outcome(Ending.STOPPED, self._learnt(player, profile), failure)
            self.scoreboard.change_pilot()

    def _learnt(self, player: Player[Any, Any], before: Profile) -> Profile:
        with suppress(Exception):  # a fault may have left nothing to ask
            before = player.taught()
        return before

    def _attempt(
        self, player: Player[Any, Any], trial: ProgressCheck, observers: Sequence[Observer]
    ) -> Ending | None:
        """None after a fault in reading or piloting, which an unknown game may well bring out."""
        request = self.request

        def has_failed() -> bool:
            if request.dry_run:
                return request.needs_calibration and trial.has_lost_sight
            return trial.failed and (request.is_on_trial or trial.doubts_grid)

        try:
            return player.run(
                seconds=self._until - self.devices.clock.now(),
                games=self.request.games,
                stopped=lambda: self.stopped() or has_failed(),
                observers=[*observers, trial],
            )
        except ScreenbotError:
            raise
        except Exception as error:
            self._faults += 1
            if self._faults > MOST_FAULTS:
                cure = "Play again with --record DIR, and report it with the recording."
                raise ScreenbotError(f"{_described(error)} It keeps happening. {cure}") from error
            self.say(f"{_described(error)} Going on with what was learnt.")
            return None

    def _interruption(self) -> Ending | None:
        if self.stopped():
            return Ending.STOPPED
        return Ending.CORNER if self.devices.guard.stop_requested() else None

    @property
    def _screen_size(self) -> tuple[int, int]:
        return self.devices.screen.bounds.pixels()[2:]

    def _first_profile(self) -> Profile:
        base = self.request.base
        if self.request.needs_calibration:
            return self._calibrate(self.request.seconds or CALIBRATION_SECONDS, self.request.hints)
        if base.screen is not None and base.screen != self._screen_size:
            self.say(_other_screen(base.screen, self._screen_size))
        return base.changed(screen=self._screen_size)

    def _calibrate(self, seconds: float, hints: Hints) -> Profile:
        base, clock = self.request.base, self.devices.clock
        self.say(f"Looking for a {base.game} board on the screen. Show the game, and start it.")
        game = game_of(base.game)
        limits: dict[str, Any] = {
            "until": min(self._until, clock.now() + seconds),
            "report": sparingly(self.say, clock),
            "tell": self.say,
            "stopped": lambda: self._interruption() is not None,
        }
        profile: Profile
        if game.explorer and not self.request.dry_run:
            explorer = game.explorer(base)
            profile = explore_and_fit(game, explorer, self.devices, base, hints, **limits)
        else:
            limits["may_overrule"] = hints.size is not None
            profile, _ = watch_and_fit(game, self.devices.screen, clock, base, hints, **limits)
        plan = "Watching it" if self.request.dry_run else "Playing it"
        self.say(f"Found {profile.grid}. {plan} until Ctrl-C, or the pointer is in a corner.")
        return profile.changed(screen=self._screen_size)


def sparingly(say: Callable[[str], None], clock: Clock) -> Callable[[str], None]:
    """Calibration has a new doubt several times a second, and most are gone by the next look."""
    said, due = set[str](), clock.now() + DOUBT_SECONDS

    def say_if_due(message: str) -> None:
        nonlocal due
        if message not in said and clock.now() >= due:
            said.add(message)
            due = clock.now() + DOUBT_SECONDS
            say(message)

    return say_if_due


def _other_screen(saved: tuple[int, int], present: tuple[int, int]) -> str:
    return (
        f"The profile was made for a {saved[0]}x{saved[1]} screen, and this one is "
        f"{present[0]}x{present[1]}. If the board is not found at its new place, "
        "run `screenbot calibrate` again."
    )


def _described(error: Exception) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"A fault in {Path(place.filename).name}, line {place.lineno}: {error!r}."
