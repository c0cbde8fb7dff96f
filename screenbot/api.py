"""Reading, playing, calibration and replay for programs. Import these from `screenbot`."""

import json
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from screenbot.calibrate.fit import Hints
from screenbot.core.errors import BadInput
from screenbot.core.profile import Profile
from screenbot.core.stages import NoBoard
from screenbot.loop.session import Request
from screenbot.loop.starting_point import base_profile, parse_hints, pilot_options
from screenbot.playback.calibration import calibrated_on
from screenbot.playback.check import mismatch, readings_path, save_readings
from screenbot.playback.replay import readings
from screenbot.playback.sources import (
    Location,
    Picture,
    Source,
    as_recording,
    existing,
    footage_of,
    frames_in,
)
from screenbot.storage.last_seconds import losses_folder
from screenbot.storage.profiles import find_profile
from screenbot.storage.screenshots import BrokenFrame
from screenbot.turns.game import TurnGame

Region = tuple[float, float, float, float]


@dataclass(frozen=True)
class Reading:
    """What one picture shows."""

    picture: list[str]
    """One character a cell, top row first. It is empty if no board was read."""
    advice: str
    profile: Profile = field(repr=False)
    """For reading more pictures of the same game."""
    _line: dict[str, Any] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        """Its line of `replay --json`, less `frame`."""
        return deepcopy(self._line)


@dataclass(frozen=True)
class Result:
    """How a session went."""

    score: int
    wins: int
    losses: int
    profile: Profile | None = field(repr=False)
    """With all that was learnt. None if it was stopped before a board was found."""
    _summary: dict[str, Any] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        """What `play --json` prints."""
        return deepcopy(self._summary)


def read(
    picture: Location | Picture,
    game: str | TurnGame | None = None,
    *,
    profile: Profile | Location | None = None,
    region: Region | None = None,
    grid: tuple[int, int] | None = None,
    solver: str = "best",
    bgr: bool = False,
) -> Reading:
    """Find the board in one picture, read it, and plan a move. Raises `Unsure`."""
    base, hints = base_profile(game, profile), _hints(region, grid)
    footage = footage_of(picture, bgr=bgr)
    frames = list(islice(frames_in(footage), 2))
    if len(frames) > 1 or as_recording(footage):
        raise BadInput("That holds several frames. Give one picture, or use screenbot.replay.")
    if isinstance(first := frames[0], BrokenFrame):
        raise BadInput(f"Cannot read {first.name}: {first.reason}. Save the picture again.")
    if base.board is None or hints != Hints():
        base = calibrated_on(footage, base, warnings.warn, hints)
    reading = next(readings(footage, base, solver))
    line = {name: value for name, value in reading.as_json().items() if name != "frame"}
    rows = [] if isinstance(reading.seen, NoBoard) else reading.seen.picture()
    return Reading(rows, reading.plan.text, reading.profile, line)


def play(
    game: str | TurnGame | None = None,
    *,
    profile: Profile | Location | None = None,
    region: Region | None = None,
    grid: tuple[int, int] | None = None,
    keys: Mapping[str, str] | str | None = None,
    restart: str | None = None,
    solver: str | None = None,
    goal: str = "survive",
    seconds: float | None = None,
    games: int | None = None,
    pps: float | None = None,
    url: Location | None = None,
    private: bool = False,
    record: Location | None = None,
    save: Location | None = None,
    force: bool = False,
    dry_run: bool = False,
    until: Callable[[int], bool] = lambda _: False,
    on_message: Callable[[str], None] = lambda _: None,
) -> Result:
    """Do as `screenbot play` does. It also stops once `until` holds for the best score."""
    from screenbot.live.playing import LiveSession  # reading needs none of the desktop's libraries

    if isinstance(keys, Mapping):
        keys = ",".join(f"{action}={key}" for action, key in keys.items())
    base = base_profile(game, profile, keys, restart)
    piloting, losses = pilot_options(base.game, goal, solver, pps), losses_folder()
    limits = seconds, games, _path(record), None if dry_run else losses
    request = Request(base, _hints(region, grid), piloting, *limits, dry_run)
    source = None if profile is None or isinstance(profile, Profile) else find_profile(profile)
    address = None if url is None else str(url)
    session = LiveSession(request, on_message, address, private, _path(save), force, source)
    outcome = session.run(finished=lambda: until(session.scoreboard.best), with_panel=False)
    session.conclude(outcome)
    text = json.dumps(session.scoreboard.as_json() | {"ended_by": outcome.ending})
    summary = json.loads(text)
    return Result(summary["score"], summary["wins"], summary["losses"], outcome.profile, summary)


def calibrate_from(
    source: Source,
    game: str | TurnGame,
    *,
    region: Region | None = None,
    grid: tuple[int, int] | None = None,
) -> Profile:
    """Make a profile from a recording, screenshots or a video. Raises `Unsure`."""
    base, hints = base_profile(game, None), _hints(region, grid)
    return calibrated_on(footage_of(source), base, warnings.warn, hints)


def replay(
    source: Source, profile: Profile | Location | None = None, *, solver: str | None = None
) -> Iterator[dict[str, Any]]:
    """One dict a frame, equal to that frame's line of `screenbot replay --json`."""
    return (reading.as_json() for reading in readings(footage_of(source), profile, solver))


def check_replay(
    source: Location, profile: Profile | Location | None = None, *, update: bool = False
) -> None:
    """Raise `AssertionError`, with a board diff, unless each frame reads as it was saved.

    With `update`, save the present readings instead.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    present = readings(existing(source), profile, with_plans=False)
    path = readings_path(existing(source))
    if update:
        save_readings(present, path)
    elif fault := mismatch(present, path):
        raise AssertionError(fault)


def _hints(region: Region | None, grid: tuple[int, int] | None) -> Hints:
    return parse_hints(_as_flag(region, ","), _as_flag(grid, "x"))


def _as_flag(numbers: Sequence[float] | None, between: str) -> str | None:
    """So that they are checked as the command line's are."""
    if numbers is None or isinstance(numbers, str):
        return numbers
    return between.join(f"{number:.12g}" for number in numbers)


def _path(place: Location | None) -> Path | None:
    return None if place is None else Path(place).expanduser()
