# shellcheck shell=bash
# Installs the pinned TypeScript and its language server, and puts them and make-project on PATH.
# Source it while HOME is still the user's own, where npm keeps its settings.

TYPESCRIPT=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
(cd "$TYPESCRIPT" && npm ci --ignore-scripts --silent)
export PATH=$TYPESCRIPT:$TYPESCRIPT/node_modules/.bin:$PATH
