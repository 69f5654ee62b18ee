"""One state folder, passed back and forth between the first release's own code and today's."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from edge_tracker.records.outbox import Outbox

FIRST_RELEASE = "0df6608"
ITS_RUN = """
import json, sys
from edge_tracker.outputs.outbox import Outbox
box = Outbox(sys.argv[1], 100)
found = [json.loads(payload)["event_type"] for _, payload in box.take(100)]
box.add(box.next_seq(), {"event_type": sys.argv[2]})
box.set_note("camera_lost", "frozen")
box.close(10)
print(json.dumps([found, box.fault]))
"""


@pytest.fixture
def first_release(tmp_path):
    """Runs its outbox on a folder, adds an alert, and gives the alerts that it found there."""
    code = subprocess.run(
        ["git", "archive", FIRST_RELEASE, "edge_tracker"], cwd=Path(__file__).parents[2], capture_output=True
    )
    if code.returncode:
        pytest.skip(f"needs commit {FIRST_RELEASE} in a git clone")
    subprocess.run(["tar", "-x"], input=code.stdout, cwd=tmp_path, check=True)

    def run(folder, event_type):
        found, fault = json.loads(
            subprocess.check_output([sys.executable, "-c", ITS_RUN, folder, event_type], cwd=tmp_path)
        )
        assert fault is None
        return found

    return run


def test_no_upgrade_and_no_going_back_loses_anything(first_release, tmp_path):
    folder = str(tmp_path / "state")
    assert first_release(folder, "microsleep") == []

    box = Outbox(folder, 100)
    assert (len(box), box.note("camera_lost", str)) == (1, "frozen")
    box.add(box.next_seq(), {"event_type": "sleep"})
    box.finish("evidence", box.evidence, {"alarm_id": "a"})
    box.finish("summary", box.summaries, {"awake_s": 1})
    box.close(10)

    assert first_release(folder, "eyes_opened") == ["microsleep", "sleep"]

    box = Outbox(folder, 100)
    box.close(10)
    assert [json.loads(row.payload)["event_type"] for row in box.alerts.rows.values()] == [
        *("microsleep", "sleep", "eyes_opened")
    ]
    assert (len(box.evidence), len(box.summaries), box.note("format", int), box.fault) == (1, 1, 2, None)
