"""Keeps OpenCV's worker threads out of the live loop."""

from collections.abc import Iterator
from contextlib import contextmanager

import cv2


@contextmanager
def without_opencv_workers() -> Iterator[None]:
    """They spin while idle, so between small, frequent calls they take cores from the game."""
    threads = cv2.getNumThreads()
    cv2.setNumThreads(0)  # 1 would not stop them on macOS
    try:
        yield
    finally:
        cv2.setNumThreads(threads)
