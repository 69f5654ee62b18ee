"""`models install`, against a server on loopback."""

import hashlib
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from edge_tracker.cli.main import main
from edge_tracker.tracking import yunet_file
from edge_tracker.tracking.yunet_file import NAME, installed_model

MODEL = b"weights" * 1000


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        body = {"/stored": MODEL, "/cut": MODEL[:100], "/portal": b"<html>Log in</html>"}.get(self.path)
        self.send_response(302 if self.path == "/model" else 200 if body else 403)
        self.send_header("Location", "/stored")
        self.send_header("Content-Length", str(len(MODEL if self.path == "/cut" else body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(yunet_file, "SHA256", hashlib.sha256(MODEL).hexdigest())
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def install(source):
    return main(["models", "install", "--from", str(source)])


def test_a_download_follows_the_redirect_and_leaves_only_the_model(hub, capsys):
    assert installed_model() is None
    assert install(f"{hub}/model") == 0
    path = installed_model()
    assert capsys.readouterr().out == f"{path}\n"
    assert path.read_bytes() == MODEL
    assert list(path.parent.iterdir()) == [Path(os.environ["XDG_DATA_HOME"]) / "edge-tracker" / NAME]


@pytest.mark.parametrize(("page", "cause"), [("cut", "SHA-256"), ("portal", "SHA-256"), ("refused", "Forbidden")])
def test_a_bad_download_names_its_cause_and_keeps_the_installed_model(hub, capsys, page, cause):
    install(f"{hub}/model")
    assert install(f"{hub}/{page}") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert installed_model().read_bytes() == MODEL


def test_offline_it_says_how_to_install_from_a_file(hub, capsys):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert install(f"http://127.0.0.1:{closed.getsockname()[1]}/model") == 1
    assert "--from FILE" in capsys.readouterr().err
    assert installed_model() is None


def test_the_real_model_has_the_pinned_hash_and_goes_where_the_service_looks(yunet):
    machine = Path(os.environ["XDG_DATA_DIRS"]) / "edge-tracker"
    machine.mkdir()
    assert install(yunet) == 0
    assert installed_model() == machine / NAME
    assert installed_model().stat().st_mode & 0o777 == 0o644


def test_a_missing_file_is_one_line(tmp_path, capsys):
    assert install(tmp_path / "absent") == 1
    assert capsys.readouterr().err == f"{tmp_path}/absent: No such file or directory\n"
