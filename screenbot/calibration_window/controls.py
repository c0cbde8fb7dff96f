"""What the mouse and the keys do to the editor."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from screenbot.calibration_window.edges import EDGES, edges_at, moved
from screenbot.calibration_window.editor import BOARD, Editor
from screenbot.calibration_window.viewport import Point, Viewport
from screenbot.core.geometry import Box
from screenbot.core.profile import Profile

SIDEBAR_WIDTH, STATUS_HEIGHT = 330, 64
ROW_HEIGHT, MARGIN = 27, 6
REACH, CLICK_SLACK = 6, 3  # in the window's pixels
ZOOM_MARGIN = 0.15
ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
RESTART_KEY, RESTART_CLICK = "restart key", "restart click"


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    action: Callable[[], None]
    key: str = ""
    lit: bool = False


@dataclass(slots=True)
class _Drag:
    start: Point
    box: Box
    edges: tuple[str, ...]
    is_new: bool
    has_moved: bool = False


class Controls:
    def __init__(self, editor: Editor, size: tuple[int, int], *, is_live: bool = False) -> None:
        self.editor, self.size, self._is_live = editor, size, is_live
        self.tool = BOARD
        self.edges: tuple[str, ...] = EDGES
        """The edges that the arrow keys move."""
        self.awaiting: str | None = None
        """The action whose key, or the restart whose click, comes next."""
        self.done = False
        self.wants_capture = False
        self.saved: Profile | None = None
        self._zoom: Box | None = None
        self._drag: _Drag | None = None

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    @property
    def viewport(self) -> Viewport:
        area = Box(0, 0, self.size[0] - SIDEBAR_WIDTH, self.size[1] - STATUS_HEIGHT)
        return Viewport(self._zoom or self.editor.frame.box, area.grown(-MARGIN))

    def buttons(self) -> list[tuple[Button, Box]]:
        left, width = self.size[0] - SIDEBAR_WIDTH, SIDEBAR_WIDTH - MARGIN
        return [
            (button, Box(left + i * width / len(row), top, width / len(row), ROW_HEIGHT).grown(-2))
            for top, row in zip(range(MARGIN, 10**4, ROW_HEIGHT), self._rows(), strict=False)
            for i, button in enumerate(row)
        ]

    def press(self, key: str) -> None:
        self._drag = None  # or the rest of the drag would overwrite what the key does
        self.editor.end_step()
        if self.awaiting is not None:
            self._answer(key)
        elif key in ARROWS and (box := self.editor.box(self.tool)):
            self.editor.set_box(self.tool, moved(box, self.edges, *ARROWS[key]))
        elif button := next((b for b, _ in self.buttons() if b.key == key), None):
            button.action()
        self.editor.end_step()

    def mouse_down(self, x: float, y: float) -> None:
        spot, point = Box(x, y, 0, 0), self.viewport.to_screen(x, y)
        awaiting, self.awaiting = self.awaiting, None
        if button := next((b for b, box in self.buttons() if box.contains(spot)), None):
            button.action()
        elif not self.viewport.area.grown(MARGIN).contains(spot):
            return
        elif awaiting == RESTART_CLICK:
            self.editor.set_restart_click(point)
        elif (box := self.editor.box(self.tool)) and (
            edges := edges_at(box, point, REACH / self.viewport.scale)
        ):
            self._drag, self.edges = _Drag(point, box, edges, is_new=False), edges
        else:
            self._drag = _Drag(point, Box(*point, 0, 0), ("right", "bottom"), is_new=True)

    def mouse_move(self, x: float, y: float) -> None:
        if (drag := self._drag) is None:
            return
        point = self.viewport.to_screen(x, y)
        drag.has_moved |= math.dist(point, drag.start) * self.viewport.scale > CLICK_SLACK
        if drag.has_moved:
            dx, dy = point[0] - drag.start[0], point[1] - drag.start[1]
            self.editor.set_box(self.tool, moved(drag.box, drag.edges, dx, dy))

    def mouse_up(self, x: float, y: float) -> None:
        self.mouse_move(x, y)
        drag, self._drag = self._drag, None
        if drag is not None:
            self._finish(drag)
        self.editor.end_step()

    def _finish(self, drag: _Drag) -> None:
        grid = self.editor.grid
        if drag.has_moved:
            if drag.is_new and self.tool == BOARD:
                self.editor.snap()
        elif (drag.is_new or drag.edges == EDGES) and grid and (cell := grid.cell_at(*drag.start)):
            self.editor.relabel(cell)

    def _rows(self) -> list[list[Button]]:
        editor = self.editor
        edges = "box" if self.edges == EDGES else " ".join(self.edges)
        keys = [self._asker(name, editor.keys.shown(name)) for name in editor.game.usual_keys]
        click = editor.restart.click
        capture = [Button("capture again", self._capture, "c")] if self._is_live else []
        return [
            [
                Button(name, partial(self._choose, name), name[0], lit=self.tool == name)
                for name in (BOARD, *editor.game.panels)
            ],
            [
                Button("fit to cells", editor.snap, "f"),
                Button("clear box", lambda: editor.set_box(self.tool, None), "x"),
            ],
            [Button(f"arrow keys nudge: {edges}", self._next_edge, "e")],
            _stepper(f"{editor.size[0]} columns", lambda n: editor.resize(n, 0), "[]"),
            _stepper(f"{editor.size[1]} rows", lambda n: editor.resize(0, n), "-="),
            _stepper(f"frame {editor.frame_index + 1}", editor.turn_frame, ",."),
            [Button("zoom to the board", self._toggle_zoom, "z", lit=self._zoom is not None)],
            *(keys[i : i + 2] for i in range(0, len(keys), 2)),
            [self._asker(RESTART_KEY, " ".join(editor.restart.keys) or "none")],
            [self._asker(RESTART_CLICK, "{:.0f},{:.0f}".format(*click) if click else "none")],
            [Button("undo", editor.undo, "u"), *capture],
            [Button("save", self._save, "enter"), Button("cancel", self._cancel, "esc")],
        ]

    def _asker(self, name: str, value: str) -> Button:
        def ask() -> None:
            self.awaiting = name

        return Button(f"{name.replace('_', ' ')}: {value}", ask, lit=self.awaiting == name)

    def _answer(self, key: str) -> None:
        awaiting, self.awaiting = self.awaiting, None
        chosen = None if key == "backspace" else key
        if key == "esc" or awaiting is None:
            return
        if awaiting == RESTART_KEY:
            self.editor.set_restart_key(chosen)
        elif awaiting != RESTART_CLICK:
            self.editor.set_key(awaiting, chosen)
        elif chosen is None:
            self.editor.set_restart_click(None)

    def _choose(self, tool: str) -> None:
        self.tool, self.edges = tool, EDGES

    def _next_edge(self) -> None:
        order = [EDGES, *((edge,) for edge in EDGES)]
        self.edges = order[(order.index(self.edges) + 1) % len(order) if self.edges in order else 0]

    def _toggle_zoom(self) -> None:
        box = None if self._zoom else self.editor.box(BOARD)
        self._zoom = box and box.grown(ZOOM_MARGIN * min(box.width, box.height))

    def _capture(self) -> None:
        self.wants_capture = True

    def _save(self) -> None:
        self.saved = self.editor.result()
        self.done = self.saved is not None

    def _cancel(self) -> None:
        self.done = True


def _stepper(label: str, step: Callable[[int], None], keys: str) -> list[Button]:
    return [
        Button("less", partial(step, -1), keys[0]),
        Button(label, partial(step, 0)),
        Button("more", partial(step, 1), keys[1]),
    ]
