"""Writing pictures to an MP4, WebM or GIF file as they come, in constant memory."""

import errno
import math
from contextlib import suppress
from pathlib import Path
from typing import Self

import cv2
import numpy as np
import PIL.Image
from PIL import GifImagePlugin

from screenbot.devices import Image
from screenbot.errors import BadInput, ScreenbotError
from screenbot.storage.files import Draft, check_writable, naming_failures

CODECS = {".mp4": "mp4v", ".webm": "VP80", ".avi": "MJPG"}
MOVIE_FPS, GIF_FPS = 25, 10
LONGEST_GIF_SIDE = 640
LONGEST_STILL_SECONDS = 3.0
LAST_PICTURE_SECONDS = 0.5
PROBE_BYTES = 4096  # a block of the disk


def check_video_path(path: Path, *, overwrite: bool) -> None:
    if path.suffix.lower() not in (*CODECS, ".gif"):
        raise BadInput(f"Cannot tell what kind of video {path} is. End it in .mp4, .webm or .gif.")
    check_writable(path, overwrite=overwrite)


class VideoWriter:
    """Every picture is fitted into the size of the first.

    `path` changes only when `close` succeeds. As a context manager, it discards the video on an
    exception.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_gif = path.suffix.lower() == ".gif"
        self._fps = GIF_FPS if self._is_gif else MOVIE_FPS
        self._file: _Gif | _Movie | None = None
        self._showing: tuple[Image, float] | None = None
        self._draft: Draft | None = None
        self._ended = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            self.close()
        else:
            self.discard()

    def add(self, image: Image, time: float) -> None:
        """Show `image` from `time`, in seconds, until the next picture."""
        if self._ended:
            raise ValueError(f"The video {self.path} is closed.")
        if self._showing is not None:
            earlier, since = self._showing
            ticks = round(time * self._fps) - round(since * self._fps)
            if ticks > 0:
                self._write(earlier, min(ticks, round(LONGEST_STILL_SECONDS * self._fps)))
        self._showing = image, time

    def close(self) -> None:
        """Finish the video, and put it in its place."""
        try:
            if self._showing is not None:
                self._write(self._showing[0], round(LAST_PICTURE_SECONDS * self._fps))
            if self._file is not None and self._draft is not None:
                with naming_failures(self.path):
                    self._file.finish()
                    self._draft.keep()
        finally:
            self.discard()

    def discard(self) -> None:
        """Drop the video, and leave `path` as it was."""
        file, draft = self._file, self._draft
        self._file = self._draft = self._showing = None
        self._ended = True
        if file is not None:
            file.close()
        if draft is not None:
            draft.discard()

    def _write(self, image: Image, ticks: int) -> None:
        try:
            with naming_failures(self.path):
                if self._file is None:
                    self._draft = Draft(self.path)
                    kind = _Gif if self._is_gif else _Movie
                    self._file = kind(self._draft.path, *image.shape[1::-1])
                self._file.write(_letterboxed(image, *self._file.size), ticks)
        except BaseException:
            self.discard()  # so that a later `close` cannot keep half a video
            raise


def _letterboxed(image: Image, width: int, height: int) -> Image:
    scale = min(width / image.shape[1], height / image.shape[0])
    across, down = (max(1, round(side * scale)) for side in image.shape[1::-1])
    left, top = (width - across) // 2, (height - down) // 2
    boxed = np.zeros((height, width, 3), np.uint8)
    boxed[top : top + down, left : left + across] = cv2.resize(
        image, (across, down), interpolation=cv2.INTER_AREA
    )
    return boxed


class _Movie:
    """OpenCV raises nothing when a write fails, so the file itself is checked."""

    def __init__(self, path: Path, width: int, height: int) -> None:
        self.size = max(2, width - width % 2), max(2, height - height % 2)  # as the codecs need
        self._path, self._frames = path, 0
        _check_room(path)
        codec = cv2.VideoWriter.fourcc(*CODECS[path.suffix.lower()])
        self._writer = cv2.VideoWriter(str(path), codec, MOVIE_FPS, self.size)
        if not self._writer.isOpened():
            raise ScreenbotError(
                f"This OpenCV cannot write {path.suffix} files. End the name in .gif instead."
            )

    def write(self, image: Image, ticks: int) -> None:
        for _ in range(ticks):
            if self._writer.write(image) is False:  # older OpenCV returns nothing
                _check_room(self._path)
                raise OSError(errno.EIO, "a frame could not be written")
        self._frames += ticks

    def finish(self) -> None:
        self._writer.release()
        _check_room(self._path)  # the index comes last, and frames can be read without it
        if _count_frames(self._path) != self._frames:
            raise OSError(errno.EIO, "the video came out damaged")

    def close(self) -> None:
        self._writer.release()


def _check_room(path: Path) -> None:
    """Raises what the system says if the file cannot grow, which OpenCV keeps to itself."""
    with path.open("ab") as file:
        size = file.tell()
        file.write(bytes(PROBE_BYTES))
        file.flush()
        file.truncate(size)


def _count_frames(path: Path) -> int:
    movie = cv2.VideoCapture(str(path))
    try:
        movie.set(cv2.CAP_PROP_FORMAT, -1)  # packets only, since decoding a long movie is slow
        return sum(1 for _ in iter(movie.grab, False))
    finally:
        movie.release()


class _Gif:
    """Pillow's own `save` holds every frame in memory, so frames are encoded one by one."""

    def __init__(self, path: Path, width: int, height: int) -> None:
        scale = min(1, LONGEST_GIF_SIDE / max(width, height))
        self.size = max(1, round(width * scale)), max(1, round(height * scale))
        self._previous: Image | None = None
        self._file = path.open("xb")
        header, _ = GifImagePlugin.getheader(PIL.Image.new("P", self.size), info={"loop": 0})
        self._file.write(b"".join(header))

    def write(self, image: Image, ticks: int) -> None:
        left, top, width, height = 0, 0, *self.size
        if self._previous is not None:
            channels_in_line = cv2.absdiff(image, self._previous).reshape(height, -1)
            first, top, span, height = cv2.boundingRect(channels_in_line)
            left, width = first // 3, math.ceil((first + span) / 3) - first // 3
        self._previous = image
        patch = image[top : top + max(1, height), left : left + max(1, width), ::-1]
        indexed = PIL.Image.fromarray(patch).quantize(method=PIL.Image.Quantize.FASTOCTREE)
        chunks = GifImagePlugin.getdata(
            indexed, (left, top), duration=ticks * 1000 // GIF_FPS, include_color_table=True
        )
        self._file.write(b"".join(chunks))

    def finish(self) -> None:
        self._file.write(b";")
        self._file.close()

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()
