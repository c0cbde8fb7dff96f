from itertools import pairwise

import numpy as np
import pytest

from screenbot.core.devices import Frame
from screenbot.vision.locate import changes_between
from screenbot.vision.motion import DIRECTIONS, MOTION, MoverFinder

WIDTH, SIDE, TICK = 16, 400, 0.1
RIGHT, DOWN, UP = (1, 0), (0, 1), (0, -1)


def frame(*corners, walls=()):
    image = np.full((SIDE, SIDE, 3), 30, np.uint8)
    for places, colour in ((corners, (60, 220, 60)), (walls, 150)):
        for x, y in places:
            image[y : y + WIDTH, x : x + WIDTH] = colour
    return Frame(image)


def crawl(way=RIGHT, stride=WIDTH, steps=6):
    """Frames of a snake three cells long, each with the corner of its head."""
    heads = [np.array([192, 192]) + np.multiply(way, stride * n) for n in range(steps)]
    return [(frame(*(h - np.multiply(way, WIDTH * n) for n in range(3))), h) for h in heads]


def found(frames, times=None):
    """The first mover, and the number of the frame that showed it."""
    finder = MoverFinder()
    for number, (before, after) in enumerate(pairwise(frames), 1):
        blobs = [blob.bounds for blob in changes_between(before.image, after.image)]
        if mover := finder.look(blobs, before, after, times[number] if times else number * TICK):
            return mover, number
    return None, None


def followed():
    """A mover that heads right, its latest frame, and the corners of its body from the head."""
    frames, heads = zip(*crawl(), strict=True)
    mover, number = found(frames)
    x, y = heads[number]
    return mover, frames[number], [(x - WIDTH * n, y) for n in range(3)]


def corner(mover):
    box = mover.box(frame())
    return box.left, box.top


@pytest.mark.parametrize("stride", [WIDTH, WIDTH // 2])
@pytest.mark.parametrize("way", DIRECTIONS)
def test_the_head_of_a_snake_that_jumps_or_slides_is_found_with_its_way_and_speed(way, stride):
    frames, heads = zip(*crawl(way, stride, steps=8), strict=True)
    mover, number = found(frames)
    assert (mover.way, mover.width) == (way, WIDTH)
    assert mover.speed == pytest.approx(stride / TICK)
    assert corner(mover) == pytest.approx(tuple(heads[number]), abs=1)


def test_what_blinks_or_shakes_is_no_mover():
    assert found([frame((96, 96)), frame()] * 6) == (None, None)
    assert found([frame((96, 96)), frame((96 + WIDTH, 96))] * 6) == (None, None)


def test_what_moves_by_fits_and_starts_is_no_mover():
    frames = [picture for picture, _ in crawl(steps=4)]
    assert found(frames)[0]
    assert found(frames, times=[0, 0.1, 0.2, 0.9]) == (None, None)


@pytest.mark.parametrize("way", [RIGHT, DOWN, UP])
def test_a_mover_is_followed_straight_on_or_into_the_turn_that_was_asked_for(way):
    mover, before, body = followed()
    head = tuple(np.add(body[0], np.multiply(way, WIDTH)))
    mover.advance(before, frame(head, *body[:2]), 9.0, DOWN if way == RIGHT else way)
    assert (mover.way, mover.moved) == (way, 9.0)
    assert corner(mover) == pytest.approx(head, abs=1)


def test_a_tongue_is_not_an_advance():
    mover, before, ((x, y), *_) = followed()
    after = Frame(before.image.copy())
    after.image[y + WIDTH // 2, x + WIDTH : x + 2 * WIDTH] = (0, 0, 255)
    place, moved = corner(mover), mover.moved
    mover.advance(before, after, 9.0, None)
    assert (corner(mover), mover.moved) == (place, moved)


def test_a_free_run_ends_at_a_wall_the_frames_edge_or_the_horizon():
    mover, _, body = followed()
    x, y = body[0]
    walled = frame(*body, walls=[(x + 3 * WIDTH, y)])
    assert mover.free_run(walled, RIGHT) == pytest.approx(2, abs=0.2)
    assert mover.free_run(Frame(walled.image[: y + 4 * WIDTH]), DOWN) == pytest.approx(3, abs=0.2)
    assert mover.free_run(walled, UP) >= MOTION.horizon
