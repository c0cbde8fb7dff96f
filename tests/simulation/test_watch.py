import pytest
from rich.console import Console

from screenbot.simulation.terminal import key_names
from screenbot.simulation.watch import Viewer, draw


class Tally:
    """A game that ends after ten steps, and notes all that it is told."""

    def __init__(self, number):
        self.number, self.played, self.keys = number, [], []
        self.step, self.press = self.played.append, self.keys.append

    @property
    def over(self):
        return len(self.played) >= 10


def viewer_after(keys, seconds=1.0):
    viewer = Viewer(Tally, ["a", "b", "c"], "a", speed=2)
    for key in keys:
        viewer.press(key)
    viewer.advance(seconds, lambda: True)
    return viewer


@pytest.mark.parametrize(
    ("keys", "played"),
    [("", "aa"), ("+", "aaaa"), ("-", "a"), ("n", "bb"), ("p", "cc"), (" ", ""), (".n.", "ab")],
)
def test_keys_choose_the_solver_and_the_pace(keys, played):
    assert "".join(viewer_after(keys).show.played) == played


def test_a_game_that_is_over_stands_still():
    assert len(viewer_after("", seconds=100).show.played) == 10


def test_other_keys_go_to_the_new_game():
    viewer = viewer_after(["r", "up", "q"])
    assert (viewer.show.number, viewer.show.keys, viewer.done) == (1, ["up"], True)


@pytest.mark.parametrize(
    ("colours", "height", "text"),
    [(None, 40, "@ .\n. *"), ("256", 40, "    \n    "), ("256", 4, "▀▀")],
)
def test_the_board_is_drawn_to_suit_the_terminal(colours, height, text):
    console = Console(color_system=colours, no_color=False, width=80, height=height)
    assert draw(["@.", ".*"], console).plain == text


def test_typed_bytes_become_key_names():
    assert key_names("a\x1b[A\x1bOD\x1b[5~\xe0P\x1b") == ["a", "up", "left", "down", "esc"]
