#!/usr/bin/env bats
# Runs the examples of the README and the manuals as typed. Windows and browsers are stood in for.
# Each program has one known slow function or line, and every profile that an example leaves must
# show it.
load ../helpers
load pages
load producers

# The function with the most self cost, of the stacks on stdin.
hottest_leaf() {
    self_costs | awk '$NF > most { most = $NF; sub(/ [0-9]+$/, ""); name = $0 } END { print name }'
}

# The same for the frames of a flame graph: each has its width, less that of those beneath it.
widest_self() {
    tr '\n' ' ' | sed 's/<g class="[^"]*"><title>/\n/g' |
        sed -n 's/^\([^<]*\) ([^(<]*%)[^<]*<.title><rect x="[^"]*" y="\([0-9]*\)" width="\([^"]*\)".*/\2 \3 \1/p' |
        awk '{ y = $1; width = $2; sub(/^[^ ]* [^ ]* /, ""); at[y] = $0; self[$0] += width; self[at[y - 18]] -= width }
            END { for (name in self) if (self[name] > most) { most = self[name]; widest = name }; print widest }'
}

# What a profile has at the top, or nothing for a file that is none, or is of no program of ours.
hottest() {
    case $1 in
    query.json | answer.json | sort.folded) ;;
    *.json | *.json.gz) fxprof2collapsed -q "$1" | hottest_leaf ;;
    *.nps) nps2collapsed "$1" | hottest_leaf ;;
    *.pb.gz) go tool pprof -top -lines "$1" | awk '/flat%/ { getline; $1 = $2 = $3 = $4 = $5 = ""; sub(/^ +/, ""); print }' ;;
    *.svg) widest_self <"$1" ;;
    *.folded) hottest_leaf <"$1" ;;
    tree.*) prof2collapsed "$1" | hottest_leaf ;;
    *.cg | *.webgrind | callgrind.out.*) cg-report -q --json --top 1 "$1" | jq -r '.functions[0].name' ;;
    esac
}

# check COMMAND OUTPUT: adds a line to ./found for each profile that the command leaves.
check() {
    echo "\$ $1"
    find . -type f -exec touch -d @0 {} +
    piped "$1" </dev/null >actual
    [[ -z $2 ]] || same "$2" "$(<actual)"
    for file in *; do
        [[ -f $file && $(stat -c %Y "$file") != 0 ]] || continue
        hottest "$file" | sed "s/^/$file: /" >>found
    done
}

# A viewer that only passes on what it was given to show.
stand_in() {
    # shellcheck disable=SC2016 # the stand-in expands these
    printf '#!/bin/bash\nif [[ $# -gt 0 && -f ${!#} ]]; then test -s "${!#}" && cat "${!#}"; else grep ""; fi\n' >"stand-ins/$1"
}

# furnish PAGE
furnish() {
    mkdir bin stand-ins
    for viewer in visualvm kcachegrind speedscope; do stand_in "$viewer"; done
    chmod +x stand-ins/*
    PATH=$PWD/stand-ins:$PATH
    if [[ $1 == perf2collapsed.1 ]]; then
        build_long_shop prog
    elif [[ $1 == profpipe-formats.7 ]]; then
        "${CC:-cc}" -gdwarf-4 -o prog "$DATA/programs/memory/leak.c"
    else
        PATH=$ROOT/tests/mocks:$PATH
        build_shop prog
    fi
    printf '#!/bin/sh\n./prog && exec sleep 60\n' >server
    chmod +x server
    cp -R "$DATA"/programs/* "$DATA/Rprof.out" "$DATA/shop.perf" .
    ln -s "$ROOT/tests" tests
    cp "$DATA/shop.cg" callgrind.out.1
    cp "$DATA/shop.cg" callgrind.out.2
    cp "$DATA/shop.xdebug" cachegrind.out.1
    cp "$DATA/shop.perf" any-profile
    cp "$DATA/programs/Tactics.lean" A.lean
    gzip <"$DATA/fxprof/v49.json" >profile.json.gz
    gzip <"$DATA/fxprof/raw-v49.json" >raw.json.gz
}

# finds PAGE PATTERN ...: one for each line of ./found.
finds() {
    mkdir "$BATS_TEST_TMPDIR/$1"
    cd "$BATS_TEST_TMPDIR/$1" || return
    furnish "$1"
    if [[ $1 == README.md ]]; then examples "$ROOT/$1"; else examples "$ROOT/man/$1"; fi >script
    grep -q '^check' script
    touch found
    # shellcheck disable=SC1091 # it has just been made
    source ./script
    mapfile -t lines <found
    same $(($# - 1)) ${#lines[@]}
    for line in "${lines[@]}"; do
        shift
        # shellcheck disable=SC2053 # it is a pattern
        [[ $line == $1 ]] || same "$1" "$line"
    done
}

@test "every page's examples are run here" {
    same "$(basename -a README.md "$ROOT"/man/*.[157] | sort)" "$(sed -n 's/^    finds \([^ ]*\).*/\1/p' "$BATS_TEST_FILENAME" | sort)"
}

@test "the README's examples work, and its first pipe prints what it shows" {
    finds README.md 'x.nps: tax' 'x.nps: tax'
}

@test "the examples work, and find what is slow" {
    finds profpipe.7 'x.svg: tax' 'x.nps: tax' 'x.json: tax' 'x.folded: tax' \
        'slow.cg: percentpercentpercent_*' 'callgrind.out.slow: %%% ?slow?' 'estimate.svg: tax' 'prog.nps: tax' \
        'tree.*1: fib' 'tree.*2: fib' 'all.nps: fib'
    finds profpipe-formats.7 'leaked.svg: accept*' 'peak.svg: buffer*'
    finds profpipe-baseline.5
    finds profpipe-collapsed.5
    finds profpipe-tree.5
    finds cg-record.1 'x.nps: tax' 'peak.svg: ?*' 'callgrind.out.both: tax' 'region.svg: query' 'server.cg: tax' 'x.svg: tax'
    finds cg-report.1
    finds cg2collapsed.1 'x.folded: tax' 'x.folded: tax' 'x.folded: tax'
    finds cg2webgrind.1 'x.webgrind: credit'
    finds collapsed-diff.1
    finds collapsed-filter.1
    finds collapsed-report.1
    finds collapsed2fxprof.1 'profile.json: tax'
    finds collapsed2nps.1 'x.nps: credit'
    finds collapsed2pprof.1 'profile.pb.gz: sum'
    finds collapsed2svg.1 'prog.svg: tax' 'change.svg: tax' 'change.svg: tax'
    finds fxprof-demangle.1 'readable.json.gz: Shop.total ?boxed?'
    finds fxprof-symbolicate.1 'readable.json: Shop.total'
    finds nim-demangle.1 'callgrind.out.readable: fib'
    finds nimprof2collapsed.1 'slow.folded: %%%'
    finds nps2collapsed.1 'snapshot.nps: Shop.total'
    finds pprof2collapsed.1 'cpu.folded: main.tax (*shop.go:1[4-6])' 'heap.folded: main.crate'
    finds prof2collapsed.1
    finds rprof2collapsed.1 'memory.pb.gz: gc'
}

@test "the examples that run perf work, and find what is slow" {
    needs_perf
    finds perf2collapsed.1 'prog.folded: tax' 'prog.svg: tax'
}

@test "the examples that run Lean work, and find what is slow" {
    needs_lean
    finds fxprof2collapsed.1 'trace.json: Kernel: *?slow*' 'x.nps: Kernel: *?slow*'
    finds lean-demangle.1 'tally.cg: l_*Shop_tax*' 'tally.folded: *Shop.tax*'
    finds lean-profile.1 'profile.json.gz: Shop.total' 'check.json.gz: Shop.total'
}

@test "zsh completes options and their values" {
    # shellcheck disable=SC2016 # zsh expands these
    zsh -fc 'words=(cg-report); _call_program() { "${@:2}" }; _arguments() { print -l -- "$@" }
        complete() { source "$1" }; complete "$1"' zsh "$BUILD/completions/profpipe.zsh" >specs
    grep -Fx -e '--sort=[]:value:(self inclusive calls name)' specs
    grep -Fx -e '-p[show only percentages, with two decimals]' specs
}
