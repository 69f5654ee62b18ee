# Changing from one installed release to another, and back. Sourced by install.sh, after common.sh.
#
# A venv cannot be moved, so each release has a folder of its own, which also holds its unit and its manual. The link
# `venv` names the one in use, and `previous` the one before. All of them use the same state folder, and none is ever
# given an older copy of it: that would lose the alerts stored since.
# shellcheck shell=bash

TRIAL_S=20 # longer than the unit's watchdog takes to notice a hang

# link NAME FOLDER: in one step, so that a power cut leaves the old link or the new one. With no folder, removes it.
link() {
    [[ $2 ]] || { rm -f "$PREFIX/$1" && return; }
    ln -sfn "$2" "$PREFIX/$1.new"
    mv -T "$PREFIX/$1.new" "$PREFIX/$1"
}

activate() {
    link venv "$1"
    ln -sfn "$PREFIX/venv/bin/$NAME" "$COMMAND"
    rm -rf "$PREFIX/docs"
    cp -r "$PREFIX/$1/docs" "$PREFIX/docs"
    install -m 644 "$PREFIX/$1/$NAME.service" "$UNIT"
    sync
    systemctl daemon-reload
}

# Whether the service starts, and is the same process a while later: systemd would restart one that crashes for ever.
comes_up() {
    local pid
    systemctl enable --quiet "$NAME" && systemctl restart "$NAME" || return
    pid=$(systemctl show --value -p MainPID "$NAME")
    say "Started; watching it for $TRIAL_S s"
    sleep $TRIAL_S
    systemctl is-active --quiet "$NAME" && [[ $(systemctl show --value -p MainPID "$NAME") == "$pid" ]]
}

# switch_to FOLDER: if that release does not come up, everything is put back as it was.
switch_to() {
    local current previous
    current=$(readlink "$PREFIX/venv" || true) previous=$(readlink "$PREFIX/previous" || true)
    if [[ $current && ! -e $PREFIX/$current/$NAME.service ]]; then # 0.1.0 kept no copy of these
        cp -r "$PREFIX/docs" "$UNIT" "$PREFIX/$current"
    fi
    trap '' HUP INT PIPE # a dropped SSH session must not stop it half way
    sync                 # a power cut must not leave the link on files that never reached the card
    link previous "$current"
    activate "$1"
    if comes_up; then return; fi
    journalctl --no-pager -o cat -n 10 -u "$NAME" >&2 || true
    [[ $current ]] || fail "the service did not start; see journalctl -u $NAME"
    say "It did not come up, so going back"
    activate "$current"
    link previous "$previous"
    comes_up || fail "neither release comes up; see journalctl -u $NAME"
    fail "that release did not come up, and $("$COMMAND" --version) is running again; see journalctl -u $NAME"
}

roll_back() {
    local checked file
    [[ -d $PREFIX/previous ]] || fail "there is no previous release to go back to"
    checked=$("$PREFIX/previous/bin/$NAME" check-config 2>&1 >/dev/null) ||
        fail "the previous release refuses the config; mend it and run this again. Nothing has been changed."$'\n'"$checked"
    for file in "$DROP_INS"/*.y{a,}ml; do
        [[ ! -e $file || $checked == *"$file"* ]] ||
            fail "the previous release would not read $file; move its settings to $CONFIG. Nothing has been changed."
    done
    switch_to "$(readlink "$PREFIX/previous")"
}

remove_unused_releases() {
    local folder
    for folder in "$PREFIX"/release-*; do
        [[ $folder -ef $PREFIX/venv || $folder -ef $PREFIX/previous ]] || rm -rf "$folder"
    done
}
