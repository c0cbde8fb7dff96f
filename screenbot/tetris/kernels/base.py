"""What the kernels share: decorators, two machine instructions, and the layout of a move.

numba's cache does not notice edits to this file. After one, delete `__pycache__` beside it.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from screenbot.tetris.board import MAX_COLUMNS, SKY
from screenbot.tetris.pieces import OUTLINES, PIECE_OF_OUTLINE, PIECES

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Record = Any  # one element of a structured array, whose fields numba reads as attributes
Records = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without numba's costly reference counts.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INNER: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}

plain = cast(Callable[[int], int], np.int64)
"""Wraps a constant argument. numba would otherwise compile the callee again for that value."""


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    return cast(Function, njit(cache=True, nogil=True, **_OPTIONS)(function))


def inner(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, njit(**_INNER)(function))


def inlined(function: Function) -> Function:
    """Compile a function into each kernel that calls it."""
    return cast(Function, njit(forceinline=True, **_INNER)(function))


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typed(_context: object, _bits: object) -> object:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, args[0])

    return cast(Callable[[int], int], intrinsic(typed))


bit_count = _instruction(lambda builder, bits: builder.ctpop(bits))
bit_length = _instruction(
    lambda builder, bits: builder.sub(bits.type(64), builder.ctlz(bits, cgutils.false_bit))
)

# A board is its columns from index 1, with walls before and after: enough of them that a
# piece's four columns never run off the end.
WALL = (1 << SKY) - 1
PADDED = MAX_COLUMNS + 4
INDEX = 31  # masking an index with this tells the compiler that it is not negative

# A move is a row of integers. X and Y place the shape's bottom left corner, X counting from 1.
# SPARE is the piece that hold keeps afterwards. TRAIL is how to find the keys again.
SHAPE, X, Y, KEYS, SPIN, SPARE, TRAIL = range(7)
MOVE_FIELDS = 7
FROM_ABOVE = -1  # as a Y: wherever the shape lands
NO_PIECE = -1
MAX_MOVES = 1024

# By index in OUTLINES. A column that the shape does not use has no bits, and a bottom in the sky.
MASKS = np.array(
    [[sum(1 << -row for x, row in shape if x == k) for k in range(4)] for shape in OUTLINES],
    np.int64,
)
BOTTOMS = np.array(
    [[min((-row for x, row in s if x == k), default=SKY) for k in range(4)] for s in OUTLINES],
    np.int64,
)
WIDTHS = np.count_nonzero(MASKS, axis=1).astype(np.int64)
HEIGHTS = np.array([1 - min(row for _, row in shape) for shape in OUTLINES], np.int64)
PIECE_OF_SHAPE = np.array([PIECES.index(PIECE_OF_OUTLINE[shape]) for shape in OUTLINES], np.int64)


def padded(columns: tuple[int, ...]) -> Ints:
    return np.array((WALL, *columns) + (WALL,) * (PADDED - 1 - len(columns)), np.int64)
