"""The observers that put advice before a person."""

from collections.abc import Callable

from screenbot.coaching.marks import marks
from screenbot.core.devices import Overlay
from screenbot.core.stages import Moment, NoBoard


class DrawnAdvice:
    """Keeps the overlay in step with the plan. It shows nothing while the board is hidden."""

    def __init__(self, overlay: Overlay) -> None:
        self._overlay = overlay
        self._drawn_for: object = None
        self._shape: object = None

    def __call__(self, moment: Moment) -> None:
        seen, plan = moment.seen, moment.status.plan
        if (seen, plan, moment.profile.board) != self._drawn_for:
            self._drawn_for = seen, plan, moment.profile.board
            shape = [] if isinstance(seen, NoBoard) else marks(moment.profile.grid, seen, plan)
            if shape != self._shape:
                self._overlay.show(shape)
                self._shape = shape


class WrittenAdvice:
    """One line for each new plan, for where there is neither an overlay nor a panel."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._said: object = None

    def __call__(self, moment: Moment) -> None:
        plan = moment.status.plan
        gist = plan.text, () if plan.is_path else plan.cells
        if plan.text and gist != self._said:
            self._said = gist
            self._say(f"Advice: {plan.text}")
