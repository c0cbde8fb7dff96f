"""One whole session on the desktop, from the checks of its input to saving what was learnt."""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from screenbot.calibrate.fit import check_region
from screenbot.core.errors import BadInput
from screenbot.core.stages import Observer
from screenbot.desktop.programs.browser import open_browser
from screenbot.desktop.programs.private_display import private_display
from screenbot.live.devices import real_devices
from screenbot.live.running import conclude, handling_stop_signals, prepare, run_session
from screenbot.loop.player import Devices, Ending
from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.session import Outcome, Request
from screenbot.storage.files import check_writable

Equipment = tuple[Devices, Sequence[Observer]]


@contextmanager
def _plain(devices: Devices) -> Iterator[Equipment]:
    yield devices, ()


@dataclass
class LiveSession:
    """Call `run`, report the scoreboard, and then call `conclude`."""

    request: Request
    say: Callable[[str], None]
    url: str | None = None
    private: bool = False
    save: Path | None = None
    overwrite: bool = False
    source: Path | None = None
    """The file that the profile came from."""
    scoreboard: Scoreboard = field(init=False)

    def __post_init__(self) -> None:
        self.scoreboard = Scoreboard(self.request.base.game, is_watching=self.request.dry_run)
        if self.private and self.url is None:
            raise BadInput("--private starts an empty display. Give --url, to open the game on it.")
        if (save := self.save) is not None:
            # Saving back into the profile being played is an update, which needs no --force.
            self.overwrite |= bool(self.source and save.exists() and save.samefile(self.source))
            check_writable(save, overwrite=self.overwrite)

    def run(
        self,
        *,
        equip: Callable[[Devices], AbstractContextManager[Equipment]] = _plain,
        finished: Callable[[], bool] = lambda: False,
        with_panel: bool = True,
    ) -> Outcome:
        request, outcome = self.request, Outcome(Ending.STOPPED)
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            stack.enter_context(handling_stop_signals(signal.default_int_handler))
            prepare(request)
            if self.private:
                stack.enter_context(private_display())
            devices = stack.enter_context(real_devices(dry_run=request.dry_run))
            browser = None if self.url is None else stack.enter_context(open_browser(self.url))
            check_region(request.hints, devices.screen.bounds, "the screen")
            devices, observers = stack.enter_context(equip(devices))
            outcome = run_session(
                *(request, devices, self.scoreboard, self.say, observers),
                finished=lambda: bool(browser and browser.closed) or finished(),
                with_panel=with_panel,
            )
        return outcome

    def conclude(self, outcome: Outcome) -> None:
        conclude(outcome, self.save, self.say, overwrite=self.overwrite, comments_from=self.source)
