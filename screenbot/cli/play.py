"""`screenbot play`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from screenbot.cli import options
from screenbot.cli.output import say


def play(
    game: options.GameKind = None,
    profile: options.ProfileName = None,
    region: options.Region = None,
    grid: options.GridSize = None,
    keys: options.Keys = None,
    restart: options.RestartKeys = None,
    solver: options.Solver = None,
    goal: options.Goal = "survive",
    seconds: Annotated[float | None, Option(metavar="N", help="Stop after this long.")] = None,
    games: Annotated[int | None, Option(metavar="N", help="Stop after this many games.")] = None,
    score: options.Score = None,
    pps: Annotated[float | None, Option(metavar="N", help="At most N pieces a second.")] = None,
    url: Annotated[str | None, Option(help="Open this page in a browser, and play it.")] = None,
    private: Annotated[bool, Option("--private", help="Do so on a display of its own.")] = False,
    record: Annotated[Path | None, Option(metavar="DIR", help="Save a recording.")] = None,
    save: Annotated[Path | None, Option(metavar="FILE", help="Save what was learnt.")] = None,
    force: options.Force = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Read and plan, but send no key.")] = False,
    json: options.Json = False,
) -> None:
    """Play the game that is on the screen.

    Ctrl-C, or the pointer in a corner of the screen, stops it.
    """
    from screenbot.cli.summary import print_summary
    from screenbot.live.playing import LiveSession
    from screenbot.loop.session import Request
    from screenbot.loop.starting_point import base_profile, parse_hints, pilot_options
    from screenbot.storage.last_seconds import losses_folder
    from screenbot.storage.profiles import find_profile

    base = base_profile(game, profile, keys, restart)
    hints, piloting = parse_hints(region, grid), pilot_options(base.game, goal, solver, pps)
    losses = None if dry_run else losses_folder()
    request = Request(base, hints, piloting, seconds, games, record, losses, dry_run)
    source = None if profile is None else find_profile(profile)
    session = LiveSession(request, say, url, private, save, force, source)
    outcome = session.run(finished=lambda: score is not None and session.scoreboard.best >= score)
    print_summary(session.scoreboard, outcome.ending, as_json=json)
    session.conclude(outcome)
