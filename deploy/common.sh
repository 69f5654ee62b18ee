# Where the service lives, what it needs, and its first config. Sourced by install.sh and uninstall.sh.
# shellcheck shell=bash disable=SC2034

NAME=edge-tracker
PREFIX=/opt/$NAME
COMMAND=/usr/local/bin/$NAME
MODELS=/usr/local/share/$NAME
CONFIG=/etc/$NAME/config.yaml
DROP_INS=/etc/$NAME/config.d
STATE=/var/lib/$NAME
UNIT=/etc/systemd/system/$NAME.service
MODULES=/etc/modules-load.d/$NAME.conf
PYTHON=/usr/bin/python3 # apt's picamera2 is built for this one
OLDEST_PICAMERA2=0.3.20 # before it, a capture cannot time out

say() { printf '==> %s\n' "$*" >&2 || true; } # the terminal may have gone

fail() {
    printf '%s: %s\n' "${0##*/}" "$1" >&2
    exit "${2:-1}"
}

# The comment at the top of the running script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

require_root() { [[ $EUID == 0 ]] || fail "run this with sudo"; }

picamera2_is_too_old() {
    local version
    version=$($PYTHON -Ic 'from importlib.metadata import version; print(version("picamera2"))' 2>/dev/null) &&
        dpkg --compare-versions "$version" lt $OLDEST_PICAMERA2
}

# add_config DEFAULTS_FILE [WITH_MOSQUITTO]
add_config() {
    [[ -e $DROP_INS ]] || install -d -m 2750 -g $NAME $DROP_INS
    if [[ -e $CONFIG ]]; then
        [[ ! $2 ]] || say "Keeping $CONFIG; the local broker is mqtt.host: localhost"
        return
    fi
    # Each value is commented out, or it would override the preset and the defaults of later releases.
    install -m 640 -g $NAME <(sed -E 's/^( *)(\w+: )/\1#\2/' "$1") $CONFIG
    [[ ! $2 ]] || sed -i '/^mqtt:/,/^[a-z]/s/^  #host:.*/  host: localhost/' $CONFIG
}
