"""Spans and evidence, from results."""

import cv2
import numpy as np
import pytest
from pytest import approx

from edge_tracker.config.loading import build_config
from edge_tracker.records.summary import Summary
from tests.records.results import EPOCH, Drive

IMAGE = np.random.default_rng(0).integers(256, size=(240, 320), dtype=np.uint8)


def total(spans):
    summary = Summary()
    for span in spans:
        summary.add(span)
    return summary


def test_spans_abut_and_account_for_every_second():
    drive = Drive().play(100, speed_kmh=72).play(20, "unknown", "no_face").play(70, "unknown", "parked")
    spans = drive.play(30, "unknown", "paused").play(40, "drowsy", event="drowsy").doze().stop().spans
    assert all(
        span.duration_s < 55 and sum(s.seconds for s in span.stretches) == approx(span.duration_s) for span in spans
    )
    assert [span.time for span in spans] == approx(
        [EPOCH] + [span.time + span.duration_s for span in spans[:-1]], abs=0.002
    )
    summary = total(spans)
    wanted = {"awake": 100.5, "unknown": 20, "parked": 70, "paused": 30, "drowsy": 40, "asleep": 1.5}
    assert summary.seconds == approx(wanted, abs=0.2)
    assert summary.events == {"drowsy": 1, "microsleep": 1, "eyes_opened": 1}
    assert summary.unknown_reasons == approx({"no_face": 20}, abs=0.2)
    assert (summary.distance_km, summary.perclos.mean) == approx((2, 0.04), rel=0.02)


def test_time_without_results_is_not_awake():
    drive = Drive().play(5)
    drive.t += 200
    assert total(drive.play(5).stop().spans).seconds == approx({"awake": 10, "unknown": 200}, abs=0.2)


def test_a_span_holds_one_person():
    drive = Drive().play(10).play(5, "unknown", "no_face")
    drive.face = drive.face._replace(person=2)
    spans = drive.play(10).stop().spans
    assert [(round(span.duration_s), span.ended_by) for span in spans] == [(15, "person"), (10, "stop")]


def test_each_alarm_has_its_evidence_from_ten_seconds_before():
    alarms = Drive().play(30).doze().doze(60).play(3).doze().stop().alarms
    assert len({alarm.evidence.alarm_id for alarm in alarms}) == len(alarms) == 3
    for evidence in (alarm.evidence for alarm in alarms):
        series = evidence.openness, evidence.pitch, evidence.yaw, evidence.gaze_pitch, evidence.gaze_yaw
        assert {len(values) for values in series} == {len(evidence.t)}
        assert evidence.t == sorted(set(evidence.t)) and -10.2 < evidence.t[0] - evidence.alarm_t <= -10
        assert evidence.openness[evidence.t.index(evidence.alarm_t)] == 0.05
        assert (evidence.cause, evidence.limits["microsleep_s"]) == ("eyes_shut", 1)
    assert alarms[1].evidence.t[-1] - alarms[1].t == approx(20, abs=0.2)


def test_an_alarm_carried_over_from_the_last_run_gets_no_second_evidence():
    assert not Drive(known_alarm="a").play(2, "asleep", event="unresponsive", alarm_id="a").stop().alarms


@pytest.mark.parametrize(("subject", "shape"), [("none", None), ("eyes", (42, 112)), ("face", (128, 112))])
def test_pictures_are_taken_only_when_asked_for(subject, shape):
    (alarm,) = Drive(build_config(None, {"history.pictures": subject}), image=IMAGE).play(9).doze().stop().alarms
    shown = [cv2.imdecode(np.frombuffer(picture.jpeg, np.uint8), cv2.IMREAD_GRAYSCALE) for picture in alarm.pictures]
    assert [picture.shape for picture in shown] == ([approx(shape, abs=1)] * 3 if shape else [])
    assert not shape or alarm.pictures[0].t < alarm.t - 1.5


@pytest.mark.parametrize("x", [-500, 0, 319, 900])
def test_a_face_at_or_past_the_edge_is_no_trouble(x):
    drive = Drive(build_config(None, {"history.pictures": "face"}), image=IMAGE)
    drive.face = drive.face._replace(x=x)
    assert len(drive.play(4).doze().stop().alarms[0].pictures) == (3 if 0 <= x < 320 else 0)
