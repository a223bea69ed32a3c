#!/usr/bin/env bats
# Runs the examples of the README and the manuals as typed. In an example, "$ " begins a command,
# deeper lines continue it, and any others are its output. Windows and browsers are stood in for.
load ../helpers
load producers

# The examples of a page, as a script of check commands.
examples() {
    awk -v quote="'" '
        function quoted(text) { gsub(quote, quote "\\" quote quote, text); return quote text quote }
        function flush() {
            if (command != "") print "check", quoted(command), quoted(expected)
            command = expected = ""
        }
        /^\.\\" file: / { file = $3; next }
        /^(```console|\.Bd -literal -offset indent)$/ { inside = 1; next }
        /^(```|\.Ed)$/ { flush(); inside = 0; file = ""; next }
        !inside { next }
        FILENAME !~ /md$/ { gsub(/\\&/, ""); gsub(/\\e/, "\\") }
        file != "" { print "printf \"%s\\n\"", quoted($0), ">>" file; next }
        /^\$ / { flush(); command = substr($0, 3); next }
        command ~ /[|\\]$/ { command = command "\n" $0; next }
        { expected = expected (expected == "" ? "" : "\n") $0 }' "$1"
}

check() {
    echo "\$ $1"
    piped "$1" </dev/null >actual
    [[ -z $2 ]] || same "$2" "$(<actual)"
}

# A viewer that only checks that it was given something to show.
stand_in() {
    # shellcheck disable=SC2016 # the stand-in expands these
    printf '#!/bin/bash\nif [[ $# -gt 0 && -f ${!#} ]]; then test -s "${!#}"; else (($(wc -c))); fi\n' >"stand-ins/$1"
}

furnish() {
    mkdir bin stand-ins
    for viewer in visualvm kcachegrind speedscope flamegraph.pl; do stand_in "$viewer"; done
    printf '#!/bin/sh\ncp "%s" trace.json\n' "$DATA/fxprof/v49.json" >stand-ins/lean
    chmod +x stand-ins/*
    PATH=$PWD/stand-ins:$ROOT/tests/mocks:$PATH
    build_shop prog
    cp -R "$DATA"/programs/* "$DATA/Rprof.out" .
    cp "$DATA/shop.cg" callgrind.out.1
    cp "$DATA/shop.cg" callgrind.out.2
    cp "$DATA/shop.xdebug" cachegrind.out.1
    gzip <"$DATA/fxprof/v49.json" >profile.json.gz
    gzip <"$DATA/fxprof/raw-v49.json" >raw.json.gz
}

@test "every page has examples, and they work" {
    for page in "$ROOT/README.md" "$ROOT"/man/*; do
        mkdir "$BATS_TEST_TMPDIR/${page##*/}"
        cd "$BATS_TEST_TMPDIR/${page##*/}"
        furnish
        examples "$page" >script
        grep -q '^check' script
        # shellcheck disable=SC1091 # it has just been made
        source ./script
    done
}

@test "zsh completes options and their values" {
    # shellcheck disable=SC2016 # zsh expands these
    zsh -fc 'words=(cg-report); _call_program() { "${@:2}" }; _arguments() { print -l -- "$@" }
        complete() { source "$1" }; complete "$1"' zsh "$BUILD/completions/profpipe.zsh" >specs
    grep -Fx -e '--sort=[]:value:(self inclusive calls name)' specs
    grep -Fx -e '-p[show costs in percent of the total]' specs
}
