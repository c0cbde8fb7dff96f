"""From the flags that describe a game to a base profile and hints."""

import os
import re

from screenbot.calibrate.fit import Hints
from screenbot.core.errors import BadInput
from screenbot.core.geometry import parse_grid, parse_region
from screenbot.core.goals import solver_for
from screenbot.core.keynames import key_name, parse_keys
from screenbot.core.profile import MAX_CELLS_PER_SIDE, SMALLEST_CELL, Profile, Restart
from screenbot.core.stages import PilotOptions
from screenbot.games import chosen_game, game_names, game_of
from screenbot.storage.profiles import load_profile
from screenbot.turns.game import TurnGame


def base_profile(
    game: str | TurnGame | None,
    profile: Profile | str | os.PathLike[str] | None,
    keys: str | None = None,
    restart: str | None = None,
) -> Profile:
    kind = None if game is None else chosen_game(game).kind
    if profile is not None:
        base = profile if isinstance(profile, Profile) else load_profile(profile)
        if kind not in (None, base.game):
            raise BadInput(f"That is a profile for {base.game}, not {kind}. Leave --game out.")
    elif kind is not None:
        base = game_of(kind).profile_type(game=kind)
    else:
        raise BadInput(f"Say what to play: --game {'|'.join(game_names())}, or --profile.")
    if keys is not None:
        base = base.changed(keys=parse_keys(keys, game_of(base.game).actions), seek_keys=False)
    if restart is not None:
        base = base.changed(restart=parse_restart(restart))
    return base


def parse_restart(text: str) -> Restart:
    """Read `enter`, `click=640,400` or `click=640,400,space`."""
    click = re.match(
        r"\s*click\s*[=:@ ]\s*(-?\d{1,4})\s*[,:x ]\s*(-?\d{1,4})\s*(?:,|$)", text, re.I
    )
    rest = text[click.end() :] if click else text
    if "click" in rest.lower():
        raise BadInput(
            f"--restart {text!r} has a click with no place, or after a key. "
            "Write it first, in screen pixels, like click=640,400 or click=640,400,enter."
        )
    keys = tuple(map(key_name, rest.split(","))) if rest or not click else ()
    return Restart(click=click and (int(click[1]), int(click[2])), keys=keys)


def parse_hints(region: str | None, grid: str | None) -> Hints:
    box = None if region is None else parse_region(region)
    size = None if grid is None else parse_grid(grid)
    if size and not all(2 <= cells <= MAX_CELLS_PER_SIDE for cells in size):
        raise BadInput(
            f"--grid {grid} is out of range. Give 2 to {MAX_CELLS_PER_SIDE} cells a side."
        )
    cols, rows = size or (2, 2)
    if box and min(box.width / cols, box.height / rows) < SMALLEST_CELL:
        raise BadInput(
            f"--region {region} leaves under {SMALLEST_CELL} pixels a cell. "
            "Check that it is left, top, width, height, or zoom the page in."
        )
    return Hints(box, size)


def pilot_options(
    game: str, goal: str, solver: str | None, pieces_per_second: float | None = None
) -> PilotOptions:
    return PilotOptions(
        solver_for(goal, game_of(game).goals, game, solver), pieces_per_second, goal
    )
