"""Why a snake died, from its last state and from how its recent keys fared."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass

from screenbot.core.stages import Cause, Loss
from screenbot.snake.rules import Move, Rules, State, follow, safe_moves
from screenbot.snake.screen.estimate import SnakeEstimate
from screenbot.snake.screen.torus import crosses_edge


@dataclass(frozen=True)
class BlameParameters:
    """How far back a mishap counts."""

    direct: int = 3  # steps, within which it has led to the crash
    telling: int = 80  # steps, within which it shows what becomes of keys in this game
    late_share: float = 0.3  # of failed keys, that names lateness. Late ones may overrule others
    misfit: float = 12.0  # log odds, beyond what sparks or a word cost
    slow: float = 1.4  # ticks between two readings, in which two steps can have been made
    untimed: int = 10  # steps at the start, in which keys are late because their delay is unknown
    blind: int = 3  # changes of the picture in which no step was read


BLAME = BlameParameters()


class LossJudge:
    """Remembers mishaps by the step on which they showed."""

    def __init__(self) -> None:
        self._mishaps: deque[tuple[int, Cause]] = deque(maxlen=BLAME.telling)
        self._unread: set[float] = set()
        """When the picture has changed since the last step that was read."""

    def note(self, cause: Cause, step: int) -> None:
        if cause is not Cause.LATE_KEY or step > BLAME.untimed:
            self._mishaps.append((step, cause))

    def was_only_late(self, step: int) -> None:
        """The last key that was given up has shown after all."""
        for mishap in [each for each in self._mishaps if each[1] is Cause.LOST_KEY][-1:]:
            self._mishaps.remove(mishap)
        self.note(Cause.LATE_KEY, step)

    def stepped(self, seen: SnakeEstimate, steps: int, ticks: float) -> None:
        """`steps` were read in `ticks`. They are 0 if the snake did not come from where it was."""
        self._unread.clear()
        has_eaten = any(step >= seen.steps - steps for step, _ in seen.eaten)
        is_jump = steps > 1 and ticks < BLAME.slow and not has_eaten
        if not steps or is_jump or seen.misfit > BLAME.misfit:
            self.note(Cause.MISREAD, seen.steps)
        elif steps > 1 and ticks >= BLAME.slow:  # the loop was held up, and so was any key
            self.note(Cause.LATE_KEY, seen.steps)

    def saw_no_step(self, captured: float) -> None:
        if len(self._unread) < BLAME.blind:
            self._unread.add(captured)

    def judge(
        self, last: SnakeEstimate, course: Sequence[Move], *, met_untried: bool, wraps: bool
    ) -> Loss:
        """`course` is what the keys should have done next, and `wraps` what was believed."""
        rules = Rules(last.cols, last.rows, walls=frozenset(last.walls))
        state, recent = State(last.body), self._since(last.steps - BLAME.direct)
        past = self._since(last.steps - BLAME.telling)
        if last.is_off_grid:
            return Loss(Cause.MISREAD, "the snake did not keep to the cells of the grid")
        # One jump alone may be the game's animation of the crash.
        if recent[Cause.MISREAD] and past[Cause.MISREAD] > 1:
            return Loss(Cause.MISREAD, "the snake was lost and found again just before the end")
        if turn := vital_turn(last, course):
            return _key_loss(past, f"{turn} was sent, and the snake crashed without turning")
        if met_untried:
            return Loss(Cause.WRONG_RULE, "it met something that it took for harmless")
        if not follow(rules, state, course):
            if recent[Cause.LATE_KEY] or recent[Cause.LOST_KEY]:
                return _key_loss(past, "a turn did not come on its step, just before the crash")
            return _crash(rules, state, course[0], wraps=wraps)
        if recent[Cause.MISREAD] or len(self._unread) >= BLAME.blind:
            return Loss(Cause.MISREAD, "it lost track of the snake, which was in no danger as read")
        return Loss()

    def _since(self, step: int) -> Counter[Cause]:
        return Counter(cause for at, cause in self._mishaps if at >= step)


def vital_turn(last: SnakeEstimate, course: Sequence[Move]) -> Move | None:
    """The turn of a safe `course` without which the snake crashes, if there is one."""
    rules, state = Rules(last.cols, last.rows, walls=frozenset(last.walls)), State(last.body)
    unsteered = [last.moves[0]] * (len(course) + last.sliding)
    if follow(rules, state, unsteered) or not follow(rules, state, course):
        return None
    return next((move for move in course if move is not last.moves[0]), None)


def _key_loss(mishaps: Counter[Cause], what: str) -> Loss:
    """A key that never showed looks the same, late or lost. Only the keys before it can tell."""
    late, lost = mishaps[Cause.LATE_KEY], mishaps[Cause.LOST_KEY]
    counts = f"{what}; of recent keys, {late} came late and {lost} never did"
    if late and late >= BLAME.late_share * (late + lost):
        return Loss(Cause.LATE_KEY, counts)
    if lost > late:
        return Loss(Cause.LOST_KEY, counts)
    return Loss(Cause.UNKNOWN, f"{what}; the key was late or lost")


def _crash(rules: Rules, state: State, move: Move, *, wraps: bool) -> Loss:
    """It went where the strictest rules do not allow."""
    cell = Rules(rules.cols, rules.rows, wrap=True).neighbour(state.head, move)
    if wraps and crosses_edge(state.head, cell):
        return Loss(Cause.WRONG_RULE, "it took the edges to wrap")
    if not safe_moves(rules, state):
        return Loss(Cause.NO_SAFE_MOVE, "every way out was blocked")
    if cell == state.body[-1]:
        return Loss(Cause.WRONG_RULE, "it took the tail's cell to be free")
    return Loss(Cause.UNKNOWN, "it went on into something, though there was a way out")
