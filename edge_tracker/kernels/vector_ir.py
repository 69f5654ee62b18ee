"""The LLVM instructions that both `intrinsics` and `reals` are built from."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

INT = ir.IntType(32)


def address_of(context: Any, builder: Any, kind: Any, array: Any, index: Any, target: Any) -> Any:
    """Of array[index], as a pointer to the type `target`."""
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), target.as_pointer())


def splat(builder: Any, value: Any, lanes: int) -> Any:
    """A vector with the value in each lane."""
    first = builder.insert_element(ir.VectorType(value.type, lanes)(ir.Undefined), value, INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT, lanes)(None))


def call(builder: Any, name: str, *vectors: Any) -> Any:
    """One of LLVM's own functions, whose arguments and result are all of one type."""
    kind = vectors[0].type
    function = ir.FunctionType(kind, [kind] * len(vectors))
    suffix = f"v{kind.count}{kind.element.intrinsic_name}"
    return builder.call(cgutils.get_or_insert_function(builder.module, function, f"llvm.{name}.{suffix}"), vectors)
