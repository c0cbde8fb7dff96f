"""`screenbot calibrate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from screenbot.cli import options
from screenbot.cli.output import say
from screenbot.core.errors import BadInput
from screenbot.core.quoting import quoted


def calibrate(
    game: options.GameKind = None,
    profile: options.ProfileName = None,
    source: Annotated[
        Path | None,
        Option("--from", metavar="DIR", help="Use screenshots or a video, not the screen."),
    ] = None,
    region: options.Region = None,
    grid: options.GridSize = None,
    keys: options.Keys = None,
    restart: options.RestartKeys = None,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Where to save. Default: with your profiles.")
    ] = None,
    force: options.Force = False,
    seconds: Annotated[
        float, Option(metavar="N", help="Watch the screen for at most this long.")
    ] = 15,
    yes: Annotated[bool, Option("--yes", help="Open no window: save, or say why not.")] = False,
) -> None:
    """Make a profile from the screen, or from frames."""
    from screenbot.cli.calibrating import calibrated
    from screenbot.loop.starting_point import base_profile, parse_hints
    from screenbot.playback.sources import existing
    from screenbot.storage.files import check_writable, unused_path
    from screenbot.storage.profiles import SUFFIX, find_profile, save_profile, user_folder

    base, hints = base_profile(game, profile, keys, restart), parse_hints(region, grid)
    if not seconds > 0:
        raise BadInput(f"--seconds {seconds:g} leaves no time to watch. Give more than 0.")
    path = output or unused_path(user_folder(), base.game, SUFFIX)
    check_writable(path, overwrite=force)
    made = calibrated(base, hints, source and existing(source), seconds, window=not yes)
    comments = None if profile is None else find_profile(profile)
    save_profile(made, path, overwrite=force, comments_from=comments)
    say(f"Saved {made.grid} in {path}")
    say(f"Play it with: screenbot play --profile {quoted(output or path.stem)}")
