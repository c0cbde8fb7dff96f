"""Tries capture, the pointer and a key on a window of our own. A failure raises."""

import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from screenbot.core.devices import Frame
from screenbot.core.errors import ScreenbotError
from screenbot.core.geometry import Box
from screenbot.desktop.checks import shows_anything
from screenbot.desktop.doctor import probe_window
from screenbot.desktop.environment import on_wayland, python_command
from screenbot.desktop.key_sender import KeySender
from screenbot.desktop.platforms import BLACK_CAPTURE, WAYLAND, open_windows
from screenbot.desktop.programs.processes import focus_process, running, scratch_folder, wait_until
from screenbot.desktop.programs.watchdog import start_watchdog
from screenbot.desktop.session import Desktop, open_desktop
from screenbot.desktop.window_system import WindowSystem

OPEN_SECONDS, PAINT_SECONDS, EFFECT_SECONDS = 30, 10, 4
COLOUR_SLACK = 48  # a monitor's colour profile can move a colour this far
POINTER_SLACK = 3
POINTER_TARGETS = ((0.2, 0.25), (0.8, 0.75))  # two, so that a wrong scale shows
TEST_KEY = "z"
PERMISSIONS = "On macOS, allow your terminal in System Settings > Privacy & Security >"


def find_card(frame: Frame) -> tuple[Box, int] | None:
    """Where the card is, at any scale, and how far off its colours are."""
    border = np.array(probe_window.BORDER_COLOUR)
    mask = cv2.inRange(frame.image, border - COLOUR_SLACK, border + COLOUR_SLACK)
    card = probe_window.card()
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        seen = cv2.resize(frame.image[y : y + height, x : x + width], card.shape[1::-1])
        error = int(np.percentile(cv2.absdiff(seen, card).max(axis=2), 90))
        if error <= COLOUR_SLACK:
            return Box(frame.origin[0] + x, frame.origin[1] + y, width, height), error
    return None


@dataclass
class Probe:
    desktop: Desktop
    windows: WindowSystem
    window: "subprocess.Popen[bytes]"
    log: Path

    def capture(self) -> str:
        _, error = self._card()
        shift = f"off by up to {error} of 255, which calibration allows for" if error else "exact"
        return f"a test window was captured, and its colours are {shift}"

    def pointer(self) -> str:
        box, _ = self._card()
        sender, before = KeySender(), self.windows.pointer()
        try:
            for across, down in POINTER_TARGETS:
                sender.move_pointer(box.left + across * box.width, box.top + down * box.height)
                self._expect_pointer(
                    across * probe_window.CARD_WIDTH, down * probe_window.CARD_HEIGHT
                )
        finally:
            sender.move_pointer(*before)
        return "screen and pointer coordinates agree"

    def keys(self) -> str:
        box, _ = self._card()
        focused = focus_process(self.window, self.windows, EFFECT_SECONDS)
        if not focused or self.desktop.guard.obstacle(box):
            raise ScreenbotError(
                "The test window did not get the keyboard focus, so no key was sent. "
                "Run this again, and click on the window when it opens."
            )
        self.desktop.keyboard.down(TEST_KEY)
        self.desktop.keyboard.up(TEST_KEY)
        if not wait_until(lambda: self.events("key"), EFFECT_SECONDS):
            raise ScreenbotError(
                f"A key sent to the test window did not arrive. {PERMISSIONS} Accessibility. "
                "On X11, the server needs the XTEST extension."
            )
        return "a key sent to the test window arrived"

    def events(self, kind: str) -> list[list[int]]:
        lines = [line.split() for line in self.log.read_text().split("\n")[:-1]]
        return [[int(word) for word in words[1:]] for words in lines if words[:1] == [kind]]

    def _expect_pointer(self, x: float, y: float) -> None:
        def arrived() -> bool:
            seen = self.events("pointer")[-1:]
            return any(max(abs(at[0] - x), abs(at[1] - y)) <= POINTER_SLACK for at in seen)

        if not wait_until(arrived, EFFECT_SECONDS):
            raise ScreenbotError(
                "The pointer did not land where it was sent, so clicks would miss. Keep the mouse "
                "still and try again. If it fails again, give every monitor the same scaling."
            )

    def _card(self) -> tuple[Box, int]:
        """Seen twice alike, so that a window that is still sliding in does not count."""
        screen = self.desktop.screen
        sightings: list[tuple[Box, int] | None] = [None]

        def settled() -> bool:
            sightings.append(find_card(screen.grab(screen.bounds)))
            return sightings[-1] is not None and sightings[-1] == sightings[-2]

        wait_until(settled, PAINT_SECONDS)
        if found := sightings[-1]:
            return found
        if on_wayland():
            raise ScreenbotError(WAYLAND)
        if not shows_anything(self.desktop):
            raise ScreenbotError(BLACK_CAPTURE)
        raise ScreenbotError(
            "A test window is open, but capture does not show it. Close whatever covers it, "
            f"and unlock the screen. {PERMISSIONS} Screen Recording."
        )


@contextmanager
def open_probe() -> Iterator[Probe]:
    with ExitStack() as stack:
        desktop = stack.enter_context(open_desktop(dry_run=False))
        windows = stack.enter_context(closing(open_windows()))
        watchdog = stack.enter_context(start_watchdog())
        log = stack.enter_context(scratch_folder(watchdog)) / "events"
        command, output = python_command(probe_window.__name__), stack.enter_context(log.open("wb"))
        probe = Probe(
            desktop, windows, stack.enter_context(running(command, watchdog, output)), log
        )
        wait_until(lambda: probe.events("open") or probe.window.poll() is not None, OPEN_SECONDS)
        if not probe.events("open"):
            raise ScreenbotError(
                "OpenCV cannot open a window, which this check and `screenbot calibrate` need. "
                "Use the package opencv-python, not opencv-python-headless. On Debian or Ubuntu, "
                "run `sudo apt install libsm6 libice6 libxext6`."
            )
        focus_process(probe.window, windows, EFFECT_SECONDS)
        yield probe
