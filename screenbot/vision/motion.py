"""Follows something that travels over the screen in straight lines, with no grid to go by."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box
from screenbot.core.stages import Bounds
from screenbot.vision.locate import changes_between
from screenbot.vision.palette import gap

Direction = tuple[int, int]
DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1))


@dataclass(frozen=True)
class MotionParameters:
    """What a steady mover is like. Lengths are in its own widths."""

    widths: tuple[int, int] = (5, 110)  # pixels
    speeds: tuple[float, float] = (0.7, 45.0)  # widths a second
    travel: float = 1.4  # before it is believed
    stride: float = 3.2  # the most between two frames
    longest: float = 20.0  # from its tail to its head
    sway: float = 0.3  # of either side
    unsteady: float = 1.8  # the greatest ratio of the speeds in the two halves of its travel
    turned: float = 0.45  # to one side, for a turn
    corners: tuple[float, ...] = (-0.5, 0.0, 0.5, 1.0, 1.5, 2.0)  # ahead, where it may have turned
    bold: float = 0.3  # of its contrast: a lesser change is its glow
    forgotten: float = 1.4  # seconds without an advance
    most_blobs: int = 16  # in a frame, largest first
    floor_tolerance: int = 22  # levels of 255
    floor_samples: int = 400  # pixels along the path
    horizon: int = 8  # of a free run


MOTION = MotionParameters()


def _along(blob: Bounds, way: Direction) -> tuple[int, int, int, int]:
    """Its rear and front, growing in that direction, and its two sides."""
    left, top, right, bottom = blob
    low, high, *sides = (left, right, top, bottom) if way[0] else (top, bottom, left, right)
    rear, front = (low, high) if sum(way) > 0 else (-high, -low)
    return rear, front, sides[0], sides[1]


@dataclass
class _Streak:
    """Blobs of one width, each a little further on than the last."""

    way: Direction
    sides: tuple[int, int]
    fronts: list[tuple[int, float]]
    """Each with its time."""

    @property
    def width(self) -> int:
        return self.sides[1] - self.sides[0]

    @property
    def travel(self) -> int:
        return self.fronts[-1][0] - self.fronts[0][0]

    def is_continued_by(self, rear: int, front: int, low: int, high: int) -> bool:
        last, width = self.fronts[-1][0], self.width
        in_line = max(abs(low - self.sides[0]), abs(high - self.sides[1])) <= MOTION.sway * width
        return in_line and 0 < front - last <= MOTION.stride * width and rear <= last + 1.2 * width

    def speed(self) -> float | None:
        """Pixels a second, if it has come far enough at an even pace."""
        first, middle, last = (self.fronts[i] for i in (0, len(self.fronts) // 2, -1))
        if len(self.fronts) < 3 or self.travel < MOTION.travel * self.width:
            return None
        halves = [(b[0] - a[0]) / (b[1] - a[1]) for a, b in ((first, middle), (middle, last))]
        slow, fast = (limit * self.width for limit in MOTION.speeds)
        is_steady = max(halves) <= MOTION.unsteady * min(halves) and slow < halves[1] < fast
        return halves[1] if is_steady else None


@dataclass
class Mover:
    """The front of something that travels, as a square. Places are in the frames' pixels."""

    centre: NDArray[np.float64]
    width: float
    way: Direction
    speed: float
    """Pixels a second."""
    contrast: float
    began: float
    moved: float
    """When it last advanced."""
    leg: float = math.inf
    """Widths travelled since it last turned."""
    _floor: deque[list[int]] = field(default_factory=lambda: deque(maxlen=MOTION.floor_samples))

    def box(self, frame: Frame) -> Box:
        left, top = self.centre + frame.origin - self.width / 2
        return Box(left, top, self.width, self.width)

    def advance(self, before: Frame, after: Frame, now: float, turn: Direction | None) -> None:
        """Follow it straight on, or into the `turn` that it may take."""
        if gain := self._changed_ahead(before, after, self.way):
            self._go(before, self.way, gain, now)
        if turn is None or turn == self.way:
            return
        # Between two frames, a short mover can round a corner and leave no trace there.
        start, corners = self.centre, MOTION.corners if self.moved < now else (0.0,)
        gains = []
        for ahead in corners:
            self.centre = start + np.multiply(self.way, ahead * self.width)
            gains.append(self._changed_ahead(before, after, turn))
        turned = [
            at for at, gain in zip(corners, gains, strict=True) if gain > MOTION.turned * self.width
        ]
        self.centre = start + np.multiply(self.way, np.mean(turned or 0) * self.width)
        if turned:
            self._go(before, turn, max(gains), now)

    def _go(self, before: Frame, way: Direction, gain: int, now: float) -> None:
        self.note_floor(before, way, self.width / 2, gain)
        self.leg = gain / self.width + (self.leg if way == self.way else 0)
        self.centre = self.centre + np.multiply(way, gain)
        self.way, self.moved = way, now

    def _changed_ahead(self, before: Frame, after: Frame, way: Direction) -> int:
        """How far the change reaches from its edge. A tongue or a spark is too thin to count."""
        rays = (
            self._ray(f, way, self.width / 2, MOTION.stride * self.width) for f in (before, after)
        )
        change = np.sort(gap(*rays), axis=1)[:, -3]
        faintest = max(MOTION.floor_tolerance, MOTION.bold * self.contrast)
        places = np.append(0, np.flatnonzero(change > faintest) + 1)
        return int(places[np.append(np.diff(places) > self.width, True).argmax()])

    def prominence(self, frame: Frame) -> float:
        """How much its square differs from the more similar of the two sides of its path."""
        own = self._ray(frame, self.way, -self.width / 2, self.width).reshape(-1, 3)
        ways = self.way[::-1], (-self.way[1], -self.way[0])
        sides = (self._ray(frame, way, 0.9 * self.width, self.width / 3) for way in ways)
        gaps = [gap(own, np.median(side, axis=(0, 1))).mean() for side in sides if side.size]
        return float(min(gaps, default=0))

    def note_floor(self, frame: Frame, way: Direction, start: float, length: float) -> None:
        """This stretch of the frame has proved to be free."""
        self._floor.extend(self._ray(frame, way, start, length).mean(axis=1).astype(int).tolist())

    def free_run(self, frame: Frame, way: Direction) -> float:
        """Widths to the first thing that is unlike the ground that it has travelled over."""
        clear = 0.9 * self.width  # of its own glow and tongue
        ray = self._ray(frame, way, clear, MOTION.horizon * self.width).mean(axis=1)
        floor = np.unique(np.array(self._floor, np.int16).reshape(-1, 3) // 4, axis=0) * 4 + 2
        odd = gap(ray[:, None], floor).min(axis=1, initial=255) > MOTION.floor_tolerance
        return (clear + int(np.append(odd, True).argmax())) / self.width - 0.5

    def _ray(self, frame: Frame, way: Direction, start: float, length: float) -> NDArray[np.int16]:
        """Pixels ahead x points across its path x colours, up to the frame's edge."""
        ahead = np.arange(start, start + length)[:, None, None] * way
        beside = np.linspace(-0.3, 0.3, 7)[:, None] * self.width * way[::-1]
        points = (self.centre + ahead + beside).astype(int)
        x, y = points[((points >= 0) & (points < frame.image.shape[1::-1])).all(axis=(1, 2))].T
        return np.asarray(frame.image[y.T, x.T], np.int16)


class MoverFinder:
    """Picks out a steady mover from the blobs that change between frames."""

    def __init__(self) -> None:
        self._streaks: list[_Streak] = []
        self._frames: deque[tuple[float, Frame]] = deque(maxlen=6)

    def look(
        self, blobs: Sequence[Bounds], before: Frame, after: Frame, now: float
    ) -> Mover | None:
        self._frames.append((now, before))
        self._streaks = [s for s in self._streaks if now - s.fronts[-1][1] < MOTION.forgotten]
        self._streaks = [*self._streaks[-16 * MOTION.most_blobs :], *self._extend(blobs, now)]
        steady = [
            (s, speed) for s in self._streaks if s.fronts[-1][1] == now and (speed := s.speed())
        ]
        if not steady:
            return None
        streak, speed = max(steady, key=lambda pair: pair[0].width)
        way, (start, began) = streak.way, streak.fronts[0]
        earlier = next(frame for time, frame in self._frames if time > began)
        # The streak may be only an eye or a tail. The foremost change in its line is the head.
        middle, reach = sum(streak.sides) / 2, MOTION.longest * streak.width
        spans = [_along(blob.bounds, way) for blob in changes_between(earlier.image, after.image)]
        fronts = [
            s.fronts[-1][0] for s in self._streaks if s.way == way and s.travel > streak.travel / 2
        ]
        heads = [
            (front, low, high)
            for rear, front, low, high in spans
            if low < middle < high
            and high - low < 3 * streak.width
            and start < front < start + reach
            and any(rear < other <= front + 1 for other in fronts)
        ]
        front, low, high = max(heads, default=(streak.fronts[-1][0], *streak.sides))
        width, self._streaks = high - low, []
        centre = np.multiply(way, front - width / 2) + np.abs(way[::-1]) * (low + high) / 2
        mover = Mover(centre, width, way, speed, 0, began, now)
        box = mover.box(after)
        mover.contrast = float(gap(earlier.cropped(box).image, after.cropped(box).image).max())
        if mover.prominence(after) < mover.prominence(earlier):  # a tail, whose head has turned
            return None
        mover.note_floor(earlier, way, width / 2 - streak.travel, streak.travel)
        return mover

    def _extend(self, blobs: Sequence[Bounds], now: float) -> Iterator[_Streak]:
        """Add each blob to the streaks that it continues. Yields those that blobs begin."""
        for way in DIRECTIONS:
            streaks = [streak for streak in self._streaks if streak.way == way]
            spans = [_along(blob, way) for blob in blobs[: MOTION.most_blobs]]
            for span in sorted(spans, key=lambda span: span[1]):
                continued = [s for s in streaks if s.is_continued_by(*span)]
                for streak in continued:
                    streak.fronts = [f for f in streak.fronts if f[1] < now] + [(span[1], now)]
                if not continued and MOTION.widths[0] <= span[3] - span[2] <= MOTION.widths[1]:
                    yield _Streak(way, span[2:], [(span[1], now)])
