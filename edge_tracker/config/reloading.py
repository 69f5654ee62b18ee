"""Reading the config again while the daemon runs."""

from collections.abc import Sequence

from edge_tracker.config import host
from edge_tracker.config.loading import Files, load
from edge_tracker.config.schema import Config
from edge_tracker.errors import ConfigError


class Reloader:
    """Refuses a file that has vanished or been emptied, as in mid-copy: the defaults would leave the broker."""

    def __init__(self, files: Files, overrides: Sequence[str] = ()) -> None:
        self._files, self._overrides = files, overrides
        self._read = load(files, overrides).files

    def __call__(self) -> Config:
        config, _, files = load(self._files, self._overrides)
        in_use = [file for file, has_settings in self._read.items() if has_settings]
        for file in in_use:
            # Deleting a file from config.d is how its settings are withdrawn, unless they are the last.
            withdrawn = file not in files and file != host.default_config_file() and any(files.values())
            if not files.get(file) and not withdrawn:
                fault = "now holds no settings" if file in files else "is gone"
                raise ConfigError(f"{file} {fault}; if that is meant, restart the service")
        self._read = files
        return config
