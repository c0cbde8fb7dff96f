"""Runs saved frames through the same reader and solvers as live play."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from screenbot.core.devices import Frame
from screenbot.core.errors import BadInput
from screenbot.core.profile import Profile
from screenbot.core.stages import NoBoard, Plan, StateEstimate
from screenbot.games import game_of
from screenbot.loop.reader import Reader
from screenbot.playback.sources import Footage, Location, as_recording, frames_in
from screenbot.storage.profiles import load_profile
from screenbot.storage.recording import PROFILE_NAME, has_plans, recorded_plans
from screenbot.storage.screenshots import BrokenFrame

SECONDS_A_SCREENSHOT = 0.3


@dataclass(frozen=True, slots=True)
class Reading:
    name: str
    frame: Frame | None
    """None for a broken file."""
    profile: Profile
    seen: StateEstimate | NoBoard
    plan: Plan

    def as_json(self) -> dict[str, Any]:
        if isinstance(self.seen, NoBoard):
            return {"frame": self.name, "unreadable": self.seen.reason}
        line = {"frame": self.name, **self.seen.as_json(), "move": self.plan.move}
        plain: dict[str, Any] = json.loads(json.dumps(line))  # lists for tuples, text for enums
        return plain


def profile_for(path: Footage, profile: Profile | Location | None) -> Profile:
    """The profile given, or else the one that lies with the frames."""
    if profile is None:
        if not isinstance(path, Path):
            raise BadInput("A picture has no profile. Give one, or use screenbot.read(game=...).")
        profile = path / PROFILE_NAME
        if not profile.is_file():
            raise BadInput(
                f"{path} has no {PROFILE_NAME}. Give --profile, or --game to calibrate on it first."
            )
    loaded = profile if isinstance(profile, Profile) else load_profile(profile)
    if loaded.board is None:
        raise BadInput(
            "That profile is a preset: it has no board yet. "
            "Run `screenbot calibrate --profile NAME --from DIR` first."
        )
    return loaded


def readings(
    path: Footage,
    profile: Profile | Location | None = None,
    solver: str | None = None,
    *,
    with_plans: bool = True,
) -> Iterator[Reading]:
    """One reading a frame, in constant memory.

    With no `solver`, the plans are those that were recorded or, if there are none, those of `best`.
    """
    recording, recorded = as_recording(path), iter(list[Plan]())
    if not with_plans:
        solver = None
    elif solver is None and recording and has_plans(recording):
        recorded = recorded_plans(recording)
    elif solver is None:
        solver = "best"
    chosen, profile = profile is not None, profile_for(path, profile)
    game = game_of(profile.game)
    reader = Reader(game, profile)
    advise = game.adviser(profile, solver) if solver else None
    for item in frames_in(path):
        if isinstance(item, Profile):
            if item.game != game.kind or item.board is None:
                raise BadInput(
                    f"Midway, the recording {path} changes to a profile that is no calibrated "
                    f"{game.kind} board. Put its own .toml files back, or record again."
                )
            reader.adopt(reader.refresh().moved_to(item.grid.box) if chosen else item)
            advise = game.adviser(reader.profile, solver) if solver else None
        elif isinstance(item, BrokenFrame):
            next(recorded, None)
            yield Reading(item.name, None, reader.profile, NoBoard(item.reason), Plan())
        else:
            seen = reader.read(item)
            is_lost = isinstance(seen, NoBoard) or reader.is_adrift
            if is_lost and not recording and reader.search(item):
                seen = reader.read(item)
            plan = next(recorded, Plan())
            plan = plan if advise is None or isinstance(seen, NoBoard) else advise(seen)
            yield Reading(item.name, item, reader.profile, seen, plan)
