"""No accepted value silences the alarm, and the presets do what they say."""

from pathlib import Path

import msgspec
import pytest
from pytest import approx

from edge_tracker.config.loading import load_config
from edge_tracker.config.rules import Alerts, Eyes
from edge_tracker.errors import ConfigError
from tests.rules.timeline import Timeline

PRESETS = Path(__file__).parents[2] / "configs"
EXTREMES = [
    (section, field.name, bound)
    for section in (Eyes, Alerts)
    for field in msgspec.inspect.type_info(section).fields
    if hasattr(field.type.type, "ge")
    for bound in (field.type.type.ge, field.type.type.le)
]


@pytest.mark.parametrize(("section", "key", "bound"), EXTREMES)
def test_at_either_bound_of_any_number_an_alarm_starts_and_ends(section, key, bound):
    run = Timeline(10, **{section.__name__.lower(): section(**{key: bound})}).play(2).shut(17)
    assert run.status.alarm
    assert run.play(2).status.alarm is None


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("alerts.microsleep_s=4", "sleep_s"),
        ("alerts.unresponsive_s=2", "unresponsive_s"),
        ("alerts.distracted_s=20", "distracted_total_s"),
        ("alerts.distracted_total_s=30", "distracted_window_s"),
        ("alerts.perclos=15", "perclos"),
        ("eyes.closed_threshold=0", "closed_threshold"),
    ],
)
def test_values_that_would_disable_a_rule_are_refused(setting, named):
    with pytest.raises(ConfigError, match=named):
        load_config(None, [setting])


@pytest.mark.parametrize(
    ("preset", "alerts", "alarm_after"), [("driver", ["distracted", "attentive", "unwatched"], 1), ("desk", [], 3)]
)
def test_presets(preset, alerts, alarm_after):
    config = load_config(PRESETS / f"{preset}.yaml", [])
    run = Timeline(eyes=config.eyes, alerts=config.alerts).awake(20).play(5, yaw=45).play(3).absent(12)
    assert run.alerts == alerts
    assert run.play(2).shut(3.5).alarms[0] == approx(42 + alarm_after, abs=0.1)
