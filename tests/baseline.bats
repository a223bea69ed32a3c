#!/usr/bin/env bats
# The file that collapsed-diff --save-baseline writes.
load helpers
load difference

# As version 1 wrote it. Every later release must read it.
STORED=$ROOT/tests/fuzz/inputs/baseline/version-1

stacks() {
    rows '# unit: 10 ns' '# event: cpu' '# caveat: sampled at a grain of 5, so inclusive costs are approximate' '# exit: status=0' \
        "main ($1/main.c:$2);run ($1/x/util.c:$2);run ($1/y/util.c:$2) 2.5" "main ($1/main.c:$2);# a	b\\x41 10" "main ($1/main.c:$2);end functions=1 1"
}

@test "it has a sorted line for each function, and does not depend on the checkout" {
    warns "$(<"$STORED")" 'sampled: ' collapsed-diff --save-baseline - < <(stacks /w/1 3)
    gives "$(<"$STORED")" collapsed-diff -q --save-baseline < <(stacks /ci/job/77 9)
    gives "$(<"$STORED")" collapsed-diff -q --save-baseline "$STORED"
}

@test "a stored one gives what the profile itself gives" {
    stacks /w 1 | sed 's/ 10$/ 90/' >new
    shown='del(.functions[].file)'
    gives "$(json "$shown" <(stacks /w 1) new)" json "$shown" "$STORED" new
    gives '["cpu","10ns",["sampled"],0,13.5,5]' piped \
        "collapsed-report --json '$STORED' | jq -c '[.event, .unit, .caveats, .exit_status, .total, (.functions | length)]'"
}

@test "it keeps every format's figures" {
    for profile in shop.cg shop.xdebug shop.perf Rprof.out profile_results.txt shop.folded fxprof/v70.json; do
        collapsed-diff -q --save-baseline "$DATA/$profile" >baseline
        holds -q --limit 0 --limit 0:. baseline "$DATA/$profile"
        holds -q --limit 0 --limit 0:. "$DATA/$profile" baseline
    done
}

@test "it holds one event, which a comparison must share" {
    collapsed-diff --save-baseline --event memory "$DATA/shop.xdebug" -q >baseline
    holds -q --event memory --limit 0:. baseline "$DATA/shop.xdebug"
    refuses 1 'which cannot be added or compared' collapsed-diff baseline "$DATA/shop.xdebug"
    refuses 1 "baseline: no event 'time'" collapsed-diff --event time baseline "$DATA/shop.xdebug"
    gives 'Memory_(bytes)' collapsed-report --list-events baseline
    gives '"Ir"' json .unit --unit Ir baseline baseline
}

@test "it may be saved as git and editors do" {
    collapsed-diff --save-baseline old >baseline
    for change in 's/$/\r/' '1s/^/\xef\xbb\xbf/' G 's/$/ /' '2i# accepted after the move to tables'; do
        holds --limit 0:. <(sed "$change" baseline) old
    done
    holds --limit 0:. <(head -c -1 baseline) old
    holds --limit 0:. <(gzip <baseline) old
    holds --limit 0:. --format baseline baseline baseline
}

@test "one that is cut anywhere is refused" {
    collapsed-diff --save-baseline old >baseline
    for size in $(seq 0 $(($(wc -c <baseline) - 2))); do
        head -c "$size" baseline | collapsed-diff --limit 0 - old 2>/dev/null || echo $?
    done >statuses
    same "$(($(wc -c <baseline) - 1)) 1" "$(uniq -c statuses | xargs)"
    refuses 1 'the baseline is cut off; save it again' collapsed-diff <(head -n 4 baseline) old
}

@test "other damage is named" {
    collapsed-diff --save-baseline old >baseline
    while IFS='|' read -r change message; do
        refuses 1 "$message" collapsed-diff - old < <(sed "$change" baseline)
    done <<'END'
/^buy/d|stdin:6: the functions in this baseline do not match
/^tax/s/self=100/self=10/|do not match
/^tax/s/inclusive=100/inclusive=201/|stdin:6: this line of the baseline is damaged
/^tax/s/$/\tcalls=1/|is damaged
/^total/d|stdin:2: this line of the baseline is damaged
2i<<<<<<< HEAD|stdin:2: the baseline has a merge conflict; save it again
s/\t/    /g|the tabs in this baseline were replaced by spaces
1s/1/2/|this baseline is in a newer format
$r baseline|there is extra data after the baseline
END
}

@test "tools that need stacks, or would add it up, say what it is" {
    for command in collapsed2svg prof2collapsed collapsed-filter 'collapsed-report --tree' 'collapsed-diff --stacks old'; do
        # shellcheck disable=SC2086 # a command and its options
        refuses 1 'this is a baseline, which has costs per function but no stacks' $command "$STORED"
    done
    refuses 1 'cannot be added to other profiles' collapsed-report old "$STORED"
    refuses 1 'it seems to be a baseline, which collapsed-diff reads' perf2collapsed "$STORED"
}

@test "saving takes one profile with some cost, and no limit" {
    refuses 2 'takes one profile and no limit, and writes to stdout' collapsed-diff --save-baseline perf.baseline old
    refuses 2 'takes one profile and no limit' collapsed-diff --save-baseline --limit 2% old
    refuses 2 'give only one of' collapsed-diff --save-baseline --json old
    refuses 1 'every cost is zero' collapsed-diff --save-baseline <<<'main 0'
    refuses 1 'the input is empty' collapsed-diff --save-baseline </dev/null
}
