"""Reading a zip of photographs."""

import csv
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

import cv2
import numpy as np


def pictures(path: Path) -> Iterator[tuple[dict[str, str], np.ndarray]]:
    """Each row of its labels.csv, with the grey picture."""
    with ZipFile(path) as archive:
        for row in csv.DictReader(archive.read("labels.csv").decode().splitlines()):
            yield row, cv2.imdecode(np.frombuffer(archive.read(row["file"]), np.uint8), cv2.IMREAD_GRAYSCALE)
