"""Forty games are lost in known ways, and the bot is asked why."""

from dataclasses import replace
from functools import partial

from screenbot.core.stages import Cause
from screenbot.snake.screen.profile import GameRules
from tests.snake.screen.simulated import Habits, game_and_player
from tests.support.faults import Faults
from tests.tetris.screen.simulated import Quirks
from tests.tetris.screen.sitting import Sitting

SEEDS = range(4)
SOUND_SCORE = 2  # reached before a fault begins


def cause_of_loss(player, sabotage=lambda link: None):
    scoreboard = player.scoreboard
    player.run(seconds=60, games=1, stopped=lambda: scoreboard.best >= SOUND_SCORE)
    sabotage(player._keyboard)
    player.run(seconds=120, games=1)
    assert scoreboard.as_json()["losses"] == 1
    return scoreboard.finished[0].loss


def with_faults(**rates):
    return lambda link: setattr(link, "faults", Faults(**rates))


def snake(sabotage, seed, solver="best", known=None, **habits):
    habits = Habits(**{"cols": 12, "rows": 10, "again_after": 2.0} | habits)
    _, player = game_and_player(habits, seed=seed, solver=solver, **known or {})
    return cause_of_loss(player, sabotage)


def tetris(sabotage, seed):
    return cause_of_loss(
        Sitting(
            Quirks(rows=14, previews=0, gravity=0.1, lock_delay=0.1, restart_after=4), seed=seed
        ).player,
        sabotage,
    )


def garble_snake(link):
    """Each picture shows the snake a random way from where it is."""
    game, shown, drawn = link.game, link.game._shown, {}

    def garbled():
        body, food = shown()
        right, down = drawn.setdefault(game.steps, game.random.sample(range(4), 2))
        return [((col + right) % 12, (row + down) % 10) for col, row in body], food

    game._shown = garbled


def hide_blocks(link):
    """A few cells of the stack are drawn as empty, and which they are keeps changing."""
    game, draw = link.game, link.game._draw

    def draw_in_part():
        whole, turn = game.stack, len(game.locks)
        game.stack = {(x, y): c for (x, y), c in whole.items() if (x + turn) % 4}
        draw()
        game.stack = whole

    game._draw = draw_in_part


def skid(link):
    """A dropped piece goes to the left wall on its way down."""
    game, act = link.game, link.game._act

    def act_and_skid(action):
        while action == "hard_drop" and game._move(-1, 0):
            pass
        act(action)

    game._act = act_and_skid


def flood(link):
    link.game.quirks = replace(link.game.quirks, garbage_every=1)


WRAPS = {"rules": GameRules(wrap=True)}
FORCED = {
    "snake, garbled": (Cause.MISREAD, partial(snake, garble_snake)),
    "snake, late": (Cause.LATE_KEY, partial(snake, with_faults(late_keys=0.4, late_by=0.1))),
    "snake, lost": (Cause.LOST_KEY, partial(snake, with_faults(lost_keys=0.25))),
    "snake, no wrap": (Cause.WRONG_RULE, partial(snake, lambda _: None, solver="bfs", known=WRAPS)),
    "snake, greedy": (Cause.NO_SAFE_MOVE, partial(snake, lambda _: None, solver="bfs", growth=3)),
    "tetris, hidden": (Cause.MISREAD, partial(tetris, hide_blocks)),
    "tetris, late": (Cause.LATE_KEY, partial(tetris, with_faults(late_keys=0.7, late_by=0.5))),
    "tetris, lost": (Cause.LOST_KEY, partial(tetris, with_faults(lost_keys=0.65))),
    "tetris, skids": (Cause.WRONG_RULE, partial(tetris, skid)),
    "tetris, flood": (Cause.NO_SAFE_MOVE, partial(tetris, flood)),
}


def test_36_of_40_are_named_rightly():
    losses = {(way, seed): lose(seed) for way, (_, lose) in FORCED.items() for seed in SEEDS}
    wrong = {case: str(loss) for case, loss in losses.items() if loss.cause != FORCED[case[0]][0]}
    assert len(losses) == 40
    assert len(wrong) <= 4, wrong
