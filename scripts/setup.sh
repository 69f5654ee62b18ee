# Sets a clone up for the scripts beside this one, which source it.
# shellcheck shell=bash

ROOT=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
VENV=$ROOT/.venv

# need_packages NAME...: installs those of Debian's packages that are missing. Elsewhere, install their likes yourself.
need_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get -qq update >&2 || echo "Trying with the old package lists" >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qqy install --no-install-recommends "${missing[@]}" >&2
}

# need_project EXTRAS: installs the clone into .venv, again whenever the kernels or the dependencies have changed.
need_project() {
    local stamp=$VENV/installed-$1 sources
    sources=$(cat "$ROOT"/{pyproject.toml,setup.py} "$ROOT"/edge_tracker/{kernels/*,mesh/model}.py | cksum)
    if [[ $(cat "$stamp" 2>/dev/null) != "$sources" ]] || ! compgen -G "$ROOT/edge_tracker/kernels/*.so" >/dev/null; then
        need_packages build-essential python3-dev python3-venv
        echo "Installing into $VENV and compiling the tracker" >&2
        [[ -x $VENV/bin/pip ]] || python3 -m venv "$VENV"
        "$VENV/bin/pip" install --quiet --disable-pip-version-check --editable "${ROOT}[$1]" >&2
        echo "$sources" >"$stamp"
    fi
    PATH=$VENV/bin:$PATH
}
