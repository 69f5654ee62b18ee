"""Sixteen float32 side by side in vector registers, with `+`, `-` and `*`. Indexes are not checked.

A sum that LLVM vectorises is ordered as suits the processor. One that is kept in these is the same on all.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from edge_tracker.kernels.vector_ir import INT, address_of, call, splat

Reals = Any
COUNT = 16
_VECTOR, _INDEXES = ir.VectorType(ir.FloatType(), COUNT), ir.VectorType(INT, COUNT)


class _Reals(types.Type):
    pass


@register_model(_Reals)
class _RealsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Reals) -> None:
        super().__init__(manager, kind, _VECTOR)


_REALS = _Reals("Reals")


@intrinsic
def all_of(_typing: Any, _value: Any) -> Any:
    """The value in each place."""
    return _REALS(types.float32), lambda _context, builder, _signature, args: splat(builder, args[0], COUNT)


@intrinsic
def reals(_typing: Any, array: Any, _index: Any) -> Any:
    """array[index : index + COUNT], which holds float32 or uint16."""
    if array.dtype not in (types.float32, types.uint16):
        return None

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        kind = ir.VectorType(context.get_data_type(array.dtype), COUNT)
        first = address_of(context, builder, array, args[0], args[1], kind)
        values = builder.load(first, align=array.dtype.bitwidth // 8)
        return values if kind == _VECTOR else builder.uitofp(values, _VECTOR)

    return _REALS(array, types.uint64), build


@intrinsic
def leading(_typing: Any, _values: Any, _count: Any) -> Any:
    """So many of the values, and then zeros."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        kept = builder.icmp_signed("<", _INDEXES(list(range(COUNT))), splat(builder, args[1], COUNT))
        return builder.select(kept, args[0], _VECTOR(None))

    return _REALS(_REALS, types.int32), build


@intrinsic
def one_of(_typing: Any, _values: Any, _index: Any) -> Any:
    """values[index]"""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.extract_element(*args)

    return types.float32(_REALS, types.int32), build


@intrinsic
def sum_of(_typing: Any, _values: Any) -> Any:
    """Adds one half to the other, until one is left."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        values = args[0]
        while half := values.type.count // 2:
            parts = (ir.VectorType(INT, half)(list(range(first, first + half))) for first in (0, half))
            values = builder.fadd(*(builder.shuffle_vector(values, values, part) for part in parts))
        return builder.extract_element(values, INT(0))

    return types.float32(_REALS), build


@intrinsic
def magnitude(_typing: Any, _values: Any) -> Any:
    """abs(values)"""
    return _REALS(_REALS), lambda _context, builder, _signature, args: call(builder, "fabs", *args)


@intrinsic
def lesser(_typing: Any, _a: Any, _b: Any) -> Any:
    """min(a, b) in each place."""
    return _REALS(_REALS, _REALS), lambda _context, builder, _signature, args: call(builder, "minnum", *args)


def _define(instruction: str, *operators: Any) -> None:
    @intrinsic
    def apply(_typing: Any, _a: Any, _b: Any) -> Any:
        return _REALS(_REALS, _REALS), lambda _context, builder, _signature, args: getattr(builder, instruction)(*args)

    for each in operators:
        overload(each)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _REALS else None)


_define("fadd", operator.add, operator.iadd)
_define("fmul", operator.mul)
_define("fsub", operator.sub)
