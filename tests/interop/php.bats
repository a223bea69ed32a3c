#!/usr/bin/env bats
load ../helpers
load producers

SCRIPT=$DATA/programs/shop.php

paths() {
    cg2collapsed --no-header --strict "$@" | sed -E 's/ [0-9]+$//; s/Shop\\//g; s/:\{[^}]*\}//'
}

TREE='goodbye
goodbye;credit
goodbye;credit;php::usleep
{main}
{main};buy
{main};buy;route
{main};buy;route;debit
{main};buy;route;debit;php::usleep
{main};fib
{main};fib;fib
{main};fib;fib;fib
{main};php::call_user_func
{main};php::call_user_func;sell
{main};php::call_user_func;sell;route
{main};php::call_user_func;sell;route;credit
{main};php::call_user_func;sell;route;credit;php::usleep
{main};php::register_shutdown_function'

@test "Xdebug's stacks are the script's call tree, and no others" {
    xdebug out "$SCRIPT"
    same "$(sort <<<"$TREE")" "$(paths out | sort)"
}

@test "Xdebug's own gzip, and appended runs" {
    xdebug packed -d xdebug.use_compression=1 "$SCRIPT"
    same "$(sort <<<"$TREE")" "$(paths packed* | sort)"
    for _ in 1 2; do xdebug out -d xdebug.profiler_append=1 "$SCRIPT"; done
    same "$(sort <<<"$TREE")" "$(paths out | sort)"
    same 10 "$(cg-report --json -f fib out | jq '.functions[0].calls')"
}

@test "webgrind's file looks through the real proxy" {
    xdebug out "$SCRIPT"
    same '{main}' "$(cg2webgrind --proxy php::call_user_func out | cg-report --json -f sell | jq -r '.functions[].callers[].name')"
}

@test "fibers have their own stacks, and the time that the script took" {
    xdebug out "$DATA/programs/fibers.php"
    cg2collapsed --strict out >stacks
    same "$(rows 'buy;fetch;php::usleep' 'sell;fetch;php::usleep' '{main};fetch;php::usleep')" \
        "$(awk '/usleep/ && $2 >= (/^buy/ ? 3e7 : 1.5e7) { print $1 }' stacks)"
    # The summary is the time of the whole request.
    (($(total <stacks) <= $(awk '/^summary:/ { print $2 }' out)))
}

@test "the calls before pcntl_fork count once, in a short file and a long one, packed or not" {
    for calls in 3 20000; do
        for packed in 0 1; do
            xdebug "out-$calls-$packed" -d xdebug.use_compression=$packed "$DATA/programs/forks.php" "$calls"
            same "$(rows "buy $((2 * calls))" "load $calls" "sell $((2 * calls))")" \
                "$(cg-report --strict --json --sort name "out-$calls-$packed"* | jq -r '.functions[] | select(.name | length < 5) | "\(.name) \(.calls)"')"
        done
    done
}

@test "PHP processes that write at the same time are refused" {
    xdebug out "$DATA/programs/forks.php" 300000 overlap
    refuses 1 'pcntl_fork wrote to the file at the same time' cg2collapsed out
}

@test "the memory report says that it lacks what was freed, and gives PHP's own peak" {
    peak=$(xdebug out "$DATA/programs/memory/peak.php")
    ((peak > 30 << 20))
    same "$(rows remember 0)" "$(collapsed-report --json --event memory out |
        jq -r '.functions | .[0].name, (.[] | select(.name == "export") | .inclusive)')"
    shown=$(awk -v peak="$peak" 'BEGIN { printf "%.2f MiB", peak / 2 ^ 20 }')
    gives "$(rows 'Memory_(bytes): the memory that functions still held when they returned; what they had freed is not counted' \
        "peak: $shown in the whole run; Xdebug does not record where it occurred")" \
        piped 'collapsed-filter out | collapsed-report --event memory | sed -n 3,4p'
    xdebug out -d xdebug.profiler_append=1 "$DATA/programs/memory/peak.php" 10
    gives "peak: $peak bytes in the largest of the runs; Xdebug does not record where it occurred" \
        piped 'collapsed-report --raw --event memory out | sed -n 4p'
}
