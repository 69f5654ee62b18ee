#!/bin/bash
# Usage: sudo tests/vm/run.sh YUNET_FILE
#
# Boots Debian with no network, runs the real installer in it and checks the service: see guest.sh.
# SUITE=bookworm checks that release instead of Trixie, without picamera2. The image is kept in $CACHE.
# It is emulated unless ACCEL=kvm, and compiling there is slow: WHEEL=FILE names an x86 wheel for the guest's Python.
#
# Needs: apt install --no-install-recommends qemu-system-x86 mmdebstrap e2fsprogs python3-pip
set -euo pipefail

model=$(realpath -e "${1:?name the YuNet file}")
here=$(dirname "$(realpath "$0")")
source=$(realpath "$here/../..")
suite=${SUITE:-trixie}
cache=$(realpath -m "${CACHE:-$HOME/.cache/edge-tracker}")/vm-$suite
[[ -e $cache/root.img ]] || "$here/build-root.sh" "$cache" "$suite"

disk=$cache/disk
if ! cmp -s "$source/pyproject.toml" "$cache/pyproject.toml"; then
    mapfile -t wanted < <(python3 -c 'import sys, tomllib
file = tomllib.load(sys.stdin.buffer)
project = file["project"]
print(*file["build-system"]["requires"], *project["dependencies"], *project["optional-dependencies"]["plot"], sep="\n")
' <"$source/pyproject.toml")
    if [[ $suite == trixie ]]; then python=3.13 numpy=2.2.4; else python=3.11 numpy=1.24.2; fi
    download=(/usr/bin/python3 -m pip download -q --dest "$disk/wheels" --only-binary=:all: --python-version "$python"
        --platform manylinux_2_28_x86_64 --platform manylinux2014_x86_64)
    "${download[@]}" "${wanted[@]}"
    "${download[@]}" "${wanted[@]/#numpy*/numpy==$numpy}"
    cp "$source/pyproject.toml" "$cache"
fi
rm -rf "$disk/source" "$disk"/*.whl
[[ ! ${WHEEL:-} ]] || cp "$WHEEL" "$disk"
mkdir "$disk/source"
tar -C "$source" -c --exclude='./.*' --exclude=./build --exclude=__pycache__ . | tar -C "$disk/source" -x
cp "$model" "$disk/yunet.onnx"
mke2fs -q -F -t ext4 -d "$disk" "$cache/disk.img" 2G >/dev/null

timeout 2h qemu-system-x86_64 -accel "${ACCEL:-tcg}" -cpu Westmere -smp 2 -m 2G \
    -nic none -display none -no-reboot -snapshot \
    -kernel "$cache/vmlinuz" -initrd "$cache/initrd.img" -append 'root=/dev/vda rw console=ttyS0 panic=-1' \
    -drive "file=$cache/root.img,if=virtio,format=raw" -drive "file=$cache/disk.img,if=virtio,format=raw" \
    -serial "file:$cache/console.log" -serial stdio </dev/null | tee "$cache/checks.log"
grep -q '^all checks passed' "$cache/checks.log"
