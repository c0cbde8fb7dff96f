"""`screenbot demo`."""

import math
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from screenbot.cli import options

MODES = {"sprint": "goal=40", "dig": "dig=100"}  # the page's options for each goal


def demo(
    game: Annotated[str | None, Argument(metavar="[snake|tetris|versus]")] = None,
    seconds: Annotated[float, Option(metavar="N", help="Stop after this long.")] = 60,
    games: Annotated[int | None, Option(metavar="N", help="Stop after this many games.")] = None,
    score: options.Score = None,
    page: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE,...", help="Options for the game's page, such as look=neon."),
    ] = None,
    profile: options.ProfileName = None,
    solver: options.Solver = None,
    goal: options.Goal = "survive",
    private: Annotated[bool, Option("--private", help="Use a display of its own.")] = False,
    by_hand: Annotated[bool, Option("--by-hand", help="Only open the game, for you.")] = False,
    video: Annotated[
        Path | None, Option(metavar="FILE", help="Save a .gif, .mp4 or .webm of what it saw.")
    ] = None,
    record: Annotated[Path | None, Option(metavar="DIR", help="Save a recording.")] = None,
    save: Annotated[Path | None, Option(metavar="FILE", help="Save what was learnt.")] = None,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Open a bundled game in a browser, and play it through the screen.

    With no display it plays on a hidden one, and leaves a GIF.
    """
    from screenbot.cli.demo.run import Demo, open_for_a_person, page_query
    from screenbot.core.errors import BadInput
    from screenbot.games import GAME_MODULES, game_of
    from screenbot.loop.session import Request
    from screenbot.loop.starting_point import base_profile, pilot_options

    base = base_profile(game or (None if profile else "snake"), profile)
    if base.game not in GAME_MODULES:
        raise BadInput(f"There is no bundled {base.game}. Use `screenbot play --url` with a page.")
    piloting, query = pilot_options(base.game, goal, solver), page_query(page or [])
    if by_hand:
        open_for_a_person(base.game, query)
        return
    if not query and not base.keys:  # options can take keys away, and then the bot finds them
        base = base.changed(keys=dict(game_of(base.game).usual_keys))
    request = Request(base, options=piloting, seconds=seconds, games=games, record=record)
    query = "&".join(filter(None, (MODES.get(goal), query)))
    Demo(request, query, private, video, save, force, score or math.inf).run(as_json=json)
