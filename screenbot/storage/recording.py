"""The format of a recording: PNG frames, a profile, and a log with one JSON object a line."""

import json
import math
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated, Any

import cv2
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from screenbot.core.devices import Frame
from screenbot.core.errors import BadInput
from screenbot.core.geometry import Cell
from screenbot.core.profile import Profile
from screenbot.core.stages import Cause, Loss, Moment, NoBoard, Phase, Plan, StateEstimate
from screenbot.storage.files import naming_failures
from screenbot.storage.profiles import load_profile, save_profile
from screenbot.storage.screenshots import BrokenFrame, read_frame

FORMAT_VERSION = 1
LOG_NAME = "recording.jsonl"
PROFILE_NAME = "profile.toml"
QUICK_PNG = (cv2.IMWRITE_PNG_COMPRESSION, 1)

NameInFolder = Annotated[str, Field(pattern=r"^[^/\\:]+$")]


class LogLine(BaseModel):
    """One line of the log. Fields that it does not know are passed over."""

    model_config = ConfigDict(allow_inf_nan=False)

    format: int | None = None
    time: float | None = None
    frame: NameInFolder | None = None
    origin: tuple[int, int] = (0, 0)
    profile: NameInFolder | None = None
    read: list[str] | None = None
    margin: float | None = None
    fits: bool = True
    unreadable: str | None = None
    plan: Any = None
    text: str | None = None
    """Every plan has one."""
    cells: tuple[Cell, ...] = ()
    key: str | None = None
    down: bool = True
    end: str | None = None
    score: int = 0
    cause: str = Cause.UNKNOWN
    evidence: str = "none was recorded"


def is_recording(folder: Path) -> bool:
    return (folder / LOG_NAME).is_file()


def check_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder} is already in use. Record into a new or empty folder.")


class RecordingWriter:
    """Logs each frame only once its file is whole, so that a kill leaves a valid recording."""

    def __init__(self, folder: Path, profile: Profile) -> None:
        check_unused(folder)
        self.folder = folder
        self._board = profile.board
        self._plan = Plan()
        self._frames = 0
        self._start: float | None = None
        with naming_failures(folder), ExitStack() as undo:
            # Files left by a failed start would make the next try find the folder in use.
            save_profile(profile, folder / PROFILE_NAME)
            undo.callback((folder / PROFILE_NAME).unlink)
            self._log = (folder / LOG_NAME).open("xb", buffering=0)
            undo.callback((folder / LOG_NAME).unlink)
            undo.callback(self.close)
            self._write({"format": FORMAT_VERSION, "game": profile.game})
            undo.pop_all()

    def add(self, moment: Moment) -> None:
        with naming_failures(self.folder):
            self._add(moment)

    def close(self) -> None:
        with suppress(OSError):  # nothing is buffered, and a failed write was already raised
            self._log.close()

    def _add(self, moment: Moment) -> None:
        plan = moment.status.plan
        if moment.frame is not None:
            if moment.profile.board != self._board:
                self._board, name = moment.profile.board, f"{self._frames:06}.toml"
                save_profile(moment.profile, self.folder / name)
                self._write({"profile": name})
            self._add_frame(moment.frame, moment.seen, moment.now)
        if plan != self._plan:
            self._plan = plan
            self._write({"plan": plan.move, "text": plan.text, "cells": plan.cells}, moment.now)
        for event in moment.keys:
            self._write({"key": event.key, "down": event.down}, moment.now)
        if moment.life_ended:
            status, loss = moment.status, moment.status.loss or Loss()
            why = (
                {"cause": loss.cause, "evidence": loss.evidence}
                if status.phase is Phase.LOST
                else {}
            )
            self._write({"end": status.phase, "score": status.score, **why}, moment.now)

    def _add_frame(self, frame: Frame, seen: StateEstimate | NoBoard, now: float) -> None:
        name = f"{self._frames:06}.png"
        path, png = self.folder / name, cv2.imencode(".png", frame.image, QUICK_PNG)[1]
        try:
            path.write_bytes(png.tobytes())
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        self._frames += 1
        captured = now if frame.time is None else frame.time
        self._write({"frame": name, **reading_fields(seen), "origin": frame.origin}, captured)

    def _write(self, line: dict[str, Any], time: float | None = None) -> None:
        if time is not None:
            self._start = time if self._start is None else self._start
            line = {"time": round(time - self._start, 5)} | line
        data = json.dumps(line).encode() + b"\n"
        while data:  # a disk that fills takes part of a line, and refuses only the next write
            data = data[self._log.write(data) :]


def reading_fields(seen: StateEstimate | NoBoard) -> dict[str, Any]:
    """The margin is null for a state that has no rival."""
    if isinstance(seen, NoBoard):
        return {"unreadable": seen.reason}
    margin = round(seen.confidence.margin, 1) if math.isfinite(seen.confidence.margin) else None
    return {"read": seen.picture(), "margin": margin, "fits": bool(seen.confidence.fits)}


def log_lines(folder: Path) -> Iterator[LogLine | BrokenFrame]:
    try:
        log = (folder / LOG_NAME).open("rb")
    except OSError as error:
        raise BadInput(f"Cannot read {folder / LOG_NAME}: {error.strerror}.") from None
    with log:
        for number, text in enumerate(log, 1):
            try:
                line = LogLine.model_validate_json(text.decode("utf-8-sig", errors="replace"))
            except ValidationError:
                if text.endswith(b"\n") and text.strip():  # else a kill cut the last line short
                    yield BrokenFrame(f"{LOG_NAME}:{number}", "the line is broken")
                continue
            if line.format is not None and line.format > FORMAT_VERSION:
                raise BadInput(
                    f"The recording {folder} has format {line.format}, and this screenbot reads "
                    f"up to {FORMAT_VERSION}. Upgrade screenbot."
                )
            yield line


def recorded_frames(folder: Path) -> Iterator[Frame | BrokenFrame | Profile]:
    """Each frame in turn, and the new profile wherever the board moved or was calibrated again."""
    for line in log_lines(folder):
        if isinstance(line, BrokenFrame):
            yield line
            continue
        if line.profile is not None:
            yield load_profile(folder / line.profile)
        if line.frame is not None:
            yield read_frame(folder / line.frame, line.time, line.origin)


def has_plans(folder: Path) -> bool:
    return any(isinstance(line, LogLine) and line.text is not None for line in log_lines(folder))


def recorded_plans(folder: Path) -> Iterator[Plan]:
    """For each frame or broken line, the plan that stood when the next frame came."""
    plan, owed = Plan(), 0
    for line in log_lines(folder):
        if isinstance(line, BrokenFrame):
            owed += 1
        elif line.frame is not None:
            yield from [plan] * owed
            owed = 1
        elif line.text is not None:
            plan = Plan(line.plan, line.text, line.cells)
    yield from [plan] * owed
