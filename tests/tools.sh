# shellcheck shell=bash
# Finds the programs that tests and linters need. Source it from the checkout's root.

TOOLS=$PWD/.tools

# need PROGRAM [PACKAGE]: succeeds once PROGRAM is on PATH. If it is not there, and PACKAGE is
# given, that is installed from conda-forge into .tools/, each package in a folder of its own.
need() {
    local program=$1 package=${2:-} installer
    command -v "$program" >/dev/null && return
    [ -n "$package" ] || return 1
    if [ ! -x "$TOOLS/$package/bin/$program" ]; then
        installer=$(command -v micromamba || command -v conda) || return 1
        echo "installing $package from conda-forge into .tools/"
        "$installer" create --yes --quiet --prefix "$TOOLS/$package" --override-channels --channel conda-forge "$package" >/dev/null || return 1
    fi
    PATH=$PATH:$TOOLS/$package/bin
}
