"""A real H.264 stream, from GStreamer's RTSP server."""

import signal
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest

from edge_tracker.cameras.live import open_live
from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.camera import Camera


@pytest.fixture
def video(convert, carphone):
    return convert("camera.mp4", "-bf 0 -g 15 -preset ultrafast", ("-stream_loop", "4", "-i", carphone))


@contextmanager
def serving(video, port=0):
    command = ["/usr/bin/python3", Path(__file__).with_name("rtsp_server.py"), video, str(port), "cab", "hunter2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            if not (bound := server.stdout.readline()):
                pytest.skip("needs python3-gi, gir1.2-gst-rtsp-server-1.0 and gstreamer1.0-plugins-good")
            yield server, int(bound)
        finally:
            server.kill()


def test_a_stream_is_read_and_comes_back_after_its_server_hangs_and_restarts(video, until, capfd, caplog):
    with VideoFile(video) as file:
        sent = {frame.image.tobytes() for frame in file}
    with serving(video) as (server, port):
        source = open_live(Camera(source=f"rtsp://cab:hunter2@127.0.0.1:{port}/cab", timeout_s=1))
        frames = [until(lambda: source.read(1)) for _ in range(60)]
        assert all(frame.image.tobytes() in sent for frame in frames)
        assert np.median(np.diff([frame.t for frame in frames[30:]])) == pytest.approx(1 / 30, abs=0.003)
        server.send_signal(signal.SIGSTOP)
        fault = until(lambda: not source.read(0) and source.fault)
    with closing(source), serving(video, port):
        assert until(lambda: source.read(1)).t > frames[-1].t + 1
        until(lambda: source.read(1) and not source.fault)
    assert "hunter2" not in fault + source.name + caplog.text
    assert capfd.readouterr().err == ""


def test_a_wrong_password_is_a_fault_that_does_not_quote_it(video, until, capfd):
    with (
        serving(video) as (_, port),
        closing(open_live(Camera(source=f"rtsp://cab:no@127.0.0.1:{port}/cab"))) as source,
    ):
        assert until(lambda: source.fault).startswith(f"cannot open rtsp://********@127.0.0.1:{port}/cab: check")
    assert capfd.readouterr().err == ""
