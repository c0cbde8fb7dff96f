"""A real OpenCV window on a private display."""

import subprocess
import sys

import pytest
from Xlib import X
from Xlib.ext import xtest

from tests.support.display import bystander, eventually, hidden_display

pytestmark = pytest.mark.browser

CLICKS = 6000
COUNT_RELEASES_UNTIL_A_KEY = """
import cv2, numpy
from screenbot.vision.highgui import open_window
events = []
open_window("clicks", cv2.WINDOW_GUI_NORMAL, numpy.zeros((300, 400, 3), numpy.uint8))
cv2.setMouseCallback("clicks", lambda event, *rest: events.append(event))
print("open", flush=True)
while cv2.waitKey(1) < 0:
    pass
print(events.count(cv2.EVENT_LBUTTONUP))
"""


def test_a_window_gets_every_click():
    command = [sys.executable, "-c", COUNT_RELEASES_UNTIL_A_KEY]
    with (
        hidden_display(window_manager=False),
        bystander() as hands,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process,
    ):

        def send(*events, detail):
            for event in events:
                xtest.fake_input(hands.display, event, detail)
                hands.display.sync()

        def has_ended():
            send(X.KeyPress, X.KeyRelease, detail=hands.code_of("a"))
            return process.poll() is not None

        try:
            assert process.stdout.readline() == "open\n"
            hands.move_pointer(200, 150)
            assert eventually(lambda: hands.root.query_pointer().child)
            for _ in range(CLICKS):
                send(X.ButtonPress, X.ButtonRelease, detail=1)
            assert eventually(has_ended)
            assert int(process.stdout.readline()) == CLICKS
        finally:
            process.kill()
