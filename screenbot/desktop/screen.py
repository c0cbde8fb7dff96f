"""The real screen, through mss."""

import time
from collections.abc import Mapping
from contextlib import closing, suppress

import cv2
import numpy as np

from screenbot.core.devices import Frame, Image
from screenbot.core.errors import BadInput, ScreenbotError
from screenbot.core.geometry import Box


class RealScreen:
    def __init__(self) -> None:
        import mss

        try:
            self._capture = mss.MSS()
            self.bounds, *monitors = map(_box, self._capture.monitors)
        except (mss.ScreenShotError, OSError) as failure:
            raise ScreenbotError(
                f"Cannot capture the screen: {failure}. Run `screenbot doctor`."
            ) from failure
        self.monitors = monitors or [self.bounds]
        self._last: tuple[Box, bytearray, Image] | None = None

    def grab(self, box: Box) -> Frame:
        left, top, width, height = box.pixels()
        if not (width and height and self.bounds.contains(box)):
            raise BadInput(
                f"The region {box} is not within the screen, which is {self.bounds}. "
                "Move the game fully into view, and calibrate again."
            )
        began = time.perf_counter()
        try:
            shot = self._capture.grab({"left": left, "top": top, "width": width, "height": height})
        except Exception as failure:  # a lost X connection comes out as several kinds
            raise ScreenbotError(
                "Capture failed: the display was closed, locked or resized, or it is Wayland's. "
                "Run `screenbot doctor`."
            ) from failure
        # Most grabs show nothing new, and comparing bytes is much cheaper than converting them.
        if self._last and self._last[0] == box and self._last[1] == shot.raw:
            return Frame(self._last[2], began, (left, top))
        pixels = np.frombuffer(shot.raw, np.uint8).reshape(shot.height, shot.width, 4)
        image = cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR)
        if image.shape[:2] != (height, width):  # a Retina screen can give two pixels a point
            image = cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)
        self._last = box, shot.raw, np.asarray(image, np.uint8)
        return Frame(self._last[2], began, (left, top))

    def close(self) -> None:
        from mss import ScreenShotError

        with suppress(ScreenShotError):  # the display closed first
            self._capture.close()


def window_place(size: tuple[int, int], margin: int = 0) -> tuple[int, int, int, int]:
    """Left, top, width and height for a new window: `size`, or what the first monitor can hold."""
    with closing(RealScreen()) as screen:
        left, top, width, height = screen.monitors[0].pixels()
    return left, top, min(size[0], width - margin), min(size[1], height - margin)


def _box(monitor: Mapping[str, int]) -> Box:
    return Box(monitor["left"], monitor["top"], monitor["width"], monitor["height"])
