"""A simulated game for `watch versus`."""

from collections.abc import Sequence

from screenbot.versus.match import NAMES, US, Setup
from screenbot.versus.picture import picture
from screenbot.versus.solvers.ladder import make_solver
from screenbot.versus.tournament import Budget, Contest, Ending

ENDINGS = {
    None: "",
    Ending.WIN: "Won",
    Ending.DRAW: "Drawn",
    Ending.LOSS: "Lost",
    Ending.UNFINISHED: "Stopped",
}


class VersusShow:
    def __init__(self, setup: Setup, names: Sequence[str], budget: Budget, seed: str) -> None:
        self._contest = Contest(setup, names, budget, seed)
        self._names = dict(zip(NAMES, names, strict=False))

    @property
    def over(self) -> bool:
        return self._contest.ending is not None

    def step(self, solver: str) -> None:
        if solver != self._names[US]:
            self._names[US], self._contest.solvers[US] = solver, make_solver(solver)
        self._contest.play_turn()

    def picture(self) -> list[str]:
        match = self._contest.match
        return picture(match.rules, match.board, US)

    def caption(self) -> str:
        match = self._contest.match
        snakes = [f"{self._names[s.name]} {len(s.body)}/{s.health}" for s in match.board.snakes]
        ending = ENDINGS[self._contest.ending]
        turn = f"{ending} on turn {match.turn}" if ending else f"Turn {match.turn}"
        return f"{turn}   length/health: {', '.join(snakes) or '-'}"

    def press(self, key: str) -> None:
        """All the snakes are played by solvers, so no key steers one."""
