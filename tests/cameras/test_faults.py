"""Frozen and covered pictures, and the still or dark ones that are neither."""

from itertools import cycle, islice

import numpy as np
import pytest

from edge_tracker.cameras.faults import PictureCheck
from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.camera import Camera
from edge_tracker.frame import Frame
from edge_tracker.tracking.sighting import Sighting

FACE = Sighting(x=88, y=57, size=22, roll=0, score=1)  # carphone's


@pytest.fixture(scope="module")
def live(carphone):
    with VideoFile(carphone) as video:
        return [frame.image for frame in video]


def noisy(scene, sigma, seconds):
    rng = np.random.default_rng(0)
    return [np.clip(scene + rng.normal(0, sigma, scene.shape), 0, 255).astype(np.uint8) for _ in range(seconds * 30)]


def changes(images, face_seen):
    """Each new verdict, with its time, for images at 30 fps."""
    check, found, last = PictureCheck(Camera()), [], None
    for number, image in enumerate(images):
        if (fault := check.fault(Frame(image, number / 30), FACE if face_seen else None)) != last:
            found.append((fault, number / 30))
            last = fault
    return found


def from_file(path):
    with VideoFile(path) as video:
        return [frame.image for frame in video]


@pytest.mark.parametrize("face_seen", [True, False])
def test_a_frozen_picture_is_reported_and_recovers(live, face_seen):
    (fault, start), (restored, end) = changes(live + [live[-1]] * 300 + live, face_seen)
    assert (fault, restored) == ("frozen", None)
    assert 8 <= start < 9.5
    assert 14 <= end < 14.5


def test_a_driver_that_cycles_through_its_old_buffers_is_frozen(live):
    assert [fault for fault, _ in changes(islice(cycle(noisy(live[0], 2, 1)[:4]), 300), True)] == ["frozen"]


@pytest.mark.parametrize("codec", ["libx264", "mpeg4"])
def test_a_frozen_picture_is_seen_through_an_encoder(convert, codec):
    path = convert("frozen.mp4", f"-vf tpad=stop_mode=clone:stop_duration=14 -c:v {codec} -q:v 3")
    assert [fault for fault, _ in changes(from_file(path), True)] == ["frozen"]


@pytest.mark.parametrize("face_seen", [True, False])
def test_a_still_sleeper_in_a_dark_cab_is_no_fault(live, face_seen):
    assert changes(noisy(live[0] / 8, 0.5, 20), face_seen) == []


def test_nor_is_one_whose_noise_an_encoder_has_taken_out(convert):
    still = "trim=end_frame=1,tpad=stop_mode=clone:stop_duration=30,lutyuv=y=16+val/8,noise=c0s=2:c0f=t"
    assert changes(from_file(convert("dark.mp4", f"-vf {still} -crf 30 -preset veryfast")), True) == []


def test_an_empty_room_that_changes_only_at_key_frames_is_no_fault(live):
    assert changes([image for image in noisy(live[0], 1, 1)[:8] for _ in range(60)], False) == []


def test_with_no_noise_at_all_an_eye_that_shuts_shows_that_the_camera_is_live(live):
    shut = live[0].copy()
    shut[56:59, 76:84] += 40
    assert [fault for fault, _ in changes([live[0]] * 160 + [shut] * 15, True)] == ["frozen", None]


ROWS, COLUMNS = np.mgrid[-1:1:144j, -1:1:176j]
COVERS = {
    "black": (0 * ROWS, 0),
    "full gain": (20 + 0 * ROWS, 10),
    "paper": (200 + 20 * ROWS, 2),
    "finger": (140 * np.exp(-(ROWS**2) - COLUMNS**2), 3),
}


@pytest.mark.parametrize("cover", COVERS)
def test_a_covered_lens_is_reported_once_and_recovers(live, cover):
    (fault, start), (restored, end) = changes(live + noisy(*COVERS[cover], 8) + live, False)
    assert (fault, restored) == ("covered", None)
    assert 7 <= start < 8
    assert 12 <= end < 12.5


def test_a_passing_hand_or_a_face_seen_in_the_gloom_is_not_a_cover(live):
    assert changes(live + noisy(*COVERS["finger"], 2) + live, False) == []
    assert changes(noisy(*COVERS["full gain"], 6), True) == []


def test_the_darkest_plainest_and_stillest_clips_give_no_fault(shared):
    for pattern in "hw_night_*", "pyfeat_*", "noface_*", "berak_*", "sleep_zju_03M*":
        for path in (shared / "clips").glob(f"{pattern}.mp4"):
            check = PictureCheck(Camera())
            with VideoFile(path) as video:
                assert {check.fault(frame, None) for frame in video} == {None}, path.name


def test_a_dark_room_is_no_fault_when_covered_is_switched_off(live):
    check, dark = PictureCheck(Camera(covered_enabled=False)), noisy(np.full(live[0].shape, 16), 0, 30)
    assert not any(check.fault(Frame(image, number / 30), None) for number, image in enumerate(dark))
