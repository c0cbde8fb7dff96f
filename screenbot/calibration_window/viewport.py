"""Which part of the captured screen the window shows, and at what scale."""

from dataclasses import dataclass

from screenbot.core.geometry import Box

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Viewport:
    shown: Box
    """In screen pixels."""
    area: Box
    """Where it is drawn, in the window's pixels. `shown` is centred there, as large as fits."""

    @property
    def scale(self) -> float:
        return min(self.area.width / self.shown.width, self.area.height / self.shown.height)

    def to_screen(self, x: float, y: float) -> Point:
        (screen_x, screen_y), (window_x, window_y) = self.shown.centre, self.area.centre
        return screen_x + (x - window_x) / self.scale, screen_y + (y - window_y) / self.scale

    def to_window(self, x: float, y: float) -> Point:
        (screen_x, screen_y), (window_x, window_y) = self.shown.centre, self.area.centre
        return window_x + (x - screen_x) * self.scale, window_y + (y - screen_y) * self.scale

    def placed(self, box: Box) -> Box:
        return Box(
            *self.to_window(box.left, box.top), box.width * self.scale, box.height * self.scale
        )
