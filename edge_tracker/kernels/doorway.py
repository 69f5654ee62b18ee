"""The one way into the compiled module, which checks no argument and would crash or misread on a wrong one."""

import mmap
from importlib import import_module
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.errors import EdgeTrackerError
from edge_tracker.kernels.layout import LARGEST_CROP, WORKSPACE

SMALLEST_IMAGE = 4
_BYTES = np.dtype(np.uint8)
_AVX2 = 11  # OpenCV's CV_CPU_AVX2
_compiled = import_module("._compiled_avx2" if cv2.checkHardwareSupport(_AVX2) else "._compiled", __package__)


def _checked(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The kernels take the image's strides as they are, so padded, flipped and rotated views are all read rightly."""
    if not isinstance(image, np.ndarray) or image.dtype != _BYTES or image.ndim != 2:
        raise TypeError("an image must be a 2-D array of uint8")
    if min(image.shape) < SMALLEST_IMAGE:
        raise ValueError(f"an image must be at least {SMALLEST_IMAGE} pixels each way")
    return image


class Kernels:
    """The kernels and their memory. That is made here and never replaced, so only images need checking."""

    def __init__(self) -> None:
        if _compiled.workspace_bytes() != WORKSPACE.itemsize:
            raise EdgeTrackerError("the compiled kernels belong to another version: install edge-tracker again")
        self._memory = np.frombuffer(mmap.mmap(-1, WORKSPACE.itemsize, mmap.MAP_PRIVATE), WORKSPACE)  # starts on a page
        self._report = self._memory["report"].view(np.float32)

    @property
    def work(self) -> np.void:
        """The record of `layout.WORKSPACE`. Assigning to a field converts and checks the shape."""
        work: np.void = self._memory[0]
        return work

    def inspect(self, image: NDArray[np.uint8]) -> float:
        """From a rough place in `work["reading"]`, close in on a face there, and give the chance that it is one."""
        return float(_compiled.inspect(self._memory, _checked(image)))

    def begin(self, image: NDArray[np.uint8], confidence: float) -> None:
        """Start on the face just inspected."""
        _compiled.begin(self._memory, _checked(image), confidence)

    def track(self, image: NDArray[np.uint8], seconds: float) -> list[float]:
        """Follow the face into a frame that is `seconds` later. Gives the fields of `layout.REPORT`."""
        _compiled.track(self._memory, _checked(image), seconds)
        fields: list[float] = self._report.tolist()
        return fields

    def follow(self, image: NDArray[np.uint8], seconds: float) -> None:
        """The same by the papers' trackers alone, with no anchor. The result is `work["q"]`."""
        _compiled.follow(self._memory, _checked(image), seconds)

    def linearise(self, image: NDArray[np.uint8]) -> None:
        """Fill the patch's values and Jacobian under `work["q"]`."""
        _compiled.linearise(self._memory, _checked(image))

    def portray(self) -> None:
        """Fill the patch's values from the last frame, under the anchored state."""
        _compiled.portray(self._memory)

    def infer(self, model: Literal["eye_model", "face_model"], crop: NDArray[np.float64]) -> NDArray[np.float32]:
        """Run one network on a crop of grey levels, which must be of the size that it reads."""
        net, (height, width) = self.work[model], crop.shape
        if crop.size > LARGEST_CROP:
            raise ValueError("the crop is too large")
        net["crop"][: crop.size] = crop.ravel()
        _compiled.infer(self._memory, model == "eye_model", width, height)
        output: NDArray[np.float32] = net["output"].copy()
        return output

    def project(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """Where points of the mesh fall in the frame, under the anchored pose."""
        return np.array([_compiled.project(self._memory, x, y, z) for x, y, z in points.tolist()])
