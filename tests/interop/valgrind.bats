#!/usr/bin/env bats
load ../helpers
load ../scenes
load producers

SHOP=$BATS_FILE_TMPDIR/shop

setup_file() {
    build_shop "$SHOP"
}

# The rows of a report of Valgrind's on stdin, as "NAME COST". Since 3.21, cg_annotate has two tables,
# of which the second has a row "> COST NAME:FILE" for each function.
report_rows() {
    local report
    report=$(cat)
    if [[ $report == *'-- Function:file summary'* ]]; then
        sed -nE '1,/^-- Function:file summary/d; s/^> *([0-9,]+) +([^:]*):.*/\2 \1/p' <<<"$report"
    else
        sed -nE "1,/file:function/d; s/ \[[^ ]*\]$//; s/'.*//; s/^ *([0-9,]+) +[^:]*:(.*)/\2 \1/p" <<<"$report"
    fi
}

# annotated TOOL EVENT FILE: self costs by name, as Valgrind's own report has them. Some packages name
# a Perl that does not exist, and perl hands a script in another language to its interpreter.
annotated() {
    perl "$(command -v "$1")" --auto=no --threshold="$([[ $1 == cg_* ]] && echo 0 || echo 100)" --show-percs=no --show="$2" --sort="$2" "$3" |
        report_rows | awk '{ gsub(/,/, "", $NF) } $NF > 0' | self_costs
}

ours() {
    cg2collapsed --no-header --strict "$@" 2>err | sed -E 's/ \[[^ ]*\] ([0-9]+)$/ \1/' | self_costs
}

# The stacks of the program's own functions, from main or the thread's start on.
own_stacks() {
    cg2collapsed -q "$1" | sed -nE 's/.*;((main|restock)(;(buy|sell|tax|fib|haggle|counter))* [0-9]+)$/\1/p' |
        tr ';' / | self_costs | tr / ';'
}

@test "self costs are callgrind_annotate's, in every mode" {
    while read -r event options; do
        echo "trying $options"
        # shellcheck disable=SC2086 # several options
        callgrind out $options "$SHOP" 2>/dev/null
        annotated callgrind_annotate "$event" out >expected
        grep '^tax ' expected
        same "$(<expected)" "$(ours --event "$event" out)"
    done <<'END'
Ir
Ir --compress-strings=no --compress-pos=no
Ir --dump-instr=yes --dump-line=no
Dr --dump-instr=yes --cache-sim=yes --branch-sim=yes
Ir --separate-callers=3 --separate-recs=5
Ir --toggle-collect=buy
END
}

@test "jumps, dumps and threads change no self cost" {
    callgrind plain "$SHOP"
    for options in '--collect-jumps=yes --dump-instr=yes' '--dump-before=sell --combine-dumps=yes' \
        '--separate-threads=yes --combine-dumps=yes' '--dump-every-bb=100000 --separate-threads=yes'; do
        rm -f out*
        # shellcheck disable=SC2086 # several options
        callgrind out $options "$SHOP"
        find . -name 'out*' -empty -delete
        same "$(ours plain | grep -E '^(tax|fib|main) ')" "$(ours out* | grep -E '^(tax|fib|main) ')"
    done
}

@test "--threads puts the helper's work in its own thread" {
    callgrind out --separate-threads=yes --combine-dumps=yes "$SHOP"
    cg2collapsed -q --threads out >stacks
    grep -E '^\[thread tid=2\];.*;restock;tax ' stacks
    grep -E '^\[thread tid=1\];.*;main;buy;tax ' stacks
}

@test "Cachegrind's self costs are cg_annotate's" {
    valgrind -q --tool=cachegrind --cache-sim=yes --cachegrind-out-file=out "$SHOP" >/dev/null 2>&1
    annotated cg_annotate Dw out >expected
    grep '^tax ' expected
    same "$(<expected)" "$(ours --event Dw out)"
}

@test "estimated stacks agree with those of a --separate-callers run" {
    callgrind plain "$SHOP"
    callgrind chains --separate-callers=200 "$SHOP"
    own_stacks chains >exact
    grep -E '^main;haggle;counter;haggle;counter;tax ' exact
    same "$(grep -v haggle exact)" "$(own_stacks plain | grep -v haggle)"
    overlap=$("$BUILD/tests/bench/accuracy" truth <(cg2collapsed -q plain) chains)
    ((${overlap%%.*} >= 99))
}

@test "inclusive costs are callgrind_annotate's" {
    callgrind out "$SHOP"
    same "$(callgrind_annotate --auto=no --inclusive=yes --threshold=100 --show-percs=no out |
        sed -nE 's/^ *([0-9,]+) .*shop.c:(main|buy|fib|haggle)( \[.*)?$/\2 \1/p' | tr -d , | sort -u)" \
        "$(cg-report --json -f '^(main|buy|fib|haggle)$' out | jq -r '.functions[] | "\(.name) \(.inclusive)"' | sort)"
}

@test "a program that closes its stdout works through descriptor 3" {
    valgrind -q --tool=callgrind --callgrind-out-file=/dev/fd/3 sort /dev/null 3>&1 >&2 | cg2collapsed -q >stacks
    (($(total <stacks) > 10000))
}

@test "a Nim program gets its source's names, and callgrind_annotate the same total" {
    for back_end in c cpp; do
        build_nim "$back_end" shop
        callgrind mangled ./shop
        nim-demangle <mangled >readable
        same "$(callgrind_annotate --auto=no mangled | grep 'PROGRAM TOTALS')" \
            "$(callgrind_annotate --auto=no readable | grep 'PROGRAM TOTALS')"
        cg-report --json readable | jq -r '.functions[].name' >"names-$back_end"
    done
    for name in + '$' '[]=' limit= größe sumInto; do
        grep -Fx "$name [shop_util.money2]" names-c
    done
    grep -Fx 'sumInto(var Money, ptr Cart, string) [shop_util.money2]' names-cpp
}

@test "nim-demangle changes no symbol of libc or libstdc++" {
    for library in libc.so.6 libstdc++.so.6; do nm -D "$(g++ -print-file-name="$library")"; done >symbols
    cat symbols <(c++filt <symbols) >both
    (($(wc -l <both) > 10000))
    cmp both <(nim-demangle <both)
}

@test "a fork's files get a warning, and count the work before it once with --dump-before=fork" {
    build_scenes processes.c forks
    callgrind 'plain.%p' ./forks fork
    refuses 1 'repeats the work done before the fork' cg2collapsed --strict plain.*
    same 4 "$(cg2collapsed -q --no-header --processes plain.* | cut -d ';' -f 1 | sort -u | wc -l)"
    valgrind -q --tool=cachegrind --cachegrind-out-file='cache.%p' ./forks fork 2>/dev/null
    refuses 1 'repeats the work done before the fork' cg2collapsed --strict cache.*
    callgrind 'dumped.%p' --dump-before=fork ./forks fork
    same "$(cg-record ./forks fork | cg2collapsed | grep ';spin_for ' | total)" "$(cg2collapsed --strict dumped.* | grep 'spin_for ' | total)"
}

# heap_stacks ARGUMENT ...: those of hoard.cc's own functions.
heap_stacks() {
    prof2collapsed --strict --no-header "$@" | grep -E '^(main|\[truncated]);'
}

ADD='main;Cart::add(void (*)(char*))'

@test "DHAT's four events are what the program allocates" {
    build_hoard
    valgrind -q --tool=dhat --num-callers=100 --dhat-out-file=out ./hoard
    deep=main$(repeat ';dig' 41)
    gives "$(rows "$ADD 1000000" 'main;churn 6400' "$deep 50000" 'main;keep 10000')" heap_stacks out
    gives "$(rows "$ADD 1" 'main;churn 100' "$deep 1" 'main;keep 10')" heap_stacks -e allocs out
    gives "$(rows "$ADD 1000000" 'main;keep 10000')" heap_stacks -e peak out
    gives 'main;keep 10000' heap_stacks -e leaked out
    collapsed-report --raw --source --source-dir "$DATA/programs/memory" -e leaked out | grep -E '10000 .* block = malloc\(1000\);'
}

@test "DHAT's default depth cuts a stack, and its other modes count no allocations" {
    build_hoard
    valgrind -q --tool=dhat --dhat-out-file=out ./hoard
    warns "[truncated]$(repeat ';dig' 11) 50000" --num-callers piped 'prof2collapsed out | grep dig'
    valgrind -q --tool=dhat --mode=copy --dhat-out-file=copy ./hoard
    gives "$(rows copied copies)" prof2collapsed -q --list-events copy
    valgrind -q --tool=dhat --mode=ad-hoc --dhat-out-file=ad-hoc ./hoard
    gives "$(rows units events)" prof2collapsed --list-events ad-hoc
}

@test "Massif's peak is DHAT's, and no option loses a byte of it" {
    build_hoard
    valgrind -q --tool=massif --threshold=0 --peak-inaccuracy=0 --massif-out-file=out ./hoard
    gives "$(rows "$ADD 1000000" 'main;keep 10000')" heap_stacks out
    for options in --threshold=10 --depth=1 --time-unit=B --stacks=yes --pages-as-heap=yes; do
        valgrind -q --tool=massif "$options" --peak-inaccuracy=0 --massif-out-file=out ./hoard
        same "$(awk -F = '/^mem_heap_B/ { size = $2 } /^mem_stacks_B/ { size += $2 } /^heap_tree=peak/ { print size }' out)" \
            "$(prof2collapsed -q --strict out | total)"
    done
}

@test "both forms of --xtree-memory have the program's stacks" {
    build_hoard
    for file in out.kcg out.ms; do
        valgrind -q --xtree-memory=full --num-callers=100 --xtree-memory-file=$file ./hoard
        gives 'main;keep 10000' heap_stacks $file
        gives "$(rows "$ADD 1000000" 'main;churn 6400' "main$(repeat ';dig' 41) 50000" 'main;keep 10000')" heap_stacks -e totB $file
        gives 'main;churn 100' piped "collapsed-filter $file | prof2collapsed -e totFdBk | grep churn"
        gives '# unit: bytes' piped "prof2collapsed -e totFdB $file | grep unit:"
    done
}

@test "--xtree-leak has the lost blocks under the function that allocated them" {
    build_hoard
    valgrind -q --xtree-leak=yes --xtree-leak-file=out ./hoard
    warns "$(rows '# unit: bytes' '# event: DB' 'main;keep 10000')" 'using the event DB' prof2collapsed --strict out
}
