"""Comparing whole frames."""

from collections.abc import Sequence

import cv2

from screenbot.core.devices import Frame

BLACK = (
    "the picture is wholly black. The likely causes are Wayland, a missing permission to record "
    "the screen, and a locked screen. `screenbot doctor` tells which"
)
BLACK_SCREEN = f"No board shows, since {BLACK}."


def same_pixels(one: Frame, other: Frame) -> bool:
    if one.origin != other.origin or one.image.shape != other.image.shape:
        return False
    return one.image is other.image or not cv2.norm(one.image, other.image, cv2.NORM_INF)


def is_black(frame: Frame) -> bool:
    return not frame.image[::7, ::7].any() and not frame.image.any()


def is_lone_screenshot(frames: Sequence[Frame]) -> bool:
    """No more will come. A lone frame of the live screen, which has a time, may be a menu."""
    return len(frames) == 1 and frames[0].time is None
