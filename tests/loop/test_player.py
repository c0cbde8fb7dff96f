import cv2
import pytest

from screenbot.core.geometry import Box, Grid
from screenbot.core.profile import Restart
from screenbot.core.stages import NoBoard, Phase
from screenbot.loop import reader
from screenbot.loop.player import Ending, Player
from screenbot.loop.restarter import TRIES
from tests.support import toy
from tests.support.fakes import FakeClock, FakeGuard, devices_of


class Table:
    def __init__(self, profile=toy.PROFILE):
        self.clock, self.guard = FakeClock(), FakeGuard()
        self.screen = toy.ToyScreen(self.clock)
        self.player = Player(toy.GAME, profile, devices_of(self.screen, self.clock, self.guard))

    def run(self, *events, **limits):
        """Each event is (time, object, attribute, value)."""
        pending, self.moments = list(events), []

        def happen(moment):
            self.moments.append(moment)
            while pending and moment.now >= pending[0][0]:
                setattr(*pending.pop(0)[1:])

        return self.player.run(observers=[happen], **limits)

    def times(self, what):
        return [time for time, kind, _ in self.screen.log if kind == what]


@pytest.fixture(autouse=True)
def refinder(monkeypatch):
    class Refinder:
        place = None

        def __init__(self, game, profile, last_seen):
            self.profile = profile

        def look(self, frame):
            assert frame.box == toy.ToyScreen.bounds
            return self.place and self.profile.moved_to(self.place)

    monkeypatch.setattr(reader, "Refinder", Refinder)
    return Refinder


def test_plays_a_game_to_its_end_and_keeps_the_score():
    table = Table()
    assert table.run(games=1) is Ending.GAMES
    summary = table.player.scoreboard.as_json()
    assert (summary["score"], summary["scores"], summary["losses"]) == (7, [7], 1)
    assert summary["reaction_ms"]["p50"] is not None
    assert [moment.life_ended for moment in table.moments].count(True) == 1


def test_a_life_cut_short_by_the_time_limit_counts():
    table = Table()
    assert table.run(seconds=0.5) is Ending.SECONDS
    assert table.player.scoreboard.best == 3
    assert table.player.scoreboard.finished == []


def test_opencv_has_no_workers_in_play_and_gets_them_back(request):
    usual, in_play = cv2.getNumThreads(), set()
    request.addfinalizer(lambda: cv2.setNumThreads(usual))
    cv2.setNumThreads(3)
    Table().player.run(seconds=0.1, observers=[lambda _: in_play.add(cv2.getNumThreads())])
    assert in_play == {1}
    assert cv2.getNumThreads() == 3


def test_no_key_is_sent_without_a_board():
    table = Table()
    table.screen.covered = True
    table.run(seconds=2)
    assert table.screen.log == []


def test_no_key_is_sent_without_the_focus_and_play_resumes_with_it():
    table = Table()
    table.guard.reason = "The terminal has the focus."
    table.run((1.0, table.guard, "reason", None), seconds=2)
    assert table.moments[0].obstacle == "The terminal has the focus."
    assert 1.0 < table.times("down")[0] < 1.1


@pytest.mark.parametrize("loss", ["focus", "board"])
def test_a_held_key_is_let_go_when_the_focus_or_the_board_goes(loss):
    table = Table()
    event = (table.guard, "reason", "gone") if loss == "focus" else (table.screen, "covered", True)
    table.run((0.01, *event), seconds=1)
    assert len(table.times("down")) == 1
    assert table.times("up")[0] < 0.05 < toy.HOLD_SECONDS
    assert table.player.pilot.interruptions == (loss == "focus")


def test_the_focus_is_checked_just_before_each_key():
    table = Table()
    table.run((2 * toy.HOLD_SECONDS - 0.003, table.guard, "reason", "gone"), seconds=1)
    assert len(table.times("down")) == 1


def test_the_corner_stops_play_at_once():
    table = Table()
    assert table.run((0.01, table.guard, "corner", True)) is Ending.CORNER
    assert table.clock.now() < 0.05
    assert not table.screen.held


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_no_key_stays_down_after_an_error(error):
    table = Table()

    def fail(moment):
        assert table.screen.held == {"right"}
        raise error

    with pytest.raises(error):
        table.player.run(observers=[fail])
    assert not table.screen.held


def test_only_the_game_is_captured_and_only_new_pixels_are_passed_on():
    table = Table()
    table.run(games=1)
    frames = [moment.frame for moment in table.moments if moment.frame]
    assert len(frames) == toy.GRID.cols < len(table.moments)
    assert {frame.box for frame in frames} == {Box(30, 20, 100, 60)}


def test_the_profiles_click_and_key_start_the_next_game():
    table = Table(toy.PROFILE.changed(restart=Restart(click=(50, 50), keys=("enter",))))
    assert table.run(games=3, seconds=60) is Ending.GAMES
    assert [life.ending for life in table.player.scoreboard.lives] == [Phase.LOST] * 3
    assert table.screen.downs().count("enter") == len(table.times("click")) == 2


def test_a_restart_that_does_nothing_is_tried_only_a_few_times():
    table = Table(toy.PROFILE.changed(restart=Restart(keys=("r",))))
    table.run(seconds=30)
    assert table.screen.downs().count("r") == TRIES


def test_no_restart_goes_to_another_window_that_took_the_games_place():
    table = Table(toy.PROFILE.changed(restart=Restart(click=(50, 50), keys=("enter",))))
    table.run((1.5, table.guard, "window", 2), seconds=15)
    assert "enter" not in table.screen.downs()
    assert table.times("click") == []


def test_play_goes_on_after_the_window_moves(refinder):
    table = Table()
    refinder.place = Box(100, 70, 80, 40)
    table.run((0.3, table.screen, "grid", Grid(refinder.place, 8, 4)), games=1, seconds=10)
    assert table.player.scoreboard.best == 7
    assert table.player.profile.grid.box == refinder.place


def test_a_board_placed_off_the_screen_is_named_and_the_screen_is_not_passed_on():
    table = Table(toy.PROFILE.moved_to(Box(500, 30, 80, 40)))
    table.run(seconds=1)
    assert table.moments[-1].seen == NoBoard(
        "the board's place (500,30,80,40) is outside the picture"
    )
    assert not any(moment.frame for moment in table.moments)
