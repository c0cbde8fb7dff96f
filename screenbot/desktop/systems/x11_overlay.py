"""The overlay on X11: a shaped window that the window manager leaves alone."""

from collections.abc import Sequence

from Xlib import X
from Xlib.protocol import rq, structs

from screenbot.core.devices import Rectangle
from screenbot.core.geometry import Box
from screenbot.desktop.systems.x11 import connect, disconnect, while_connected
from screenbot.desktop.window_system import Untyped

BOUNDING, INPUT = 0, 2  # the shape that shows, and the shape that takes clicks
TRUE_COLOUR_DEPTH = 24  # with less, the capture would not give back the colour that was asked for


class _SetShape(rq.Request):  # type: ignore[misc]
    """SHAPE's request for rectangles. python3-xlib's own predates the input shape."""

    _request = rq.Struct(
        rq.Card8("opcode"),
        rq.Opcode(1),
        rq.RequestLength(),
        rq.Pad(1),  # the operation: 0 replaces the shape
        rq.Card8("kind"),
        rq.Pad(2),
        rq.Window("window"),
        rq.Pad(4),
        rq.List("rectangles", structs.Rectangle),
    )


class X11Overlay:
    """Spans the screen, and has the shape of what it shows."""

    def __init__(self, display: Untyped, bounds: Box, colour: tuple[int, int, int]) -> None:
        screen = display.screen()
        self._display, self._opcode = display, display.query_extension("SHAPE").major_opcode
        pixel = screen.default_colormap.alloc_color(*(257 * level for level in colour[::-1])).pixel
        self._window = screen.root.create_window(
            *bounds.pixels(), 0, X.CopyFromParent, background_pixel=pixel, override_redirect=True
        )
        self._origin = bounds.pixels()[:2]
        self._set_shape(INPUT, [])
        self._set_shape(BOUNDING, [])
        self._window.map()
        display.sync()

    @classmethod
    @while_connected()
    def open(cls, bounds: Box, colour: tuple[int, int, int]) -> "X11Overlay | None":
        display = connect()
        if display.query_extension("SHAPE") and display.screen().root_depth >= TRUE_COLOUR_DEPTH:
            return cls(display, bounds, colour)
        disconnect(display)
        return None

    @while_connected()
    def show(self, shape: Sequence[Rectangle]) -> None:
        self._set_shape(BOUNDING, shape)
        self._window.configure(stack_mode=X.Above)
        self._display.sync()

    def close(self) -> None:
        disconnect(self._display)

    def _set_shape(self, kind: int, shape: Sequence[Rectangle]) -> None:
        left, top = self._origin
        _SetShape(
            display=self._display.display,
            opcode=self._opcode,
            kind=kind,
            window=self._window,
            rectangles=[(x - left, y - top, width, height) for x, y, width, height in shape],
        )
