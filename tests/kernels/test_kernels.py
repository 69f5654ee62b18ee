import platform
import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

from edge_tracker.errors import EdgeTrackerError
from edge_tracker.kernels import _compiled, crops, doorway, layout
from edge_tracker.mesh.builtin import builtin_mesh
from edge_tracker.mesh.model import ACTIONS
from edge_tracker.simulator import Person, Pose, background, noisy
from edge_tracker.tracking import networks
from edge_tracker.tracking.engine import Engine
from edge_tracker.tracking.face_state import FaceState
from edge_tracker.tracking.networks import WEIGHTS
from edge_tracker.tracking.sighting import Sighting

POSE = Pose(pitch=8, yaw=-15, roll=10)
PLACE = Sighting(POSE.x, POSE.y, POSE.size, POSE.roll, 1)


@pytest.fixture(scope="module")
def picture():
    image = background()
    Person().draw(image, POSE)
    return image


def started(image, place=PLACE, size=(40, 42)):
    engine = Engine(builtin_mesh(), *size)
    engine.set_field_of_view(60)
    engine.inspect(image, place)
    engine.fit_shape()
    engine.kernels.begin(image, 1)
    return engine


@pytest.mark.parametrize("size", [(40, 42), (80, 84)])
@pytest.mark.parametrize("parameter", range(layout.SMOOTH))
def test_the_jacobian_agrees_with_finite_differences(picture, parameter, size):
    kernels = started(picture, size=size).kernels
    q, patch = kernels.work["q"], kernels.work["patch"]
    x, y, _ = patch["neutral"]
    q[layout.POSE :], patch["evening"] = 0.3, 1 - 0.2 * x + 0.1 * (y - 0.5)
    count, step = patch["count"], 5e-4 if parameter <= layout.JAW else 2e-3

    def values(change):
        before = q.copy()
        q[parameter] += change * (q[layout.SIZE] if layout.X <= parameter <= layout.SIZE else 1)
        kernels.linearise(picture)
        q[:] = before
        return patch["values"][:count].copy()

    numeric = (values(step) - values(-step)) / (2 * step)
    values(0)
    # The few taps that cross from one pixel to the next, where the slope jumps, make up the difference.
    assert np.abs(patch["jacobian"][parameter, :count] - numeric).sum() < 0.02 * np.abs(numeric).sum()


def test_the_patches_fill_their_grids_and_the_eyes_are_a_small_part():
    small, large = (Engine(builtin_mesh(), *size).patch for size in ((40, 42), (80, 84)))
    assert min(len(small.cells) / (40 * 42), len(large.cells) / (80 * 84)) > 0.78  # the papers' share
    assert 0.05 < small.eye_pixels / len(small.cells) < 0.2


def test_the_bare_trackers_follow_a_move_and_a_blink(picture):
    kernels, person = started(picture).kernels, Person()
    before = kernels.work["q"].copy()
    for step in range(1, 11):
        image = background()
        person.draw(image, POSE._replace(x=POSE.x + 2 * step, roll=POSE.roll + step, eyelid=0.8 if step < 10 else 0.2))
        kernels.follow(image, 1 / 30)
    moved = kernels.work["q"] - before
    assert (moved[layout.X], np.degrees(moved[layout.ROLL])) == pytest.approx((20, 10), abs=2)
    assert moved[layout.LID] < -0.4


def test_the_bare_trackers_discount_a_hand(picture):
    kernels, covered = started(picture).kernels, picture.copy()
    for _ in range(30):
        kernels.follow(picture, 1 / 30)
    before = kernels.work["q"].copy()
    covered[115:140, 120:145] = 180  # a pale hand on the cheek
    for _ in range(30):
        kernels.follow(covered, 1 / 30)
    assert kernels.work["q"][layout.X : layout.JAW] == pytest.approx(before[layout.X : layout.JAW], abs=1)


def test_the_report_is_in_the_order_of_a_face_state():
    assert layout.REPORT.names[:-1] == FaceState._fields[1:-1]


def test_an_eye_is_read_again_at_once_for_a_lid_but_not_for_grain(picture):
    kernels, rng, lowered = started(picture).kernels, np.random.default_rng(0), background()
    Person().draw(lowered, POSE._replace(eyelid=0.4))

    def reads(image):
        kernels.track(np.clip(image + rng.normal(0, 19, image.shape), 0, 255).astype(np.uint8), 1 / 30)
        return sum(kernels.work[eye]["age_s"] == 0 for eye in ("left", "right"))

    assert sum(reads(picture) for _ in range(60)) < 30  # of 120
    assert reads(lowered) == 2


def evened(crop):
    """What kernels/contrast.py says it does, in plain numpy."""
    light = crop.astype(float)
    for _ in range(2):
        for rows in (light, light[::-1]):
            for y in range(1, len(rows)):
                rows[y] += 0.75 * (rows[y - 1] - rows[y])
        light = light.T
    near, gloom = 0.9 * light + 0.1 * crop.mean(), 0.2 * crop.mean() + 4
    ratio = (crop - near) / (crop + near + gloom)
    return (ratio - ratio.mean()) / np.hypot(ratio.std(), crops.CONTRAST_FLOOR / (2 * crop.mean() + gloom))


@pytest.mark.parametrize("model", ["eye", "face"])
def test_the_network_kernel_computes_what_the_weights_say_but_for_rounding(picture, model):
    """Each of some hundred products is rounded to 1/1024, and the logits are then scaled by up to 8."""
    kernels, file = started(picture).kernels, np.load(WEIGHTS / f"{model}.npz")
    shape = (crops.EYE_HEIGHT, crops.EYE_WIDTH) if model == "eye" else (crops.FACE_SIDE, crops.FACE_SIDE)
    crop = picture[80 : 80 + shape[0], 130 : 130 + shape[1]] + np.random.default_rng(0).uniform(0, 20, shape)
    layer = evened(crop)[..., None]
    for index, stride in enumerate(file["strides"]):
        weights = file[f"weights{index}"].astype(float)
        windows = sliding_window_view(np.maximum(layer, 0) if index else layer, weights.shape[:2], (0, 1))
        layer = np.einsum("yxcij,ijcd->yxd", windows[::stride, ::stride], weights) + file[f"bias{index}"]
    units = kernels.work[f"{model}_model"]["output_units"]
    assert units.max() < 10 / layout.ACTIVATION_UNIT
    assert kernels.infer(f"{model}_model", crop) / units == pytest.approx(layer.ravel() / units, abs=20)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 1}, "another version"),
        ({"weights0": np.zeros((3, 3, 1, 16))}, "cannot run"),
        ({"weights1": np.zeros((3, 3, 16, 40))}, "cannot run"),
    ],
)
def test_weights_that_the_kernels_would_misread_are_refused(tmp_path, monkeypatch, change, message):
    np.savez(tmp_path / "eye.npz", **{**np.load(WEIGHTS / "eye.npz"), **change})
    monkeypatch.setattr(networks, "WEIGHTS", tmp_path)
    with pytest.raises(EdgeTrackerError, match=message):
        Engine(builtin_mesh(), 40, 42)


def test_projection_follows_the_mesh_convention():
    engine = started(background())
    engine.kernels.work["anchored"][: layout.POSE] = *np.radians(POSE[:3]), *POSE[3:6]
    points = builtin_mesh().deformed(engine.shape, np.full(len(ACTIONS), 0.5))
    expected = points @ POSE.rotation()[:2].T * POSE.size + (POSE.x, POSE.y)
    assert engine.kernels.project(points) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "view",
    [
        lambda image: np.pad(image, ((0, 0), (0, 64)))[:, :320],
        lambda image: np.rot90(np.rot90(image, -1).copy()),
        lambda image: np.dstack([image, image // 2])[..., 0],
    ],
    ids=["padded", "rotated", "interleaved"],
)
def test_any_strides_give_the_same_result(picture, view):
    assert started(view(picture)).kernels.track(view(picture), 0.03) == started(picture).kernels.track(picture, 0.03)


@pytest.mark.parametrize(
    "image", [np.zeros((60, 80)), np.zeros((60, 80, 3), np.uint8), np.zeros((60, 80), np.int8), [[0]], None]
)
def test_the_doorway_refuses_what_the_kernels_would_misread(picture, image):
    with pytest.raises(TypeError, match="2-D array of uint8"):
        started(picture).kernels.track(image, 0.03)


def test_the_doorway_refuses_a_tiny_image(picture):
    with pytest.raises(ValueError, match="at least"):
        started(picture).kernels.track(np.zeros((1, 80), np.uint8), 0.03)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    place=st.builds(
        Sighting, st.floats(-400, 700), st.floats(-400, 700), st.floats(1, 2000), st.floats(-180, 180), st.just(1)
    ),
    height=st.integers(4, 240),
    width=st.integers(4, 320),
    seconds=st.floats(0, 1000),
)
def test_nothing_outside_the_image_is_read(picture, place, height, width, seconds):
    """The image is a window on a larger one, and what surrounds it makes no difference."""
    results = []
    for surround in (0, 255):
        image = np.pad(picture[:height, :width], 300, constant_values=surround)[300:-300, 300:-300]
        kernels = started(image, place).kernels
        results.append([kernels.track(image, seconds) for _ in range(5)])
    assert results[0] == results[1]
    assert np.isfinite(results).all()


@pytest.mark.skipif(platform.machine() != "x86_64" or not shutil.which("objdump"), reason="reads x86 code with objdump")
@pytest.mark.parametrize("name", ["convolve", "sample", "fetch", "linearise", "descend", "learn"])
def test_the_hot_loops_are_vectorised(name):
    listing = subprocess.run(["objdump", "-d", _compiled.__file__], capture_output=True, text=True, check=True).stdout
    bodies = [body for body in listing.split("\n\n") if f"{len(name)}{name}B" in body.partition("\n")[0]]
    assert any(body.count("pmulhw" if name == "convolve" else "mulps") >= 2 for body in bodies)


@pytest.mark.skipif(doorway._compiled is _compiled, reason="needs AVX2")
def test_both_x86_builds_give_the_same_bits(picture, monkeypatch):
    def reports():
        kernels, rng = started(picture).kernels, np.random.default_rng(0)
        return [kernels.track(noisy(np.roll(picture, step**2 % 9, axis=1), rng), 0.03) for step in range(60)]

    wide = reports()
    monkeypatch.setattr(doorway, "_compiled", _compiled)
    assert reports() == wide
