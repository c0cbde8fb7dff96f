"""Saved readings, which turn a recording into a regression test."""

import json
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from screenbot.core.errors import BadInput
from screenbot.playback.difference import Line, difference
from screenbot.playback.replay import Reading
from screenbot.storage.files import write_atomically

READINGS_NAME = "readings.jsonl"
DIFFERENCES_SHOWN = 3


def readings_path(source: Path) -> Path:
    return source / READINGS_NAME if source.is_dir() else Path(f"{source}.{READINGS_NAME}")


def save_readings(readings: Iterable[Reading], path: Path) -> None:
    write_atomically(path, (f"{json.dumps(_line(reading))}\n".encode() for reading in readings))


def mismatch(readings: Iterable[Reading], path: Path) -> str | None:
    """How `readings` differ from those saved in `path`, or None if they do not."""
    shown: list[str] = []
    frames = wrong = 0
    for reading, saved in zip_longest(readings, _saved_lines(path)):
        frames += 1
        if reading is None:
            fault: str | None = f"{saved['frame']} has a saved reading, but the frame is gone."
        elif saved is None:
            fault = f"{reading.name} has no saved reading."
        else:
            fault = difference(saved, _line(reading), reading.profile.grid)
        if fault is not None:
            wrong += 1
            shown = [*shown, fault][:DIFFERENCES_SHOWN]
    if not wrong:
        return None
    return "\n\n".join([f"{wrong} of {frames} frames are not read as {path} says.", *shown])


def _line(reading: Reading) -> Line:
    line = reading.as_json()
    line.pop("move", None)  # a better solver is no fault in reading
    return line


def _saved_lines(path: Path) -> Iterator[Line]:
    try:
        file = path.open(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise BadInput(
            f"Cannot read {path}: {error.strerror}. Make it with `screenbot replay --update`."
        ) from None
    with file:
        for number, text in enumerate(file, 1):
            if text.strip():
                yield _parsed(text, f"Line {number} of {path}")


def _parsed(text: str, where: str) -> Line:
    try:
        line: Any = json.loads(text)
    except (ValueError, RecursionError):
        line = None
    if not isinstance(line, dict) or "frame" not in line:
        raise BadInput(f"{where} is no reading. Mend it, or save anew with --update.")
    return {name: value for name, value in line.items() if name != "move"}
