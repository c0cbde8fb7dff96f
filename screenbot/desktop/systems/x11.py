"""Windows on an X server, with or without a window manager."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from Xlib import X, Xatom, error
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage

from screenbot.core.errors import ScreenbotError
from screenbot.core.geometry import Box
from screenbot.desktop.systems.xauthority import authority_for_xlib
from screenbot.desktop.window_system import Untyped, Window

FROM_A_PAGER = 2  # window managers obey a pager, where they may refuse an application
FRAME_DEPTH = 3  # how far below the root a window manager puts a program's window
SMALLEST_WINDOW = 50  # programs keep tiny helper windows


def connect() -> Untyped:
    try:
        with authority_for_xlib():
            return Display()
    except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as failure:
        raise ScreenbotError(
            f"Cannot open the display {os.environ.get('DISPLAY')!r}. Check that DISPLAY names a "
            "running X server, and that XAUTHORITY names the file that holds its cookie."
        ) from failure


def disconnect(display: Untyped) -> None:
    with suppress(ScreenbotError), while_connected():
        display.close()


@contextmanager
def while_connected() -> Iterator[None]:
    try:
        yield
    except (error.ConnectionClosedError, TypeError) as failure:
        # python3-xlib 0.15 trips over its own report of a broken pipe, with a TypeError.
        if isinstance(failure, TypeError) and not isinstance(failure.__context__, OSError):
            raise
        raise ScreenbotError("The display was closed.") from failure


class X11Windows:
    """Asks for the focus each time. The layout of windows is kept until X reports a change."""

    def __init__(self) -> None:
        self._display = connect()
        self._root = self._display.screen().root
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask)
        self._described: dict[int, Window] = {}
        self._topmost: dict[tuple[int, int], int | None] = {}

    @while_connected()
    def focused(self) -> Window | None:
        focus = self._display.get_input_focus().focus
        if focus == X.PointerRoot or focus == self._root:  # keys follow the pointer
            focus = self._root.query_pointer().child
        # Events come before any later reply, so no change from before that reply can be missed.
        for _ in range(self._display.pending_events()):
            self._display.next_event()
            self._described, self._topmost = {}, {}
        if not focus:
            return None
        if focus.id not in self._described:
            with suppress(error.XError):  # it closed as we asked
                self._described = {focus.id: self._describe(focus)}
        return self._described.get(focus.id)

    @while_connected()
    def window_at(self, x: int, y: int) -> int | None:
        """As of the latest call of `focused`, or later."""
        if (x, y) not in self._topmost:
            child = self._root.translate_coords(self._root, x, y).child
            self._topmost = {(x, y): child.id if child else None}
        return self._topmost[x, y]

    @while_connected()
    def pointer(self) -> tuple[int, int]:
        reply = self._root.query_pointer()
        return reply.root_x, reply.root_y

    @while_connected()
    def activate(self, pids: Collection[int]) -> None:
        with suppress(error.XError):
            for window in self._shown_below(self._root, FRAME_DEPTH):
                if self._number(window, "_NET_WM_PID") in pids:
                    self._give_focus(window)
                    return

    def close(self) -> None:
        disconnect(self._display)

    def _describe(self, focus: Untyped) -> Window:
        """The top-level window around `focus`, and who owns it."""
        chain = [focus]
        while (parent := chain[-1].query_tree().parent) and parent != self._root:
            chain.append(parent)
        pid = next(filter(None, (self._number(w, "_NET_WM_PID") for w in chain)), None)
        kind = next(filter(None, map(_class_of, chain)), "")
        ours = os.environ.get("WINDOWID") in {str(window.id) for window in chain}
        shape = chain[-1].get_geometry()
        box = Box(shape.x, shape.y, shape.width, shape.height)
        return Window(chain[-1].id, box, pid, kind, ours)

    def _number(self, window: Untyped, name: str, kind: int = Xatom.CARDINAL) -> int | None:
        found = window.get_full_property(self._display.get_atom(name), kind)
        return int(found.value[0]) if found and len(found.value) else None

    def _shown_below(self, parent: Untyped, depth: int) -> Iterator[Untyped]:
        for window in parent.query_tree().children if depth else ():
            shown = window.get_attributes().map_state == X.IsViewable
            if shown and window.get_geometry().width >= SMALLEST_WINDOW:
                yield window
                yield from self._shown_below(window, depth - 1)

    def _give_focus(self, window: Untyped) -> None:
        if self._number(self._root, "_NET_SUPPORTING_WM_CHECK", Xatom.WINDOW):
            request = ClientMessage(
                window=window,
                client_type=self._display.get_atom("_NET_ACTIVE_WINDOW"),
                data=(32, [FROM_A_PAGER, X.CurrentTime, 0, 0, 0]),
            )
            self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        else:
            window.set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
        self._display.sync()


def _class_of(window: Untyped) -> str:
    found = window.get_full_property(Xatom.WM_CLASS, Xatom.STRING)
    value = found.value if found else ""
    text = value.decode("latin-1") if isinstance(value, bytes) else str(value)
    return text.replace("\0", " ").strip()
