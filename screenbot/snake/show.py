"""A simulated game as `watch` shows it."""

from collections import deque
from collections.abc import Sequence

from screenbot.core.stages import Mark
from screenbot.snake.rules import MOVES, Move
from screenbot.snake.simulation import Game, Setup
from screenbot.snake.solver import Solver
from screenbot.snake.solvers.ladder import make_solver

HUMAN = "human"
TURNS_BUFFERED = 2
WASD = dict(zip("wdsa", MOVES, strict=True))


class SnakeShow:
    def __init__(self, setup: Setup, seed: int) -> None:
        self._game, self._seed = Game(setup, seed), seed
        self._solvers: dict[str, Solver] = {}
        self._path: Sequence[Move] = ()
        self._turns: deque[Move] = deque()
        self._heading = self._game.state.heading
        self._human_plays = False

    @property
    def over(self) -> bool:
        return self._game.outcome is not None

    def step(self, solver: str) -> None:
        game = self._game
        if solver == HUMAN:
            if self._turns:
                self._heading, self._human_plays = self._turns.popleft(), True
            # The snake waits for a person's first key.
            moves: Sequence[Move] = [self._heading] if self._heading and self._human_plays else []
        else:
            if solver not in self._solvers:
                self._solvers[solver] = make_solver(solver, seed=self._seed)
            moves = self._solvers[solver].plan(game.rules, game.state)
            self._turns.clear()
            self._heading, self._human_plays = moves[0], False
        self._path = moves[1:]
        if moves:
            game.play(moves[0])

    def press(self, key: str) -> None:
        move = Move(key) if key in MOVES else WASD.get(key)
        last = self._turns[-1] if self._turns else self._heading
        repeats = move is last and (self._human_plays or bool(self._turns))
        if move and move.opposite is not last and not repeats and len(self._turns) < TURNS_BUFFERED:
            self._turns.append(move)

    def picture(self) -> list[str]:
        rules, state = self._game.rules, self._game.state
        marks = (
            dict.fromkeys(rules.cells_along(state.head, self._path), Mark.GHOST)
            | dict.fromkeys(rules.walls, Mark.SOLID)
            | dict.fromkeys(state.food, Mark.FOOD)
            | dict.fromkeys(state.body, Mark.BODY)
            | {state.head: Mark.MOVER}
        )
        return [
            "".join(marks.get((col, row), Mark.EMPTY) for col in range(rules.cols))
            for row in range(rules.rows)
        ]

    def caption(self) -> str:
        game = self._game
        length = f"length {len(game.state.body)}/{game.rules.area}"
        figures = f"seed {self._seed}   score {game.score}   {length}   steps {game.steps}"
        return f"{figures}   {game.outcome}" if game.outcome else figures
