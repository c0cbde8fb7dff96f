"""Compares readings, in the shape of `replay --json`, with a bundled page's own truth."""

from screenbot.core.stages import NoBoard
from screenbot.games import game_of

WARM_UP_FRAMES = 3  # until then the reader has seen too little motion to tell what moves


def read_frames(profile, frames):
    tracker = game_of(profile.game).tracker(profile)
    sightings = map(tracker.read, frames)
    return [{"unreadable": s.reason} if isinstance(s, NoBoard) else s.as_json() for s in sightings]


def misreadings(readings, truths, *, smooth=False):
    """What is wrong in each frame that is wrong, by the frame's number."""
    faults = {}
    for number, (seen, truth) in enumerate(zip(readings, truths, strict=True)):
        if number < WARM_UP_FRAMES or truth.get("animating"):
            continue
        if "unreadable" in seen:
            faults[number] = seen["unreadable"]
        elif "grid" in truth:
            faults[number] = _tetris_fault(seen, truth)
        else:
            just_fed = truth["score"] > truths[number - 1]["score"]
            faults[number] = _snake_fault(seen, truth, smooth, just_fed)
    return {number: fault for number, fault in faults.items() if fault}


def _cells(pairs):
    return {tuple(pair) for pair in pairs}


def _snake_fault(seen, truth, smooth, just_fed):
    body, seen_body = ([tuple(cell) for cell in line["body"]] for line in (truth, seen))
    if smooth:  # between two ticks, either tick's head and tail are right
        right_body = seen_body[0] in body[:2] and set(body[1:-1]) <= set(seen_body)
        right_body &= abs(len(seen_body) - len(body)) <= 1
    else:
        right_body = seen_body[0] == body[0] and set(seen_body) == set(body)
    if not right_body:
        return f"body {seen_body}, not {body}"
    for name in ("walls",) if smooth and just_fed else ("walls", "food"):
        if _cells(seen[name]) != _cells(truth[name]):
            return f"{name} {seen[name]}, not {truth[name]}"
    return None


def _tetris_fault(seen, truth):
    grids = [line["grid"] for line in (seen, truth)]
    below = [*truth["grid"][1:], "#" * len(truth["grid"][0])]
    if any(row >= 0 and below[row][col] == "#" for col, row in truth["cells"]):
        # A piece at rest looks the same before and after it locks.
        grids = [[row.replace("@", "#") for row in grid] for grid in grids]
    if grids[0] != grids[1]:
        return f"grid {grids[0]}, not {grids[1]}"
    return None


def queue_misreadings(readings, truths):
    """The numbers of the Tetris frames whose previews or held piece are wrong."""
    return [
        number
        for number, (seen, truth) in enumerate(zip(readings, truths, strict=True))
        if number >= WARM_UP_FRAMES
        and (seen.get("next"), seen.get("hold")) != (truth["next"], truth["hold"])
    ]
