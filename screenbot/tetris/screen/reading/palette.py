"""The tints that have behaved as blocks or as ghosts. Each holds votes, so none is for ever."""

import numpy as np

from screenbot.tetris.screen.reading.colours import SAME_TINT, Flags, Floats, apart

MOST_TINTS = 64
MOST_VOTES = 6


class TintVotes:
    """Says of a tint whether it is a block's or a ghost's."""

    def __init__(self) -> None:
        self.tints: Floats = np.zeros((0, 6), np.float32)
        self.votes: list[int] = []
        """Above zero for a block, below for a ghost. The tint last voted on comes last."""

    def judge(self, tints: Floats) -> tuple[Flags, Flags]:
        """Which of a list of tints are known as blocks, and which as ghosts."""
        if not self.votes:
            return np.zeros(len(tints), np.bool_), np.zeros(len(tints), np.bool_)
        gaps = apart(tints[:, None], self.tints)
        votes = np.array(self.votes)[gaps.argmin(axis=1)] * (gaps.min(axis=1) < SAME_TINT)
        return votes > 0, votes < 0

    def vote(self, tints: Floats, votes: int) -> None:
        """Add `votes` once to each different tint in the list."""
        while len(tints):
            self._vote(tints[0], votes)
            tints = tints[apart(tints, tints[0]) >= SAME_TINT]

    def _vote(self, tint: Floats, votes: int) -> None:
        gaps = apart(self.tints, tint)
        if gaps.min(initial=np.inf) < SAME_TINT:
            index = int(gaps.argmin())
            tint, votes = self.tints[index], votes + self.votes.pop(index)
            self.tints = np.delete(self.tints, index, axis=0)
        self.tints = np.vstack([self.tints, tint])[-MOST_TINTS:]
        self.votes = [*self.votes, max(-MOST_VOTES, min(MOST_VOTES, votes))][-MOST_TINTS:]
