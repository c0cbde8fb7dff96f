"""Slow writing, moved off the loop's thread."""

import threading
from collections.abc import Callable
from dataclasses import replace
from queue import SimpleQueue

from screenbot.core.errors import ScreenbotError
from screenbot.core.stages import Moment, Observer, Plan

MAX_BACKLOG_BYTES = 48_000_000


class Background:
    """An observer that hands moments to `write` on another thread, and never waits for it.

    When the writer falls behind, frames are left out and counted, but keys and plans are kept.
    When it fails, `report` is told once, and play goes on.
    """

    def __init__(self, write: Observer, report: Callable[[str], None]) -> None:
        self.dropped_frames = 0
        self.failure: ScreenbotError | None = None
        self._write, self._report = write, report
        self._queue: SimpleQueue[Moment | None] = SimpleQueue()
        self._bytes_in = self._bytes_out = 0  # one thread writes each, so no lock is needed
        self._plan = Plan()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def __call__(self, moment: Moment) -> None:
        if self.failure or not moment.is_news(self._plan):
            return
        self._plan = moment.status.plan
        if moment.frame is not None and self._bytes_in - self._bytes_out > MAX_BACKLOG_BYTES:
            self.dropped_frames += 1
            moment = replace(moment, frame=None)
        self._bytes_in += _size(moment)
        self._queue.put(moment)

    def close(self) -> None:
        """Wait until everything is written."""
        self._queue.put(None)
        self._thread.join()

    def _work(self) -> None:
        while (moment := self._queue.get()) is not None:
            try:
                self._write(moment)
            except ScreenbotError as error:
                self.failure = error
                self._report(f"{error} What was saved so far is kept, and play goes on.")
                return
            self._bytes_out += _size(moment)


def _size(moment: Moment) -> int:
    return 0 if moment.frame is None else moment.frame.image.nbytes
