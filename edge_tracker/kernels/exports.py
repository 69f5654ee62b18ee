"""What the compiled modules offer. Only the build imports this; at run time `doorway` is the way in."""

import platform
from collections.abc import Callable

from numba import from_dtype, types
from numba.pycc import CC

from edge_tracker.kernels import hierarchy, network, warp
from edge_tracker.kernels.layout import WORKSPACE
from edge_tracker.kernels.options import Array, Function, Real

# Each module, and its processor. On ARM the generic one has NEON. numpy 2.4 needs x86-64-v2's SSE4.2 too.
X86_TARGETS = {"_compiled": "x86-64-v2", "_compiled_avx2": "x86-64-v3"}
TARGETS = X86_TARGETS if platform.machine() == "x86_64" else {"_compiled": ""}
COMPILERS = [CC(module) for module in TARGETS]
for compiler in COMPILERS:
    compiler.target_cpu, compiler.use_nrt = TARGETS[compiler.name], False  # nothing is allocated

WORK = from_dtype(WORKSPACE)[::1]
IMAGE = types.uint8[:, :]
REAL = types.float32
WORKSPACE_BYTES = WORKSPACE.itemsize


def export(signature: object) -> Callable[[Function], Function]:
    def add(function: Function) -> Function:
        for compiler in COMPILERS:
            compiler.export(function.__name__, signature)(function)
        return function

    return add


@export(types.int64())
def workspace_bytes() -> int:
    return WORKSPACE_BYTES


@export(REAL(WORK, IMAGE))
def inspect(work: Array, image: Array) -> Real:
    return hierarchy.inspect(work[0], image)


@export(types.void(WORK, IMAGE, REAL))
def begin(work: Array, image: Array, confidence: Real) -> None:
    hierarchy.begin(work[0], image, confidence)


@export(types.void(WORK, IMAGE, REAL))
def track(work: Array, image: Array, seconds: Real) -> None:
    hierarchy.track(work[0], image, seconds)


@export(types.void(WORK, IMAGE, REAL))
def follow(work: Array, image: Array, seconds: Real) -> None:
    hierarchy.follow(work[0], image, seconds)
    hierarchy.learn_both(work[0], seconds)


@export(types.void(WORK, IMAGE))
def linearise(work: Array, image: Array) -> None:
    hierarchy.take_patch(work[0], image)
    warp.linearise(work[0], work[0].q)


@export(types.void(WORK))
def portray(work: Array) -> None:
    warp.sample(work[0], work[0].anchored, 0, work[0].patch.count)


@export(types.void(WORK, types.boolean, types.int64, types.int64))
def infer(work: Array, eye: bool, width: int, height: int) -> None:
    network.infer(work[0].eye_model if eye else work[0].face_model, width, height)


@export(types.UniTuple(REAL, 2)(WORK, REAL, REAL, REAL))
def project(work: Array, x: Real, y: Real, z: Real) -> tuple[Real, Real]:
    return warp.project(work[0].anchored, x, y, z)
