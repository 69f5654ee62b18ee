#!/bin/bash
# Usage: tests/arm/run.sh YUNET_FILE CLIP...
#
# Builds the aarch64 wheel and runs it under qemu as a Cortex-A53, on Bookworm's Python and numpy. For each clip it
# compares the events with those of the `edge-tracker` on PATH, and counts instructions. WHEEL=FILE skips the build.
#
# Needs what deploy/build-wheel.sh needs, on Bookworm.
set -euo pipefail

model=$(realpath -e "${1:?name the YuNet file and some clips}")
shift
here=$(dirname "$(realpath "$0")")
# shellcheck source=deploy/arm-root.sh
. "$here/../../deploy/arm-root.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

wheel=${WHEEL:-$("$SOURCE/deploy/build-wheel.sh" "$CACHE/wheel")}
echo "$wheel"
numpy=$(arm_python -c 'import numpy; print(numpy.__version__)')
arm_install "$work/site" "$wheel" "numpy==$numpy"
rm -r "$work"/site/numpy* # Debian's own build is the one on a Pi
aarch64-linux-gnu-objdump -d "$work"/site/edge_tracker/kernels/_compiled*.so >"$work/compiled.s"
gcc -O2 -shared -fPIC -o "$work/count.so" "$here/count.c"

export PYTHONHASHSEED=0 OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1 CONFIGURATION_DIRECTORY=$work
status=0
for clip; do
    echo "== ${clip##*/}"
    replay=(replay "$clip" --set "face.model=$model")
    edge-tracker "${replay[@]}" >"$work/x86.jsonl"
    QEMU_OPTIONS=(-E "PYTHONPATH=$work/site")
    arm_python "$work/site/bin/edge-tracker" "${replay[@]}" >"$work/arm.jsonl"
    QEMU_OPTIONS+=(-plugin "$work/count.so")
    arm_python "$here/counted.py" "$clip" "$model" >"$work/counts"
    python3 "$here/report.py" "$work" || status=1
done
exit $status
