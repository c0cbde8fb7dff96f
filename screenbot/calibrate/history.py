"""The last pictures of a screen in little memory, and what changed between them."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import cv2
import numpy as np

from screenbot.core.devices import Frame, Image
from screenbot.core.geometry import Box, Grid
from screenbot.vision.locate import Blob, Evidence, changes_between, frames_in_play

TILE_WIDTH, TILE_HEIGHT = 320, 64
MOST_BYTES = 32 << 20  # of changed tiles
BACKDROP_BYTES, BACKDROP_BLOBS, THIN_PIXELS = 1 << 20, 8, 12  # a large change, of many thin things
BACKDROP_SECONDS = 1.0  # between the pictures of one that are kept
MOST_SHOTS = 400
RECENT_SHOTS = 40
MOST_CHANGES = 1000  # these are small, so they outlive their pictures
MOST_CLIP_FRAMES, MOST_CLIP_BYTES = 40, 48 << 20
LONGEST_STRIDE = 9  # shots left out between the frames of a thinned clip
FEWEST_FRAMES = 3  # that are held, whatever they weigh
SURROUNDING_CELLS = 9  # previews and hold boxes lie within this many cells of a board
NEW_SCENE_SHARE = 0.25  # of a board changes at once when a menu or a new page covers it
NEW_SCENE_CONTRAST = 10
GLIMPSE_SIDE = 48  # pixels

Tiles = dict[tuple[int, int], Image]
"""By the place of the top left pixel. Shots share the tiles that did not change between them."""


@dataclass(frozen=True, slots=True, eq=False)
class _Shot:
    """One picture of the screen, and how it differs from the one before."""

    tiles: Tiles
    time: float | None
    change: list[Blob]
    new_bytes: int


class ScreenHistory:
    """The latest different pictures of the screen."""

    def __init__(self) -> None:
        self._shots: deque[_Shot] = deque()
        self._earlier: deque[list[Blob]] = deque(maxlen=MOST_CHANGES)
        self._bytes = 0
        self._last: Frame | None = None
        self._box = Box(0, 0, 0, 0)

    def __len__(self) -> int:
        return len(self._shots)

    def add(self, frame: Frame) -> bool:
        """Keep the frame if it differs from the last, and say whether it did."""
        last, self._last = self._last, frame
        if last is None or last.box != frame.box:
            self._shots.clear()
            self._earlier.clear()
            self._box, self._bytes = frame.box, 0
            self._shots.append(_Shot(_changed_tiles(frame.image, None), frame.time, [], 0))
            return True
        if last.image is frame.image or not (tiles := _changed_tiles(frame.image, last.image)):
            return False
        size = sum(tile.nbytes for tile in tiles.values())
        # Searching only the tiles that changed is several times quicker.
        (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*tiles, strict=True))
        part = np.s_[top : bottom + TILE_HEIGHT, left : right + TILE_WIDTH]
        found = changes_between(last.image[part], frame.image[part], max(frame.image.shape))
        change = [blob.shifted(left, top) for blob in found]
        is_soon = (frame.time or math.inf) < (last.time or 0) + BACKDROP_SECONDS
        is_thin = len(change) >= BACKDROP_BLOBS and all(b.thickness < THIN_PIXELS for b in change)
        if is_soon and is_thin and size > BACKDROP_BYTES:
            self._last = last  # a moving backdrop would soon crowd out the game's own changes
            return False
        self._shots.append(_Shot(self._shots[-1].tiles | tiles, frame.time, change, size))
        self._bytes += size
        while len(self) > MOST_SHOTS or (self._bytes > MOST_BYTES and len(self) > FEWEST_FRAMES):
            self._earlier.append(self._shots.popleft().change)
            self._bytes -= self._shots[0].new_bytes
        return True

    @property
    def last_change(self) -> list[Blob]:
        return self._shots[-1].change

    def since(self, time: float) -> "ScreenHistory":
        """A copy that another thread can read, from the picture that was showing at `time`."""
        first = max(0, sum((shot.time or 0) <= time for shot in self._shots) - 1)
        shots, copy = list(self._shots)[first:], ScreenHistory()
        copy._shots.extend([replace(shots[0], change=[]), *shots[1:]])
        copy._earlier.extend(() if time else self._earlier)
        copy._box = self._box
        return copy

    def evidence(self, recent_only: bool = False) -> Evidence:
        shots = list(self._shots)[-RECENT_SHOTS if recent_only else 0 :]
        changes = [shot.change for shot in shots]
        chosen = frames_in_play(changes, self._room(self._box))
        frames = [self._frame(shots[i], self._box) for i in chosen]
        return Evidence(frames, changes[1:] if recent_only else [*self._earlier, *changes])

    def latest(self) -> list[Frame]:
        """The last few whole frames."""
        return self._clip(list(self._shots), self._box)

    def clips(self, grid: Grid) -> Iterator[list[Frame]]:
        """The board and its surroundings through its longest scene, its last, and thinned out."""
        scenes = self._scenes(grid.box)
        box = grid.box.grown(SURROUNDING_CELLS * max(grid.cell_width, grid.cell_height))
        longest = max(reversed(scenes), key=len)
        yield self._clip(longest, box, from_start=True)
        if scenes[-1] is not longest or len(longest) > self._room(box):
            yield self._clip(scenes[-1], box)
        # Something that spins or pulses can fill a clip between two steps of a slow game.
        if stride := min(LONGEST_STRIDE, (len(longest) - 1) // self._room(box)):
            yield self._clip(longest[:: stride + 1], box, from_start=True)

    def _scenes(self, board: Box) -> list[list[_Shot]]:
        """The shots in which the board changed, in runs between menus and reloads."""
        numbered, scene, before = [], 0, None
        for shot in self._shots:
            image = self._frame(shot, board).image
            if before is not None and not cv2.norm(image, before, cv2.NORM_INF):
                continue
            scene += before is not None and _is_new_scene(before, image)
            numbered.append((scene, shot))
            before = image
        return [[shot for _, shot in run] for _, run in groupby(numbered, lambda pair: pair[0])]

    def _clip(self, shots: Sequence[_Shot], box: Box, from_start: bool = False) -> list[Frame]:
        count = self._room(box)
        return [
            self._frame(shot, box) for shot in (shots[:count] if from_start else shots[-count:])
        ]

    def _room(self, box: Box) -> int:
        """How many frames of this box may be held at once."""
        _, _, width, height = box.clipped(self._box).pixels()
        return min(MOST_CLIP_FRAMES, max(FEWEST_FRAMES, MOST_CLIP_BYTES // (3 * width * height)))

    def _frame(self, shot: _Shot, box: Box) -> Frame:
        left, top, width, height = box.clipped(self._box).pixels()
        image = np.empty((height, width, 3), np.uint8)
        for (tile_x, tile_y), tile in shot.tiles.items():
            x, y = tile_x + round(self._box.left) - left, tile_y + round(self._box.top) - top
            if x < width and y < height:
                part = tile[max(0, -y) : height - y, max(0, -x) : width - x]
                x, y = max(0, x), max(0, y)
                image[y : y + part.shape[0], x : x + part.shape[1]] = part
        return Frame(image, shot.time, (left, top))


def _changed_tiles(image: Image, before: Image | None) -> Tiles:
    tiles = {}
    for y in range(0, image.shape[0], TILE_HEIGHT):
        for x in range(0, image.shape[1], TILE_WIDTH):
            part = np.s_[y : y + TILE_HEIGHT, x : x + TILE_WIDTH]
            if before is None or cv2.norm(image[part], before[part], cv2.NORM_INF):
                tiles[x, y] = image[part].copy()
    return tiles


def _is_new_scene(before: Image, after: Image) -> bool:
    step = max(1, min(after.shape[:2]) // GLIMPSE_SIDE)
    change = cv2.absdiff(before[::step, ::step], after[::step, ::step]).max(axis=2)
    return bool((change > NEW_SCENE_CONTRAST).mean() > NEW_SCENE_SHARE)
