from screenbot.snake import Rules
from screenbot.snake.show import HUMAN, SnakeShow
from screenbot.snake.simulation import Setup


def new_show():
    return SnakeShow(Setup(Rules(12, 12, wrap=True), start_length=3), seed=0)


def head(show):
    row, col = divmod("".join(show.picture()).index("@"), 12)
    return col, row


def moved(show, keys, steps):
    start = head(show)
    for key in keys:
        show.press(key)
    for _ in range(steps):
        show.step(HUMAN)
    return tuple((now - then + 6) % 12 - 6 for now, then in zip(head(show), start, strict=True))


def test_the_snake_waits_for_a_persons_first_key_and_then_runs_on():
    show = new_show()
    assert moved(show, [], 3) == (0, 0)
    assert moved(show, ["right"], 3) == (3, 0)


def test_two_quick_turns_take_a_step_each_and_turning_back_is_ignored():
    show = new_show()
    assert moved(show, ["left", "w", "down", "left"], 3) == (-2, -1)
    assert not show.over


def test_the_picture_shows_the_snake_the_food_and_the_path_between():
    show = new_show()
    show.step("bfs")
    assert set("".join(show.picture())) == set(".@o*:")
    assert "steps 1" in show.caption()


def test_solvers_can_be_switched_in_mid_game():
    show = SnakeShow(Setup(Rules(6, 6)), seed=0)
    for _ in range(40):
        show.step("safe")
    while not show.over:
        show.step("best")
    assert show.caption().endswith("won")
