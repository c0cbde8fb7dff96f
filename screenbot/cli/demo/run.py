"""The work of `screenbot demo`. The bot finds and plays the game as on any other page."""

import json
import math
import re
import signal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlencode

import platformdirs

from screenbot.arcade.server import Arcade, Report, serve_arcade
from screenbot.cli.demo.film import filming
from screenbot.cli.output import say
from screenbot.cli.summary import print_summary
from screenbot.core.errors import BadInput, ScreenbotError
from screenbot.desktop.environment import has_display, on_wayland
from screenbot.desktop.programs.browser import Browser, open_browser
from screenbot.desktop.programs.private_display import private_display
from screenbot.desktop.programs.processes import wait_until
from screenbot.live.devices import real_devices
from screenbot.live.running import (
    conclude,
    handling_stop_signals,
    prepare,
    run_session,
)
from screenbot.loop.player import Ending
from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.session import Outcome, Request
from screenbot.storage.files import check_writable
from screenbot.storage.video import check_video_path

LOAD_SECONDS = 60
# Some looks can be calibrated only in motion, and the bot does not know the key that restarts.
UNATTENDED = {
    "snake": "patience_ms=4000&again_ms=1200",
    "tetris": "again_ms=1200",
    "versus": "wait=1&patience_ms=6000",
}


def page_query(texts: Sequence[str]) -> str:
    """From each `--page a=1,b=2` to one query. The page itself checks names and values."""
    parts = [part for text in texts for part in re.split(r"[\s,&?]+", text) if part]
    return urlencode([part.partition("=")[::2] for part in parts])


def open_for_a_person(game: str, query: str) -> None:
    with _stoppable(), _open_game(game, query) as (_, browser):
        say("The game is yours. Close its window, or press Ctrl-C here, to end.")
        wait_until(lambda: browser.closed, math.inf)


@dataclass(frozen=True, slots=True)
class Demo:
    request: Request
    query: str
    private: bool
    video: Path | None
    save: Path | None
    overwrite: bool
    enough: float
    """The score, by the page's count, at which it ends."""

    def run(self, *, as_json: bool) -> None:
        game = self.request.base.game
        if self.video is not None:
            check_video_path(self.video, overwrite=self.overwrite)
        if self.save is not None:
            check_writable(self.save, overwrite=self.overwrite)
        scoreboard, outcome, count = Scoreboard(game), Outcome(Ending.STOPPED), Report()
        try:
            with _stoppable() as stack:
                prepare(self.request)
                video = self._choose_display(stack)
                devices = stack.enter_context(real_devices(dry_run=False))
                film = [] if video is None else [stack.enter_context(filming(video))]
                query = f"{UNATTENDED.get(game, '')}&{self.query}"
                arcade, browser = stack.enter_context(_open_game(game, query))

                def is_finished() -> bool:
                    return browser.closed or (arcade.report or count).best >= self.enough

                outcome = run_session(self.request, devices, scoreboard, say, film, is_finished)
                count = arcade.report or count
        except ScreenbotError as failure:
            if outcome.profile is None:
                raise
            outcome = replace(outcome, failure=failure)  # the film could not be written
        _print_result(scoreboard, outcome.ending, count, as_json=as_json)
        conclude(outcome, self.save, say, overwrite=self.overwrite)

    def _choose_display(self, stack: ExitStack) -> Path | None:
        """Start a private display if one is needed. Returns where the video goes."""
        own = self.private or on_wayland() or not has_display()
        if not own or stack.enter_context(private_display()).visible:
            return self.video
        say("Playing on a hidden display.")
        cache = platformdirs.user_cache_path("screenbot", appauthor=False)
        return self.video or cache / f"demo-{self.request.base.game}.gif"


@contextmanager
def _stoppable() -> Iterator[ExitStack]:
    stop_signals = handling_stop_signals(signal.default_int_handler)
    with suppress(KeyboardInterrupt), stop_signals, ExitStack() as stack:
        yield stack


@contextmanager
def _open_game(game: str, query: str) -> Iterator[tuple[Arcade, Browser]]:
    with serve_arcade() as arcade, open_browser(arcade.url(game, query), bundled=True) as browser:
        wait_until(lambda: arcade.report or browser.closed, LOAD_SECONDS)
        if arcade.report is None:
            raise ScreenbotError("The browser did not show the game. Run `screenbot doctor`.")
        if arcade.report.error:
            raise BadInput(f"--page: {arcade.report.error}")
        yield arcade, browser


def _print_result(scoreboard: Scoreboard, ending: Ending, count: Report, *, as_json: bool) -> None:
    if as_json:
        page = {"score": count.best, "games": count.games, "wins": count.wins}
        page["losses"] = count.games - count.wins
        print(json.dumps(scoreboard.as_json() | page | {"ended_by": ending}))
    else:
        print_summary(scoreboard, ending, as_json=False)
        print(f"By the page  best {count.best}, with {count.wins} won of {count.games} finished")
