"""Keeps the last seconds of play in memory, and saves them as a recording when a game is lost."""

import os
import shutil
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import platformdirs
from numpy.typing import NDArray

from screenbot.core.devices import Frame, Image
from screenbot.core.errors import ScreenbotError
from screenbot.core.quoting import quoted
from screenbot.core.stages import Moment, Phase, Plan
from screenbot.storage.files import naming_failures, unused_path
from screenbot.storage.recording import RecordingWriter, is_recording

SECONDS_KEPT = 6.0
MAX_BYTES = 32_000_000
RECORDINGS_KEPT = 20


def losses_folder() -> Path:
    return platformdirs.user_cache_path("screenbot", appauthor=False) / "losses"


@dataclass(frozen=True, slots=True)
class _Change:
    """A moment whose frame holds only the pixel rows that differ from the frame before."""

    moment: Moment
    rows: NDArray[np.intp] | None = None
    """None if the frame is whole, as it is once the board has moved."""

    @property
    def size(self) -> int:
        return 0 if self.moment.frame is None else self.moment.frame.image.nbytes

    def applied(self, image: Image) -> Image:
        """`image` is the frame before, and may be written over."""
        if (frame := self.moment.frame) is None:
            return image
        if self.rows is None:
            return frame.image.copy()
        image[self.rows] = frame.image
        return image


class LastSeconds:
    """An observer. Only the newest recordings in `folder` are kept."""

    def __init__(self, folder: Path, report: Callable[[str], None]) -> None:
        self._folder, self._report = folder, report
        self._changes: deque[_Change] = deque()
        self._bytes = 0
        self._oldest: Image = np.empty((0, 0, 3), np.uint8)
        self._newest: Frame | None = None
        self._plan = Plan()
        self._saver: threading.Thread | None = None

    def __call__(self, moment: Moment) -> None:
        if not moment.is_news(self._plan):
            return
        self._plan = moment.status.plan
        self._remember(moment)
        while self._changes[0].moment.now < moment.now - SECONDS_KEPT or (
            self._bytes > MAX_BYTES and len(self._changes) > 1
        ):
            change = self._changes.popleft()
            self._oldest = change.applied(self._oldest)
            self._bytes -= change.size
        busy = self._saver is not None and self._saver.is_alive()
        if moment.life_ended and moment.status.phase is Phase.LOST and not busy:
            moments = _rebuilt(self._oldest.copy(), list(self._changes))
            self._saver = threading.Thread(target=self._save, args=(moment, moments))
            self._saver.start()

    def close(self) -> None:
        if self._saver is not None:
            self._saver.join()

    def _remember(self, moment: Moment) -> None:
        frame, change = moment.frame, _Change(moment)
        if frame is not None and self._newest is not None and frame.box == self._newest.box:
            difference = cv2.absdiff(frame.image, self._newest.image)
            rows = np.flatnonzero(difference.reshape(len(difference), -1).max(axis=1))
            change = _Change(replace(moment, frame=replace(frame, image=frame.image[rows])), rows)
        self._newest = frame or self._newest
        self._changes.append(change)
        self._bytes += change.size

    def _save(self, last: Moment, moments: Iterator[Moment]) -> None:
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{last.profile.game}"
        try:
            with naming_failures(self._folder), ExitStack() as undo:
                folder = unused_path(self._folder, name)
                folder.mkdir(parents=True)
                undo.callback(shutil.rmtree, folder, ignore_errors=True)  # it would lack the loss
                with closing(RecordingWriter(folder, last.profile)) as writer:
                    for moment in moments:
                        writer.add(moment)
                undo.pop_all()
        except ScreenbotError as error:
            self._report(f"The end of the lost game was not saved. {error}")
            return
        self._report(f"To see the last seconds of that game: screenbot explain {quoted(folder)}")
        recordings = sorted(filter(is_recording, self._folder.iterdir()), key=os.path.getmtime)
        for old in recordings[:-RECORDINGS_KEPT]:
            shutil.rmtree(old, ignore_errors=True)


def _rebuilt(image: Image, changes: list[_Change]) -> Iterator[Moment]:
    """Whole frames again, each valid only until the next is asked for."""
    for change in changes:
        image = change.applied(image)
        frame = change.moment.frame
        yield replace(change.moment, frame=frame and replace(frame, image=image))
