"""Where a picture that was seen before is now."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.core.devices import Frame, Image
from screenbot.core.geometry import Box
from screenbot.vision.locate.pixels import steps_across, steps_down

BOLD = 12  # edges count alike from this contrast on, so a dimmed board still matches
ALIKE = 0.5  # the least correlation: the pieces have moved, and a banner may cover some


def is_in_place(old: Frame, screen: Frame) -> bool:
    return screen.box.contains(old.box) and place_of(old, screen.cropped(old.box)) is not None


def place_of(old: Frame, screen: Frame, zooms: Iterable[float] = (1,)) -> Box | None:
    """The box that `old` fills now, at the best of the zooms, or None if it is not there."""
    haystack, best, place = _outline(screen.image), ALIKE, None
    for zoom in zooms:
        width, height = round(zoom * old.box.width), round(zoom * old.box.height)
        if not (0 < width <= screen.box.width and 0 < height <= screen.box.height):
            continue
        resized = cv2.resize(old.image, (width, height), interpolation=cv2.INTER_AREA)
        needle = _outline(np.asarray(resized, np.uint8))
        if needle.any():
            likeness = cv2.matchTemplate(haystack, needle, cv2.TM_CCOEFF_NORMED)
            _, peak, _, (x, y) = cv2.minMaxLoc(likeness)
            if peak > best:
                best, place = peak, Box(screen.origin[0] + x, screen.origin[1] + y, width, height)
    return place


def _outline(image: Image) -> NDArray[np.uint8]:
    edges = np.maximum(steps_across(image)[:, :-1], steps_down(image)[:-1])
    return np.asarray(np.minimum(edges, BOLD))
