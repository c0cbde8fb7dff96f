"""Where a picture that was seen before is now, if it has only moved."""

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.devices import Frame
from screenbot.vision.locate.pixels import steps_across, steps_down

BOLD = 12  # edges count alike from this contrast on, so a dimmed board still matches
ALIKE = 0.5  # the least correlation: the pieces have moved, and a banner may cover some


def is_in_place(old: Frame, screen: Frame) -> bool:
    return screen.box.contains(old.box) and shift_of(old, screen.cropped(old.box)) is not None


def shift_of(old: Frame, screen: Frame) -> tuple[int, int] | None:
    """How far `old` has moved right and down, or None if it is not on the screen."""
    if old.box.width > screen.box.width or old.box.height > screen.box.height:
        return None
    outline = _outline(old)
    if not outline.any():
        return None
    likeness = cv2.matchTemplate(_outline(screen), outline, cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(likeness)
    if best < ALIKE:
        return None
    return screen.origin[0] + x - old.origin[0], screen.origin[1] + y - old.origin[1]


def _outline(frame: Frame) -> NDArray[np.uint8]:
    edges = np.maximum(steps_across(frame.image)[:, :-1], steps_down(frame.image)[:-1])
    return np.asarray(np.minimum(edges, BOLD))
