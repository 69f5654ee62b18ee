"""A real H.264 stream from GStreamer's RTSP server, and MJPEG over HTTP as cameras frame it."""

import select
import signal
import socket
import subprocess
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from pathlib import Path

import cv2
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
        assert until(lambda: source.fault).startswith(f"cannot open rtsp://127.0.0.1:{port}: check")
    assert capfd.readouterr().err == ""


@contextmanager
def stalling(port):
    """A relay for one connection, which holds everything back while its lock is held."""

    def relay():
        with suppress(OSError), door.accept()[0] as near, socket.create_connection(("127.0.0.1", port)) as far:
            while data := (end := select.select([near, far], [], [])[0][0]).recv(65536):
                with stall:
                    (far if end is near else near).sendall(data)

    stall = threading.Lock()
    with socket.create_server(("127.0.0.1", 0)) as door:
        threading.Thread(target=relay, daemon=True).start()
        yield door.getsockname()[1], stall


def test_a_stall_loses_no_frame_and_bends_no_time(video, until):
    with (
        serving(video) as (_, port),
        stalling(port) as (port, stall),
        closing(open_live(Camera(source=f"rtsp://cab:hunter2@127.0.0.1:{port}/cab", timeout_s=10))) as source,
    ):
        times = [until(lambda: source.read(1)).t for _ in range(40)]
        with stall:
            time.sleep(1.8)
        times += [until(lambda: source.read(1)).t for _ in range(70)]
        assert np.diff(times[35:100]) == pytest.approx([1 / 30] * 64, abs=0.01)
        assert (source.dropped, source.fault) == (0, None)


BOUNDARY = "123456789000000000000987654321"
FRAMINGS = {  # before and after each picture
    "esp32": ("\r\n--{0}\r\nContent-Type: image/jpeg\r\nContent-Length: {1}\r\nX-Timestamp: 1.000000\r\n\r\n", ""),
    "phone": ("--{0}\r\nContent-Type: image/jpeg\r\nContent-Length: {1}\r\n\r\n", "\r\n"),
    "no-length": ("--{0}\r\nContent-Type: image/jpeg\r\n\r\n", "\r\n"),
}


@pytest.fixture
def web_camera(carphone):
    """Serves each framing at 10 fps, where FFmpeg supposes 25. An ESP32-CAM sends its stream in chunks."""
    with VideoFile(carphone) as file:
        pictures = [cv2.imencode(".jpg", cv2.cvtColor(frame.image, cv2.COLOR_GRAY2BGR))[1].tobytes() for frame in file]
    files = {"/still": pictures[0], "/": b"<html><img src=stream></html>", "/film": carphone.read_bytes()}

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            with suppress(ConnectionError):
                if self.path in files:
                    self.answer({"Content-Length": len(files[self.path])})
                    self.wfile.write(files[self.path])
                elif self.path[1:] not in FRAMINGS:
                    self.send_error(404)
                elif self.path == "/phone" and self.headers["Authorization"] != "Basic Y2FiOmh1bnRlcjI=":
                    self.answer({"WWW-Authenticate": 'Basic realm="cab"', "Content-Length": 0}, 401)
                else:
                    self.stream(*FRAMINGS[self.path[1:]], chunked=self.path == "/esp32")

        def answer(self, headers, status=200):
            self.send_response_only(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

        def stream(self, before, after, chunked):
            kind = {"Content-Type": f"multipart/x-mixed-replace;boundary={BOUNDARY}"}
            self.answer(kind | ({"Transfer-Encoding": "chunked"} if chunked else {"Connection": "close"}))
            for picture in cycle(pictures):
                for part in filter(None, (before.format(BOUNDARY, len(picture)).encode(), picture, after.encode())):
                    self.wfile.write(b"%x\r\n%b\r\n" % (len(part), part) if chunked else part)
                time.sleep(-time.monotonic() % 0.1)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("framing", FRAMINGS)
def test_mjpeg_over_http_is_timed_as_it_arrives(web_camera, until, framing, capfd):
    with closing(open_live(Camera(source=f"HTTP://cab:hunter2@{web_camera}/{framing}"))) as source:
        frames = [until(lambda: source.read(1)) for _ in range(20)]
        assert (frames[0].image.shape, source.fault) == ((144, 176), None)
        assert np.median(np.diff([frame.t for frame in frames])) == pytest.approx(0.1, abs=0.02)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/still", "one picture"),
        ("/", "cannot open"),
        ("/film", "no live video"),
        ("/user=a&pass=hunter2", "404"),
        ("/phone", "401"),
    ],
)
def test_an_address_that_is_no_stream_is_a_fault_that_shows_only_the_host(web_camera, until, path, cause):
    with closing(open_live(Camera(source=f"http://{web_camera}{path}"))) as source:
        fault = until(lambda: source.fault)
    assert cause in fault
    assert f"http://{web_camera}" in fault
    assert f"{web_camera}/" not in fault
