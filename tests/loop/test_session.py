import json
from dataclasses import replace

import pytest

from screenbot import replay, save_profile
from screenbot.core.errors import BadInput, ScreenbotError, Unsure
from screenbot.core.geometry import Box
from screenbot.loop import session
from screenbot.loop.player import Ending
from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.session import Request, Session
from screenbot.storage.recording import LOG_NAME
from tests.support.fakes import FakeClock, devices_of


def run_session(toy, request, stopped=lambda: False):
    clock, said = FakeClock(), []
    devices = devices_of(toy.ToyScreen(clock), clock)
    return Session(request, devices, Scoreboard("toy"), said.append, stopped).run(), said


def test_a_recording_holds_frames_keys_and_plans_and_replays(toy, tmp_path):
    outcome, _ = run_session(toy, Request(toy.PROFILE, games=1, record=tmp_path / "game"))
    assert outcome.profile.description == "taught"
    assert [line["body"] for line in replay(tmp_path / "game")] == [[[n, 1]] for n in range(8)]
    log = [json.loads(line) for line in (tmp_path / "game" / LOG_NAME).read_text().splitlines()]
    assert log[0] == {"format": 1, "game": "toy"}
    assert sum(line.get("down") is True for line in log) == 7
    assert sum("plan" in line for line in log) == 8


def test_the_end_of_a_lost_game_is_saved_and_its_path_is_said(toy, tmp_path):
    _, said = run_session(toy, Request(toy.PROFILE, games=1, losses=tmp_path))
    (folder,) = tmp_path.iterdir()
    assert str(folder) in said[-1]
    assert [line["body"] for line in replay(folder)] == [[[n, 1]] for n in range(8)]


def test_a_profile_for_another_screen_is_pointed_out(toy):
    outcome, said = run_session(toy, Request(toy.PROFILE.changed(screen=(1920, 1080)), games=1))
    assert "1920x1080" in said[0]
    assert "200x120" in said[0]
    assert outcome.ending is Ending.GAMES


def test_an_unsure_calibration_is_an_error_unless_it_was_stopped(toy, monkeypatch):
    def unsure(*arguments, **options):
        raise Unsure("Nothing moves.")

    monkeypatch.setattr(session, "watch_and_fit", unsure)
    request = Request(toy.PROFILE.changed(board=None), seconds=1)
    with pytest.raises(Unsure):
        run_session(toy, request)
    outcome, said = run_session(toy, request, stopped=lambda: True)
    assert (outcome.ending, outcome.profile) == (Ending.STOPPED, None)
    assert "Nothing moves." in said[-1]


def test_a_calibration_that_does_not_score_is_made_again(toy, monkeypatch, tmp_path):
    results = [toy.PROFILE.moved_to(Box(110, 75, 80, 40)), toy.PROFILE]
    monkeypatch.setattr(session, "watch_and_fit", lambda *a, **k: (results.pop(0), []))
    monkeypatch.setattr("screenbot.loop.reader.Reader.search", lambda self, frame: False)
    request = Request(toy.PROFILE.changed(board=None), games=1, seconds=60, record=tmp_path)
    outcome, said = run_session(toy, request)
    assert (outcome.ending, outcome.profile.board) == (Ending.GAMES, toy.PROFILE.board)
    assert "That calibration is not scoring, so it may be wrong." in said
    assert list(replay(tmp_path))[-1]["body"] == [[7, 1]]


@pytest.mark.parametrize(("right", "dry_run"), [(False, False), (False, True), (True, False)])
def test_a_calibration_that_never_scored_is_called_unproven(toy, monkeypatch, right, dry_run):
    found = toy.PROFILE if right else toy.PROFILE.moved_to(Box(110, 75, 80, 40))
    monkeypatch.setattr(session, "watch_and_fit", lambda *a, **k: (found, []))
    monkeypatch.setattr("screenbot.loop.reader.Reader.search", lambda self, frame: False)
    _, said = run_session(toy, Request(toy.PROFILE.changed(board=None), seconds=3, dry_run=dry_run))
    assert (session.NEVER_SCORED in said) == (not right and not dry_run)


def test_a_dry_run_keeps_nothing_that_the_pilot_learnt(toy):
    outcome, _ = run_session(toy, Request(toy.PROFILE, seconds=1, dry_run=True))
    assert outcome.profile.description == ""


def failing_pilots(toy, monkeypatch, how_many):
    made = []

    class Pilot(toy.Pilot):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            made.append(self)

        def step(self, *arguments):
            return super().step(*arguments) if len(made) > how_many else [][0]

    monkeypatch.setattr(toy, "GAME", replace(toy.GAME, pilot=Pilot))


def test_a_fault_in_a_pilot_is_named_and_play_goes_on(toy, monkeypatch):
    failing_pilots(toy, monkeypatch, 1)
    outcome, said = run_session(toy, Request(toy.PROFILE, games=1))
    assert outcome.ending is Ending.GAMES
    assert "IndexError" in said[0]


def test_a_fault_that_keeps_coming_ends_the_session(toy, monkeypatch):
    failing_pilots(toy, monkeypatch, 999)
    outcome, _ = run_session(toy, Request(toy.PROFILE))
    assert "It keeps happening" in str(outcome.failure)


def test_what_was_learnt_before_a_fault_is_kept(toy, monkeypatch):
    given = []

    class Pilot(toy.Pilot):
        def __init__(self, profile, options):
            super().__init__(profile, options)
            given.append(profile.description)

        def step(self, *arguments):
            return super().step(*arguments) if len(given) > 1 else [][0]

    monkeypatch.setattr(toy, "GAME", replace(toy.GAME, pilot=Pilot))
    run_session(toy, Request(toy.PROFILE, games=1))
    assert given == ["", "taught"]


def test_what_was_learnt_outlives_the_display(toy, monkeypatch):
    grab = toy.ToyScreen.grab

    def until_it_closes(screen, box):
        if screen.clock.now() > 0.5:
            raise ScreenbotError("The display was closed.")
        return grab(screen, box)

    monkeypatch.setattr(toy.ToyScreen, "grab", until_it_closes)
    outcome, _ = run_session(toy, Request(toy.PROFILE))
    assert outcome.profile.description == "taught"
    assert "closed" in str(outcome.failure)


def test_a_recording_that_changes_to_another_game_is_refused(toy, tmp_path):
    run_session(toy, Request(toy.PROFILE, games=1, record=tmp_path))
    save_profile(toy.PROFILE.changed(game="snake"), tmp_path / "other.toml")
    with (tmp_path / LOG_NAME).open("a") as log:
        log.write('{"profile": "other.toml"}\n')
    with pytest.raises(BadInput, match="changes to a profile"):
        list(replay(tmp_path))


def test_doubts_of_calibration_are_said_only_when_they_last():
    clock, said = FakeClock(), []
    say = session.sparingly(said.append, clock)
    for second in range(16):
        say(f"doubt {second}")
        clock.sleep(1)
    assert said == ["doubt 7", "doubt 14"]


def test_a_watched_board_that_stays_out_of_sight_is_sought_again(toy, monkeypatch):
    results = [toy.PROFILE.moved_to(Box(110, 75, 80, 40)), toy.PROFILE]
    monkeypatch.setattr(session, "watch_and_fit", lambda *a, **k: (results.pop(0), []))
    monkeypatch.setattr("screenbot.loop.reader.Reader.search", lambda self, frame: False)
    outcome, said = run_session(
        toy, Request(toy.PROFILE.changed(board=None), seconds=60, dry_run=True)
    )
    assert (said.count(session.OUT_OF_SIGHT), outcome.profile.board) == (1, toy.PROFILE.board)
