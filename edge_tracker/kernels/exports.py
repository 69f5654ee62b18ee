"""What the compiled module offers. Only the build imports this; at run time `doorway` is the way in."""

import platform

from numba import from_dtype, types
from numba.pycc import CC

from edge_tracker.kernels import hierarchy, network, warp
from edge_tracker.kernels.layout import WORKSPACE
from edge_tracker.kernels.options import Array, Real

compiler = CC("_compiled")
compiler.use_nrt = False  # nothing is allocated
if platform.machine() == "x86_64":
    compiler.target_cpu = "x86-64-v2"  # SSE4.2, which numpy 2.4 needs too. On ARM the generic target has NEON

WORK = from_dtype(WORKSPACE)[::1]
IMAGE = types.uint8[:, :]
REAL = types.float32
WORKSPACE_BYTES = WORKSPACE.itemsize


@compiler.export("workspace_bytes", types.int64())
def workspace_bytes() -> int:
    return WORKSPACE_BYTES


@compiler.export("inspect", REAL(WORK, IMAGE))
def inspect(work: Array, image: Array) -> Real:
    return hierarchy.inspect(work[0], image)


@compiler.export("begin", types.void(WORK, IMAGE, REAL))
def begin(work: Array, image: Array, confidence: Real) -> None:
    hierarchy.begin(work[0], image, confidence)


@compiler.export("track", types.void(WORK, IMAGE, REAL))
def track(work: Array, image: Array, seconds: Real) -> None:
    hierarchy.track(work[0], image, seconds)


@compiler.export("follow", types.void(WORK, IMAGE, REAL))
def follow(work: Array, image: Array, seconds: Real) -> None:
    hierarchy.follow(work[0], image, seconds)
    hierarchy.learn_both(work[0], seconds)


@compiler.export("linearise", types.void(WORK, IMAGE))
def linearise(work: Array, image: Array) -> None:
    hierarchy.take_patch(work[0], image)
    warp.linearise(work[0], work[0].q)


@compiler.export("portray", types.void(WORK))
def portray(work: Array) -> None:
    warp.sample(work[0], work[0].anchored, 0, work[0].patch.count)


@compiler.export("infer", types.void(WORK, types.boolean, types.int64, types.int64))
def infer(work: Array, eye: bool, width: int, height: int) -> None:
    network.infer(work[0].eye_model if eye else work[0].face_model, width, height)


@compiler.export("project", types.UniTuple(REAL, 2)(WORK, REAL, REAL, REAL))
def project(work: Array, x: Real, y: Real, z: Real) -> tuple[Real, Real]:
    return warp.project(work[0].anchored, x, y, z)
