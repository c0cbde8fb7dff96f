"""Frames from whatever a person names: a recording, a folder, a picture or a video."""

import math
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import PIL.Image
from numpy.typing import NDArray

from screenbot.core.devices import Frame
from screenbot.core.errors import BadInput
from screenbot.core.profile import Profile
from screenbot.storage.recording import is_recording, recorded_frames
from screenbot.storage.screenshots import KINDS, BrokenFrame, frame_of, loose_frames

Location = str | os.PathLike[str]
Picture = PIL.Image.Image | NDArray[Any]
Source = Location | Picture | Sequence[Picture]
Footage = Path | tuple[Frame, ...]
"""A source that has been checked."""

MOST_CALIBRATION_FRAMES = 60
MOST_CALIBRATION_BYTES = 800_000_000  # 30 frames of a 4K screen
SHORTEST_GAP = 0.03  # seconds between them, so that a clip spans several steps of a game
NOISE = 8  # levels of 255 by which a video's frames differ when nothing has changed
SKIPPED_SHARE = 0.2  # of the time so far, after each clip, so that a long video takes few tries


def footage_of(source: Source, *, bgr: bool = False) -> Footage:
    pictures: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    if pictures and all(isinstance(each, PIL.Image.Image | np.ndarray) for each in pictures):
        return tuple(frame_of(each, bgr=bgr) for each in pictures)
    if not isinstance(source, str | os.PathLike):
        raise BadInput(f"{source!r:.40} is no picture. Give a path, a Pillow image or an array.")
    return existing(source)


def as_recording(footage: Footage) -> Path | None:
    return footage if isinstance(footage, Path) and is_recording(footage) else None


def existing(source: Location) -> Path:
    if not isinstance(source, str | os.PathLike):
        raise BadInput(f"{source!r:.40} is no path. Save it, and give the file or its folder.")
    path = Path(source).expanduser()
    if not path.exists():
        raise BadInput(f"{path} does not exist. Give a recording, or {KINDS}.")
    return path


def frames_in(path: Footage) -> Iterator[Frame | BrokenFrame | Profile]:
    """A `Profile` holds for the frames after it: the board moved during the recording."""
    if not isinstance(path, Path):
        return iter(path)
    return recorded_frames(path) if is_recording(path) else loose_frames(path)


def calibration_clips(path: Footage, report: Callable[[str], None]) -> Iterator[list[Frame]]:
    """Runs of frames from start to end, since a recording may begin long before the game does."""
    frames: list[Frame] = []
    resume_at, is_first = -math.inf, True
    for item in frames_in(path):
        if isinstance(item, BrokenFrame):
            report(f"Skipped {item.name}: {item.reason}.")
        elif isinstance(item, Profile):
            break  # the window moved, and the frames so far show one place
        elif (item.time is None or item.time >= resume_at) and _is_news(item, frames):
            frames.append(item)
            size = sum(frame.image.nbytes for frame in frames)
            if len(frames) == MOST_CALIBRATION_FRAMES or size >= MOST_CALIBRATION_BYTES:
                yield _of_usual_size(frames, report)
                resume_at = (item.time or 0) * (1 + SKIPPED_SHARE)
                frames, is_first = [], False
    if is_first and not frames:
        raise BadInput(f"No frame in {path} can be read. Give {KINDS}.")
    if len(frames) > 1 or is_first:
        yield _of_usual_size(frames, report)


def _is_news(frame: Frame, frames: Sequence[Frame]) -> bool:
    if not frames or frames[-1].box != frame.box:
        return True
    last = frames[-1]
    if frame.time is not None and 0 <= frame.time - (last.time or 0) < SHORTEST_GAP:
        return False
    return cv2.norm(frame.image, last.image, cv2.NORM_INF) > (0 if frame.time is None else NOISE)


def _of_usual_size(frames: list[Frame], report: Callable[[str], None]) -> list[Frame]:
    usual, _ = Counter(frame.box for frame in frames).most_common(1)[0]
    if odd := [frame.name for frame in frames if frame.box != usual]:
        report(f"Skipped {len(odd)} frames of another size, from {odd[0]} on.")
    return [frame for frame in frames if frame.box == usual]
