"""Opens an OpenCV window that is sure to be drawn."""

import cv2

from screenbot.core.devices import Image

TRIES, LOOKS, LOOK_MS = 3, 25, 20


def open_window(title: str, flags: int, image: Image) -> None:
    """On a busy machine, Qt misses that about one window in 100 was shown, and never paints it.

    Such a window does not learn its place either, and a new one works. One that really is at the
    screen's corner, as with no window manager, is merely opened again.
    """
    for attempt in range(TRIES):
        if attempt:
            cv2.destroyWindow(title)
            cv2.waitKey(LOOK_MS)
        cv2.namedWindow(title, flags)
        cv2.imshow(title, image)
        for _ in range(LOOKS):
            cv2.waitKey(LOOK_MS)
            if any(cv2.getWindowImageRect(title)[:2]):
                return
