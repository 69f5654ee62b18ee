import shutil
import subprocess
import time

import pytest


@pytest.fixture
def convert(carphone, tmp_path):
    """Writes the first second of a real video (30 frames) again, with these options for ffmpeg."""
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")

    def convert(name, options="", source=("-t", "1", "-i", carphone)):
        subprocess.run(["ffmpeg", "-v", "error", *source, *options.split(), tmp_path / name], check=True)
        return tmp_path / name

    return convert


@pytest.fixture
def until():
    """Waits for a condition, and returns what it gave."""

    def until(condition, seconds=15):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.005)
        return result

    return until
