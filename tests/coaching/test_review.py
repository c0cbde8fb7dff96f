"""A simulated person plays, while the real loop watches."""

import json
from pathlib import Path

import cv2
import pytest

from screenbot.coaching.review import NO_MISTAKE, Review
from screenbot.games import game_of
from screenbot.loop.player import Ending
from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.session import Request, Session
from screenbot.show.narrator import Narrator
from screenbot.show.words import summary
from tests.snake.screen.simulated import DELTAS, Habits, game_and_player
from tests.support.fakes import FakeClock, devices_of
from tests.tetris.screen.simulated import Quirks, SimulatedTetris
from tests.tetris.screen.sitting import calibrated

BLUNDER = 5


def watch(game, profile, person, folder, stopped):
    said, scoreboard = [], Scoreboard(profile.game, is_watching=True)
    review = Review(game_of(profile.game).critic, folder / "reviews", said.append)
    request = Request(profile, seconds=60, games=1, record=folder / "game", dry_run=True)
    session = Session(request, devices_of(game, game.clock), scoreboard, said.append, stopped)
    session.run([Narrator(said.append), review, person])
    review.close()
    return review, scoreboard, "\n".join(said)


def watch_tetris(folder, blunder):
    game = SimulatedTetris(FakeClock(), Quirks(gravity=0.2, previews=0, ghost=False), seed=2)

    def person(moment):
        """Once the piece has fallen a little, puts it over the advised place, and drops it."""
        advice = moment.status.plan.cells
        if not advice or game.time < game.spawned_at + 0.5 or game.taps:
            return
        turns = game.rotation[game.kind]
        places = [
            game.position._replace(column=c, state=s) for c in range(-2, 10) for s in range(4)
        ]
        landings = {}
        for place in (p for p in places if p.state < len(turns.shapes) and game._fits(p)):
            was, game.position = game.position, place
            landings[place], game.position = game.cells(game._landing()), was
        if len(game.locks) + 1 == blunder:
            wanted = min(landings, key=lambda place: sum(row for _, row in landings[place]))
        else:
            wanted = next(place for place, cells in landings.items() if {*cells} == {*advice})
        if game.cells(wanted) != game.cells():
            game.position, game.spawned_at = wanted, game.time - 0.4
        else:
            game.taps.append("space")

    return game, *watch(game, calibrated(game), person, folder, lambda: len(game.locks) > 9)


def test_a_blunder_is_shown_beside_the_better_move_live_and_in_replay(tmp_path, command):
    game, review, _, said = watch_tetris(tmp_path, BLUNDER)
    ((move,),) = [each["moves"] for each in review.games]
    assert (move["number"], {*move["played"]}) == (BLUNDER, {*game.locks[BLUNDER - 1]})
    assert "played       better" in said
    assert cv2.imread(review.games[0]["picture"]).shape[1] > 600

    code, out, _ = command("replay", tmp_path / "game", "--review", "--json")
    (again,) = json.loads(out)["reviews"]
    assert (code, again["moves"]) == (0, json.loads(json.dumps([move])))
    assert Path(again["picture"]).is_file()


def test_a_dry_run_says_that_it_only_watches(tmp_path):
    game, _, scoreboard, said = watch_tetris(tmp_path, None)
    assert game.log == []
    assert (scoreboard.best, scoreboard.missed_keys) == (game.lines, 0)
    assert NO_MISTAKE in said
    said += summary(scoreboard, Ending.STOPPED)
    assert "No key is sent" in said
    assert "Playing" not in said
    assert "Missed" not in said


def test_a_snakes_crash_is_its_costliest_move(tmp_path):
    game, player = game_and_player(Habits(waits=False, tick=0.1, cols=14))

    def person(moment):
        if game.scores[-1] < 3 and moment.status.plan.move:
            game.wanted = DELTAS[moment.status.plan.move]

    review, scoreboard, said = watch(game, player.profile, person, tmp_path, lambda: False)
    assert (scoreboard.as_json()["losses"], game.log) == (1, [])
    assert "crashed" in review.games[0]["moves"][0]["reason"]
    assert "Cause" not in said


@pytest.mark.parametrize("flag", ["--check", "--update"])
def test_a_review_is_not_mixed_with_a_check(command, flag):
    code, _, errors = command("replay", "fixtures/snake-start", "--review", flag)
    assert (code, "Run them apart" in errors) == (2, True)
