"""`screenbot play`."""

import signal
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from screenbot.cli import options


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
    from screenbot.calibrate.fit import check_region
    from screenbot.cli.real_devices import real_devices
    from screenbot.cli.session import (
        conclude,
        handling_stop_signals,
        prepare,
        print_summary,
        run_session,
    )
    from screenbot.cli.starting_point import base_profile, parse_hints, pilot_options
    from screenbot.desktop.browser import open_browser
    from screenbot.desktop.private_display import private_display
    from screenbot.errors import BadInput
    from screenbot.loop.player import Ending
    from screenbot.loop.scoreboard import Scoreboard
    from screenbot.loop.session import Outcome, Request
    from screenbot.storage.files import check_writable
    from screenbot.storage.last_seconds import losses_folder
    from screenbot.storage.profiles import find_profile

    base = base_profile(game, profile, keys, restart)
    hints, piloting = parse_hints(region, grid), pilot_options(base.game, goal, solver, pps)
    losses = None if dry_run else losses_folder()
    request = Request(base, hints, piloting, seconds, games, record, losses, dry_run)
    if private and url is None:
        raise BadInput("--private starts an empty display. Give --url, to open the game on it.")
    source = None if profile is None else find_profile(profile)
    if save is not None:
        # Saving back into the profile being played is an update, which needs no --force.
        force = force or (source is not None and save.exists() and save.samefile(source))
        check_writable(save, overwrite=force)

    scoreboard, outcome = Scoreboard(base.game), Outcome(Ending.STOPPED)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.enter_context(handling_stop_signals(signal.default_int_handler))
        prepare(request)
        if private:
            stack.enter_context(private_display())
        devices = stack.enter_context(real_devices(dry_run=dry_run))
        browser = None if url is None else stack.enter_context(open_browser(url))
        check_region(hints, devices.screen.bounds, "the screen")
        outcome = run_session(
            request, devices, scoreboard, finished=lambda: bool(browser and browser.closed)
        )
    print_summary(scoreboard, outcome.ending, as_json=json)
    conclude(outcome, save, overwrite=force, comments_from=source)
