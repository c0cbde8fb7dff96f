"""Snake's row in the table of games."""

from collections.abc import Callable

from screenbot.snake.registry import make_solver, warm_up
from screenbot.snake.screen.keys import ARROWS
from screenbot.snake.screen.lattice import Lattice
from screenbot.snake.screen.learn import learn
from screenbot.snake.screen.lore import Lore
from screenbot.snake.screen.pilot import SnakePilot
from screenbot.snake.screen.profile import SnakeProfile
from screenbot.snake.screen.sighting import SnakeSighting
from screenbot.snake.screen.steering import Steering, plan_of
from screenbot.snake.screen.tracker import SnakeTracker
from screenbot.stages import Game, Mark, Plan


def adviser(profile: SnakeProfile, solver: str) -> Callable[[SnakeSighting], Plan]:
    """What the solver would do from the state that each frame shows."""
    steering, lore = Steering(make_solver(solver)), Lore(profile.rules)
    lattice = Lattice(profile.grid.cols, profile.grid.rows)

    def advise(seen: SnakeSighting) -> Plan:
        heading = lattice.move_between(*seen.body[1::-1]) if len(seen.body) > 1 else None
        rules, state = lore.picture(seen, heading)
        return plan_of(rules, state, steering.moves(rules, state))

    return advise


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
)
