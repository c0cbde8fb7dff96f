"""Threads that think, so that the event loop is always free to answer on time."""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, SimpleQueue

from screenbot.snake.rules import Move
from screenbot.versus.rules import Board, Rules
from screenbot.versus.solver import Solver
from screenbot.versus.solvers.ladder import make_solver
from screenbot.versus.solvers.one_move import cautious_move

SEATS = 16

log = logging.getLogger(__name__)


class Thinkers:
    """Each seat has a thread and a solver. The kernel lets go of the GIL, so all cores work."""

    def __init__(self, solver: str, seats: int = SEATS) -> None:
        self._threads = ThreadPoolExecutor(seats, thread_name_prefix="thinker")
        self._idle: SimpleQueue[Solver] = SimpleQueue()
        for _ in range(seats):
            self._idle.put(make_solver(solver))

    async def move(self, rules: Rules, board: Board, deadline: float) -> Move:
        """The best move by `deadline` on `time.perf_counter`, even if the solver hangs or fails."""
        moves = [cautious_move(rules, board)]
        try:
            solver = self._idle.get_nowait()
        except Empty:
            log.warning("All seats are taken, so a move was made without a search.")
            return moves[-1]
        work = self._threads.submit(self._think, solver, rules, board, deadline, moves)
        await asyncio.wait([asyncio.wrap_future(work)], timeout=deadline - time.perf_counter())
        return moves[-1]

    def _think(
        self, solver: Solver, rules: Rules, board: Board, deadline: float, moves: list[Move]
    ) -> None:
        try:
            for choice in solver.think(rules, board):
                moves[-1] = choice.move
                if time.perf_counter() >= deadline:
                    break
        except Exception as error:
            log.warning("The solver failed, so a move was made without it: %s", error)
        finally:
            self._idle.put(solver)

    def close(self) -> None:
        self._threads.shutdown(wait=False)
