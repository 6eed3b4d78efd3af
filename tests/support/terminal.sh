# shellcheck shell=bash
# For the suites that drive an editor in a terminal: a home folder of their own, the demo
# repository, and tmux. Nothing here sleeps for a fixed time; everything waits for a condition.

CHECKOUT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
SCRATCH=$(cd "$(mktemp -d)" && pwd -P)
PATIENCE=60
trap 'tmux -S "$SCRATCH/tmux" kill-server 2>/dev/null || true; rm -rf "$SCRATCH"' EXIT
trap 'echo "FAILED: $BASH_COMMAND" >&2' ERR

mkdir "$SCRATCH/bin" "$SCRATCH/home"
ln -s "${TORNADO:?run this through tests/run}" "$SCRATCH/bin/tornado"
ln -s "$CHECKOUT/tests/support/main-server" "$SCRATCH/bin"
unset "${!XDG_@}" "${!GIT_@}" TMUX
export PATH=$SCRATCH/bin:$PATH HOME=$SCRATCH/home LC_ALL=C.UTF-8 GIT_CONFIG_NOSYSTEM=1
git config --global user.name Tester
git config --global user.email tester@example.com

# Moves into a new demo repository.
enter_demo() {
    cd "$(mktemp -d "$SCRATCH/demo.XXX")" && "$CHECKOUT/fixtures/make-demo" shop && cd shop || exit
}

terminal() {
    tmux -u -S "$SCRATCH/tmux" -f /dev/null "$@"
}

# launch COMMAND...: in a new terminal, which replaces the last.
launch() {
    local last=${session:-}
    session=$((${session:-0} + 1))
    terminal new-session -d -s "$session" -c "$PWD" -x 240 -y 45 "$@"
    [ -z "$last" ] || terminal kill-session -t "$last"
}

screen() {
    terminal capture-pane -p
}

# press KEY...: by tmux's names.
press() {
    terminal send-keys "$@"
}

# enter TEXT: types it, then Enter.
enter() {
    terminal send-keys -l -- "$1"
    press Enter
}

# eventually COMMAND...: until it succeeds.
eventually() {
    local deadline=$((SECONDS + PATIENCE))
    until "$@" 2>/dev/null; do
        if [ $SECONDS -gt $deadline ]; then
            printf 'FAILED, still false after %d s: %s\n%s\n' $PATIENCE "$*" "$(screen)" >&2
            exit 1
        fi
        sleep 0.05
    done
}

shows() {
    grep -qE -- "$1" <<<"$(screen)"
}

lacks() {
    ! shows "$1"
}

# see PATTERN...: waits until each is on the screen.
see() {
    local pattern
    for pattern; do eventually shows "$pattern"; done
}

# step FUNCTION: runs one test.
step() {
    "$1"
    echo "ok ${1//_/ }"
}
