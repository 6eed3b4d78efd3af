# shellcheck shell=bash
# Finds the programs that tests and linters need. Source it from the checkout's root.

TOOLS=$PWD/.tools

# need PROGRAM [PACKAGE]: succeeds once PROGRAM is on PATH. If it is not there, and PACKAGE is
# given, that is installed from conda-forge into .tools/, each package in a folder of its own.
need() {
    local program=$1 package=${2:-}
    command -v "$program" >/dev/null && return
    [ -n "$package" ] || return 1
    [ -x "$TOOLS/$package/bin/$program" ] || install_tools "$package" "$package" || return 1
    PATH=$PATH:$TOOLS/$package/bin
}

# install_tools FOLDER PACKAGE...: installs the packages from conda-forge into .tools/FOLDER.
install_tools() {
    local folder=$1 installer
    shift
    installer=$(command -v micromamba || command -v conda) || return 1
    echo "installing $* from conda-forge into .tools/"
    "$installer" create --yes --quiet --prefix "$TOOLS/$folder" --override-channels --channel conda-forge "$@" >/dev/null
}
