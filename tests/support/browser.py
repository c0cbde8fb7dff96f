"""The bundled games in real Chromium, where a test can step them and read their truth."""

import base64
import functools
from contextlib import contextmanager

import cv2
import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from screenbot.arcade.server import serve_arcade
from screenbot.core.devices import Frame
from screenbot.core.errors import ScreenbotError
from screenbot.core.geometry import Box, Grid
from screenbot.desktop.environment import child_environment
from screenbot.desktop.programs.browser import LOOPBACK_ONLY_FLAGS
from screenbot.desktop.programs.installed_browser import find_browser

VIEWPORT = {"width": 1280, "height": 800}
FLAGS = [*LOOPBACK_ONLY_FLAGS, "--disable-gpu", "--disable-quic", "--force-color-profile=srgb"]


def browser_or_skip():
    try:
        return find_browser()
    except ScreenbotError as missing:
        pytest.skip(str(missing))


class GamePage:
    """One tab. Keys go by `event.code`, and each call that changes the game returns its truth."""

    def __init__(self, page, arcade):
        self.page, self.arcade = page, arcade
        self._devtools = page.context.new_cdp_session(page)

    def open(self, game, options="", clock="manual"):
        self.page.goto(self.arcade.url(game, f"seed=1&clock={clock}&{options}"))
        if error := self.page.evaluate("arcade.error"):
            raise ValueError(error)
        return self

    def _call(self, name, *arguments):
        return self.page.evaluate(f"(values) => arcade.{name}(...values)", list(arguments))

    truth = functools.partialmethod(_call, "truth")
    layout = functools.partialmethod(_call, "layout")
    press = functools.partialmethod(_call, "press")
    step = functools.partialmethod(_call, "step")
    advance = functools.partialmethod(_call, "advance")

    def load(self, **position):
        return self._call("load", position)

    def grid(self):
        layout = self.layout()
        return Grid(Box(**layout["board"]), layout["cols"], layout["rows"])

    def frame(self, time=None):
        shot = self._devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        png = np.frombuffer(base64.b64decode(shot["data"]), np.uint8)
        return Frame(cv2.imdecode(png, cv2.IMREAD_COLOR), time)


@contextmanager
def game_page(headless=True):
    """Unless `headless`, it fills the screen of DISPLAY, so page pixels are screen pixels."""
    program = browser_or_skip()
    with serve_arcade() as arcade, sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            "",
            executable_path=program,
            headless=headless,
            env=child_environment(),
            args=FLAGS if headless else [*FLAGS, "--kiosk", "--test-type"],
            ignore_default_args=["--enable-automation"],
            **({"viewport": VIEWPORT} if headless else {"no_viewport": True}),
        )
        try:
            context.pages[0].bring_to_front()
            yield GamePage(context.pages[0], arcade)
        finally:
            context.close()
