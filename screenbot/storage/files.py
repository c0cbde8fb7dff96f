"""Writing files so that a failure loses nothing, and saying why one failed."""

import errno
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from screenbot.errors import BadInput, ScreenbotError


def write_failure(path: Path, error: OSError) -> ScreenbotError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return ScreenbotError(f"Cannot write {path}: the disk is full. Free some space.")
    return BadInput(f"Cannot write {path}: {error.strerror or error}. Choose another place.")


def check_writable(path: Path, *, overwrite: bool) -> None:
    """Refuse before the work is done, not after."""
    if path.is_dir():
        raise BadInput(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not overwrite:
        raise BadInput(f"{path} already exists. Choose another name, or add --force to replace it.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise BadInput(f"Cannot write {path}: {folder} is no writable folder. Choose another.")


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    """Afterwards `path` holds all of the old content or all of the new."""
    target = path.resolve()  # so that a link goes on pointing at the file
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise write_failure(path, error) from error


def unused_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """`stem`, or else the first of `stem-2`, `stem-3`... that is free."""
    path, number = folder / f"{stem}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{number}{suffix}"
    return path
