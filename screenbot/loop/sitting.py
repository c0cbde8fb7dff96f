"""A whole sitting: calibrate if need be, then play until a limit is reached."""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from screenbot.calibrate.fit import Hints
from screenbot.calibrate.watching import watch_and_fit
from screenbot.errors import Unsure
from screenbot.games import game_of
from screenbot.loop.player import Devices, Ending, Player
from screenbot.loop.scoreboard import Scoreboard
from screenbot.profile import Profile
from screenbot.stages import Observer, PilotOptions
from screenbot.storage.background import Background
from screenbot.storage.last_seconds import LastSeconds
from screenbot.storage.recording import RecordingWriter

CALIBRATION_SECONDS = 120.0


@dataclass(frozen=True, slots=True)
class Request:
    base: Profile
    """Calibrated on the screen first if it has no board, or if there are `hints`."""
    hints: Hints = field(default_factory=Hints)
    options: PilotOptions = field(default_factory=PilotOptions)
    seconds: float | None = None
    """For calibration and play together."""
    games: int | None = None
    record: Path | None = None
    losses: Path | None = None
    """Where the last seconds of each lost game go."""


@dataclass(frozen=True, slots=True)
class Outcome:
    ending: Ending
    seen: Profile | None = None
    """With the board's place and looks. None if the sitting was stopped during calibration."""
    taught: Profile | None = None
    """With the keys, rules and timing that the pilot learnt, too."""


@dataclass
class Sitting:
    request: Request
    devices: Devices
    scoreboard: Scoreboard
    say: Callable[[str], None]
    stopped: Callable[[], bool] = lambda: False

    def run(self, observers: Sequence[Observer] = ()) -> Outcome:
        request, clock = self.request, self.devices.clock
        until = math.inf if request.seconds is None else clock.now() + request.seconds
        try:
            profile = self._profile(until)
        except Unsure as doubt:
            if ending := self._interruption():
                self.say(f"No board had been found yet. {doubt}")
                return Outcome(ending)
            raise
        game = game_of(profile.game)
        player = Player(game, profile, self.devices, request.options, self.scoreboard)
        with ExitStack() as stack:
            ending = player.run(
                seconds=until - clock.now(),
                games=request.games,
                stopped=self.stopped,
                observers=[*self._recorders(profile, stack), *observers],
            )
        return Outcome(ending, player.profile, player.taught())

    def _interruption(self) -> Ending | None:
        if self.stopped():
            return Ending.STOPPED
        return Ending.CORNER if self.devices.guard.stop_requested() else None

    def _profile(self, until: float) -> Profile:
        base, hints = self.request.base, self.request.hints
        screen, clock = self.devices.screen, self.devices.clock
        size = round(screen.bounds.width), round(screen.bounds.height)
        if base.board is not None and hints == Hints():
            if base.screen not in (None, size):
                self.say(_other_screen(base.screen, size))
            return base.changed(screen=size)
        self.say(f"Looking for a {base.game} board on the screen.")
        profile, _ = watch_and_fit(
            game_of(base.game),
            screen,
            clock,
            base,
            hints,
            until=clock.now() + CALIBRATION_SECONDS if until == math.inf else until,
            report=once_each(self.say),
            stopped=lambda: self._interruption() is not None,
        )
        self.say(f"Found {profile.grid}.")
        found: Profile = profile.changed(screen=size)
        return found

    def _recorders(self, profile: Profile, stack: ExitStack) -> list[Observer]:
        recorders: list[Observer] = []
        if self.request.losses is not None:
            recorders.append(
                stack.enter_context(closing(LastSeconds(self.request.losses, self.say)))
            )
        if self.request.record is not None:
            writer = stack.enter_context(closing(RecordingWriter(self.request.record, profile)))
            background = Background(writer.add, self.say)
            stack.callback(self._finish_recording, background)
            recorders.append(background)
        return recorders

    def _finish_recording(self, background: Background) -> None:
        background.close()
        left_out = background.dropped_frames
        gaps = f", less {left_out} frames that the disk was too slow for" if left_out else ""
        self.say(f"The recording is in {self.request.record}{gaps}.")


def once_each(say: Callable[[str], None]) -> Callable[[str], None]:
    """Calibration repeats its doubts several times a second."""
    said: set[str] = set()

    def say_if_new(message: str) -> None:
        if message not in said:
            said.add(message)
            say(message)

    return say_if_new


def _other_screen(saved: tuple[int, int], present: tuple[int, int]) -> str:
    return (
        f"The profile was made for a {saved[0]}x{saved[1]} screen, and this one is "
        f"{present[0]}x{present[1]}. If the board is not found at its new place, "
        "run `screenbot calibrate` again."
    )
