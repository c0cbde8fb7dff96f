"""Two readings of one frame, side by side."""

import json
from itertools import zip_longest
from typing import Any

from screenbot.core.geometry import Grid
from screenbot.core.stages import Mark

Line = dict[str, Any]
"""A line of `replay --json`."""

CELL_FIELDS = {"walls": Mark.SOLID, "food": Mark.FOOD, "body": Mark.BODY}
GUTTER = 4


def difference(saved: Line, now: Line, grid: Grid) -> str | None:
    """None if they agree. Only the saved fields count, and an unreadable frame's reason not."""
    name = now["frame"]
    if saved["frame"] != name:
        return f"{name} stands where {saved['frame']} was saved."
    if "unreadable" in saved:
        return None if "unreadable" in now else f"{name} had no board, and now has one."
    if "unreadable" in now:
        return f"{name} had a board, and now has none: {now['unreadable']}."
    fields = [field for field in saved if saved[field] != now.get(field)]
    if not fields:
        return None
    lines = [f"{name} differs in {', '.join(fields)}:"]
    before, after = _picture(saved, grid), _picture(now, grid)
    if before != after:
        lines += _side_by_side(before, after)
        fields = [field for field in fields if field != "grid" and field not in CELL_FIELDS]
    for field in fields:
        lines.append(
            f"  {field}: saved {json.dumps(saved[field])}, now {json.dumps(now.get(field))}"
        )
    return "\n".join(lines)


def _picture(line: Line, grid: Grid) -> list[str]:
    if isinstance(line.get("grid"), list):
        return [str(row) for row in line["grid"]]
    marks = {
        str(cell): Mark.MOVER if field == "body" and index == 0 else mark
        for field, mark in CELL_FIELDS.items()
        if isinstance(line.get(field), list)
        for index, cell in enumerate(line[field])
    }
    return [
        "".join(marks.get(str([col, row]), Mark.EMPTY) for col in range(grid.cols))
        for row in range(grid.rows)
    ]


def _side_by_side(before: list[str], after: list[str]) -> list[str]:
    rows = [("saved", "now", "changed")]
    for old, new in zip_longest(before, after, fillvalue=""):
        rows.append((old, new, "".join("." if a == b else "X" for a, b in zip_longest(old, new))))
    width = max(len(part) for row in rows for part in row) + GUTTER
    return ["  " + "".join(part.ljust(width) for part in row).rstrip() for row in rows]
