"""What numba has no words for: a prefetch, and sixteen floats as one value in four SSE or NEON registers.

The loop vectoriser cannot hold a row of sums in registers across an outer loop, and a convolution needs just that.
Indexes are not checked.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from edge_tracker.kernels.layout import LANES

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FAST = ("fast",)
_READ_DATA_AND_KEEP = (0, 3, 1)


class _Lanes(types.Type):
    pass


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Any) -> None:
        super().__init__(manager, lanes, _VECTOR)


_lanes = _Lanes("Lanes")


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), _VECTOR.as_pointer())


def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


@intrinsic
def load(_typing: Any, array: Any, index: Any) -> Any:
    """array[index : index + 16]"""

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=4)

    return _lanes(array, types.uint64), build


@intrinsic
def add_scaled(_typing: Any, total: Any, lanes: Any, scale: Any) -> Any:
    """total + lanes * scale"""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.fadd(args[0], builder.fmul(args[1], _splat(builder, args[2]), flags=_FAST), flags=_FAST)

    return _lanes(total, lanes, types.float32), build


@intrinsic
def store_above(_typing: Any, array: Any, index: Any, lanes: Any, floor: Any) -> Any:
    """array[index : index + 16] = maximum(lanes, floor)"""

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        values, least = args[2], _splat(builder, args[3])
        kept = builder.select(builder.fcmp_ordered(">", values, least, flags=_FAST), values, least, flags=_FAST)
        builder.store(kept, _address(context, builder, array, args[0], args[1]), align=4)

    return types.void(array, types.uint64, lanes, types.float32), build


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
