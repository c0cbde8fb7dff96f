"""The last word of `play`, `coach` and `demo`."""

import json

from screenbot.cli.output import say
from screenbot.loop.player import Ending
from screenbot.loop.scoreboard import Scoreboard
from screenbot.show.words import summary


def print_summary(scoreboard: Scoreboard, ending: Ending, *, as_json: bool, **more: object) -> None:
    if ending is Ending.CORNER and as_json:
        say(summary(scoreboard, ending))
    as_data = scoreboard.as_json() | more | {"ended_by": ending}
    print(json.dumps(as_data) if as_json else summary(scoreboard, ending))
