"""A bundled page as the loop's devices, on virtual time.

The page draws a frame each 1/60 s of the clock. A call to the browser is the main cost, so sleeps
and keys are only noted, and the page catches up when its pixels or its state are asked for.
"""

import base64
import json
import math
from dataclasses import dataclass

import numpy as np

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Cell
from screenbot.loop.player import Devices
from tests.support.fakes import FakeClock, FakeGuard, FakeKeyboard

FRAMES_PER_SECOND = 60
SCREEN = (640, 480)
NAMED_CODES = {"esc": "Escape"} | {
    way: f"Arrow{way.title()}" for way in ("up", "down", "left", "right")
}

# A screenshot takes tens of milliseconds, so the canvas is read directly, and only the rectangle
# that changed is sent. A sway is made by moving the whole picture.
PAGE_SCRIPT = """(framesPerSecond) => {
  const canvas = document.getElementById("board");
  const pen = canvas.getContext("2d");
  const { width, height } = canvas;
  const table = document.getElementById("table");
  const held = "<style>#table { translate: none !important }</style>";
  document.head.insertAdjacentHTML("beforeend", held);
  let [frame, redraws, sent] = [0, null, new Uint32Array(width * height)];

  function changedPixels() {
    if (redraws === arcade.redraws()) return null;
    redraws = arcade.redraws();
    const pixels = new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer);
    let [left, top, right, bottom] = [width, height, -1, -1];
    for (let y = 0, n = 0; y < height; y++) {
      for (let x = 0; x < width; x++, n++) {
        if (pixels[n] === sent[n]) continue;
        if (x < left) left = x;
        if (x > right) right = x;
        if (y < top) top = y;
        bottom = y;
      }
    }
    sent = pixels;
    if (bottom < 0) return null;
    const box = [left, top, right - left + 1, bottom - top + 1];
    const bytes = new Uint8Array(pen.getImageData(...box).data.buffer);
    return { box, rgba: bytes.toBase64?.() ?? btoa(latin1(bytes)) };
  }

  function latin1(bytes) {
    let text = "";
    for (let n = 0; n < bytes.length; n += 8192) {
      text += String.fromCharCode.apply(null, bytes.subarray(n, n + 8192));
    }
    return text;
  }

  window.runTo = (last, keys) => {
    for (; frame < last; frame++) {
      for (const [after, type, code] of keys) {
        if (after === frame) dispatchEvent(new KeyboardEvent(type, { code }));
      }
      arcade.advance(1000 / framesPerSecond);
    }
    const [counts, banner] = ["counts", "banner"].map((id) => document.getElementById(id));
    const texts = [counts.textContent, banner.textContent];
    const sway = (table?.style.translate || "0px").split(" ").map(parseFloat);
    return JSON.stringify({ truth: arcade.truth(), texts, sway, change: changedPixels() });
  };
}"""


@dataclass(frozen=True)
class Truth:
    """The game in the last frame drawn. A sliding snake is still on its way into `body[0]`."""

    body: tuple[Cell, ...]
    """Head first."""
    heading: str
    food: frozenset[Cell]
    walls: frozenset[Cell]
    poison: frozenset[Cell]
    meals: int
    ticks: int
    state: str
    """waiting, playing, lost or won."""
    over: bool
    games: int
    """Games that have ended, which shows a loss even after a restart."""
    best: int

    @classmethod
    def of(cls, truth):
        sets = {name: frozenset(map(tuple, truth[name])) for name in ("food", "walls", "poison")}
        rest = {n: truth[n] for n in ("heading", "ticks", "state", "over", "games", "best")}
        return cls(body=tuple(map(tuple, truth["body"])), meals=truth["score"], **sets, **rest)


class SteppedPage:
    """Opens a game in `page`, a GamePage, and is the Screen. Keys arrive `latency` seconds late."""

    def __init__(
        self, page, options="", *, screen=SCREEN, latency=0.0, game="snake", truth=Truth.of
    ):
        self._page, self._truth_of, self._sway = page, truth, [0]
        self._devtools = page.page.context.new_cdp_session(page.page)  # quicker than `evaluate`
        page.page.set_viewport_size({"width": screen[0], "height": screen[1]})
        page.open(game, options).page.evaluate(PAGE_SCRIPT, FRAMES_PER_SECOND)
        self.bounds = Box(0, 0, *screen)
        self.grid = page.grid()
        """The board as it is drawn, with any deadly row."""
        self.clock, self.guard = FakeClock(), FakeGuard()
        self.keyboard = _Keyboard(self.clock, latency)
        self.devices = Devices(self, self.keyboard, self.guard, self.clock)
        self._canvas = np.zeros((self.grid.box.height, self.grid.box.width, 3), np.uint8)
        self._frame = self._truth = self._texts = None
        self._screenshot = self._image = None  # each is None while it is out of date

    @property
    def truth(self):
        self._catch_up()
        return self._truth

    def grab(self, box):
        if not self.bounds.contains(box):
            raise ValueError(f"{box} is not within the screen, {self.bounds}.")
        self._catch_up()
        if self._image is None:
            self._image = self._compose()
            self._image.flags.writeable = False  # frames share it
        return Frame(self._image, self.clock.now()).cropped(box)

    def _catch_up(self):
        frame = _frame_at(self.clock.now())
        if frame == self._frame:
            return
        keys = json.dumps(self.keyboard.take_before(frame))
        reply = self._devtools.send("Runtime.evaluate", {"expression": f"runTo({frame}, {keys})"})
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["result"]["description"])
        news = json.loads(reply["result"]["value"])
        self._frame, self._truth = frame, self._truth_of(news["truth"])
        if news["texts"] != self._texts:
            self._texts, self._screenshot, self._image = news["texts"], None, None
        if news["sway"] != self._sway:
            self._sway, self._image = news["sway"], None
        if change := news["change"]:
            left, top, width, height = change["box"]
            rgba = np.frombuffer(base64.b64decode(change["rgba"]), np.uint8)
            bgr = rgba.reshape(height, width, 4)[..., 2::-1]
            self._canvas[top : top + height, left : left + width] = bgr
            self._image = None

    def _compose(self):
        if self._screenshot is None:
            self._screenshot = self._page.frame()
        _, banner = self._texts
        if banner:  # it covers the canvas, which is still for as long as it shows
            return self._screenshot.image
        canvas = Frame(self._canvas, origin=self.grid.box.pixels()[:2])
        image = canvas.pasted_on(self._screenshot).image
        return np.roll(image, [*self._sway, 0][1::-1], (0, 1)) if any(self._sway) else image


class _Keyboard(FakeKeyboard):
    """Keeps each event with the number of the frame that it follows."""

    def __init__(self, clock, latency):
        super().__init__(clock)
        self._latency, self._events = latency, []

    def pressed(self, key):
        self._note("keydown", key)

    def released(self, key):
        self._note("keyup", key)

    def take_before(self, frame):
        due = [event for event in self._events if event[0] < frame]
        del self._events[: len(due)]
        return due

    def _note(self, kind, key):
        code = NAMED_CODES.get(key, f"Key{key.upper()}" if len(key) == 1 else key.title())
        self._events.append((_frame_at(self.clock.now() + self._latency), kind, code))


def _frame_at(seconds):
    return math.floor(seconds * FRAMES_PER_SECOND + 1e-6)  # sleeps of 1/60 s add up inexactly
