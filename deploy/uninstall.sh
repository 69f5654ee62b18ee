#!/bin/bash
# Usage: sudo deploy/uninstall.sh [--purge]
#
# Removes the service. Packages that came from apt stay, Mosquitto among them.
#
#   --purge   also remove the config, the history, any alerts that were never delivered, and the service's user
set -euo pipefail

# shellcheck source=deploy/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

case $* in
'' | --purge) ;;
-h | --help) usage && exit ;;
*) fail "unknown option $*; try --help" 2 ;;
esac
require_root

[[ ! -e $UNIT ]] || systemctl disable --quiet --now $NAME
rm -rf $UNIT $MODULES $COMMAND $MODELS $PREFIX
systemctl daemon-reload

if [[ $* != --purge ]]; then
    say "Removed. $CONFIG and $STATE are kept; --purge removes them too."
    exit
fi
rm -rf "${CONFIG%/*}" $STATE $UNIT.d
if id $NAME &>/dev/null; then userdel $NAME; fi
if getent group $NAME >/dev/null; then groupdel $NAME; fi
say "Removed, with the config, the history and the outbox."
