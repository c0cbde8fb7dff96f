"""Writing pictures to an MP4, WebM or GIF file as they come, in constant memory."""

import math
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
from PIL import GifImagePlugin

from screenbot.devices import Image
from screenbot.errors import BadInput, ScreenbotError
from screenbot.storage.files import check_writable, write_failure

CODECS = {".mp4": "mp4v", ".webm": "VP80", ".avi": "MJPG"}
MOVIE_FPS, GIF_FPS = 25, 10
LONGEST_GIF_SIDE = 640
LONGEST_STILL_SECONDS = 3.0
LAST_PICTURE_SECONDS = 0.5


def check_video_path(path: Path, *, overwrite: bool) -> None:
    if path.suffix.lower() not in (*CODECS, ".gif"):
        raise BadInput(f"Cannot tell what kind of video {path} is. End it in .mp4, .webm or .gif.")
    check_writable(path, overwrite=overwrite)


class VideoWriter:
    """Every picture is fitted into the size of the first."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_gif = path.suffix.lower() == ".gif"
        self._fps = GIF_FPS if self._is_gif else MOVIE_FPS
        self._file: _Gif | _Movie | None = None
        self._showing: tuple[Image, float] | None = None

    def add(self, image: Image, time: float) -> None:
        """Show `image` from `time`, in seconds, until the next picture."""
        if self._showing is not None:
            earlier, since = self._showing
            ticks = round(time * self._fps) - round(since * self._fps)
            if ticks > 0:
                self._write(earlier, min(ticks, round(LONGEST_STILL_SECONDS * self._fps)))
        self._showing = image, time

    def close(self) -> None:
        showing, self._showing = self._showing, None
        try:
            if showing is not None:
                self._write(showing[0], round(LAST_PICTURE_SECONDS * self._fps))
        finally:
            if self._file is not None:
                self._file.close()

    def _write(self, image: Image, ticks: int) -> None:
        try:
            if self._file is None:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._file = (_Gif if self._is_gif else _Movie)(self.path, *image.shape[1::-1])
            self._file.write(_letterboxed(image, *self._file.size), ticks)
        except OSError as error:
            raise write_failure(self.path, error) from error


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
    def __init__(self, path: Path, width: int, height: int) -> None:
        self.size = max(2, width - width % 2), max(2, height - height % 2)  # as the codecs need
        codec = cv2.VideoWriter.fourcc(*CODECS[path.suffix.lower()])
        self._writer = cv2.VideoWriter(str(path.resolve()), codec, MOVIE_FPS, self.size)
        if not self._writer.isOpened():
            raise ScreenbotError(f"This OpenCV cannot write {path}. End the name in .gif instead.")

    def write(self, image: Image, ticks: int) -> None:
        for _ in range(ticks):
            self._writer.write(image)

    def close(self) -> None:
        self._writer.release()


class _Gif:
    """Pillow's own `save` holds every frame in memory, so frames are encoded one by one."""

    def __init__(self, path: Path, width: int, height: int) -> None:
        scale = min(1, LONGEST_GIF_SIDE / max(width, height))
        self.size = max(1, round(width * scale)), max(1, round(height * scale))
        self._previous: Image | None = None
        self._file = path.open("wb", buffering=0)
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

    def close(self) -> None:
        with suppress(OSError), self._file:  # a GIF still plays without its last byte
            self._file.write(b";")
