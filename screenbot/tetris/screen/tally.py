"""Counting the pieces played, and those that did not end where they were meant to."""

from screenbot.tetris.screen.well import Pose, Well


class Tally:
    def __init__(self, well: Well) -> None:
        self._well = well
        self._pieces = self._misplaced = 0
        self._meant: int | None = None
        """The stack that the latest plan would leave."""

    @property
    def counts(self) -> dict[str, int]:
        return {"pieces": self._pieces, "misplaced": self._misplaced}

    def aimed(self, stack: int, target: Pose) -> None:
        well = self._well
        self._meant = well.cleared(stack | well.stamp(target) & well.board)

    def forget(self) -> None:
        """What becomes of the present piece will not be seen."""
        self._meant = None

    def locked(self, stack: int) -> None:
        """The next piece has come in, over this stack."""
        meant, self._meant = self._meant, None
        if meant is not None:
            self._pieces += 1
            self._misplaced += not self._is_but_for_garbage(stack, meant)

    def _is_but_for_garbage(self, stack: int, meant: int) -> bool:
        well = self._well
        rows, rest = divmod(stack.bit_count() - meant.bit_count(), well.cols - 1)
        if rest or rows < 0:
            return False
        return (stack << rows * well.stride) & well.board == meant
