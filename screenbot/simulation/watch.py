"""Shows a simulated game in the terminal, with keys to steer it. It knows no particular game."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from screenbot.core.errors import BadInput
from screenbot.core.timing import SystemClock
from screenbot.simulation.terminal import key_reader

FRAME_SECONDS = 1 / 30
SLOWEST, FASTEST = 0.5, 100_000.0  # steps a second
KEYS_HELP = "n/p solver   +/- speed   space pause   . step   r new game   q quit"
COLOURS = {
    ".": "grey11",
    "#": "grey62",
    "@": "bright_yellow",
    "o": "green3",
    "*": "red1",
    ":": "grey27",
    "x": "dodger_blue2",
}
OTHER_COLOUR = "magenta"


class Show(Protocol):
    """One simulated game."""

    @property
    def over(self) -> bool: ...

    def step(self, solver: str) -> None:
        """Play one move with the solver of that name. Not called once the game is over."""

    def picture(self) -> list[str]:
        """One `stages.Mark` a cell, top row first."""

    def caption(self) -> str:
        """The score and, once the game is over, how it ended."""

    def press(self, key: str) -> None:
        """A key that the viewer has no use for: `up`, `down`, `left`, `right` or a character."""


@dataclass
class Viewer:
    """What is shown and how fast. It is given keys and the time, and never waits."""

    new_game: Callable[[int], Show]
    solvers: Sequence[str]
    solver: str
    speed: float
    games: int = 0
    paused: bool = False
    done: bool = False
    _steps_due: float = 0.0

    def __post_init__(self) -> None:
        self.show = self.new_game(self.games)

    def press(self, key: str) -> None:
        match key:
            case "q" | "esc":
                self.done = True
            case " ":
                self.paused = not self.paused
            case "+" | "=":
                self.speed = min(FASTEST, self.speed * 2)
            case "-" | "_":
                self.speed = max(SLOWEST, self.speed / 2)
            case "n" | "\t" | "p":
                index = self.solvers.index(self.solver) + (-1 if key == "p" else 1)
                self.solver = self.solvers[index % len(self.solvers)]
            case "r":
                self.games += 1
                self.show = self.new_game(self.games)
            case ".":
                self.paused = True
                if not self.show.over:
                    self.show.step(self.solver)
            case _:
                self.show.press(key)

    def advance(self, seconds: float, has_time: Callable[[], bool]) -> None:
        """Play the steps that fall in `seconds`. Those that there is no time for are dropped."""
        if self.paused:
            return
        steps, self._steps_due = divmod(self._steps_due + seconds * self.speed, 1)
        for _ in range(int(steps)):
            if self.show.over:
                break
            self.show.step(self.solver)
            if not has_time():
                break

    def screen(self, console: Console) -> Group:
        pace = "paused" if self.paused else f"{self.speed:g} steps a second"
        status = Text(f"{self.solver}   {pace}\n{self.show.caption()}")
        return Group(status, draw(self.show.picture(), console), Text(KEYS_HELP, "dim"))


def draw(picture: list[str], console: Console) -> Text:
    """Square cells: two characters each or, if the terminal is too small, half a character."""
    text = Text(no_wrap=True, overflow="crop")
    if console.no_color or console.color_system is None:
        return text.append("\n".join(" ".join(row) for row in picture))
    colours = [[COLOURS.get(mark, OTHER_COLOUR) for mark in row] for row in picture]
    roomy = len(picture) + 4 <= console.height and 2 * len(picture[0]) <= console.width
    for top in range(0, len(colours), 1 if roomy else 2):
        below = colours[top + 1] if top + 1 < len(colours) else ["default"] * len(colours[top])
        for upper, lower in zip(colours[top], below, strict=True):
            text.append(*(("  ", f"on {upper}") if roomy else ("▀", f"{upper} on {lower}")))
        text.append("\n")
    text.right_crop()
    return text


def watch(
    new_game: Callable[[int], Show],
    solvers: Sequence[str],
    *,
    solver: str,
    speed: float,
    seconds: float | None = None,
) -> None:
    """Show `new_game(0)`, and `new_game(1)` and so on when asked, until `q`, Ctrl-C or `seconds`.

    `solvers` are the names that the keys switch between, and `speed` is in steps a second.
    """
    if not SLOWEST <= speed <= FASTEST:
        raise BadInput(f"--speed {speed:g} is out of range. Give {SLOWEST} to {FASTEST:g}.")
    if seconds is not None and not seconds > 0:
        raise BadInput(f"--seconds {seconds:g} leaves no time to watch. Give more than 0.")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput(
            "`watch` needs a terminal to draw in and to read keys from. "
            "Run it without a pipe, or use `screenbot bench` for figures."
        )
    viewer = Viewer(new_game, list(dict.fromkeys([*solvers, solver])), solver, speed)
    try:
        _run(viewer, seconds or float("inf"))
    except KeyboardInterrupt:
        viewer.done = True
    print(viewer.show.caption())


def _run(viewer: Viewer, seconds: float) -> None:
    clock, console = SystemClock(), Console()
    began = last = clock.now()
    with key_reader() as keys, Live(console=console, screen=True, auto_refresh=False) as live:
        while not viewer.done and last - began < seconds:
            before, last = last, clock.now()
            for key in keys():
                viewer.press(key)
            # A solver that stops to compile must not be followed by a burst of steps.
            elapsed = min(last - before, 4 * FRAME_SECONDS)
            viewer.advance(elapsed, lambda: clock.now() < last + FRAME_SECONDS)  # noqa: B023
            live.update(viewer.screen(console), refresh=True)
            clock.sleep(last + FRAME_SECONDS - clock.now())
