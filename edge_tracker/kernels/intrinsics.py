"""What numba has no words for: a prefetch, a load of two values, and a row of 16-bit integers in vector registers.

The loop vectoriser cannot hold a row of sums in registers across an outer loop, and a convolution needs just that.
Indexes are not checked.
"""

import platform
from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from edge_tracker.kernels.vector_ir import INT, address_of, call, splat

LANES = 8  # of an SSE or NEON register. AVX2's hold twice as many, which LLVM splits where it must
_ARM = platform.machine() == "aarch64"
_SHORT = ir.IntType(16)
_READ_DATA_AND_KEEP = (0, 3, 1)


class _Row(types.Type):
    def __init__(self, length: int) -> None:
        super().__init__(f"Row({length})")
        self.vector = ir.VectorType(_SHORT, min(length, LANES if _ARM else 2 * LANES))
        self.registers = length // self.vector.count


@register_model(_Row)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: _Row) -> None:
        super().__init__(manager, row, ir.ArrayType(row.vector, row.registers))


def _addresses(context: Any, builder: Any, kind: Any, array: Any, index: Any, row: _Row) -> list[Any]:
    first = address_of(context, builder, kind, array, index, row.vector)
    return [builder.gep(first, [INT(register)]) for register in range(row.registers)]


def _row(builder: Any, registers: Iterable[Any]) -> Any:
    return cgutils.pack_array(builder, list(registers))


def _scaled(builder: Any, fractions: Any, value: Any) -> Any:
    """fractions * value >> 15, in one instruction, and the same on every processor."""
    lanes = fractions.type.count
    if _ARM:
        return call(builder, "aarch64.neon.sqdmulh", fractions, splat(builder, value, lanes))
    twice, wide = splat(builder, builder.add(value, value), lanes), ir.VectorType(INT, lanes)
    product = builder.mul(builder.sext(fractions, wide), builder.sext(twice, wide))
    return builder.trunc(builder.ashr(product, wide([_SHORT.width] * lanes)), fractions.type)


@intrinsic(prefer_literal=True)
def load(_typing: Any, array: Any, index: Any, length: Any) -> Any:
    """array[index : index + length]. The length is a constant."""
    if not isinstance(length, types.IntegerLiteral):
        return None
    row = _Row(length.literal_value)

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        addresses = _addresses(context, builder, array, args[0], args[1], row)
        return _row(builder, (builder.load(address, align=2) for address in addresses))

    return row(array, types.uint64, length), build


@intrinsic
def store(_typing: Any, array: Any, index: Any, row: Any) -> Any:
    """array[index : index + len(row)] = row"""

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        addresses = _addresses(context, builder, array, args[0], args[1], row)
        for register, address in zip(cgutils.unpack_tuple(builder, args[2]), addresses, strict=True):
            builder.store(register, address, align=2)

    return types.void(array, types.uint64, row), build


@intrinsic
def add_scaled(_typing: Any, total: Any, fractions: Any, value: Any) -> Any:
    """total + (fractions * value >> 15), which saturates. The value must fit in 15 bits."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        pairs = zip(cgutils.unpack_tuple(builder, args[0]), cgutils.unpack_tuple(builder, args[1]), strict=True)
        return _row(builder, (call(builder, "sadd.sat", a, _scaled(builder, b, args[2])) for a, b in pairs))

    return total(total, fractions, types.int16), build


def _with_number(operation: str) -> Any:
    @intrinsic
    def apply(_typing: Any, row: Any, number: Any) -> Any:
        def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            registers, other = cgutils.unpack_tuple(builder, args[0]), splat(builder, args[1], row.vector.count)
            return _row(builder, (call(builder, operation, register, other) for register in registers))

        return row(row, types.int16), build

    return apply


plus, at_most = _with_number("sadd.sat"), _with_number("smin")


@intrinsic
def positive_bits(_typing: Any, row: Any) -> Any:
    """A bit for each of the first eight values, set if it is over zero."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        over = builder.icmp_signed(">", builder.extract_value(args[0], 0), row.vector(None))
        return builder.bitcast(over, ir.IntType(LANES))

    return types.uint8(row), build


@intrinsic
def pair(_typing: Any, array: Any, index: Any) -> Any:
    """array[index] | array[index + 1] << 16, in one load."""

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.load(address_of(context, builder, array, args[0], args[1], INT), align=2)

    return types.int32(array, types.uint64), build


@intrinsic
def prefetch(_typing: Any, image: Any, row: Any, column: Any) -> Any:
    """Start bringing image[row, column] into the cache. It cannot fault, wherever that is."""

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        array = context.make_array(image)(context, builder, args[0])
        address = cgutils.get_item_pointer(context, builder, image, array, args[1:])
        hints = [ir.IntType(32)(hint) for hint in _READ_DATA_AND_KEEP]
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(hint.type for hint in hints)])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, *hints])

    return types.void(image, types.intp, types.intp), build
