"""A user's own solver, named as `module:name`."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from screenbot import plugins
from screenbot.errors import BadInput
from screenbot.snake.rules import Move, Rules, State


class Plugin:
    """A user's class or function, whose mistakes are reported as bad input."""

    def __init__(self, name: str) -> None:
        self._name = name
        found = plugins.load(name)
        with self._blamed():
            made = found() if isinstance(found, type) else found
        self._plan = getattr(made, "plan", made)
        if not callable(self._plan):
            raise BadInput(
                f"{name} is no solver. Give a function (rules, state), "
                "or a class with a method plan(rules, state)."
            )

    def plan(self, rules: Rules, state: State) -> Sequence[Move]:
        with self._blamed():
            answer = self._plan(rules, state)
        try:
            first, *rest = map(Move, [answer] if isinstance(answer, str) else answer)
        except (TypeError, ValueError):
            raise BadInput(
                f"{self._name} answered {answer!r}. "
                "Return up, right, down or left, or a list of one or more of them."
            ) from None
        return [first, *rest]

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise BadInput(
                f"{self._name} raised {type(error).__name__}: {error}. "
                f"Look at line {place.lineno} of {place.filename}."
            ) from error
