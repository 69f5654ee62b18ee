"""The simulated person is the truth that other tests measure against, so its geometry is checked here."""

from itertools import islice

import cv2
import numpy as np
import pytest

from edge_tracker.mesh.model import ACTIONS
from edge_tracker.simulator import Look, Person, Pose, background, demo_frames, demo_pose, lit, noisy
from edge_tracker.simulator.script import DEMO_SECONDS

CLOSE = Pose(size=80, y=80)


def drawn(pose, look=None, size=(320, 240)):
    image = background(*size)
    Person(look).draw(image, pose)
    return image


def change(a, b):
    """The weight and centre (x, y) of the difference between two pictures."""
    moments = cv2.moments(cv2.absdiff(a, b))
    return moments["m00"], (moments["m10"] / moments["m00"], moments["m01"] / moments["m00"])


@pytest.mark.parametrize("eyelid", [0, 0.8])
def test_the_frontal_cascade_finds_the_face(eyelid):
    cascade = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_default.xml")
    [(left, top, width, height)] = cascade.detectMultiScale(drawn(Pose(eyelid=eyelid)), minNeighbors=10)
    assert left < Pose().x < left + width and top < Pose().y < top + height


@pytest.mark.parametrize("eyelid", [0, 0.8])
def test_yunet_finds_the_eyes_where_the_pose_puts_them(eyelid, yunet):
    detector = cv2.FaceDetectorYN.create(str(yunet), "", (320, 240), 0.85)
    [face] = detector.detect(cv2.cvtColor(drawn(Pose(eyelid=eyelid)), cv2.COLOR_GRAY2BGR))[1]
    assert face[4:8] == pytest.approx([138, 104, 182, 104], abs=3)


@pytest.mark.parametrize(("pitch", "yaw", "roll"), [(0, 0, 0), (15, -40, 0), (-20, 20, 25), (0, 0, -30)])
def test_a_wink_appears_where_weak_perspective_puts_that_eye(pitch, yaw, roll):
    pose = CLOSE._replace(pitch=pitch, yaw=yaw, roll=roll)
    p, w, r = np.radians([pitch, yaw, roll])
    x, y, z = 0.5, -0.02, -0.05  # the middle of what the upper lid sweeps over
    y, z = y * np.cos(p) - z * np.sin(p), y * np.sin(p) + z * np.cos(p)
    x = x * np.cos(w) - z * np.sin(w)
    expected = (
        pose.x + pose.size * (x * np.cos(r) - y * np.sin(r)),
        pose.y + pose.size * (x * np.sin(r) + y * np.cos(r)),
    )
    assert change(drawn(pose), drawn(pose._replace(right_eyelid=0)))[1] == pytest.approx(expected, abs=1.5)


@pytest.mark.parametrize("action", ACTIONS)
def test_each_action_shows_more_as_it_grows_and_in_its_own_half_of_the_face(action):
    rest, *moved = (drawn(CLOSE._replace(**{action: amount})) for amount in (0, 0.2, 0.6, 1))
    weights, centres = zip(*(change(rest, picture) for picture in moved), strict=True)
    assert 0 < weights[0] < weights[1] < weights[2]
    assert (centres[2][1] > CLOSE.y + CLOSE.size / 2) == ("lip" in action or "jaw" in action)


def test_it_moves_by_fractions_of_a_pixel():
    a, b = (drawn(Pose(x=x))[85:160, 130:190].astype(np.float32) for x in (160, 160.25))
    slope = np.gradient((a + b) / 2, axis=1)
    assert ((a - b) * slope).sum() / (slope**2).sum() == pytest.approx(0.25, abs=0.08)


@pytest.mark.parametrize(("look", "moved"), [(Look(sunglasses=True), {"eyelid": 0}), (Look(aperture=0), {"gaze_x": 1})])
def test_what_is_covered_cannot_be_seen(look, moved):
    assert cv2.absdiff(drawn(CLOSE, look), drawn(CLOSE._replace(**moved), look)).max() < 20


def test_a_person_half_out_of_the_frame_is_the_same_person_cropped():
    pose, look = Pose(yaw=20, jaw_drop=0.5), Look(glasses=True)
    whole, part = np.full((240, 320), 90, np.uint8), np.full((150, 160), 90, np.uint8)
    Person(look).draw(whole, pose)
    Person(look).draw(part, pose._replace(x=0))
    assert cv2.absdiff(whole[:150, 160:], part).mean() < 0.3


def test_anybody_can_be_drawn_anywhere_and_touches_nothing_outside_a_view():
    rng = np.random.default_rng(0)
    for _ in range(10):
        person = Person(Look.random(rng))
        for _ in range(10):
            padded = np.zeros((100, 140), np.uint8)
            place = *rng.uniform(-70, 70, 3), *rng.uniform(-100, 200, 2), rng.uniform(4, 150)
            person.draw(padded[10:-10, 10:-10], Pose(*place, *rng.random(len(ACTIONS))))
            assert padded.sum() == padded[10:-10, 10:-10].sum()


def test_light_and_noise_have_the_strength_asked_for():
    grey = np.full((100, 101), 100, np.uint8)
    assert lit(grey, 0.5, 0.2)[0, [0, 50, 100]].tolist() == [40, 50, 60]
    assert lit(grey, 2, 1.5)[0, [0, 100]].tolist() == [0, 255]
    assert noisy(grey, np.random.default_rng(0), 5).std() == pytest.approx(5, rel=0.05)


def test_the_demo_repeats_exactly_and_loops_with_no_jump():
    for a, b in islice(zip(demo_frames(), demo_frames(loop=True), strict=False), 5):
        assert a.t == b.t and np.array_equal(a.image, b.image)
    assert demo_pose(DEMO_SECONDS - 0.001)[:-1] == pytest.approx(demo_pose(DEMO_SECONDS)[:-1], abs=0.01)
