"""Near sleep and an open mouth on the simulated person, through the real tracker."""

from tests.tracking.scene import Scene


def test_heavy_lids_are_drowsy_within_a_minute():
    scene = Scene(fps=10).play(5).play(50, eyelid=0.25)
    assert scene.levels[-1] == "drowsy"


def test_an_open_mouthed_sleeper_alarms_within_two_seconds_each_time():
    scene = Scene(fps=15).play(3)
    for _ in range(3):
        began = scene.t
        scene.play(0.4, eyelid=0, jaw_drop=(0, 0.8)).play(3.6, eyelid=0, jaw_drop=0.8).play(0.7)
        assert began < scene.times("microsleep")[-1] < began + 2
