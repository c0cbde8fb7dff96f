"""`screenbot coach`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from screenbot.cli import options
from screenbot.cli.output import say


def coach(
    game: options.GameKind = None,
    profile: options.ProfileName = None,
    region: options.Region = None,
    grid: options.GridSize = None,
    solver: options.Solver = None,
    goal: options.Goal = "survive",
    seconds: Annotated[float | None, Option(metavar="N", help="Stop after this long.")] = None,
    games: Annotated[int | None, Option(metavar="N", help="Stop after this many games.")] = None,
    url: Annotated[str | None, Option(help="Open this page in a browser.")] = None,
    terminal: Annotated[
        bool, Option("--terminal", help="Advise here, and draw nothing over the game.")
    ] = False,
    reviews: options.Reviews = None,
    record: Annotated[Path | None, Option(metavar="DIR", help="Save a recording.")] = None,
    save: Annotated[Path | None, Option(metavar="FILE", help="Save the calibration.")] = None,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Draw the best move over a game that you play. It sends no key.

    After each game it shows your costliest moves.
    """
    from screenbot.cli.summary import print_summary
    from screenbot.coaching.review import Review, reviews_folder
    from screenbot.games import game_of
    from screenbot.live.coaching import coaching
    from screenbot.live.playing import LiveSession
    from screenbot.loop.session import Request
    from screenbot.loop.starting_point import base_profile, parse_hints, pilot_options
    from screenbot.storage.profiles import find_profile

    base = base_profile(game, profile)
    hints, piloting = parse_hints(region, grid), pilot_options(base.game, goal, solver)
    request = Request(base, hints, piloting, seconds, games, record, dry_run=True)
    source = None if profile is None else find_profile(profile)
    session = LiveSession(request, say, url, save=save, overwrite=force, source=source)
    critic = game_of(base.game).critic
    review = Review(critic, reviews_folder(reviews), say) if critic else None
    outcome = session.run(
        equip=lambda devices: coaching(devices, review, say, in_terminal=terminal)
    )
    reviewed = review.games if review else []
    print_summary(session.scoreboard, outcome.ending, as_json=json, reviews=reviewed)
    session.conclude(outcome)
