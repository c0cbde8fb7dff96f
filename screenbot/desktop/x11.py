"""Windows on an X server, with or without a window manager."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from Xlib import X, Xatom, error
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage

from screenbot.desktop.window_system import Untyped, Window
from screenbot.desktop.xauthority import authority_for_xlib
from screenbot.errors import ScreenbotError
from screenbot.geometry import Box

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
    def __init__(self) -> None:
        self._display = connect()
        self._root = self._display.screen().root
        self._known: tuple[int, Untyped, Window] | None = None

    @while_connected()
    def focused(self) -> Window | None:
        focus = self._display.get_input_focus().focus
        if focus == X.PointerRoot or focus == self._root:  # keys follow the pointer
            focus = self._root.query_pointer().child
        if not focus:
            return None
        try:
            if self._known is None or self._known[0] != focus.id:
                self._known = (focus.id, *self._describe(focus))
            _, top, window = self._known
            shape = top.get_geometry()
        except error.XError:  # it closed as we asked
            self._known = None
            return None
        return replace(window, box=Box(shape.x, shape.y, shape.width, shape.height))

    @while_connected()
    def window_at(self, x: int, y: int) -> int | None:
        child = self._root.translate_coords(self._root, x, y).child
        if self._known and child != self._known[1]:
            self._known = None  # a window manager may have given it a new frame
        return child.id if child else None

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
        with suppress(ScreenbotError), while_connected():
            self._display.close()

    def _describe(self, focus: Untyped) -> tuple[Untyped, Window]:
        """The top-level window around `focus`, and who owns it."""
        chain = [focus]
        while (parent := chain[-1].query_tree().parent) and parent != self._root:
            chain.append(parent)
        pid = next(filter(None, (self._number(w, "_NET_WM_PID") for w in chain)), None)
        kind = next(filter(None, map(_class_of, chain)), "")
        ours = os.environ.get("WINDOWID") in {str(window.id) for window in chain}
        return chain[-1], Window(chain[-1].id, Box(0, 0, 0, 0), pid, kind, ours)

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
