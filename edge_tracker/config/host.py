"""Defaults that depend on the machine."""

import os
import re
from contextlib import suppress
from pathlib import Path

from edge_tracker.errors import ConfigError

APP = "edge-tracker"
SERIAL_FILES = (Path("/sys/firmware/devicetree/base/serial-number"), Path("/etc/machine-id"))
SERIAL_DIGITS = 6
LONGEST_HOST = 40
YAML_SUFFIXES = (".yaml", ".yml")


def default_config_file() -> Path:
    """The file that is read when none is named."""
    return Path(os.environ.get("CONFIGURATION_DIRECTORY") or f"/etc/{APP}") / "config.yaml"


def config_files() -> list[Path]:
    """That file, if there is one, and then those in `config.d` beside it by name."""
    main = default_config_file()
    try:
        beside = sorted(main.with_name("config.d").iterdir())
    except FileNotFoundError:
        beside = []
    except OSError as error:
        raise ConfigError(f"{error.filename}: {error.strerror}") from None
    drop_ins = [file for file in beside if file.suffix.lower() in YAML_SUFFIXES and not file.name.startswith(".")]
    return [main, *drop_ins] if os.path.lexists(main) else drop_ins


def default_state_dir() -> str:
    """systemd's state folder for the service, else the user's."""
    return os.environ.get("STATE_DIRECTORY") or str(user_folder("XDG_STATE_HOME", ".local/state"))


def user_folder(variable: str, under_home: str) -> Path:
    """The program's folder in one of the user's XDG base folders."""
    return Path(os.environ.get(variable) or Path.home() / under_home) / APP


def default_device_id() -> str:
    """The host name and the end of the board's serial number, since boards often share a host name."""
    host = re.sub(r"[^A-Za-z0-9_-]", "-", os.uname().nodename.split(".")[0])[:LONGEST_HOST] or APP
    for file in SERIAL_FILES:
        with suppress(OSError):
            if serial := file.read_text().strip("\0\n "):
                return f"{host}-{serial[-SERIAL_DIGITS:]}"
    return host
