"""Following one board from picture to picture, and learning its looks on the way."""

from screenbot.devices import Image
from screenbot.stages import NoBoard
from screenbot.tetris.screen.eye import Cells, Eye
from screenbot.tetris.screen.palette import MOST_VOTES
from screenbot.tetris.screen.scene import Scene, afresh, completions, follow
from screenbot.tetris.screen.sighting import TetrisSighting
from screenbot.tetris.screen.well import PIECE_CELLS, Pose

MOST_FULL_ROWS = 4
COVERED_SHARE = 0.15  # of the cells, in marks that are not the game's
MESSAGE_CELLS = 6  # such marks make a message if no piece is in play
VOTE_EVERY = 4  # moves
BOLD_GHOSTS_TO_BELIEVE = 5  # moves, which is more than it takes to outvote a wrong tint
DOUBTS_TO_BELIEVE = 3  # frames in a row, before the last foreseen scene is forgotten


class Follower:
    def __init__(self, eye: Eye) -> None:
        self.eye, self._well = eye, eye.well
        self._last: Scene | None = None
        self._trusted: Scene | None = None
        self._doubts = self._moves = self._bold_ghosts = 0
        self._poses: tuple[Pose, ...] = ()

    def read(self, patches: Image) -> TetrisSighting | NoBoard:
        cells = self.eye.look(patches)
        scene = self._scene(cells)
        if reason := self._not_in_play(scene):
            return NoBoard(reason)
        if self._last and scene.piece != self._last.piece and self._instructive(cells, scene):
            self._learn(cells, scene, self._last)
        self._poses = self._poses_in(scene)
        self._last = scene
        self._doubts = 0 if scene.foreseen else self._doubts + 1
        if scene.foreseen or self._doubts >= DOUBTS_TO_BELIEVE:
            self._trusted = scene
        return TetrisSighting(
            self._well, scene.stack, scene.piece, scene.ghost, self._poses, scene.foreseen
        )

    def _scene(self, cells: Cells) -> Scene:
        for before in dict.fromkeys((self._trusted, self._last)):
            scene = before and follow(cells, before)
            if scene and not self._well.floating(scene.stack):
                return scene
        return afresh(cells, self._last)

    def _not_in_play(self, scene: Scene) -> str | None:
        well = self._well
        if well.full_rows(scene.stack) > MOST_FULL_ROWS:
            return "the board is covered, or filled by a curtain"
        fringe = well.around(scene.stack | scene.piece | scene.ghost)  # blocks may bleed or glow
        strays = marks = (scene.clutter & ~fringe).bit_count()
        in_play = scene.piece and scene.foreseen
        if not in_play:
            strays += (well.floating(scene.stack) & ~self._known_stack()).bit_count()
        if strays > COVERED_SHARE * well.cols * well.rows * (3 if in_play else 1):
            return "a menu or another window covers the board"
        if marks >= MESSAGE_CELLS and not scene.piece and not scene.ghost:
            return "a message lies over the board, and no piece is falling"
        return None

    def _known_stack(self) -> int:
        return self._trusted.stack if self._trusted else 0

    def _instructive(self, cells: Cells, scene: Scene) -> bool:
        """A scene with nothing new in it only adds votes, and now and then is enough for that."""
        self._moves += 1
        unknown = (
            scene.stack | scene.piece
        ) & ~cells.blocks | scene.ghost & cells.filled & ~cells.ghosts
        return bool(unknown or scene.clutter or not scene.foreseen or not self._moves % VOTE_EVERY)

    def _learn(self, cells: Cells, scene: Scene, before: Scene) -> None:
        well, palette = self._well, self.eye.palette
        in_the_air = scene.piece and well.fall(scene.piece, scene.stack)
        if in_the_air and scene.foreseen and not scene.piece & ~cells.like(scene.piece):
            palette.vote(cells.tints_in(scene.piece), 1)
        if not (scene.piece and before.piece):
            return
        came, went = scene.stack & ~before.stack, before.stack & ~scene.stack
        if 0 < came.bit_count() == went.bit_count() and self._is_ghost_of(scene, came):
            palette.vote(cells.tints_in(came), -MOST_VOTES)
        if came or went or not scene.foreseen:
            return
        twin = scene.ghost & cells.like(scene.piece)
        if (twin or scene.ghost & cells.blocks) and scene.piece != scene.entry:
            self._bold_ghosts += 1
            self.eye.bold_ghost |= self._bold_ghosts >= BOLD_GHOSTS_TO_BELIEVE
        if scene.ghost & cells.filled and not twin:
            palette.vote(cells.tints_in(scene.ghost), -1 if scene.ghost == before.ghost else -2)
        if self._columns(scene.piece) != self._columns(before.piece):  # a ghost would have moved
            palette.vote(cells.tints_in(scene.stack & cells.filled & ~cells.blocks), 2)
        self.eye.absorb(cells, scene.clutter & ~well.around(scene.piece | scene.ghost))

    def _is_ghost_of(self, scene: Scene, moved: int) -> bool:
        """Whether some of the stack has moved along with the piece, under it."""
        well = self._well
        for whole in completions(well, scene.piece, scene.stack):
            for rows in range(1, well.rows):
                copy = whole << rows * well.stride
                if not copy & ~scene.stack and not moved & ~copy:
                    return True
        return False

    def _columns(self, mask: int) -> set[int]:
        return {col for col, _ in self._well.cells(mask)}

    def _poses_in(self, scene: Scene) -> tuple[Pose, ...]:
        well = self._well
        if not scene.piece:
            shadow = well.pose(scene.ghost)
            return (Pose(shadow.shape, shadow.col, -shadow.shape.height),) if shadow else ()
        wholes = completions(well, scene.piece, scene.stack)
        if scene.ghost and scene.piece.bit_count() < PIECE_CELLS:
            casting = [w for w in wholes if well.dropped(w, scene.stack) & ~w == scene.ghost]
            wholes = casting or wholes
        return tuple(pose for whole in wholes if (pose := well.pose(whole)))
