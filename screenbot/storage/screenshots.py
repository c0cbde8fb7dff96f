"""Frames from pictures and videos that people bring."""

import io
import os
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps
from numpy.typing import NDArray

from screenbot.core.devices import Frame, Image
from screenbot.core.errors import BadInput
from screenbot.core.profile import MAX_PIXELS_PER_SIDE

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp")
VIDEO_SUFFIXES = (".mp4", ".webm", ".gif", ".mov", ".mkv", ".avi")
MAX_MEGAPIXELS = 100  # three 8K screens
KINDS = "PNG, JPEG or WebP pictures, or an MP4, WebM or GIF video"


@dataclass(frozen=True, slots=True)
class BrokenFrame:
    name: str
    reason: str


def loose_frames(path: Path) -> Iterator[Frame | BrokenFrame]:
    """The pictures in a folder in name order, or one picture, or the frames of a video."""
    files = _files_in(path) if path.is_dir() else [path]
    pictures = [file for file in files if file.suffix.lower() in PICTURE_SUFFIXES]
    videos = [file for file in files if file.suffix.lower() in VIDEO_SUFFIXES]
    if pictures:
        return (read_frame(picture) for picture in pictures)
    if len(videos) == 1:
        return _video_frames(videos[0])
    if videos:
        raise BadInput(f"{path} holds {len(videos)} videos. Name one, such as {videos[0]}.")
    raise BadInput(f"{path} holds no frames. Give {KINDS}.")


def name_order(name: str) -> tuple[list[int | str], str]:
    """Puts `shot 2.PNG` before `shot 10.PNG`."""
    parts = re.split(r"(\d+)", Path(name).stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def read_frame(
    path: Path, time: float | None = None, origin: tuple[int, int] = (0, 0)
) -> Frame | BrokenFrame:
    try:
        return Frame(_decode(path), time, origin, path.name)
    except PIL.UnidentifiedImageError:
        return BrokenFrame(path.name, "the file is not a picture")
    except BadInput:
        raise
    except (OSError, SyntaxError, ValueError) as error:  # Pillow raises all three for damage
        detail = getattr(error, "strerror", None) or error
        return BrokenFrame(path.name, f"the file is broken ({detail})")


def _decode(path: Path) -> Image:
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = PIL.Image.open(io.BytesIO(path.read_bytes()))
    except PIL.Image.DecompressionBombError:
        raise _too_large(path) from None
    return _upright(picture, path)


def frame_of(picture: PIL.Image.Image | NDArray[Any], *, bgr: bool = False) -> Frame:
    """An array is rows x columns of bytes: grey, or red, green and blue unless it is `bgr`."""
    if isinstance(picture, np.ndarray):
        is_shaped = picture.ndim == 2 or (picture.ndim == 3 and picture.shape[2] in (3, 4))
        if picture.dtype != np.uint8 or not is_shaped:
            raise BadInput(
                f"An array of {picture.dtype} with shape {picture.shape} is no picture. "
                "Give uint8, as rows x columns x 3 or 4 channels, or rows x columns for grey."
            )
        picture = PIL.Image.fromarray(picture[..., 2::-1] if bgr and picture.ndim == 3 else picture)
    if not min(picture.size):
        raise BadInput("The picture is empty. Give one that shows the game.")
    try:
        return Frame(_upright(picture, "The picture"), name="picture")
    except BadInput:
        raise
    except (OSError, SyntaxError, ValueError) as error:  # Pillow decodes only now
        raise BadInput(f"The picture is broken or closed ({error}). Open it again.") from None


def _upright(picture: PIL.Image.Image, path: Path | str) -> Image:
    _check_size(path, *picture.size)
    picture = PIL.ImageOps.exif_transpose(picture)
    if picture.mode.startswith("I"):  # 16-bit grey, which convert() would clip
        picture_8_bit = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
        return _bgr(picture_8_bit)
    return _bgr(picture)


def _bgr(picture: PIL.Image.Image) -> Image:
    # Alpha is dropped, not blended: screen grabs often leave it at zero.
    rgb = picture if picture.mode == "RGB" else picture.convert("RGBA").convert("RGB")
    return np.asarray(cv2.cvtColor(np.asarray(rgb), cv2.COLOR_RGB2BGR), np.uint8)


def _files_in(folder: Path) -> list[Path]:
    try:
        files = [f for f in folder.iterdir() if not f.name.startswith(".") and f.is_file()]
    except OSError as error:
        raise BadInput(f"Cannot list {folder}: {error.strerror}. Check its rights.") from None
    return sorted(files, key=lambda file: name_order(file.name))


def _video_frames(path: Path) -> Iterator[Frame]:
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # our own message says it better
    # An absolute path cannot be taken for one of FFmpeg's network protocols.
    video = cv2.VideoCapture(str(path.resolve()))
    try:
        _check_size(path, video.get(cv2.CAP_PROP_FRAME_WIDTH), video.get(cv2.CAP_PROP_FRAME_HEIGHT))
        for number in count():
            got, image = video.read()
            if not got and number == 0:
                raise BadInput(f"{path} is broken, or is no video. Give {KINDS}.")
            if not got:
                return
            time = video.get(cv2.CAP_PROP_POS_MSEC) / 1000
            yield Frame(np.asarray(image, np.uint8), time, name=f"{path.name}#{number}")
    finally:
        video.release()


def _check_size(path: Path | str, width: float, height: float) -> None:
    if width * height > MAX_MEGAPIXELS * 10**6 or max(width, height) > MAX_PIXELS_PER_SIDE:
        raise _too_large(path)


def _too_large(path: Path | str) -> BadInput:
    limit = f"{MAX_MEGAPIXELS} megapixels, and {MAX_PIXELS_PER_SIDE} pixels a side"
    return BadInput(f"{path} is too large: the limit is {limit}. Crop it to the game.")
