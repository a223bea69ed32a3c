#!/usr/bin/env bats
# The recipes of profpipe(7) that answer a question, and the README's tables, as typed, on programs
# whose answer is known.
load ../helpers
load jobs
load pages
load producers

@test "every recipe that is marked as a job is run by some test" {
    sed -n 's/^\.\\" job: //p' "$ROOT/man/profpipe.7" | sort >marked
    grep -ohE '(do_job|recipe) (profpipe.7 )?[a-z+-]+|profpipe.7" [a-z]+' "$BATS_TEST_DIRNAME"/*.bats |
        sed 's/.* //' | sort -u >used
    [[ -s marked ]]
    same '' "$(comm -23 marked used)"
}

@test "C: the hot function, its callers, its line and its source" {
    build_shop prog
    do_job functions shop.c
    first_row <answer | grep -E ' tax$'
    do_job callers shop.c
    same 'buy sell restock counter' "$(sed '1,/ caller$/d; s/.* //' answer | xargs)"
    do_job lines shop.c
    first_row <answer | grep -E ' shop.c:1[01] +tax$'
    do_job source shop.c
    grep -m 1 -E '[0-9] +> ' answer | grep -E 'i < rounds|sink \+= i'
}

@test "C: the first row is the function that a change has made slower" {
    build_shop prog
    do_job before shop.c
    sed 's/fib(20)/fib(22)/' shop.c >worse.c
    "${CC:-cc}" -gdwarf-4 -pthread -o prog worse.c
    do_job after shop.c
    sed -n '/ function$/{n; p; q}' answer | grep -E '\+16[0-9.]+% +fib$'
    frame_titles <diff.svg | grep -E '^fib .*\+'
}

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
    head -n 7 answer | grep -E '^[ 0-9,]* ?(9[0-9]\.[0-9]|>99\.9)% .*Omega\.evalOmega$'
    grep -E 'evalOmega$' whole
    for tree in answer whole; do
        (($(wc -l <$tree) <= 23 && $(LC_ALL=C.UTF-8 wc -L <$tree) <= 80))
        run -1 grep -E 'apply/|boxed|malloc' $tree
    done
    collapsed2svg stacks | frame_titles >titles
    grep -F Lean.Elab.Tactic.Omega.evalOmega titles
    run -1 grep -E 'apply/|lean_dec_ref' titles
}

@test "C: the first row is the line that leaks, and not the one that allocates most" {
    do_job leak memory/leak.c
    first_row <answer | grep -E '^ *432 B .* leak.c:16 +accept$'
}

@test "C: the first row is the function that allocates most" {
    cc -o prog "$DATA/programs/memory/leak.c"
    do_job allocated memory/leak.c
    first_row <answer | grep -E ' buffer$'
}

@test "Nim: the first row is the line that makes the peak" {
    do_job peak memory/report.nim
    first_row <answer | grep -E ' report.nim:13 +render '
}

@test "Lean: the first row is the function that allocates" {
    needs_lean
    do_job allocs memory/Labels.lean
    first_row <answer | grep -E '^ *50,000 .* labels$'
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

# readme_rows HEADING: the rows of the table under this heading of the README.
readme_rows() {
    sed -n "/^## $1\$/,/^## /p" "$ROOT/README.md" | sed -n '/^|---/,/^$/p' | grep '^| '
}

# readme_line ROW [COLUMN]: the code in a column, by default the second, of the one row of the README's
# two tables that begins so.
readme_line() {
    { readme_rows 'Record a profile' && readme_rows 'Ask a question'; } |
        awk -F '`? [|] `?|` [|]$' -v row="| $1" -v column="${2:-2}" \
            'index($0, row) == 1 { print $column; rows++ } END { exit rows != 1 }'
}

# records ROW: runs a row of the first table, and sets PROFILE to the file that the row names.
records() {
    command=$(readme_line "$1")
    piped "$command"
    PROFILE=$(readme_line "$1" 3)
}

# asks ROW: runs a row of the second table on $PROFILE. NAME is $NAME, and OLD is a file.
asks() {
    command=$(readme_line "$1") || return
    command=${command/NAME/\"\$NAME\"}
    piped "${command/PROFILE/$PROFILE}"
}

# wants HOT_FUNCTION [HOT_LINE]: asks $PROFILE each question that is not about memory.
wants() {
    asks 'The hot functions' | first_row | grep -F "$1"
    NAME=$1 asks 'The callers' >answer
    first_row <answer | grep -F "$1"
    grep -E ' calle[re]s?$' answer
    if [[ -n ${2:-} ]]; then
        asks 'The hot lines' | first_row | grep -E "$2"
        asks 'The source' | grep -E '[0-9] +> '
    fi
    asks 'A flame graph'
    frame_titles <x.svg | grep -F "$1"
    asks 'The profile in VisualVM'
    nps2collapsed x.nps | grep -F "$1"
    asks 'The profile in the Firefox Profiler'
    fxprof2collapsed x.json | grep -F "$1"
    asks 'The stacks as text'
    grep -F "$1" x.folded
    asks 'A CI gate, step 1'
    asks 'A CI gate, step 2'
    piped "collapsed-filter $PROFILE >OLD; collapsed-filter OLD OLD >twice"
    PROFILE=twice asks 'What has changed' | grep -F "$1" | grep -F '+100'
    PROFILE=twice run -3 asks 'A CI gate, step 2'
}

@test "every row of the README's two tables is tested here" {
    tested=$(grep -oE "(records|asks) '[^']+'" "$BATS_TEST_FILENAME" | cut -d "'" -f 2 | sed 's/^/| /')
    for heading in 'Record a profile' 'Ask a question'; do
        readme_rows "$heading" >table
        run -1 grep -vF "$tested" table
    done
}

@test "the README's tables lead from cg-record to each answer" {
    build_shop prog
    records 'Lean, Nim, C'
    wants tax
    records 'Native code with debug'
    wants tax 'shop.c:1[01] '
    nim c -d:release --hints:off --nimcache:cache -o:prog "$DATA/programs/slow.nim"
    records 'Lean, Nim, C'
    wants '%%% [slow]'
}

@test "they lead to the answers about memory" {
    cc -g -o prog "$DATA/programs/memory/leak.c"
    records 'The memory of native code'
    asks 'Who allocates' | first_row | grep -E ' buffer$'
    asks 'Who holds' | first_row | grep -E ' buffer$'
    asks 'Who leaks' | first_row | grep -E ' accept$'
}

@test "they lead to each answer from the files of DHAT and VisualVM" {
    cp "$DATA/programs/memory/leak.c" .
    cc -g -o prog leak.c
    valgrind -q --tool=dhat --dhat-out-file=dhat.out ./prog
    PROFILE=dhat.out wants buffer 'leak.c:8 '
    collapsed2nps "$DATA/shop.folded" >snapshot.nps
    PROFILE=snapshot.nps wants tax
}

@test "they lead to each answer from R" {
    # Only operators that R compiles to bytecode: %% would be a frame, with about half of the samples.
    rows 'tax <- function(sum = 0) {' 'for (i in 1:5e7) sum <- sum + i / 7' '}' 'tax()' >app.R
    records 'R |'
    wants tax 'app.R:2 '
}

@test "they lead to each answer from PHP" {
    cp "$DATA/programs/twice.php" app.php
    records 'PHP'
    wants total 'app.php:3 '
}

@test "they lead to each answer from Go" {
    echo 'module shop' >go.mod
    rows 'package shop' 'import "testing"' 'var sum int' '//go:noinline' 'func tax() {' \
        'for i := 0; i < 3e8; i++ { sum += i % 7 }' '}' 'func TestTax(*testing.T) { tax() }' >shop_test.go
    records 'Go |'
    wants shop.tax 'shop_test.go:6 '
}

@test "they lead to each answer from Java" {
    mkdir shop
    sed 's/: 1000)/: 2000)/' "$DATA/programs/Shop.java" >shop/Shop.java
    javac shop/Shop.java
    jar -cfe app.jar shop.Shop shop
    records 'Java |'
    wants shop.Shop.count ':1[3-6] +shop.Shop.count'
}

@test "they lead to each answer from perf" {
    needs_perf
    build_long_shop prog
    records 'Native code at full speed'
    wants tax 'long.c:1[01] '
}

@test "they lead to each answer from Node" {
    cp "$DATA/programs/sampled/orders.js" app.js
    records 'JavaScript'
    wants customers 'app.js:7 '
}

@test "they lead to each answer from py-spy" {
    needs_py_spy
    cp "$DATA/programs/sampled/orders.py" app.py
    records 'Python'
    wants customers 'app.py:8 '
}

@test "they lead to each answer from a Lean program" {
    needs_lean
    build_lean prog
    records 'Lean, Nim, C'
    wants Shop.
}

@test "they lead to each answer from the declarations of a Lean file" {
    needs_lean
    cp "$DATA/programs/Ledger.lean" App.lean
    records 'The declarations'
    wants Kernel 'App.lean:9 '
}
