# shellcheck shell=bash disable=SC2154
# A part of `run`: moving a cluster, with the real TypeScript server beside tornado.

a_cluster_moves_with_its_tests_and_the_typescript_server_mends_the_imports() {
    cd "$SCRATCH" && make-project moving && cd moving || exit
    printf '%s\n' '[language-server.typescript-language-server.config]' \
        'disableAutomaticTypingAcquisition = true' >"$config/languages.toml"
    tornado setup helix >/dev/null
    # A mistake that only a server which has read the project can see.
    echo 'import { price } from "./price"; export const label: string = price;' >src/shop/label.ts
    launch hx src/shop/label.ts
    press Space d
    eventually the_picker_shows 'not assignable'
    leave 'severity'
    enter ':buffer-close'
    rm src/shop/label.ts

    open src/shop/taxTotal.ts
    see 'flat_prefix_cluster'
    act 'Move into a folder'
    see 'Please confirm' 'Move 5 source files and 2 tests'
    [ ! -e src/shop/tax ]
    act 'Confirm'
    see '# Moved 7 files' 'Save all files' 'Still to mend: 1 line in 1 file' 'README.md:1'
    enter ':write-all'
    eventually git grep -q 'tax/invoice' src/main.ts
    eventually tsc
    [ -e src/shop/tax/__tests__/rates.test.ts ] && [ -e src/shop/tax/total.test.ts ]
    open src/shop/tax/total.ts
    press Space D
    see 'files/change'
    lacks 'flat_prefix_cluster'
    leave 'severity'
}

# The picker shows what was there when it opened.
the_picker_shows() {
    see 'severity'
    shows "$1" && return
    leave 'severity'
    press Space d
    return 1
}

step a_cluster_moves_with_its_tests_and_the_typescript_server_mends_the_imports
