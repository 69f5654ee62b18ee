"""Sixteen float32 side by side in SSE or NEON registers, with `+`, `-` and `*`. Indexes are not checked.

A sum that LLVM vectorises is ordered as suits the processor. One that is kept in these is the same on all.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

Reals = Any
COUNT = 16
_INT = ir.IntType(32)
_VECTOR, _INDEXES = ir.VectorType(ir.FloatType(), COUNT), ir.VectorType(_INT, COUNT)


class _Reals(types.Type):
    pass


@register_model(_Reals)
class _RealsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Reals) -> None:
        super().__init__(manager, kind, _VECTOR)


_REALS = _Reals("Reals")


def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, COUNT)(ir.Undefined), value, _INT(0))
    return builder.shuffle_vector(first, first, _INDEXES(None))


def _call(builder: Any, name: str, args: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(args))
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{COUNT}f32"), args)


@intrinsic
def all_of(_typing: Any, _value: Any) -> Any:
    """The value in each place."""
    return _REALS(types.float32), lambda _context, builder, _signature, args: _splat(builder, args[0])


@intrinsic
def reals(_typing: Any, array: Any, _index: Any) -> Any:
    """array[index : index + COUNT], which holds float32 or uint16."""
    if array.dtype not in (types.float32, types.uint16):
        return None

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        first = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        kind = ir.VectorType(context.get_data_type(array.dtype), COUNT)
        values = builder.load(builder.bitcast(first, kind.as_pointer()), align=array.dtype.bitwidth // 8)
        return values if kind == _VECTOR else builder.uitofp(values, _VECTOR)

    return _REALS(array, types.uint64), build


@intrinsic
def leading(_typing: Any, _values: Any, _count: Any) -> Any:
    """So many of the values, and then zeros."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        kept = builder.icmp_signed("<", _INDEXES(list(range(COUNT))), _splat(builder, args[1]))
        return builder.select(kept, args[0], _VECTOR(None))

    return _REALS(_REALS, types.int32), build


@intrinsic
def one_of(_typing: Any, _values: Any, _index: Any) -> Any:
    """values[index]"""
    return types.float32(_REALS, types.int32), lambda _context, builder, _signature, args: builder.extract_element(
        *args
    )


@intrinsic
def sum_of(_typing: Any, _values: Any) -> Any:
    """Adds one half to the other, until one is left."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        values = args[0]
        while half := values.type.count // 2:
            parts = (ir.VectorType(_INT, half)(list(range(first, first + half))) for first in (0, half))
            values = builder.fadd(*(builder.shuffle_vector(values, values, part) for part in parts))
        return builder.extract_element(values, _INT(0))

    return types.float32(_REALS), build


@intrinsic
def magnitude(_typing: Any, _values: Any) -> Any:
    """abs(values)"""
    return _REALS(_REALS), lambda _context, builder, _signature, args: _call(builder, "fabs", args)


@intrinsic
def lesser(_typing: Any, _a: Any, _b: Any) -> Any:
    """min(a, b) in each place."""
    return _REALS(_REALS, _REALS), lambda _context, builder, _signature, args: _call(builder, "minnum", args)


def _define(instruction: str, *operators: Any) -> None:
    @intrinsic
    def apply(_typing: Any, _a: Any, _b: Any) -> Any:
        return _REALS(_REALS, _REALS), lambda _context, builder, _signature, args: getattr(builder, instruction)(*args)

    for each in operators:
        overload(each)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _REALS else None)


_define("fadd", operator.add, operator.iadd)
_define("fmul", operator.mul)
_define("fsub", operator.sub)
