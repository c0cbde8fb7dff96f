"""The doctor's test window. It has a process of its own, since OpenCV aborts if it cannot open one.

It shows a card of known colours, and prints a line for each key and each move of the pointer.
"""

import cv2
import numpy as np

from screenbot.core.devices import Image
from screenbot.vision.highgui import open_window

TITLE = "screenbot doctor"
CARD_WIDTH, CARD_HEIGHT = 360, 240
BORDER = 30
BORDER_COLOUR = (200, 30, 230)
STRIPE_COLOURS = ((40, 40, 220), (60, 200, 60), (220, 110, 30), (128, 128, 128))
LIFETIME_TICKS, TICK_MS = 3000, 20


def card() -> Image:
    image = np.full((CARD_HEIGHT, CARD_WIDTH, 3), BORDER_COLOUR, np.uint8)
    inside = image[BORDER:-BORDER, BORDER:-BORDER]
    for stripe, colour in zip(
        np.array_split(inside, len(STRIPE_COLOURS), 1), STRIPE_COLOURS, strict=True
    ):
        stripe[:] = colour
    return image


def main() -> None:
    def on_pointer(_event: int, x: int, y: int, _flags: int, _data: object) -> None:
        print("pointer", x, y, flush=True)

    open_window(TITLE, cv2.WINDOW_AUTOSIZE | cv2.WINDOW_GUI_NORMAL, card())
    cv2.setMouseCallback(TITLE, on_pointer)
    cv2.moveWindow(TITLE, 120, 120)
    cv2.waitKey(TICK_MS)
    print("open", flush=True)
    for _ in range(LIFETIME_TICKS):
        if (key := cv2.waitKey(TICK_MS)) >= 0:
            print("key", key, flush=True)
