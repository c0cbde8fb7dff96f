"""Frames from whatever a person names: a recording, a folder, a picture or a video."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from screenbot.devices import Frame
from screenbot.errors import BadInput
from screenbot.profile import Profile
from screenbot.storage.recording import is_recording, recorded_frames
from screenbot.storage.screenshots import KINDS, BrokenFrame, loose_frames

Source = str | os.PathLike[str]

MOST_CALIBRATION_FRAMES = 60
MOST_CALIBRATION_BYTES = 800_000_000  # 30 frames of a 4K screen


def existing(source: Source) -> Path:
    path = Path(source).expanduser()
    if not path.exists():
        raise BadInput(f"{path} does not exist. Give a recording, or {KINDS}.")
    return path


def frames_in(path: Path) -> Iterator[Frame | BrokenFrame | Profile]:
    """A `Profile` holds for the frames after it: the board moved during the recording."""
    return recorded_frames(path) if is_recording(path) else loose_frames(path)


def calibration_frames(path: Path, report: Callable[[str], None]) -> list[Frame]:
    """The first frames that differ from the one before, all of the commonest size."""
    frames: list[Frame] = []
    for item in frames_in(path):
        if isinstance(item, BrokenFrame):
            report(f"Skipped {item.name}: {item.reason}.")
        elif isinstance(item, Profile):
            break  # the window moved, and the frames so far show one place
        elif not frames or not np.array_equal(item.image, frames[-1].image):
            frames.append(item)
            size = sum(frame.image.nbytes for frame in frames)
            if len(frames) == MOST_CALIBRATION_FRAMES or size >= MOST_CALIBRATION_BYTES:
                break
    if not frames:
        raise BadInput(f"No frame in {path} can be read. Give {KINDS}.")
    usual, _ = Counter(frame.box for frame in frames).most_common(1)[0]
    if odd := [frame.name for frame in frames if frame.box != usual]:
        report(f"Skipped {len(odd)} frames of another size, from {odd[0]} on.")
    return [frame for frame in frames if frame.box == usual]
