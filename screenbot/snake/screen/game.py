"""Snake's row in the table of games."""

from collections.abc import Callable

from screenbot.control.keys import ARROWS
from screenbot.core.stages import Game, Mark, Plan
from screenbot.snake.screen.coach import SnakeCoach, SnakeCritic
from screenbot.snake.screen.estimate import SnakeEstimate
from screenbot.snake.screen.playing.explorer import SnakeExplorer
from screenbot.snake.screen.playing.pilot import SnakePilot
from screenbot.snake.screen.playing.planner import MovePlanner
from screenbot.snake.screen.profile import SnakeProfile
from screenbot.snake.screen.reading.learn import learn
from screenbot.snake.screen.reading.tracker import SnakeTracker
from screenbot.snake.screen.scenes import simulate
from screenbot.snake.solvers.ladder import make_solver, warm_up


def adviser(profile: SnakeProfile, solver: str) -> Callable[[SnakeEstimate], Plan]:
    """What the solver would do from the state that each frame shows."""
    return MovePlanner(profile, make_solver(solver)).advise


GAME = Game(
    kind="snake",
    profile_type=SnakeProfile,
    usual_keys=ARROWS,
    marks=(Mark.EMPTY, Mark.MOVER, Mark.BODY, Mark.FOOD, Mark.SOLID),
    learn=learn,
    tracker=SnakeTracker,
    pilot=SnakePilot,
    adviser=adviser,
    warm_up=warm_up,
    simulate=simulate,
    coach=SnakeCoach,
    critic=SnakeCritic,
    explorer=SnakeExplorer,
)
