# An arm64 Debian tree, and its Python under qemu. Sourced by build-wheel.sh and by the ARM check.
# shellcheck shell=bash disable=SC2034

SOURCE=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
SUITE=${SUITE:-bookworm}
CACHE=$(realpath -m "${CACHE:-$HOME/.cache/edge-tracker}")/arm64-$SUITE
ROOT=$CACHE/root

if [[ ! -d $ROOT ]]; then
    rm -rf "$ROOT.part"
    mkdir -p "$CACHE"
    mmdebstrap --variant=extract --arch=arm64 --include=python3,libpython3-dev,libstdc++6,python3-numpy \
        "$SUITE" "$ROOT.part" "${MIRROR:-http://deb.debian.org/debian}"
    [[ -e $ROOT.part/lib ]] || ln -s usr/lib "$ROOT.part/lib"
    mv "$ROOT.part" "$ROOT"
fi
ARM_PYTHON=$(realpath "$ROOT/usr/bin/python3")

# Options for qemu itself go in the array QEMU_OPTIONS.
arm_python() {
    local libraries=$ROOT/usr/lib/aarch64-linux-gnu
    qemu-aarch64 -cpu cortex-a53 -L "$ROOT" -E LD_LIBRARY_PATH="$libraries/blas:$libraries/lapack" \
        "${QEMU_OPTIONS[@]}" "$ARM_PYTHON" -s "$@"
}

# arm_install FOLDER REQUIREMENT...: with Debian's pip, which reads a requirement's conditions as for its own Python.
arm_install() {
    /usr/bin/python3 -m pip install --quiet --upgrade --no-compile --no-warn-conflicts --only-binary=:all: \
        --python-version "${ARM_PYTHON##*python}" --platform linux_aarch64 --platform manylinux2014_aarch64 \
        --platform manylinux_2_28_aarch64 --target "$@"
}
