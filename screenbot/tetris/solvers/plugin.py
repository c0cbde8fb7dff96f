"""A user's own solver, named as `module:name`."""

from screenbot.core import plugins
from screenbot.core.errors import BadInput
from screenbot.tetris.rules import Rules, State
from screenbot.tetris.solvers.base import Picker
from screenbot.tetris.solvers.roots import Roots


class Plugin(Picker):
    def __init__(self, name: str) -> None:
        self._name = name
        self._choose = plugins.load_solver(name, "choose", "rules, state, candidates")

    def pick(self, rules: Rules, state: State, roots: Roots) -> int:
        candidates = [roots.placement(index) for index in range(len(roots.moves))]
        answer = self._choose(rules, state, list(candidates))
        if answer not in candidates:
            raise BadInput(f"{self._name} answered {answer!r}. Return one of the candidates.")
        return candidates.index(answer)
