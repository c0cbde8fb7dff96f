"""Sets of a board's cells as the bits of one integer, and how pieces move among them.

Bits run left to right, then downwards, from `SKY` rows above the board. One spare bit before each
row stands for both walls, so `<< 1` moves right and `<< stride` moves down.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenbot.core.geometry import Cell
from screenbot.tetris.pieces import Piece
from screenbot.tetris.screen.shapes import FAMILIES, SHAPES, Shape

SKY = 5  # rows above the board: enough to hide an upright I, and to turn there
PIECE_CELLS = 4


class Pose(NamedTuple):
    """A shape, and the top left of its bounding box. Rows above the board are negative."""

    shape: Shape
    col: int
    row: int

    @property
    def place(self) -> tuple[Shape, int]:
        """All that gravity leaves alone."""
        return self.shape, self.col

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(sorted((self.col + x, self.row + y) for x, y in self.shape.cells))

    def moved(self, right: int, down: int) -> "Pose":
        return Pose(self.shape, self.col + right, self.row + down)


def bit_numbers(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Well:
    """The masks of one size of board."""

    def __init__(self, cols: int, rows: int) -> None:
        self.cols, self.rows, self.stride = cols, rows, cols + 1
        self.lines = [self._line(row) for row in range(rows)]
        self.board = sum(self.lines)
        self.sky = sum(self._line(row) for row in range(-SKY, 0))
        self.floor = self._line(rows)
        self._offsets = {
            shape: sorted(y * self.stride + x for x, y in shape.cells) for shape in SHAPES.values()
        }
        self._stamps = {shape: sum(1 << n for n in ns) for shape, ns in self._offsets.items()}
        self._by_stamp = {stamp >> self._offsets[s][0]: s for s, stamp in self._stamps.items()}

    def _line(self, row: int) -> int:
        return ((1 << self.cols) - 1) << self._bit(0, row)

    def _bit(self, col: int, row: int) -> int:
        return (row + SKY) * self.stride + col + 1

    def _cell(self, bit: int) -> Cell:
        row, col = divmod(bit - 1, self.stride)
        return col, row - SKY

    def cells(self, mask: int) -> list[Cell]:
        return [self._cell(bit) for bit in bit_numbers(mask)]

    def mask(self, cells: Iterable[Cell]) -> int:
        return sum(1 << self._bit(col, row) for col, row in cells)

    def pack(self, flags: NDArray[np.bool_]) -> int:
        """The mask of a rows x columns array."""
        padded = np.zeros((self.rows, self.stride), np.bool_)
        padded[:, 1:] = flags
        packed = np.packbits(padded, bitorder="little").tobytes()
        return int.from_bytes(packed, "little") << SKY * self.stride

    def unpack(self, mask: int) -> NDArray[np.bool_]:
        count = self.rows * self.stride
        packed = ((mask & self.board) >> SKY * self.stride).to_bytes(count // 8 + 1, "little")
        bits = np.unpackbits(np.frombuffer(packed, np.uint8), count=count, bitorder="little")
        return bits.reshape(self.rows, self.stride)[:, 1:].astype(np.bool_)

    def top(self, mask: int) -> int:
        """The highest row that `mask` reaches, or `rows` if it is empty."""
        return self._cell((mask & -mask).bit_length() - 1)[1] if mask else self.rows

    def stamp(self, pose: Pose) -> int:
        return self._stamps[pose.shape] << self._bit(pose.col, pose.row)

    def pose(self, mask: int) -> Pose | None:
        """The tetromino that `mask` is, if it is one."""
        first = (mask & -mask).bit_length() - 1
        shape = self._by_stamp.get(mask >> first) if mask else None
        return Pose(shape, *self._cell(first - self._offsets[shape][0])) if shape else None

    def fits(self, pose: Pose, stack: int) -> bool:
        shape, col, row = pose
        inside = 0 <= col <= self.cols - shape.width and -SKY <= row <= self.rows - shape.height
        return inside and not self.stamp(pose) & stack

    def tetrominoes(self, within: int, clear_of: int = 0) -> Iterator[int]:
        """Each tetromino in `within` with a cell on the board, and none on top of `clear_of`."""
        if not within & self.lines[0]:
            within &= self.board
        for shape, offsets in self._offsets.items():
            a, b, c, d = offsets
            corners = within >> a & within >> b & within >> c & within >> d & self.board >> d
            for offset in offsets if corners and clear_of else ():
                if offset + self.stride not in offsets:
                    corners &= ~(clear_of >> offset + self.stride)
            for corner in bit_numbers(corners) if corners else ():
                yield self._stamps[shape] << corner

    def fall(self, piece: int, stack: int) -> int:
        """How many rows `piece` can drop."""
        ground, rows = stack | self.floor, 0
        while piece and not (piece := piece << self.stride) & ground:
            rows += 1
        return rows

    def dropped(self, piece: int, stack: int) -> int:
        return piece << self.stride * self.fall(piece, stack)

    def landing(self, pose: Pose, stack: int) -> Pose:
        return pose.moved(0, self.fall(self.stamp(pose), stack))

    def full_rows(self, stack: int) -> int:
        return self.full(stack).bit_count() // self.cols

    def full(self, stack: int) -> int:
        """The cells of the full rows."""
        return sum([line for line in self.lines if stack & line == line])

    def landings(self, kinds: Iterable[Piece], stack: int) -> Iterator[int]:
        """Each place to which such a piece can be dropped."""
        for shape in (shape for kind in kinds for shape in FAMILIES[kind]):
            for col in range(self.cols - shape.width + 1):
                yield self.dropped(self.stamp(Pose(shape, col, -shape.height)), stack) & self.board

    def cleared(self, stack: int) -> int:
        """`stack` with its full rows gone, and with no empty row under a block."""
        kept, sunk = 0, 0
        for line in reversed(self.lines):
            if stack & line in (0, line):
                sunk += self.stride
            else:
                kept |= (stack & line) << sunk
        return kept

    def floating(self, stack: int) -> int:
        """The cells above the lowest empty row, where no locked block can be."""
        gap = next((line for line in reversed(self.lines) if not stack & line), 1)
        return stack & (gap & -gap) - 1

    def around(self, mask: int) -> int:
        beside = mask << 1 | mask >> 1 | mask << self.stride | mask >> self.stride
        return beside & self.board & ~mask
