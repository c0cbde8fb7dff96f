import math
import random
from itertools import pairwise
from types import SimpleNamespace

import pytest

from screenbot.core.stages import Status
from screenbot.loop.pacer import LONGEST_REST, LoopPacer

WORK = 0.003


def turns(dues, seconds=1.0):
    """When each turn began and whether it looked, for keys that fall due at these times."""
    pacer, now, taken = LoopPacer(), 0.0, []
    while now < seconds:
        began = now
        taken.append((began, pacer.looking))
        now += WORK if pacer.looking else 0.0001
        status = Status(key_due=next((due for due in dues if due > began + 1e-9), math.inf))
        now += pacer.rest(SimpleNamespace(status=status, seen=object(), obstacle=None), began, now)
    return taken


def test_every_turn_looks_when_no_key_is_due():
    assert all(looking for _, looking in turns([]))


@pytest.mark.parametrize("seed", range(5))
def test_keys_go_on_time_and_the_screen_is_still_watched(seed):
    dues = sorted(random.Random(seed).sample([0.5 + 0.004 * n for n in range(100)], 40))
    taken = turns(dues)
    for due in dues:
        assert min(abs(began - due) for began, _ in taken) < 0.0005
    looks = [began for began, looking in taken if looking]
    assert max(later - look for look, later in pairwise(looks)) < LONGEST_REST + 2 * WORK


def test_a_key_that_stays_overdue_does_not_make_it_spin():
    pacer = LoopPacer()
    moment = SimpleNamespace(status=Status(key_due=0.5), seen=object(), obstacle=None)
    assert pacer.rest(moment, 1.0, 1.001) > 0
    assert pacer.looking
