"""Where this game's pieces come in, and where each turn really puts them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from screenbot.tetris import Action, Piece, Position, Turns
from screenbot.tetris.screen.keys import QUARTERS, SHIFTS
from screenbot.tetris.screen.playing.kicks import Kick, Offset, StandardKicks, Turn
from screenbot.tetris.screen.profile import Rules
from screenbot.tetris.screen.shapes import FAMILIES, SHAPES, Shape
from screenbot.tetris.screen.well import Pose, Well
from screenbot.tracking.odds import SURE, Odds

MOST_OFFSETS = 5
FARTHEST = 3  # cells that a turn can move a bounding box
ROOF_EVIDENCE = 1.5, -3.0, -0.05  # log odds: a refused turn, one that worked, and each new piece
PROVEN = 3  # bursts in a row


class RuleEstimator:
    """Spawn places, turns and kicks as they were seen, and odds on a roof and on tucks."""

    def __init__(self, rules: Rules) -> None:
        self.kicks, self._tries_kicks = StandardKicks(rules), False
        self.rows_a_key = 0.0
        """Gravity, as it counts for a game that kicks. Its pieces may move along the stack."""
        self._roof = Odds(-SURE, rules.roof or None)
        self.tucks = Odds(0, rules.tucks)
        self.spawns = {kind: _pose(text) for kind, text in rules.spawn.items()}
        self._last_spawns: dict[Piece, Pose] = {}
        self._offsets: dict[Turn, list[Offset]] = {
            (SHAPES[name], action): [_pose(text)[1:] for text in texts]
            for action in QUARTERS
            for name, texts in getattr(rules, action).items()
            if texts
        }
        self._streaks = Counter(dict.fromkeys(self._offsets, PROVEN))

    def try_kicks(self, may: bool) -> None:
        if may != self._tries_kicks:
            self._tries_kicks = may
            self._compare()

    def _compare(self) -> None:
        self.kicks.compare(self._offsets if self._tries_kicks else {})

    def offsets(self, shape: Shape, action: Action) -> list[Offset]:
        """The plain turn, then the kicks seen so far. Until it is seen, a turn about the middle."""
        if standard := self.kicks.tries.get((shape, action)):
            return standard
        after = shape.turned(QUARTERS[action])
        about_middle = (shape.width - after.width) // 2, (shape.height - after.height) // 2
        return self._offsets.get((shape, action), [about_middle])

    def knows(self, shape: Shape, action: Action) -> bool:
        is_standard = (shape, action) in self.kicks.tries and (shape, action) not in self._streaks
        return action not in QUARTERS or is_standard or self._streaks[shape, action] > 0

    def tries(self, pose: Pose, action: Action) -> list[Pose]:
        """Where `action` tries to put the piece, in order."""
        if action in SHIFTS:
            return [pose.moved(SHIFTS[action], 0)]
        turned = pose._replace(shape=pose.shape.turned(QUARTERS[action]))
        return [turned.moved(*offset) for offset in self.offsets(pose.shape, action)]

    def path(self, well: Well, stack: int, pose: Pose, actions: Iterable[Action]) -> list[Pose]:
        """`pose`, and where each action leaves it. It ends early at one that is blocked."""
        return [pose, *(after for _, _, after in self._steps(well, stack, pose, actions))]

    def kicks_on(
        self, well: Well, stack: int, pose: Pose, actions: Iterable[Action]
    ) -> dict[Kick, Pose]:
        """The standard kicks on that path, each with the pose that it starts from."""
        return {
            ((before.shape, action), (after.col - before.col, after.row - before.row)): before
            for before, action, after in self._steps(well, stack, pose, actions)
            if (before.shape, action) in self.kicks.tries and after != self.tries(before, action)[0]
        }

    def _steps(
        self, well: Well, stack: int, pose: Pose, actions: Iterable[Action]
    ) -> Iterator[tuple[Pose, Action, Pose]]:
        gravity = self.rows_a_key * bool(self.kicks.tries)
        for count, action in enumerate(actions):
            if fall := int((count + 1) * gravity) - int(count * gravity):
                pose = pose.moved(0, min(fall, well.fall(well.stamp(pose), stack)))
            is_drop = action is Action.SOFT_DROP
            tries = [well.landing(pose, stack)] if is_drop else self.tries(pose, action)
            if (moved := next((each for each in tries if well.fits(each, stack)), None)) is None:
                return
            yield pose, action, moved
            pose = moved

    def saw_turn(self, well: Well, stack: int, before: Pose, action: Action, after: Pose) -> None:
        turn, offset = (before.shape, action), (after.col - before.col, after.row - before.row)
        if max(map(abs, offset)) > FARTHEST:
            return
        known, is_plain = self._offsets.get(turn), well.fits(self.tries(before, action)[0], stack)
        if is_plain or not (known or turn in self.kicks.tries):
            if not known or known[0][0] != offset[0]:
                self._offsets[turn] = [offset]
                self._compare()
            self._streaks[turn] += 1
        elif known and offset not in known and len(known) < MOST_OFFSETS:
            known.append(offset)

    def refused_above(self) -> None:
        """A turn that would have reached above the board did not happen."""
        self._roof.weigh(ROOF_EVIDENCE[0])

    @property
    def has_roof(self) -> bool:
        """The belief fades with each piece, so that it is put to the test again."""
        return self._roof.value > 1

    def is_proven(self, path: Sequence[Pose], keys: Sequence[Action]) -> bool:
        return all(self._streaks[turn] >= PROVEN for turn in _turns_on(path, keys))

    def confirm(self, path: Sequence[Pose], keys: Sequence[Action], above_board: bool) -> None:
        self._streaks.update(_turns_on(path, keys))
        self._roof.weigh(ROOF_EVIDENCE[1] * above_board)

    def doubt(self, path: Sequence[Pose], keys: Sequence[Action]) -> bool:
        """A burst ended in the wrong column. True if one of its turns may be to blame."""
        turns = _turns_on(path, keys)
        shaky = any(self._streaks[turn] < PROVEN for turn in turns)
        for turn in turns:
            self._streaks[turn] = 0 if self._streaks[turn] < PROVEN else PROVEN - 1
        return shaky

    def forget_turns(self) -> None:
        self._offsets.clear()
        self._streaks.clear()
        self._compare()

    def saw_spawn(self, pose: Pose) -> None:
        """Some games spawn at random, so a new place must come twice running."""
        kind = pose.shape.kind
        self._roof.weigh(ROOF_EVIDENCE[2] * self.has_roof)
        known, last = self.spawns.get(kind), self._last_spawns.get(kind)
        if known is None or (pose.row < known.row if pose.place == known.place else pose == last):
            self.spawns[kind] = pose
        self._last_spawns[kind] = pose

    @property
    def spawns_hidden(self) -> bool:
        """Whether pieces come in above the board, as far as is known."""
        return not self.spawns or any(pose.row < 0 for pose in self.spawns.values())

    def rotation(self, pose: Pose) -> dict[Piece, Turns]:
        """The same knowledge as the solvers take it, for a piece at `pose` and those to come."""
        starts = {pose.shape, *(spawn.shape for spawn in self.spawns.values())}

        def offered(shape: Shape, action: Action) -> tuple[Offset, ...]:
            # Turning an I, S or Z back is a guess, and with kicks a search would build on it.
            is_way_back = shape.turns and shape.turned(2) is shape and shape not in starts
            return () if is_way_back and self.kicks.tries else tuple(self.offsets(shape, action))

        return {
            kind: _turns(
                kind,
                *(tuple(offered(shape, action) for shape in family) for action in QUARTERS),
                self.spawns.get(kind),
            )
            for kind, family in FAMILIES.items()
        }

    def taught(self, rules: Rules) -> Rules:
        tables: dict[str, dict[str, tuple[str, ...]]] = {action.value: {} for action in QUARTERS}
        for (shape, action), offsets in sorted(self._offsets.items(), key=repr):
            after = shape.turned(QUARTERS[action])
            tables[action][shape.name] = tuple(_text(Pose(after, *offset)) for offset in offsets)
        spawn = {kind: _text(pose) for kind, pose in sorted(self.spawns.items())}
        verdicts = {"roof": self._roof.value > 0, "tucks": self.tucks.verdict}
        return self.kicks.taught(rules).model_copy(update={"spawn": spawn, **verdicts, **tables})


def _turns_on(path: Sequence[Pose], keys: Sequence[Action]) -> list[Turn]:
    return [(pose.shape, key) for pose, key in zip(path, keys, strict=False) if key in QUARTERS]


def position_of(pose: Pose) -> Position:
    return Position(pose.col, pose.row, pose.shape.turns)


Kicks = tuple[tuple[Offset, ...], ...]


@lru_cache(maxsize=64)
def _turns(kind: Piece, cw: Kicks, ccw: Kicks, spawn: Pose | None) -> Turns:
    shapes = tuple(tuple(sorted(shape.cells)) for shape in FAMILIES[kind])
    return Turns(shapes, cw, ccw, spawn and position_of(spawn))


def _pose(text: str) -> Pose:
    name, col, row = text.split()
    return Pose(SHAPES[name], int(col), int(row))


def _text(pose: Pose) -> str:
    return f"{pose.shape.name} {pose.col} {pose.row}"
