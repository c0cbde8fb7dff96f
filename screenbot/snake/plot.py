"""A chart of length against steps, as an SVG picture."""

from collections.abc import Mapping, Sequence
from io import BytesIO

from matplotlib import rc_context
from matplotlib.figure import Figure

Curve = Sequence[tuple[float, float]]

INCHES = 9, 5.2


def chart(title: str, curves: Mapping[str, Curve]) -> bytes:
    """Each curve is a list of (steps, length)."""
    with rc_context({"svg.fonttype": "none", "text.parse_math": False}):  # a name may have a $
        figure, picture = Figure(INCHES, layout="constrained"), BytesIO()
        axes = figure.subplots()
        for name, curve in curves.items():
            axes.plot(*zip(*curve, strict=True), label=name, gid=f"curve of {name}")
        axes.set(title=title, xlabel="mean steps", ylabel="length", xlim=0, ylim=0)
        axes.grid()
        figure.legend(loc="outside right upper")
        figure.savefig(picture, format="svg")
    return picture.getvalue()
