"""A bitboard type for numba: one SIMD vector, with a row of the board in each lane.

Cell (col, row) is bit `col` of lane `row`. A board of up to 16x16 is a single 256-bit value, and
one of up to 32x32 is four. LLVM picks the instructions, so any processor will do. In memory, both
kinds are 32 rows of uint32. These are the operators only: the kernels are in kernel.py.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

NARROW, WIDE = 16, 32
INT32, INT64 = ir.IntType(32), ir.IntType(64)

Emit = Callable[..., ir.Value]
"""Given an IR builder and the arguments' values, builds the result."""


class BitboardType(types.Type):
    def __init__(self, side: int) -> None:
        self.side = side
        super().__init__(f"Bitboard{side}")


@register_model(BitboardType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: object, kind: BitboardType) -> None:
        super().__init__(manager, kind, _vector(kind.side))  # type: ignore[no-untyped-call]


def _operator(definition: Callable[..., tuple[Any, Any]]) -> Callable[..., Any]:
    """Callers leave out the definition's first argument, which is numba's typing context."""
    return intrinsic(definition)


def _vector(side: int) -> ir.VectorType:
    return ir.VectorType(ir.IntType(side), side)


def _typed(result: types.Type, arguments: tuple[types.Type, ...], emit: Emit) -> tuple[Any, Any]:
    """What `intrinsic` wants. Integers arrive as int64, and arrays as pointers to their data."""

    def lower(context: Any, builder: ir.IRBuilder, _: object, values: list[ir.Value]) -> ir.Value:  # noqa: ANN401
        def plain(kind: types.Type, value: ir.Value) -> ir.Value:
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Integer):
                return context.cast(builder, value, kind, types.int64)
            return value

        return emit(builder, *map(plain, arguments, values))

    return result(*arguments), lower


def _shuffled(builder: ir.IRBuilder, bits: ir.Value, lanes: list[int]) -> ir.Value:
    """The given lanes of `bits`. One past its last lane is an empty row."""
    order = ir.Constant(ir.VectorType(INT32, len(lanes)), lanes)
    return builder.shuffle_vector(bits, ir.Constant(bits.type, None), order)


def _in_every_lane(builder: ir.IRBuilder, kind: ir.VectorType, number: ir.Value) -> ir.Value:
    lane = builder.trunc(number, kind.element)
    first = builder.insert_element(ir.Constant(kind, None), lane, INT32(0))
    return _shuffled(builder, first, [0] * kind.count)


def _only_in_row(
    builder: ir.IRBuilder, kind: ir.VectorType, number: ir.Value, row: ir.Value
) -> ir.Value:
    lanes = ir.Constant(kind, list(range(kind.count)))
    chosen = builder.icmp_unsigned("==", lanes, _in_every_lane(builder, kind, row))
    return builder.select(chosen, _in_every_lane(builder, kind, number), ir.Constant(kind, None))


@_operator
def narrow(_: object) -> tuple[Any, Any]:
    """An empty bitboard for sides of up to 16."""
    return _typed(BitboardType(NARROW), (), lambda _: ir.Constant(_vector(NARROW), None))


@_operator
def wide(_: object) -> tuple[Any, Any]:
    """An empty bitboard for sides of up to 32."""
    return _typed(BitboardType(WIDE), (), lambda _: ir.Constant(_vector(WIDE), None))


@_operator
def loaded(_: object, like: BitboardType, rows: types.Array) -> tuple[Any, Any]:
    """32 rows of uint32, as a bitboard of the same size as `like`."""

    def emit(builder: ir.IRBuilder, empty: ir.Value, data: ir.Value) -> ir.Value:
        pointer = builder.bitcast(data, ir.VectorType(INT32, like.side).as_pointer())
        return builder.trunc(builder.load(pointer, align=4), empty.type)

    return _typed(like, (like, rows), emit)


@_operator
def with_cell(_: object, board: BitboardType, cell: types.Integer) -> tuple[Any, Any]:
    """`cell` is `row * 32 + col`."""

    def emit(builder: ir.IRBuilder, bits: ir.Value, index: ir.Value) -> ir.Value:
        bit = builder.shl(INT64(1), builder.urem(index, INT64(WIDE)))
        row = builder.udiv(index, INT64(WIDE))
        return builder.or_(bits, _only_in_row(builder, bits.type, bit, row))

    return _typed(board, (board, cell), emit)


@_operator
def beside(_: object, board: BitboardType) -> tuple[Any, Any]:
    """The cells one step away, some of which may lie off the board."""

    def emit(builder: ir.IRBuilder, bits: ir.Value) -> ir.Value:
        side, one = board.side, ir.Constant(bits.type, [1] * board.side)
        across = builder.or_(builder.shl(bits, one), builder.lshr(bits, one))
        up = _shuffled(builder, bits, list(range(1, side + 1)))
        down = _shuffled(builder, bits, [side, *range(side - 1)])
        return builder.or_(across, builder.or_(up, down))

    return _typed(board, (board,), emit)


@_operator
def over_the_edge(
    _: object, board: BitboardType, last_col: types.Integer, last_row: types.Integer
) -> tuple[Any, Any]:
    """The cells one step away by wrapping round, some of which may lie off the board."""

    def emit(builder: ir.IRBuilder, bits: ir.Value, col: ir.Value, row: ir.Value) -> ir.Value:
        width = _in_every_lane(builder, bits.type, col)
        near = builder.or_(builder.shl(bits, width), builder.lshr(bits, width))
        for source, target in ((INT64(0), row), (row, INT64(0))):
            lane = builder.extract_element(bits, source)
            near = builder.or_(near, _only_in_row(builder, bits.type, lane, target))
        return near

    return _typed(board, (board, last_col, last_row), emit)


def _counted(builder: ir.IRBuilder, bits: ir.Value) -> ir.Value:
    words = ir.VectorType(INT64, bits.type.count**2 // 64)
    value = builder.bitcast(bits, words)
    for name, result in (("ctpop", words), ("vector.reduce.add", INT64)):
        kind = ir.FunctionType(result, [words])
        function = builder.module.declare_intrinsic(f"llvm.{name}.v{words.count}i64", fnty=kind)
        value = builder.call(function, [value])
    return value


@_operator
def size(_: object, board: BitboardType) -> tuple[Any, Any]:
    """The number of cells."""
    return _typed(types.int64, (board,), _counted)


@_operator
def links(_: object, board: BitboardType) -> tuple[Any, Any]:
    """The number of pairs of cells that lie side by side."""

    def emit(builder: ir.IRBuilder, bits: ir.Value) -> ir.Value:
        right = builder.add(bits, bits)
        up = _shuffled(builder, bits, list(range(1, board.side + 1)))
        return builder.add(*(_counted(builder, builder.and_(bits, near)) for near in (right, up)))

    return _typed(types.int64, (board,), emit)


@_operator
def is_empty(_: object, board: BitboardType) -> tuple[Any, Any]:
    def emit(builder: ir.IRBuilder, bits: ir.Value) -> ir.Value:
        whole = ir.IntType(board.side**2)
        return builder.icmp_unsigned("==", builder.bitcast(bits, whole), whole(0))

    return _typed(types.boolean, (board,), emit)


def _define(operation: Callable[[Any, Any], Any], emit: Emit) -> None:
    @_operator
    def apply(_: object, left: BitboardType, right: BitboardType) -> tuple[Any, Any]:
        return _typed(left, (left, right), emit)

    @overload(operation, jit_options={"forceinline": True})
    def choose(left, right):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        # numba compares this signature with the lambda's, annotations included.
        if isinstance(left, BitboardType) and left == right:
            return lambda left, right: apply(left, right)
        return None


_define(operator.or_, ir.IRBuilder.or_)
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.sub, lambda builder, left, right: builder.and_(left, builder.not_(right)))
