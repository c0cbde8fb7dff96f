"""Comparing whole frames."""

import cv2

from screenbot.devices import Frame


def same_pixels(one: Frame, other: Frame) -> bool:
    if one.origin != other.origin or one.image.shape != other.image.shape:
        return False
    return one.image is other.image or not cv2.norm(one.image, other.image, cv2.NORM_INF)
