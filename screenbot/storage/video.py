"""Writing pictures to an MP4, WebM or GIF file as they come, in constant memory."""

from contextlib import suppress
from pathlib import Path
from typing import Self

import cv2
import numpy as np
import PIL.Image

from screenbot.core.devices import Image
from screenbot.core.errors import BadInput
from screenbot.storage.files import Draft, check_writable, naming_failures

CODECS = {  # each with its pixel format
    ".mp4": ("mpeg4", "yuv420p"),
    ".webm": ("libvpx", "yuv420p"),
    ".avi": ("mjpeg", "yuvj420p"),
    ".gif": ("gif", "pal8"),
}
BITS_A_PIXEL = 0.2  # of each frame of a movie
MOVIE_FPS, GIF_FPS = 25, 10
LONGEST_GIF_SIDE = 640
LONGEST_STILL_SECONDS = 3.0
LAST_PICTURE_SECONDS = 0.5


def check_video_path(path: Path, *, overwrite: bool) -> None:
    if path.suffix.lower() not in CODECS:
        raise BadInput(f"Cannot tell what kind of video {path} is. End it in .mp4, .webm or .gif.")
    check_writable(path, overwrite=overwrite)


class VideoWriter:
    """Every picture is fitted into the size of the first.

    `path` changes only when `close` succeeds. As a context manager, it discards the video on an
    exception.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.fps = GIF_FPS if path.suffix.lower() == ".gif" else MOVIE_FPS
        self._file: _Encoder | None = None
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
            ticks = round(time * self.fps) - round(since * self.fps)
            if ticks > 0:
                self._write(earlier, min(ticks, round(LONGEST_STILL_SECONDS * self.fps)))
        self._showing = image, time

    def close(self) -> None:
        """Finish the video, and put it in its place."""
        try:
            if self._showing is not None:
                self._write(self._showing[0], round(LAST_PICTURE_SECONDS * self.fps))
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
                    self._file = _Encoder(self._draft.path, self.fps, *image.shape[1::-1])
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


class _Encoder:
    """One file, written by PyAV. A failed write raises OSError."""

    def __init__(self, path: Path, fps: int, width: int, height: int) -> None:
        import av  # it is slow to load, and most runs make no video

        codec, pixels = CODECS[path.suffix.lower()]
        self._is_gif, self._ticks = codec == "gif", 0
        scale = min(1, LONGEST_GIF_SIDE / max(width, height)) if self._is_gif else 1
        width, height = (max(2, int(side * scale) & ~1) for side in (width, height))  # even
        self.size, self._video = (width, height), av.open(str(path), "w")
        stream = self._video.add_stream(codec, fps)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.pix_fmt = width, height, pixels
        stream.bit_rate = round(BITS_A_PIXEL * width * height * fps)
        self._stream, self._frame_of = stream, av.VideoFrame.from_ndarray

    def write(self, image: Image, ticks: int) -> None:
        if self._is_gif:
            frame = self._frame_of(self._indexed(image), format="pal8")  # type: ignore[arg-type]
        else:
            frame = self._frame_of(image, format="bgr24")
        for length in [ticks] if self._is_gif else [1] * ticks:  # a GIF's frames can last long
            frame.pts, self._ticks = self._ticks, self._ticks + length
            for packet in self._stream.encode(frame):
                packet.duration = length
                self._video.mux(packet)

    def _indexed(self, image: Image) -> tuple[Image, Image]:
        """With its own palette, in ARGB. FFmpeg's fixed one would dither flat colours."""
        picture = PIL.Image.fromarray(image[..., ::-1])
        picture = picture.quantize(method=PIL.Image.Quantize.FASTOCTREE)
        colours = np.array(picture.getpalette(), np.uint8).reshape(-1, 3)
        palette = np.full((256, 4), 255, np.uint8)
        palette[: len(colours), 1:] = colours
        return np.asarray(picture), palette

    def finish(self) -> None:
        self._video.mux(self._stream.encode())
        self._video.close()

    def close(self) -> None:
        with suppress(Exception):  # the failure that led here is the one to report
            self._video.close()
