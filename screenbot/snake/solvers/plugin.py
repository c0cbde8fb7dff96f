"""A user's own solver, named as `module:name`."""

from collections.abc import Sequence

from screenbot.core import plugins
from screenbot.core.errors import BadInput
from screenbot.snake.rules import Move, Rules, State


class Plugin:
    def __init__(self, name: str) -> None:
        self._name = name
        self._plan = plugins.load_solver(name, "plan", "rules, state")

    def plan(self, rules: Rules, state: State) -> Sequence[Move]:
        answer = self._plan(rules, state)
        try:
            first, *rest = map(Move, [answer] if isinstance(answer, str) else answer)
        except (TypeError, ValueError):
            raise BadInput(
                f"{self._name} answered {answer!r}. "
                "Return up, right, down or left, or a list of one or more of them."
            ) from None
        return [first, *rest]
