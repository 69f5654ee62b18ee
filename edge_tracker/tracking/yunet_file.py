"""The YuNet face detector's file: where it is kept, and installing it."""

import os
from pathlib import Path

from edge_tracker.config.host import APP, user_folder
from edge_tracker.errors import EdgeTrackerError

NAME = "face_detection_yunet_2023mar.onnx"
REVISION = "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310"
URL = f"https://huggingface.co/opencv/face_detection_yunet/resolve/{REVISION}/{NAME}"
SHA256 = "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4"
LARGEST_BYTES = 1 << 20  # the model is a quarter of this
TIMEOUT_S = 20


def installed_model() -> Path | None:
    """The installed file, if there is one."""
    return next((folder / NAME for folder in _folders() if os.access(folder / NAME, os.R_OK)), None)


def install_model(source: str = URL) -> Path:
    """Install from an http(s) address or a file. The file appears whole, with the right hash, or not at all."""
    import hashlib
    import tempfile

    data = _download(source) if source.startswith(("http://", "https://")) else _read(Path(source))
    if hashlib.sha256(data).hexdigest() != SHA256:
        raise EdgeTrackerError(f"{source} is not {NAME}: its SHA-256 should be {SHA256}")
    *system, user = _folders()
    folder = next((folder for folder in system if os.access(folder, os.W_OK)), user)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        part = Path(scratch) / NAME
        with part.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        part.chmod(0o644)
        return part.replace(folder / NAME)


def _folders() -> list[Path]:
    """The machine's folders, of which the service's installer makes one, and then the user's."""
    system = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    return [*(Path(folder) / APP for folder in system if folder), user_folder("XDG_DATA_HOME", ".local/share")]


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(LARGEST_BYTES)


def _download(url: str) -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=TIMEOUT_S) as response:
            data: bytes = response.read(LARGEST_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        raise EdgeTrackerError(
            f"cannot download {url} ({getattr(error, 'reason', error)}); "
            "fetch it on another machine and run `edge-tracker models install --from FILE`"
        ) from None
    return data
