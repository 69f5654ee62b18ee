"""Compiles the kernels ahead of time. Everything else about the package is in pyproject.toml."""

import sys
from pathlib import Path

from setuptools import setup

sys.path.insert(0, str(Path(__file__).parent))

from edge_tracker.kernels.exports import COMPILERS

setup(ext_modules=[compiler.distutils_extension() for compiler in COMPILERS], options={"build_ext": {"force": True}})
