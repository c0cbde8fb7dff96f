"""Writing files so that a failure loses nothing, and saying why one failed."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from screenbot.core.errors import BadInput, ScreenbotError


def write_failure(path: Path, error: OSError) -> ScreenbotError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return ScreenbotError(f"Cannot write {path}: the disk is full. Free some space.")
    # These two are the machine's fault, and not the caller's.
    kind = ScreenbotError if error.errno in (errno.EFBIG, errno.EIO) else BadInput
    return kind(f"Cannot write {path}: {error.strerror or error}. Choose another place.")


@contextmanager
def naming_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise write_failure(path, error) from error


def check_writable(path: Path, *, overwrite: bool) -> None:
    """Refuse before the work is done, not after."""
    _check_ordinary(path)
    if path.exists() and not overwrite:
        raise BadInput(f"{path} already exists. Choose another name, or add --force to replace it.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise BadInput(f"Cannot write {path}: {folder} is no writable folder. Choose another.")


def _check_ordinary(path: Path) -> None:
    if path.is_dir():
        raise BadInput(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not path.is_file():  # a draft would be renamed over the device itself
        raise BadInput(f"{path} is a device or a pipe. Give the name of a file.")


class Draft:
    """A file beside `target` that takes its place only when whole. Its methods raise OSError."""

    def __init__(self, target: Path) -> None:
        _check_ordinary(target)
        self._target = Path(os.path.realpath(target))  # so that a link goes on pointing at the file
        self._target.parent.mkdir(parents=True, exist_ok=True)
        # A video's format goes by the suffix.
        self.path = self._target.with_name(f".screenbot-{secrets.token_hex(6)}{target.suffix}")

    def keep(self) -> None:
        with self.path.open("r+b") as file:
            os.fsync(file.fileno())
        if self._target.exists():
            shutil.copymode(self._target, self.path)
        self.path.replace(self._target)

    def discard(self) -> None:
        """Does nothing once the draft is kept."""
        with suppress(OSError):
            self.path.unlink()


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    """Afterwards `path` holds all of the old content or all of the new."""
    with naming_failures(path):
        draft = Draft(path)
        try:
            with draft.path.open("xb") as file:
                file.writelines(chunks)
            draft.keep()
        finally:
            draft.discard()


def unused_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """`stem`, or else the first of `stem-2`, `stem-3`... that is free."""
    path, number = folder / f"{stem}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{number}{suffix}"
    return path
