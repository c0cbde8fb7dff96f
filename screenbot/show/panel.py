"""The live terminal panel: the board as the bot sees it, its plan, score and reaction time."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.text import Text

from screenbot.core.stages import Mark, Moment, NoBoard, Plan, StateEstimate
from screenbot.loop.scoreboard import Scoreboard
from screenbot.show.words import figures, reaction, situation
from screenbot.simulation.watch import draw

REFRESHES_PER_SECOND = 5
STALE_SECONDS = 0.25


def picture_with_plan(seen: StateEstimate, plan: Plan) -> list[str]:
    rows = [list(row) for row in seen.picture()]
    for col, row in plan.cells:
        if 0 <= row < len(rows) and 0 <= col < len(rows[row]) and rows[row][col] == Mark.EMPTY:
            rows[row][col] = Mark.GHOST
    return ["".join(row) for row in rows]


class Panel:
    """An observer that only keeps the newest moment. Rich draws it on a thread of its own."""

    def __init__(self, console: Console, scoreboard: Scoreboard) -> None:
        self._console, self._scoreboard = console, scoreboard
        self._moment: Moment | None = None
        self._updated = 0.0

    def __call__(self, moment: Moment) -> None:
        self._moment, self._updated = moment, time.monotonic()

    def render(self) -> RenderableType:
        moment, scoreboard = self._moment, self._scoreboard
        # While the bot calibrates again, a board in the terminal could be taken for the game.
        if moment is None or time.monotonic() - self._updated > STALE_SECONDS:
            return Text()
        status = moment.status
        keys = f"   missed keys {status.missed_keys}   reaction {reaction(scoreboard)}"
        counts = {} if status.is_watching else scoreboard.counts
        lines = [
            Text(f"{situation(moment)} {status.note}", "bold"),
            Text(f"score {status.score}   best {scoreboard.best}{keys * (not status.is_watching)}"),
            Text(f"plan {status.plan.text or 'none'}", no_wrap=True, overflow="ellipsis"),
        ]
        lines += [Text(figures(each)) for each in (status.details, counts) if each]
        if not isinstance(moment.seen, NoBoard):
            lines.append(draw(picture_with_plan(moment.seen, status.plan), self._console))
        return Group(*lines)


@contextmanager
def live_panel(console: Console, scoreboard: Scoreboard) -> Iterator[Panel]:
    panel = Panel(console, scoreboard)
    with Live(
        console=console,
        get_renderable=panel.render,
        refresh_per_second=REFRESHES_PER_SECOND,
        transient=True,
        redirect_stdout=False,
    ):
        yield panel
