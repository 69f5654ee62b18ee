#!/bin/bash
# Usage: sudo deploy/install.sh [--wheel FILE] [--model FILE_OR_URL] [--mosquitto]
#        sudo deploy/install.sh --rollback
#
# Installs edge-tracker as a service, or upgrades it. The config and the stored alerts are kept. The running release
# is left alone until the new one has been checked, and is brought back if the new one does not come up.
#
#   --wheel FILE          install this wheel instead of compiling one; other wheels beside it are used too
#   --model FILE_OR_URL   take the YuNet face detector from here instead of its makers' repository
#   --mosquitto           install a broker on loopback, and point a new config at it
#   --rollback            go back to the release before the last upgrade
set -euo pipefail
umask 022

SOURCE=$(dirname "$(dirname "$(realpath "$0")")")
# shellcheck source=deploy/common.sh
. "$SOURCE/deploy/common.sh"
# shellcheck source=deploy/releases.sh
. "$SOURCE/deploy/releases.sh"

wheel='' model='' mosquitto='' rollback=''

read_options() {
    while (($#)); do
        case $1 in
        --wheel | --model)
            (($# > 1)) || fail "$1 needs a value" 2
            [[ -f $2 || $1$2 == --modelhttp*://* ]] || fail "$2: no such file" 2
            if [[ $1 == --wheel ]]; then wheel=$(realpath "$2"); else model=$2; fi
            shift
            ;;
        --mosquitto) mosquitto=yes ;;
        --rollback) rollback=yes ;;
        -h | --help) usage && exit ;;
        *) fail "unknown option $1; try --help" 2 ;;
        esac
        shift
    done
    [[ ! $rollback || ! $wheel$model$mosquitto ]] || fail "--rollback takes no other option" 2
}

check_machine() {
    require_root
    [[ -d /run/systemd/system ]] || fail "this machine does not run systemd"
    [[ $(getconf LONG_BIT) == 64 ]] || fail "this needs a 64-bit system, such as Raspberry Pi OS (64-bit)"
    $PYTHON -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "this needs Python 3.11 or later, as in Bookworm and Trixie"
}

install_packages() {
    local package missing=() wanted=(python3-venv python3-numpy python3-systemd)
    [[ $wheel ]] || wanted+=(build-essential python3-dev)
    [[ ! $mosquitto ]] || wanted+=(mosquitto mosquitto-clients)
    # Raspberry Pi OS has these in an archive of its own.
    if [[ -e /etc/rpi-issue ]]; then wanted+=(python3-picamera2 python3-gpiozero python3-lgpio); fi
    for package in "${wanted[@]}"; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    if [[ -e /etc/rpi-issue ]] && picamera2_is_too_old; then missing+=(python3-picamera2); fi
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}"
    apt-get -q update || say "Could not refresh the package lists; trying with the old ones"
    DEBIAN_FRONTEND=noninteractive apt-get -qy -o DPkg::Lock::Timeout=300 install --no-install-recommends "${missing[@]}"
}

build_wheel() {
    say "Compiling the tracker; a small board is better served by --wheel"
    mkdir "$TMPDIR/source" # a copy, so that root leaves nothing in the checkout
    tar -C "$SOURCE" -c --exclude='*.so' --exclude=__pycache__ edge_tracker LICENSE README.md pyproject.toml setup.py |
        tar -C "$TMPDIR/source" -x
    "$release/bin/pip" wheel -q --no-deps --wheel-dir "$release" "$TMPDIR/source"
    wheel=$(echo "$release"/*.whl)
}

prepare_release() {
    $PYTHON -m venv --system-site-packages "$release"
    chmod 755 "$release"
    [[ $wheel ]] || build_wheel
    say "Installing ${wheel##*/}"
    # A newer numpy would break apt's picamera2.
    "$release/bin/pip" install -q --prefer-binary --no-warn-conflicts --find-links "${wheel%/*}" "${wheel}[plot]" \
        "numpy==$($PYTHON -Ic 'import numpy; print(numpy.__version__)')"
    "$release/bin/python" -Ic 'import edge_tracker.service.daemon, edge_tracker.cameras.encoded' || fail "the new version does not load"
    "$release/bin/$NAME" check-config >/dev/null || fail "mend the config and run this again; nothing has been changed"
    cp -r "$SOURCE/docs" "$SOURCE/systemd/$NAME.service" "$release"
}

add_user() {
    local group
    id $NAME &>/dev/null || useradd --system --user-group --home-dir $STATE --shell /usr/sbin/nologin $NAME
    for group in video gpio; do
        if getent group $group >/dev/null; then usermod --append --groups $group $NAME; fi
    done
    # The group may read the config, and use `watch`, `snapshot` and `acknowledge`.
    [[ ${SUDO_USER:-root} == root ]] || usermod --append --groups $NAME "$SUDO_USER"
}

add_model() {
    mkdir -p $MODELS
    if [[ ! $model ]] && compgen -G "$MODELS/*.onnx" >/dev/null; then return; fi
    say "Installing the YuNet face detector"
    "$release/bin/$NAME" models install ${model:+--from "$model"} ||
        say "YuNet was not installed. Without it, OpenCV's built-in cascades find the face, more slowly and less often." \
            "To try again: sudo $NAME models install && sudo systemctl restart $NAME"
}

# systemd lets the unit use only classes of device that exist when it starts, and a camera may come later.
add_video_module() {
    install -D -m 644 <(echo videodev) $MODULES
    modprobe videodev || true
}

clean_up() {
    rm -rf "$TMPDIR"
    remove_unused_releases
}

read_options "$@"
check_machine
mkdir -p $PREFIX
exec 9<$PREFIX
flock -n 9 || fail "another installer is running"
if [[ $rollback ]]; then
    roll_back
    say "$($COMMAND --version) is running. --rollback again returns to the release that it replaced."
    exit
fi
install_packages
if picamera2_is_too_old; then fail "picamera2 is older than $OLDEST_PICAMERA2: run sudo apt full-upgrade"; fi
release=$(mktemp -d $PREFIX/release-XXXXXX)
TMPDIR=$(mktemp -d -p /var/tmp) # /tmp is in memory on Trixie
export TMPDIR PIP_DISABLE_PIP_VERSION_CHECK=1
trap clean_up EXIT
prepare_release
add_user
add_config "$SOURCE/configs/default.yaml" "$mosquitto"
add_model
add_video_module
switch_to "${release##*/}"
say "$($COMMAND --version) is running. The config is $CONFIG. Next: sudo $NAME doctor"
