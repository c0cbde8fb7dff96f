"""An X display that a test starts for itself, and a person's hands and eyes on it."""

import shutil
from contextlib import closing, contextmanager
from functools import partial

import pytest

from screenbot.desktop.programs.private_display import private_display
from screenbot.desktop.programs.processes import wait_until

PATIENCE_SECONDS = 120  # enough for a first compile on a busy machine


def program_or_skip(name):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")


@contextmanager
def hidden_display(size=(1280, 800), window_manager=True):
    """This process and its children are pointed at it meanwhile."""
    program_or_skip("Xvfb")
    with private_display(size, hidden=True, window_manager=window_manager) as display:
        yield display


def eventually(condition):
    return wait_until(condition, PATIENCE_SECONDS)


class Bystander:
    """Another program on the display: it opens windows, and sees which keys are down."""

    def __init__(self):
        from screenbot.desktop.systems.x11 import connect  # only Linux has Xlib

        self.display = connect()
        self.root = self.display.screen().root
        self._presses = []

    def open_window(self, box, kind="game", colour=0x204060):
        from Xlib import X, Xatom

        window = self.root.create_window(
            *box.pixels(), 0, X.CopyFromParent, background_pixel=colour, event_mask=X.KeyPressMask
        )
        window.change_property(Xatom.WM_CLASS, Xatom.STRING, 8, f"{kind}\0{kind}\0".encode())
        window.set_wm_normal_hints(flags=1)  # the user chose its position
        window.map()
        assert eventually(lambda: window.get_attributes().map_state == X.IsViewable)
        self.let_manager_catch_up()
        return window

    def close_window(self, window):
        window.destroy()
        self.let_manager_catch_up()

    def let_manager_catch_up(self):
        """A window manager moves the focus some time after a window comes or goes.

        It answers in order, so it has dealt with all earlier events once it answers a question.
        """
        from Xlib import X
        from Xlib.protocol.event import ClientMessage

        atom = self.display.intern_atom
        if not self.root.get_attributes().all_event_masks & X.SubstructureRedirectMask:
            return
        for _ in range(2):  # what it does about one event brings it others
            asker = self.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
            question = ClientMessage(
                window=asker, client_type=atom("_NET_REQUEST_FRAME_EXTENTS"), data=(32, [0] * 5)
            )
            self.root.send_event(question, X.SubstructureRedirectMask)
            answer = partial(asker.get_full_property, atom("_NET_FRAME_EXTENTS"), X.AnyPropertyType)
            assert eventually(answer)
            asker.destroy()

    def focus(self, window):
        from Xlib import X

        def has_focus():
            window.set_input_focus(X.RevertToParent, X.CurrentTime)
            return self.display.get_input_focus().focus == window

        assert eventually(has_focus)

    def move_pointer(self, x, y):
        self.root.warp_pointer(x, y)
        self.display.sync()

    def code_of(self, keysym_name):
        from Xlib import XK

        return self.display.keysym_to_keycode(XK.string_to_keysym(keysym_name))

    def keys_down(self):
        bits = self.display.query_keymap()
        return [code for code in range(256) if bits[code // 8] >> code % 8 & 1]

    def presses(self):
        """The code of every key that its windows have been sent."""
        from Xlib import X

        self.display.sync()
        while self.display.pending_events():
            if (event := self.display.next_event()).type == X.KeyPress:
                self._presses.append(event.detail)
        return self._presses

    def close(self):
        self.display.close()


def bystander():
    return closing(Bystander())
