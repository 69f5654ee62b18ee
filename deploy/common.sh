# Where the service lives. Sourced by install.sh and uninstall.sh.
# shellcheck shell=bash disable=SC2034

NAME=edge-tracker
PREFIX=/opt/$NAME
COMMAND=/usr/local/bin/$NAME
MODELS=/usr/local/share/$NAME
CONFIG=/etc/$NAME/config.yaml
STATE=/var/lib/$NAME
UNIT=/etc/systemd/system/$NAME.service
MODULES=/etc/modules-load.d/$NAME.conf

say() { printf '==> %s\n' "$*" >&2; }

fail() {
    printf '%s: %s\n' "${0##*/}" "$1" >&2
    exit "${2:-1}"
}

# The comment at the top of the running script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

require_root() { [[ $EUID == 0 ]] || fail "run this with sudo"; }
