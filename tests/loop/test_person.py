"""What the loop makes of a person's own keys and clicks."""

from dataclasses import replace

import pytest

from screenbot.core.devices import Gesture
from screenbot.core.profile import Restart
from screenbot.core.stages import Phase, Status
from screenbot.loop.pauses import PauseCheck
from screenbot.loop.player import Player
from screenbot.loop.scoreboard import Scoreboard
from tests.support import toy
from tests.support.fakes import FakeClock, FakePerson, devices_of

BUTTON = 150, 100
PLAYING = Status(Phase.PLAYING, 5, life=1, moved_at=10)
LOST = replace(PLAYING, phase=Phase.LOST)


class WithButton(toy.ToyScreen):
    starts, label = True, 0

    def click(self, x, y):
        super().click(x, y)
        self.label = 200
        if self.starts:
            self.pressed("enter")

    def grab(self, box):
        frame = super().grab(box)
        if box.left > toy.GRID.box.right:
            frame.image[:] = self.label
        return frame


def played(gestures, restart=None, starts=True, game=toy.GAME):
    """The toy game is lost after 1.3 s. Whatever the person does starts it again."""
    clock = FakeClock()
    screen = WithButton(clock)
    screen.starts = starts
    person = FakePerson(clock, gestures, lambda: starts and screen.pressed("enter"))
    devices = replace(devices_of(screen, clock), person=person)
    player = Player(game, toy.PROFILE.changed(restart=restart or Restart()), devices)
    player.run(seconds=20, games=3)
    return player, screen


@pytest.mark.parametrize(
    ("gestures", "restart"),
    [
        ([Gesture(3, "enter")], Restart(keys=("enter",))),
        ([Gesture(3, click=BUTTON)], Restart(click=BUTTON)),
        ([Gesture(3, "r"), Gesture(3, click=BUTTON), Gesture(3, "up")], Restart(click=BUTTON)),
    ],
)
def test_a_restart_that_was_seen_once_is_repeated_and_kept(gestures, restart):
    player, _ = played(gestures)
    assert len(player.scoreboard.finished) == 3
    assert player.taught().restart == restart


def test_a_restart_with_other_typing_in_it_is_not_learnt():
    player, _ = played([Gesture(3), Gesture(3, "enter")])
    assert player.taught().restart == Restart()


def test_a_button_that_has_changed_is_not_clicked_again():
    _, screen = played([], Restart(click=BUTTON), starts=False)
    assert [what for _, what, _ in screen.log].count("click") == 1


def test_no_restart_follows_a_click_that_may_have_moved_the_focus():
    _, screen = played([Gesture(1.6, click=(5, 5))], Restart(keys=("enter",)), starts=False)
    assert "enter" not in screen.downs()


@pytest.mark.parametrize("doubt", [{"is_deaf": True}, {"answered_at": 0.2}])
def test_no_restart_follows_a_life_that_had_stopped_answering(doubt):
    class Pilot(toy.Pilot):
        def step(self, *arguments):
            events = super().step(*arguments)
            self.status = replace(self.status, **doubt)
            return events

    game, click = replace(toy.GAME, pilot=Pilot), Gesture(0.5, click=(5, 5))
    _, screen = played([click], Restart(keys=("enter",)), starts=False, game=game)
    assert "enter" not in screen.downs()


@pytest.mark.parametrize(("time", "phase"), [(10.05, "paused"), (8, "lost"), (12, "lost")])
def test_a_stop_at_a_gesture_is_a_pause(time, phase):
    check = PauseCheck()
    check.judged(PLAYING, [Gesture(time, "p")])
    assert check.judged(LOST, []).phase == phase


@pytest.mark.parametrize(("life", "phases"), [(1, ["playing"] * 2), (2, ["lost", "playing"])])
def test_such_a_stop_was_a_loss_if_another_game_follows(life, phases):
    check = PauseCheck()
    check.judged(PLAYING, [Gesture(10, "p")])
    check.judged(LOST, [])
    assert [check.judged(replace(PLAYING, life=life), []).phase for _ in phases] == phases


def test_a_life_that_goes_on_after_it_seemed_to_end_counts_once():
    scoreboard = Scoreboard("toy")
    for status in (PLAYING, LOST, replace(PLAYING, score=6)):
        scoreboard.note(status)
    assert [(life.score, life.ending) for life in scoreboard.lives] == [(6, Phase.PLAYING)]
