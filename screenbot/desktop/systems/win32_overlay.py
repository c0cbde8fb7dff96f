"""The overlay on Windows: a layered window with a region."""

import ctypes
from collections.abc import Sequence
from ctypes import wintypes

from screenbot.core.devices import Rectangle
from screenbot.core.geometry import Box
from screenbot.desktop.window_system import Untyped

WS_POPUP, SS_OWNERDRAW = 0x80000000, 0xD
WS_EX_TOPMOST, WS_EX_TRANSPARENT, WS_EX_TOOLWINDOW = 0x8, 0x20, 0x80
WS_EX_LAYERED, WS_EX_NOACTIVATE = 0x80000, 0x8000000
STYLE = WS_EX_TOPMOST | WS_EX_TRANSPARENT | WS_EX_TOOLWINDOW | WS_EX_LAYERED | WS_EX_NOACTIVATE
LWA_ALPHA, OPAQUE = 2, 255
SW_SHOWNOACTIVATE, RGN_OR, PM_REMOVE = 4, 2, 1


class Win32Overlay:
    """A static control that draws nothing itself, so that no window class is needed."""

    def __init__(
        self, user32: Untyped, gdi32: Untyped, window: wintypes.HWND, bounds: Box, brush: int
    ) -> None:
        self._user32, self._gdi32, self._window = user32, gdi32, window
        self._bounds, self._brush = bounds.pixels(), wintypes.HANDLE(brush)
        user32.SetLayeredWindowAttributes(window, 0, OPAQUE, LWA_ALPHA)
        self.show([])
        user32.ShowWindow(window, SW_SHOWNOACTIVATE)

    @classmethod
    def open(
        cls, user32: Untyped, gdi32: Untyped, bounds: Box, colour: tuple[int, int, int]
    ) -> "Win32Overlay | None":
        makers = user32.CreateWindowExW, user32.GetDC, gdi32.CreateRectRgn, gdi32.CreateSolidBrush
        for maker in makers:
            maker.restype = wintypes.HANDLE
        style = wintypes.DWORD(WS_POPUP | SS_OWNERDRAW)
        window = user32.CreateWindowExW(STYLE, "STATIC", "", style, *bounds.pixels(), *[None] * 4)
        if not window:
            return None
        brush = gdi32.CreateSolidBrush(int.from_bytes(bytes(colour)))  # 0x00BBGGRR
        return cls(user32, gdi32, wintypes.HWND(window), bounds, brush)

    def show(self, shape: Sequence[Rectangle]) -> None:
        user32, gdi32, (left, top, width, height) = self._user32, self._gdi32, self._bounds
        region = wintypes.HANDLE(gdi32.CreateRectRgn(0, 0, 0, 0))
        for x, y, across, down in shape:
            corners = x - left, y - top, x - left + across, y - top + down
            part = wintypes.HANDLE(gdi32.CreateRectRgn(*corners))
            gdi32.CombineRgn(region, region, part, RGN_OR)
            gdi32.DeleteObject(part)
        user32.SetWindowRgn(self._window, region, True)  # the system now owns the region
        message = ctypes.pointer(wintypes.MSG())
        while user32.PeekMessageW(message, self._window, 0, 0, PM_REMOVE):
            user32.DispatchMessageW(message)
        context = wintypes.HANDLE(user32.GetDC(self._window))
        user32.FillRect(context, ctypes.pointer(wintypes.RECT(0, 0, width, height)), self._brush)
        user32.ReleaseDC(self._window, context)

    def close(self) -> None:
        self._user32.DestroyWindow(self._window)
        self._gdi32.DeleteObject(self._brush)
