#!/bin/bash
# Builds the aarch64 wheel on an x86 Debian machine, into dist/ or the folder given, for `install.sh --wheel`.
# numba cannot cross-compile, so it runs under qemu. SUITE=trixie builds for Trixie's Python instead of Bookworm's.
#
# Needs: apt install --no-install-recommends qemu-user mmdebstrap g++-aarch64-linux-gnu python3-pip
set -euo pipefail

# shellcheck source=deploy/arm-root.sh
. "$(dirname "$0")/arm-root.sh"
out=$(realpath -m "${1:-$SOURCE/dist}")

if [[ ! -d $CACHE/build-tools ]]; then
    mapfile -t tools < <(python3 -c 'import sys, tomllib
print(*tomllib.load(sys.stdin.buffer)["build-system"]["requires"], sep="\n")' <"$SOURCE/pyproject.toml")
    arm_install "$CACHE/build-tools" "${tools[@]}"
fi

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
tar -C "$SOURCE" -c --exclude='*.so' --exclude=__pycache__ edge_tracker LICENSE README.md pyproject.toml setup.py |
    tar -C "$copy" -x
cd "$copy"
CFLAGS=-I$ROOT/usr/include CXXFLAGS=-I$ROOT/usr/include PYTHONPATH=$CACHE/build-tools \
    arm_python -c 'from setuptools import build_meta; build_meta.build_wheel("wheel")' >&2
mkdir -p "$out"
cp wheel/*.whl "$out"
echo "$out/$(basename wheel/*.whl)"
