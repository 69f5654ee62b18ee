"""What the compiled module offers. Only the build imports this; at run time `doorway` is the way in."""

from numba import from_dtype, types
from numba.pycc import CC

from edge_tracker.kernels import hierarchy, warp
from edge_tracker.kernels.layout import WORKSPACE
from edge_tracker.kernels.options import Array, Real

compiler = CC("_compiled")
compiler.use_nrt = False  # nothing is allocated

WORK = from_dtype(WORKSPACE)[::1]
IMAGE = types.uint8[:, :]
REAL = types.float32
WORKSPACE_BYTES = WORKSPACE.itemsize
FACE_STATE_FIELDS = 23


@compiler.export("workspace_bytes", types.int64())
def workspace_bytes() -> int:
    return WORKSPACE_BYTES


@compiler.export("inspect", REAL(WORK, IMAGE))
def inspect(work: Array, image: Array) -> Real:
    return hierarchy.inspect(work[0], image)


@compiler.export("begin", types.void(WORK, IMAGE, REAL))
def begin(work: Array, image: Array, confidence: Real) -> None:
    hierarchy.begin(work[0], image, confidence)


@compiler.export("track", types.UniTuple(REAL, FACE_STATE_FIELDS)(WORK, IMAGE, REAL))
def track(work: Array, image: Array, seconds: Real) -> tuple[Real, ...]:
    return hierarchy.track(work[0], image, seconds)


@compiler.export("follow", types.void(WORK, IMAGE, REAL))
def follow(work: Array, image: Array, seconds: Real) -> None:
    hierarchy.follow(work[0], image, seconds)
    hierarchy.learn_both(work[0], seconds)


@compiler.export("linearise", types.void(WORK, IMAGE))
def linearise(work: Array, image: Array) -> None:
    hierarchy.take_patch(work[0], image)
    warp.linearise(work[0], work[0].q)


@compiler.export("project", types.UniTuple(REAL, 2)(WORK, REAL, REAL, REAL))
def project(work: Array, x: Real, y: Real, z: Real) -> tuple[Real, Real]:
    return warp.project(work[0].anchored, x, y, z)
