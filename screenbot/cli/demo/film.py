"""Films a session: the game, with what the bot read and planned drawn over it."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from screenbot.cli.output import say
from screenbot.core.devices import Frame
from screenbot.core.stages import Moment, Observer
from screenbot.show.overlay import annotated
from screenbot.storage.background import Background
from screenbot.storage.video import VideoWriter

FILM_FAILED = "The video cannot be written, and play goes on without it."


class _Camera:
    def __init__(self, writer: VideoWriter) -> None:
        self._writer = writer
        self._gap = 1 / writer.fps
        self._frame: Frame | None = None
        self._taken = -math.inf

    def __call__(self, moment: Moment) -> None:
        self._frame = moment.frame or self._frame
        if self._frame and moment.now - self._taken >= self._gap:
            self._taken = moment.now
            picture = annotated(self._frame, moment.profile, moment.seen, moment.status.plan)
            self._writer.add(picture, moment.now)

    @property
    def used(self) -> bool:
        return self._frame is not None


@contextmanager
def filming(path: Path) -> Iterator[Observer]:
    """If the film cannot be written, play goes on, and the failure is raised at the end."""
    with VideoWriter(path) as writer:
        camera = _Camera(writer)
        with closing(Background(camera, lambda _: say(FILM_FAILED))) as background:
            yield background
        if background.failure is not None:
            raise background.failure
    if camera.used:
        say(f"The video is in {path}")
