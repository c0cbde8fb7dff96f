from dataclasses import replace

import numpy as np
import pytest

from screenbot.control.keys import LETTERS
from screenbot.core.devices import Frame
from screenbot.core.errors import Unsure
from screenbot.core.geometry import Grid
from screenbot.core.profile import Board as BoardTable
from screenbot.core.stages import Correction, Mark, NoBoard, Phase, PilotOptions
from screenbot.games import game_of
from screenbot.loop.player import Player
from screenbot.versus import Board, Move, Snake, from_text
from screenbot.versus.match import Match, Mode, Setup
from screenbot.versus.screen.verdict import verdict
from screenbot.versus.solvers.one_move import Food
from screenbot.vision.palette import to_hex
from tests.support.fakes import FakeClock, devices_of
from tests.support.faults import Faults, faulty_devices
from tests.versus.arena import COLOURS, GRID, PROFILE, SIDE, Arena, draw

GAME = game_of("versus")
PAINT = dict(zip("ABCD", COLOURS, strict=True))


def boards(seed=0, mode=Mode.STANDARD, turns=120):
    match, played = Match(Setup(4, mode, SIDE, SIDE), seed), []
    while not match.over and match.turn < turns:
        views = [match.board.seen_by(snake.name) for snake in match.board.snakes]
        match.play([next(Food().think(match.rules, view)).move for view in views])
        played.append(match.board)
    return played[1:]


def frame(board):
    return Frame(draw(board, PAINT))


def bodies(board, names=str):
    return {names(snake.name): snake.body for snake in board.snakes}


def painted(board):
    return bodies(board, lambda name: to_hex(PAINT[name]))


@pytest.mark.parametrize("mode", [Mode.STANDARD, Mode.WRAPPED])
def test_every_snake_is_tracked_in_order_with_its_growth_to_come(mode):
    tracker, (first, *rest) = GAME.tracker(PROFILE), boards(mode=mode)
    tracker.read(frame(first))
    for board in rest:
        seen = tracker.read(frame(board))
        assert (bodies(seen.board), seen.board.food) == (painted(board), board.food)
    assert (seen.game, tracker.taught(PROFILE).rules.wrap) == (1, mode is Mode.WRAPPED)


def test_skipped_frames_are_counted_and_torn_ones_passed_over():
    tracker, played = GAME.tracker(PROFILE), boards()
    for board in played[:20]:
        before = tracker.read(frame(board))
    moved = replace(played[19], snakes=(played[20].snakes[0], *played[19].snakes[1:]))
    assert tracker.read(frame(moved)) is before
    seen = tracker.read(frame(played[22]))
    assert (seen.steps, bodies(seen.board)) == (3, painted(played[22]))


@pytest.mark.parametrize("trouble", ["spark", "flash", "banner"])
def test_the_same_game_goes_on_after_one_spoilt_frame(trouble):
    tracker, played = GAME.tracker(PROFILE), boards()
    for board in played[:20]:
        before = tracker.read(frame(board))
    spoilt = frame(played[20])
    if trouble == "spark":
        spoilt.cropped(GRID.cell_box(played[20].snakes[0].head)).image[:] = 255
    elif trouble == "flash":
        spoilt.image[spoilt.image.max(axis=2) < 50] = 110
    else:
        spoilt.image[:] = 200
    seen = tracker.read(spoilt)
    if trouble == "banner":
        assert isinstance(seen, NoBoard)
    else:
        assert bodies(seen.board) == painted(played[20])
    seen = tracker.read(frame(played[21]))
    assert (seen.game, bodies(seen.board)) == (before.game, painted(played[21]))


def test_a_cold_start_in_mid_game_finds_the_heads_in_one_step():
    tracker, played = GAME.tracker(PROFILE), boards()
    for board in played[30:32]:
        seen = tracker.read(frame(board))
    heads = {name: body[0] for name, body in bodies(seen.board).items()}
    assert heads == {name: body[0] for name, body in painted(played[31]).items()}


def test_a_snake_that_chases_its_tail_is_known_to_move():
    tracker, ring = GAME.tracker(PROFILE), [(1, 1), (2, 1), (2, 2), (1, 2)]
    trail = [(0, 4), (0, 3), (0, 2), (0, 1), *ring * 3]
    for turn in range(10):
        circling = Snake("A", tuple(trail[turn : turn + 4][::-1]))
        straight = Snake("B", tuple((turn + 2 - n, 8) for n in range(3)))
        board = Board((circling, straight), hazards={(n, 11): 1 for n in range(5)})
        seen = tracker.read(frame(board))
    assert bodies(seen.board) == painted(board)
    assert seen.picture()[11] == "#####........"


def test_a_menu_is_no_board():
    tracker = GAME.tracker(GAME.learn([frame(board) for board in boards()[:5]], PROFILE, ()))
    assert isinstance(tracker.read(Frame(np.full_like(draw(Board(()), {}), 200))), NoBoard)


@pytest.mark.parametrize("wrong", ["grid", "alone", "nothing"])
def test_learning_refuses_what_is_not_a_game_of_several_snakes(wrong):
    played, profile = boards()[10:20], PROFILE
    if wrong == "grid":
        profile = PROFILE.changed(board=BoardTable.of(Grid(GRID.box, 2 * SIDE, 2 * SIDE)))
    elif wrong == "alone":
        played = [replace(board, snakes=board.snakes[:1]) for board in played]
    else:
        played = []
    with pytest.raises(Unsure):
        GAME.learn([frame(board) for board in played], profile, ())


def test_a_cell_that_a_person_calls_empty_is_not_food():
    frames = [frame(board) for board in boards()[:5]]
    profile = GAME.learn(frames, PROFILE, [Correction(frames[0], (6, 6), Mark.EMPTY)])
    assert (6, 6) in GAME.tracker(PROFILE).read(frames[0]).board.food
    assert (6, 6) not in GAME.tracker(profile).read(frames[0]).board.food


def test_a_replay_advises_every_snake():
    tracker, advise = GAME.tracker(PROFILE), GAME.adviser(PROFILE, "voronoi")
    first, second = (tracker.read(frame(board)) for board in boards()[:2])
    assert advise(first).move is None
    assert (
        advise(second).move.keys() == second.as_json()["snakes"].keys() == set(painted(boards()[0]))
    )


def sit(faults=None, seed=0, solver="voronoi", **options):
    clock = FakeClock()
    arena = Arena(clock, seed, **options)
    devices = faulty_devices(arena, clock, faults, seed) if faults else devices_of(arena, clock)
    return arena, Player(GAME, PROFILE, devices, PilotOptions(solver))


def knows_itself(arena, player):
    return player.pilot.status.note == f"our snake is {to_hex(arena.colours['A'])}"


@pytest.mark.parametrize("seed", range(8))
def test_our_snake_is_found_by_its_obedience(seed):
    arena, player = sit(seed=seed)
    player.run(seconds=2)
    assert knows_itself(arena, player)
    assert not arena.results


def test_other_keys_and_a_game_that_waits_are_found_out():
    arena, player = sit(keys={key: Move(name) for name, key in LETTERS.items()})
    player.run(seconds=12)
    assert player.taught().keys == LETTERS
    arena, player = sit(waits=True)
    player.run(seconds=3)
    assert knows_itself(arena, player)


def test_it_plays_on_through_faults():
    faults = Faults(lost_keys=0.02, late_keys=0.05, dropped_frames=0.05, torn_frames=0.1)
    arena, player = sit(faults, solver="food")
    player.run(seconds=6)
    assert (arena.results, player.scoreboard.finished) == ([], [])
    assert knows_itself(arena, player)
    assert player.pilot.status.score == len(arena.match.board.snakes[0].body) - 3 > 0


def test_results_agree_with_the_games_own():
    arena, player = sit(seed=1)
    player.run(games=2)
    assert [life.ending is Phase.WON for life in player.scoreboard.finished] == arena.results


def test_a_pause_does_not_end_the_life():
    arena, player = sit()
    for arena.paused in (False, True):
        player.run(seconds=2)
    assert player.pilot.status.phase is Phase.PAUSED
    arena.paused = False
    player.run(seconds=1)
    assert (player.pilot.status.phase, player.scoreboard.finished) == (Phase.PLAYING, [])


@pytest.mark.parametrize(
    ("text", "phase"),
    [(">>A.B<", Phase.WON), (">A.B<<", Phase.LOST), (">A..B<", Phase.PAUSED), ("B<>A", Phase.LOST)],
)
def test_a_stop_is_judged_from_the_last_board(text, phase):
    assert verdict(*from_text(text), Move.RIGHT) is phase
