"""A real file system, small enough to fill."""

import shutil
import subprocess
from contextlib import ExitStack, suppress

import pytest

SIZE = 4 * 1024 * 1024


class SmallDisk:
    """Entering raises PermissionError without the right to mount."""

    def __init__(self, path):
        self.path = path

    def __enter__(self):
        self.path.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", f"size={SIZE}", "tmpfs", self.path]
        if subprocess.run(mount, capture_output=True).returncode:
            raise PermissionError("mounting a small disk needs root, or `unshare -Urm`")
        return self

    def __exit__(self, *_):
        subprocess.run(["umount", "--lazy", self.path], check=True)

    def fill(self):
        """Take every byte that is left, as a runaway log would."""
        with suppress(OSError), (self.path / "filler").open("ab", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))
        assert shutil.disk_usage(self.path).free == 0

    def free(self):
        (self.path / "filler").unlink()


@pytest.fixture
def disk(tmp_path):
    with ExitStack() as mounted:
        try:
            small = mounted.enter_context(SmallDisk(tmp_path / "disk"))
        except PermissionError as error:
            pytest.skip(str(error))
        yield small
