"""A user's own solver, named as `module:name`."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from screenbot import plugins
from screenbot.errors import BadInput
from screenbot.tetris.rules import Rules, State
from screenbot.tetris.solvers.base import Picker
from screenbot.tetris.solvers.roots import Roots


class Plugin(Picker):
    """A user's class or function, whose mistakes are reported as bad input."""

    def __init__(self, name: str) -> None:
        self._name = name
        found = plugins.load(name)
        with self._blamed():
            made = found() if isinstance(found, type) else found
        self._choose = getattr(made, "choose", made)
        if not callable(self._choose):
            raise BadInput(
                f"{name} is no solver. Give a function (rules, state, candidates), "
                "or a class with a method choose(rules, state, candidates)."
            )

    def pick(self, rules: Rules, state: State, roots: Roots) -> int:
        candidates = [roots.placement(index) for index in range(len(roots.moves))]
        with self._blamed():
            answer = self._choose(rules, state, list(candidates))
        if answer not in candidates:
            raise BadInput(f"{self._name} answered {answer!r}. Return one of the candidates.")
        return candidates.index(answer)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            with redirect_stdout(sys.stderr):  # stdout may be promised to JSON
                yield
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise BadInput(
                f"{self._name} raised {type(error).__name__}: {error}. "
                f"Look at line {place.lineno} of {place.filename}."
            ) from error
