#!/usr/bin/env bats
# The recipes of profpipe(7) that answer a question, and the README's table, as typed, on programs
# whose answer is known.
load ../helpers
load jobs
load pages
load producers

@test "R: the first row is the line that grows a data frame" {
    do_job r grow.R
    cat answer
    first_row <answer | grep -E ' grow.R:12 +ledger$'
    # Hiding the runtime takes the cost of no line away.
    by_line='[.functions | group_by(.line)[] | [.[0].line, (map(.self) | add)]]'
    same "$(collapsed-report -lj R.out | jq -c "$by_line")" \
        "$(collapsed-filter -X r R.out | collapsed-report -lj | jq -c "$by_line")"
}

@test "Nim: the first row is the line that searches, and without debug information a note has the flag" {
    do_job nim orders.nim
    first_row <answer | grep -E ' orders.nim:9 +customers \[orders\]$'
    nim c -d:release --hints:off orders.nim
    warns 2003 'compile it with --debugger:native' cg-record --lines -o profile ./orders
}

@test "C++: so it is among templates that are inlined, and callgrind_annotate shows their cost there" {
    do_job c++ orders.cc
    first_row <answer | grep -E ' orders.cc:12 +distinct<'
    cg-record --lines -o profile ./orders
    callgrind_annotate profile | grep -F -A 1 'std::find(' | grep -E '\(9[0-9.]+%\) +=> .*stl_algo.h:find<'
}

@test "Rust: so it is, and the lines of the standard library do not pass for the program's" {
    do_job rust orders.rs
    first_row <answer | grep -F ' orders.rs:6 '
    rustc -O orders.rs
    warns 2003 "in Cargo's profile" cg-record --lines -o profile ./orders
}

@test "PHP: the first row is the line of the slow built-in function, or of the slow call" {
    do_job php orders.php
    first_row <answer | grep -E ' orders.php:7 +customers$'
    do_job php-calls twice.php
    first_row <answer | grep -F twice.php:12
}

@test "C: Callgrind's and Cachegrind's lines have the costs that their own tools show" {
    build_shop prog
    for tool in callgrind:callgrind_annotate cachegrind:cg_annotate; do
        valgrind -q --tool="${tool%:*}" "--${tool%:*}-out-file=out" ./prog
        "${tool#*:}" --show=Ir --context=1000 out | tr -d , |
            awk '/annotated source.*shop\.c/ { on = 1 } on && /^-+$/ && ++rules > 1 { exit }
                on && $1 ~ /^[1-9][0-9]*$/ && !/ => / { print $1 }' >expected
        (($(wc -l <expected) > 20))
        same "$(<expected)" "$(collapsed-report -q --lines --json --top 0 out | jq '[.functions[] |
            select(.self > 0 and (.file | endswith("shop.c")))] | group_by(.line)[] | map(.self) | add')"
    done
}

@test "Lean: the first row is the function that copies an array" {
    needs_lean
    do_job copies Stock.lean
    first_row <answer | grep -E ' Stock\.restock$'
}

@test "Lean: the slow tactic is in the first rows of a tree that fits a screen" {
    needs_lean
    # The recipe's own filter also leaves its stacks, so that one recording serves twice.
    mkdir bin
    printf '#!/bin/bash\n%q "$@" | tee stacks\n' "$(command -v collapsed-filter)" >bin/collapsed-filter
    chmod +x bin/collapsed-filter
    COLUMNS=80 PATH=$PWD/bin:$PATH do_job lean Tactics.lean
    COLUMNS=80 collapsed-report --tree stacks >whole
    cat answer whole
    head -n 7 answer | grep -E '^ ?9[0-9]\.[0-9]% .*Omega\.evalOmega$'
    grep -E 'evalOmega$' whole
    for tree in answer whole; do
        (($(wc -l <$tree) <= 23 && $(LC_ALL=C.UTF-8 wc -L <$tree) <= 80))
        run -1 grep -E 'apply/|boxed|malloc' $tree
    done
}

@test "C: the first row is the line that leaks, and not the one that allocates most" {
    do_job leak memory/leak.c
    first_row <answer | grep -E '^ *432 B .* leak.c:16 +accept$'
}

@test "Nim: the first row is the line that makes the peak" {
    do_job peak memory/report.nim
    first_row <answer | grep -E ' report.nim:13 +render '
}

@test "Lean: the first row is the function that allocates" {
    needs_lean
    do_job allocs memory/Labels.lean
    first_row <answer | grep -E '^ *50000 .* labels$'
}

@test "R: the first row is the line that allocates, and not the one that takes the time" {
    do_job r-memory memory/copy.R
    first_row <answer | grep -E ' copy.R:13 '
    do_job r-vectors memory/copy.R
    first_row <answer | grep -E ' ledger$'
}

@test "heaptrack: the first row is the function that leaks" {
    cc -g -o prog "$DATA/programs/memory/leak.c"
    do_job heaptrack memory/leak.c
    first_row <answer | grep -E '^ *432 B .* accept \(leak.c\)$'
}

@test "C: the first row is the line that misses the cache" {
    do_job cache memory/columns.c
    first_row <answer | grep -E ' columns.c:24 +by_column$'
}

@test "a gate on allocations passes the same program, and fails one that allocates twice in a loop" {
    cc -o prog "$DATA/programs/memory/leak.c"
    do_job save-allocs memory/leak.c
    do_job gate-allocs memory/leak.c
    sed 's/malloc(65536)/realloc(malloc(100), 65536)/' leak.c >worse.c
    cc -o prog worse.c
    run -3 do_job gate-allocs memory/leak.c
    grep 'verdict: fail.* buffer' answer
}

# readme_line ROW: the command in the row of the README's table that begins so.
readme_line() {
    # shellcheck disable=SC2016 # the backticks are the README's
    grep -F "| $1" "$ROOT/README.md" | sed -n '1{s/.* | `\(.*\)` |$/\1/; s/\\|/|/g; p}' | grep .
}

# wants HAVE HOT_FUNCTION [HOT_LINE]: tries each row of "I want" after one of "I have".
wants() {
    piped "$(readme_line "$1")" >profile
    piped "cat profile | $(readme_line 'the hot functions')" | first_row | grep -F "$2"
    [[ -z ${3:-} ]] || piped "cat profile | $(readme_line 'the hot lines')" | first_row | grep -E "$3"
    piped "cat profile | $(readme_line 'a flame graph')"
    frame_titles <x.svg | grep -F "$2"
    piped "cat profile | $(readme_line VisualVM)"
    nps2collapsed x.nps | grep -F "$2"
    piped "cat profile | $(readme_line 'the Firefox Profiler')"
    fxprof2collapsed x.json | grep -F "$2"
    piped "cat profile | $(readme_line 'text for grep')"
    grep -F "$2" x.folded
    piped "cat profile | $(readme_line 'a baseline')"
    piped "cat profile | $(readme_line 'a CI gate')"
    run -3 piped "collapsed-filter profile profile | $(readme_line 'a CI gate')"
}

@test "the README's table leads from each profiler to each answer" {
    build_shop prog
    wants 'Lean, Nim, C' tax
    wants 'C, C++, Rust' tax 'shop.c:1[01] '
    nim c -d:release --hints:off --nimcache:cache -o:prog "$DATA/programs/slow.nim"
    wants 'Lean, Nim' '%%% [slow]'
    # Only operators that R compiles to bytecode: %% would be a frame, with about half of the samples.
    rows 'tax <- function(sum = 0) {' 'for (i in 1:5e7) sum <- sum + i / 7' '}' 'tax()' >tax.R
    Rscript -e 'Rprof(line.profiling=TRUE); source("tax.R", keep.source=TRUE); Rprof(NULL)'
    wants R, tax 'tax.R:2 '
    xdebug cachegrind.out.1 "$DATA/programs/twice.php"
    wants PHP total 'twice.php:3 '
    go run "$DATA/programs/shop.go" >cpu.pprof
    wants Go main.tax 'shop.go:1[4-6] '
    cc -g -o prog "$DATA/programs/memory/leak.c"
    piped "$(readme_line "a native program's memory") | collapsed-report --event allocated" | first_row | grep -F buffer
    valgrind -q --tool=dhat --dhat-out-file=dhat.out.1 ./prog
    wants 'the same from Valgrind' buffer 'leak.c:8 '
    javac -d . "$DATA/programs/Shop.java"
    java -XX:StartFlightRecording=filename=app.jfr shop.Shop 2000
    wants Java, shop.Shop.count ':1[3-6] +shop.Shop.count'
    collapsed2nps "$DATA/shop.folded" >snapshot.nps
    wants 'a JVM snapshot' tax
}

@test "so it does from perf" {
    needs_perf
    build_long_shop prog
    perf record -q -e cpu-clock -F 200 -g ./prog
    wants 'the same at full speed' tax 'long.c:1[01] '
}

@test "and from Node" {
    node --cpu-prof "$DATA/programs/sampled/orders.js"
    wants JavaScript customers 'orders.js:7 '
}

@test "and from py-spy" {
    needs_py_spy
    py-spy record -f speedscope -o spy.json -- python3 "$DATA/programs/sampled/orders.py"
    wants Python customers 'orders.py:8 '
}

@test "and from Lean" {
    needs_lean
    build_lean prog
    wants Lean Shop.
}
