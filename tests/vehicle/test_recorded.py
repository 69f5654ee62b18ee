"""The CSV of `replay --vehicle`, as loggers and spreadsheets write it."""

import pytest

from edge_tracker.config.vehicle import Vehicle as Settings
from edge_tracker.errors import ConfigError
from edge_tracker.rules.vehicle import UNKNOWN, Vehicle
from edge_tracker.vehicle.recorded import RecordedVehicle


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "v.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        return RecordedVehicle(tmp_path / "v.csv", Settings())

    return read


@pytest.mark.parametrize(
    "text",
    [
        "t,speed_kmh,reverse\n1,0,false\n2.5,4.5,true\n4,,\n",
        "\ufeffT; Speed_kmh ;Reverse\r\n1;0;FALSE\r\n2,5;4,5;TRUE\r\n4;#N/A;\r\n;;\r\n",
        'Truck 7, Monday\n\n"note"\t"reverse"\t"speed kmh"\t"t"\n"a\nb"\t0\t0\t1\n\t1\t4.5\t2.5\n\t0\tNaN\t4',
        ",t,speed_kmh,reverse\n0,2.5,4.5,1.0\n1,4\n,t,speed_kmh,reverse\n0,1,9,0.0\n# corrected\n1,1e0,+0,no\n",
    ],
)
def test_each_row_holds_until_the_next(read, text):
    recorded = read(text)
    expected = [UNKNOWN, Vehicle(0), Vehicle(0), Vehicle(4.5, True), UNKNOWN]
    assert [recorded.at(t) for t in (0.9, 1, 2.4, 2.5, 4)] == expected


def test_a_row_goes_stale_and_a_gap_is_pointed_out(read, caplog):
    recorded = read("t,speed_kmh\n0,0\n30,0")
    assert [recorded.at(t) for t in (5, 5.1, 30, 36)] == [Vehicle(0), UNKNOWN, Vehicle(0), UNKNOWN]
    assert "vehicle.stale_s" in caplog.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "columns t and speed_kmh"),
        ("t,speed_mph\n0,1", "columns t and speed_kmh"),
        ("t,speed_kmh\n0,1".encode("utf-16"), "UTF-8"),
        ("t,speed_kmh\n", "no rows"),
        ("t,speed_kmh,t\n0,1,2", "v.csv:1: there are two columns named t"),
        ("t,speed_kmh\n0,1\n1,4,5", "v.csv:3: more cells"),
        ('t,speed_kmh\n0,"1,234"', "v.csv:2: speed_kmh must be a plain number"),
        ("title\nt,speed_kmh\n00:01,3", "v.csv:3: t must be a plain number, such as 12.5, not '00:01'"),
        ("t,speed_kmh,reverse\n0,1,maybe", "v.csv:2: reverse must be true or false"),
        ('t,speed_kmh,note\n0,1,"open\n1,2,\n', "v.csv:3: unexpected end"),
        ("t,speed_kmh\n1780000000,3", "seconds from the video's start"),
    ],
)
def test_what_cannot_be_read_is_refused_by_line_and_cause(read, text, expected):
    with pytest.raises(ConfigError) as raised:
        read(text)
    assert expected in str(raised.value)
