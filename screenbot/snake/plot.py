"""A chart of length against steps, as an SVG picture."""

import math
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import cycle

Curve = Sequence[tuple[float, float]]

WIDTH, HEIGHT = 900, 520
LEFT, TOP, RIGHT, BOTTOM = 70, 50, 740, 460  # the edges of the axes
LINE_HEIGHT = 22
MOST_TICKS = 8
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
DASHES = ("none", "6 3")  # for when the colours have run out


def chart(title: str, curves: Mapping[str, Curve]) -> str:
    """Each curve is a list of (steps, length)."""
    steps, lengths = zip(*(point for curve in curves.values() for point in curve), strict=True)
    across, up = _ticks(max(steps)), _ticks(max(lengths))

    def x(value: float) -> str:
        return f"{LEFT + (RIGHT - LEFT) * value / across[-1]:.1f}"

    def y(value: float) -> str:
        return f"{BOTTOM - (BOTTOM - TOP) * value / up[-1]:.1f}"

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'font-family="sans-serif" font-size="14">',
        '<rect width="100%" height="100%" fill="white"/>',
        _text(LEFT, TOP - LINE_HEIGHT, f"Length against mean steps: {title}"),
        _text((LEFT + RIGHT) / 2, BOTTOM + 2 * LINE_HEIGHT, "steps", "middle"),
    ]
    for tick in across:
        parts.append(f'<path d="M{x(tick)} {TOP}V{BOTTOM}" stroke="#ddd"/>')
        parts.append(_text(x(tick), BOTTOM + LINE_HEIGHT, f"{tick:,}", "middle"))
    for tick in up:
        parts.append(f'<path d="M{LEFT} {y(tick)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(_text(LEFT - 8, y(tick), f"{tick:,}", "end"))
    for index, ((name, curve), pen) in enumerate(zip(curves.items(), _pens(), strict=False)):
        points = " ".join(f"{x(step)},{y(length)}" for step, length in curve)
        row = TOP + LINE_HEIGHT * index
        parts.append(f'<polyline points="{points}" {pen}/>')
        parts.append(f'<path d="M{RIGHT + 15} {row}h25" {pen}/>')
        parts.append(_text(RIGHT + 48, row + 5, name))
    return "\n".join([*parts, "</svg>\n"])


def _ticks(largest: float) -> range:
    """Round numbers from 0 to at least `largest`."""
    largest = max(largest, 1)
    sizes = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    size = next(size for size in sizes if size * MOST_TICKS >= largest)
    return range(0, math.ceil(largest / size) * size + 1, size)


def _pens() -> Iterator[str]:
    for dashes in cycle(DASHES):
        for colour in COLOURS:
            yield f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'


def _text(x: float | str, y: float | str, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'
