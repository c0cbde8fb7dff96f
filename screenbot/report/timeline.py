"""A recording as the data of its page: frames with their readings and plans, keys and endings."""

import base64
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from screenbot.core.devices import Frame
from screenbot.core.errors import BadInput
from screenbot.core.profile import Profile
from screenbot.core.stages import Phase
from screenbot.playback.replay import Reading, profile_for, readings
from screenbot.storage.recording import (
    LOG_NAME,
    LogLine,
    is_recording,
    log_lines,
    reading_fields,
    recorded_frames,
    recorded_plans,
)
from screenbot.storage.screenshots import BrokenFrame

MOST_FRAMES = 1500
SECONDS_BEFORE_AN_END = 6.0  # whose frames are the last to be left out
LONGEST_SIDE = 520  # pixels
QUALITY = (cv2.IMWRITE_JPEG_QUALITY, 70)

Json = dict[str, Any]


def timeline(folder: Path) -> Json:
    if not is_recording(folder):
        raise BadInput(
            f"{folder} is no recording, as it has no {LOG_NAME}. Make one with `screenbot play "
            "--record DIR`, or give the folder that was named after a loss."
        )
    game = profile_for(folder, None).game
    lines = [line for line in log_lines(folder) if isinstance(line, LogLine)]
    shots = [line for line in lines if line.frame is not None]
    ends = [_ending(line) for line in lines if line.end is not None]
    is_reread = not any(line.read or line.unreadable is not None for line in shots)
    frames = list(_frames(folder, _chosen(shots, [end["time"] for end in ends]), is_reread))
    if not frames:
        raise BadInput(f"No frame of {folder} can be opened. Check its files, or record again.")
    return {
        "name": folder.resolve().name,
        "game": game,
        "frames": frames,
        "leftOut": len(shots) - len(frames),
        "isReread": is_reread,
        "keys": [{"time": n.time or 0, "key": n.key} for n in lines if n.key and n.down],
        "ends": ends,
    }


def _ending(line: LogLine) -> Json:
    cause = f"{line.cause} ({line.evidence})" if line.end == Phase.LOST else None
    return {"time": line.time or 0, "end": line.end, "score": line.score, "cause": cause}


def _chosen(shots: list[LogLine], ends: list[float]) -> dict[str | None, LogLine]:
    """Those that lead up to an ending, and as many others as fit, evenly spread."""
    times = np.array([shot.time or 0 for shot in shots])
    is_late = np.zeros(len(shots), bool)
    for end in [*ends, *times[-1:]]:
        is_late |= (end - SECONDS_BEFORE_AN_END <= times) & (times <= end)
    late = np.flatnonzero(is_late)[-2 * MOST_FRAMES // 3 :]
    others = np.setdiff1d(np.arange(len(shots)), late)
    spread = np.linspace(0, len(others) - 1, min(len(others), MOST_FRAMES - len(late)))
    return {shots[n].frame: shots[n] for n in np.union1d(late, others[spread.round().astype(int)])}


def _frames(folder: Path, chosen: dict[str | None, LogLine], is_reread: bool) -> Iterator[Json]:
    profile, plans = profile_for(folder, None), recorded_plans(folder)
    reread: Iterator[Reading] = readings(folder, with_plans=False) if is_reread else iter(())
    for item in recorded_frames(folder):
        if isinstance(item, Profile):
            profile = item if item.board else profile
            continue
        plan, reading = next(plans), next(reread, None)
        if isinstance(item, BrokenFrame) or (line := chosen.get(item.name)) is None:
            continue
        grid, (left, top), (height, width) = profile.grid, item.origin, item.image.shape[:2]
        logged = line.model_dump(include={"read", "margin", "fits", "unreadable"})
        yield {
            "name": item.name,
            "time": item.time or 0,
            "image": _data_url(item),
            "size": [width, height],
            "board": [grid.box.left - left, grid.box.top - top, grid.box.width, grid.box.height],
            "grid": [grid.cols, grid.rows],
            **(reading_fields(reading.seen) if reading else logged),
            "plan": {"text": plan.text, "cells": plan.cells},
        }


def _data_url(frame: Frame) -> str:
    height, width = frame.image.shape[:2]
    scale = min(1.0, LONGEST_SIDE / max(height, width))
    size = max(1, round(scale * width)), max(1, round(scale * height))
    small = cv2.resize(frame.image, size, interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", small, QUALITY)[1].tobytes()
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
