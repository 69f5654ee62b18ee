"""Looking down, by head or by eyes, and what tells it from sleep."""

from pytest import approx

from tests.rules.timeline import SHUT, Timeline, talk

AHEAD = {"gaze_yaw": 0.0, "gaze_pitch": 0.0}


def test_eyes_alone_on_the_lap_are_distracted_from_the_first_seconds():
    run = Timeline(**AHEAD).play(2).play(4, gaze_pitch=30)
    assert [(event.t, event.direction) for event in run.of("distracted")] == [(approx(5, abs=0.4), "down")]
    assert not run.alarms


def test_an_early_look_down_by_head_and_eyes_together_is_not_learned_as_the_usual_pose():
    run = Timeline(gaze_yaw=0.0).play(0.9, pitch=0, gaze_pitch=0).play(3.6, pitch=14, gaze_pitch=30)
    assert [event.direction for event in run.of("distracted")] == ["down"]


def test_a_camera_high_above_the_eyes_raises_nothing():
    assert Timeline(gaze_yaw=0.0).play(30, pitch=30, gaze_pitch=50).alerts == []


def test_a_blink_does_not_interrupt_a_look_by_the_eyes():
    run = Timeline(**AHEAD).play(12).play(1.5, gaze_yaw=-40).shut(0.3, gaze_yaw=None, gaze_pitch=None)
    assert [(event.t, event.direction) for event in run.play(2, gaze_yaw=-40).of("distracted")] == [
        (approx(15, abs=0.4), "right")
    ]


def test_a_turned_head_whose_eyes_stay_on_the_road_is_attentive():
    assert Timeline(**AHEAD).play(12).play(6, yaw=35).alerts == []


def test_glances_at_the_mirror_and_the_speedometer_raise_nothing():
    run = Timeline(**AHEAD).play(12)
    for _ in range(10):
        run.play(1, gaze_yaw=45).play(3).play(0.8, gaze_pitch=25).play(3)
    assert run.alerts == []


def test_a_head_too_restless_to_have_a_usual_pose_is_still_judged():
    run = Timeline()
    for _ in range(4):
        run.play(3, yaw=-15).play(3, yaw=15)
    assert len(run.play(4, yaw=45).of("distracted")) == 1


def test_lowered_lids_in_speech_are_a_look_down():
    run = talk(talk(Timeline(), 3), 6, lids=SHUT)
    assert [(event.event_type, event.direction) for event in run.events if event.kind.is_alert] == [
        ("distracted", "down")
    ]
    assert run.times("distracted")[0] <= 3 + 3.5


def test_somebody_who_drops_off_in_mid_sentence_is_alarmed_on_time():
    assert talk(Timeline(), 3).shut(1.5).alarms == approx([4], abs=0.1)


def test_lids_that_stay_down_after_speech_alarm_within_two_seconds():
    assert talk(talk(Timeline(), 3), 1.8, lids=SHUT).shut(2.3).alarms == approx([6.7], abs=0.2)


def test_a_jaw_that_drops_well_after_the_last_word_hardly_puts_the_alarm_off():
    run = talk(Timeline(), 3).shut(0.1, mouth_open=(0.03, 0.2)).shut(0.1, mouth_open=(0.2, 0.03))
    run.shut(0.8, mouth_open=0.03).shut(2, mouth_open=0.1)
    assert run.alarms == approx([4.4], abs=0.15)


def test_speech_excuses_shut_eyes_only_for_so_long():
    assert talk(talk(Timeline(), 3), 15, lids=SHUT).alarms[0] == approx(3 + 12 + 2, abs=0.3)


def test_lips_that_jitter_under_moving_shadow_or_a_mask_are_no_speech():
    for unsure in ({"steady": 0.0}, {"mouth_visible": 0.1}):
        assert talk(talk(Timeline(), 3), 1.5, lids=SHUT, **unsure).alarms == approx([4], abs=0.1)


def test_slow_breathing_through_the_mouth_is_no_speech():
    run = Timeline().play(3)
    for _ in range(3):
        run.shut(1.5, mouth_open=(0.03, 0.2)).shut(1.5, mouth_open=(0.2, 0.03))
    assert run.alarms == approx([4, 6, 9], abs=0.1)


def test_eyes_that_may_be_shut_are_never_awake():
    unsure = {"lids": 0.35, "left_error": 0.3, "right_error": 0.3}
    assert Timeline(noise=0.01).play(3, **unsure).levels_between(0, 3) == {"unknown"}
    run = Timeline(noise=0.01).play(3).play(2, **unsure)
    assert (run.status.level, run.status.reasons) == ("unknown", ("eyes_unclear",))
    assert run.play(1).status.level == "awake"


def test_narrow_eyes_are_awake_only_while_they_have_lately_been_surely_open():
    narrow = {"lids": 0.5, "left_error": 0.15, "right_error": 0.15}  # as the eye model misreads some shut eyes
    assert Timeline(noise=0.01).play(3, **narrow).levels_between(0, 3) == {"unknown"}
    run = Timeline(noise=0.01).play(3).play(4, **narrow).play(0.1).play(7, **narrow)
    assert run.levels_between(1, 12) == {"awake"}
    assert (run.status.level, run.status.reasons, run.alerts) == ("unknown", ("eyes_unclear",), [])
    assert run.play(0.1).absent(2).play(1, **narrow).status.level == "unknown"


def test_a_face_that_may_be_the_wrong_one_is_unknown_and_still_alarms():
    run = Timeline(doubt="several_faces").play(12)
    assert (run.status.level, run.status.reasons, run.alerts) == ("unknown", ("several_faces",), [])
    assert run.shut(1.2).alarms == approx([13], abs=0.1)


def test_a_picture_leaves_the_person_unwatched():
    assert [event.reason for event in Timeline(doubt="no_sign_of_life").play(11).of("unwatched")] == ["no_sign_of_life"]


def test_one_closure_with_pauses_in_its_speech_is_not_many_long_blinks():
    run = talk(Timeline().play(5), 1.2)
    for _ in range(6):
        talk(run.shut(0.6, mouth_open=0.03), 0.3, lids=SHUT)
    assert not run.play(3).of("drowsy", "microsleep")


def test_lids_that_stay_low_in_the_pauses_of_speech_are_no_long_blinks():
    run = Timeline().play(5)
    for _ in range(6):
        talk(run, 1.5).shut(0.7, mouth_open=0.03)
    assert not run.play(3).of("drowsy", "microsleep")


def test_a_reading_of_the_lips_that_settles_slowly_is_no_syllable():
    run = talk(Timeline(), 3).shut(0.1, mouth_open=0.2).shut(0.8, mouth_open=(0.2, 0.148)).shut(1, mouth_open=0.148)
    assert run.alarms == approx([4], abs=0.15)


def test_a_long_look_down_in_the_first_second_is_not_taken_for_the_usual_gaze():
    run = Timeline().play(0.9, pitch=12, gaze_yaw=0.0, gaze_pitch=25.0).play(5, pitch=27, gaze_yaw=0.0, gaze_pitch=55.0)
    assert [event.direction for event in run.of("distracted")] == ["down"]
