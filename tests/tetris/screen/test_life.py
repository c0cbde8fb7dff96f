from dataclasses import replace

import pytest

from screenbot.core.stages import Phase
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.playing.life import LifeJudge
from screenbot.tetris.screen.well import Well


@pytest.mark.parametrize(("goal", "ending"), [("dig", Phase.WON), ("survive", Phase.LOST)])
def test_a_dig_that_vanishes_on_any_clear_is_won(goal, ending):
    well, judge = Well(10, 20), LifeJudge(goal)
    piece = well.mask([(4, 0), (5, 0), (4, 1), (5, 1)])
    first = TetrisEstimate(well, well.mask([(0, 19)]), piece, 0, (well.pose(piece),))
    judge.watch(first, 0.0, 0)
    judge.watch(replace(first, locks=19, lines=12), 8.0, 0)
    judge.watch(last := replace(first, locks=20, lines=13), 9.0, 0)
    judge.watch(replace(last, life=1, stack=0), 9.1, 1)
    assert judge.phase is ending
