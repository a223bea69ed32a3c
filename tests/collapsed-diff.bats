#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
    rows 'main;buy;tax 100' 'main;sell 100' >old
}

# json FILTER ARGUMENT ...
json() {
    collapsed-diff --json "${@:2}" | jq -c "$1"
}

# holds ARGUMENT ...: the report is printed, and nothing else.
holds() {
    run -0 --separate-stderr collapsed-diff "$@"
    [[ $output == total:* ]]
    same '' "$stderr"
}

# breaks MESSAGES ARGUMENT ...: the report is printed too.
breaks() {
    run -3 --separate-stderr collapsed-diff "${@:2}"
    [[ $output == total:* ]]
    same "$1" "${stderr//collapsed-diff: over the limit of /}"
}

@test "the table has old, new and change, the largest change first" {
    gives 'total: 200 to 135, -65 (-32.50%)

old self  new self  self +/-  old incl.  new incl.  incl. +/-     in %  function
     100         0      -100        100          0       -100     gone  sell
     100       130       +30        100        130        +30  +30.00%  tax
       0         5        +5          0          5         +5      new  ship
       0         0         0        200        135        -65  -32.50%  main
       0         0         0        100        130        +30  +30.00%  buy' collapsed-diff old - < <(rows 'main;buy;tax 130' 'main;ship 5')
}

@test "--json has the documented shape; --sort, --top and --min-change choose the rows" {
    rows 'main;buy;tax 130' 'main;sell 102' >new
    gives '{"event":"Ir","unit":"Ir","caveats":[],"old":200,"new":232,"functions":[
{"name":"main","self":{"old":0,"new":0},"inclusive":{"old":200,"new":232}}]}' collapsed-diff -j -u Ir -s inclusive -n 1 old new
    gives '["tax","sell","main","buy"]' json '[.functions[].name]' --min-change 2 old new
    gives '["tax","main","buy"]' json '[.functions[].name]' --min-change 1.1% old new
}

@test "--stacks has every stack of either, and other tools refuse it by name" {
    rows 'main;buy;tax 130.5' 'main;step 2 5' 'main 1' >new
    gives "$(rows 'main 0 1' 'main;buy;tax 100 130.5' 'main;sell 100 0' 'main;step_2 0 5')" collapsed-diff --stacks old new
    gives "$(rows '# unit: us' 'a 1000 2')" collapsed-diff --stacks <(rows '# unit: ms' 'a 1') <(rows '# unit: us' 'a 2')
    refuses 1 'as in a differential from collapsed-diff --stacks' piped 'collapsed-diff --stacks old new | collapsed-report'
}

@test "a limit holds at just its amount, and is passed by one more" {
    for limit in 5% 10 1e1 10.9 10%:tax 10:buy; do
        holds --limit $limit old - < <(rows 'main;buy;tax 110' 'main;sell 100')
        run -3 collapsed-diff --limit $limit old - < <(rows 'main;buy;tax 111' 'main;sell 100')
    done
    holds --limit 0 --limit 0%:. old old
    run -3 collapsed-diff --limit 0.00001% <(echo 'a 1000000000000000000') - <<<'a 1000000100000000001'
    holds --limit 0.00001% <(echo 'a 1000000000000000000') - <<<'a 1000000100000000000'
}

@test "stderr ends with each limit that was passed, even under --quiet" {
    rows 'main;buy;tax 130' 'main;sell 90' 'main;ship 1' >new
    breaks "$(rows '2%: the total grew by 21 (+10.50%), from 200 to 221; most in tax, by 30' \
        '20%: tax grew by 30 (+30.00%), from 100 to 130' '20%: buy grew by 30 (+30.00%), from 100 to 130' \
        '1e9%: ship grew by 1 (new), from 0 to 1')" -q -l 2% -l '20%:tax|buy|sell' -l 50%:main -l 1e9%:ship old new
    run -3 collapsed-diff --stacks --limit 2% old new
    run -3 --separate-stderr collapsed-diff --limit 1%:f old <(seq -f 'f%.0f 1' 25)
    [[ $stderr == *"1%: 5 more that match 'f'" ]]
}

@test "a pattern may hold colons, and a whole name picks no other" {
    holds --limit 0:tax <(rows 'tax 1' 'syntax 1') <(rows 'tax 1' 'syntax 9')
    breaks '0: php::usleep grew by 1 (+100.00%), from 1 to 2' --limit 0:php::usleep <(echo 'php::usleep 1') - <<<'php::usleep 2'
}

@test "--min-change takes a smaller growth for noise" {
    rows 'main;buy;tax 100' 'main;sell 100' 'main;log 2' >new
    holds --limit 10%:. --min-change 3 old new
    holds --limit 10%:. --min-change 1.01% old new
    breaks '10%: log grew by 2 (new), from 0 to 2' --limit 10%:. --min-change 1% old new
}

@test "times are compared in any units, and a bare amount is in the old one" {
    rows '# unit: ms' 'a 2.5' >old
    rows '# unit: 10us' 'a 300' >new
    holds --limit 0ms old old
    holds --limit 0.5 --limit 0.0005s --limit 500us --limit 20% old new
    breaks "$(rows '0.49: a grew by 500.00 us (+20.00%), from 2.50 ms to 3.00 ms' \
        '499us: a grew by 500.00 us (+20.00%), from 2.50 ms to 3.00 ms')" --limit 0.49:a --limit 499us:a old new
    gives '["10us",250,300]' json '[.event, .old, .new]' old new
}

@test "--scale compares shares, and refuses a limit that would always hold" {
    rows 'main;buy;tax 900' 'main;sell 300' >new
    gives "$(rows 'main;buy;tax 100 150' 'main;sell 100 50')" collapsed-diff --scale --stacks old new
    breaks '49%: tax grew by 50 (+50.00%), from 100 to 150' --scale --limit 49%:. --min-change 1 old <(sed 's/buy;//' new)
    [[ $output == 'total: 200 to 1200, +1000 (+500.00%)'$'\n''the new costs are scaled'* ]]
    refuses 2 '--limit 5% would always hold' collapsed-diff --scale --limit 5% old new
}

@test "names match across builds and runs" {
    cat >pairs <<'END'
tax.llvm.42|tax.llvm.9911|tax
tax.isra.0.part.1|tax|tax
Shop.tax [private] .constprop.0|Shop.tax [private] .constprop.2|Shop.tax [private]
f(int) [clone .isra.0] [clone .cold]|f(int) [clone .cold]|f(int) [clone .cold]
0x1a30 [libz.so.1]|0x00002b40 [libz.so.1]|0x? [libz.so.1]
f (/tmp/a/x.c:3)|f (/ci/b/x.c:5)|f
[shop pid=7 tid=11]|[shop pid=8 tid=12]|[shop]
m0x1.part.1x|m0x1.part.1x|m0x1.part.1x
END
    while IFS='|' read -r before after both; do
        gives "$both 1 2" collapsed-diff --stacks <(echo "$before 1") - <<<"$after 2"
    done <pairs
}

@test "call graphs are compared exactly, and by name alone" {
    sed 's/tax\.c/duty.c/; s/libtax/libduty/' "$DATA/shop.cg" >moved
    gives '[[],[100,100]]' json '[.caveats, [.old, .new]]' "$DATA/shop.cg" moved
    holds --limit 0:. "$DATA/shop.cg" moved
}

@test "a gate that could not compare never exits 0" {
    refuses 1 'the input is empty' collapsed-diff --limit 5% old /dev/null
    refuses 1 'the input is empty' collapsed-diff --limit 5% /dev/null old
    refuses 1 'stdin: every cost is zero' collapsed-diff --limit 5% old - <<<'main 0'
    refuses 1 'absent: cannot open' collapsed-diff --limit 5% absent old
    refuses 1 "no function of either profile matches 'typo'" collapsed-diff --limit 5%:typo old old
    refuses 1 'the amount 5ms: the profile has no time unit' collapsed-diff --limit 5ms old old
    refuses 1 'counts ms and stdin counts bytes' collapsed-diff <(rows '# unit: ms' 'a 1') - < <(rows '# unit: bytes' 'a 1')
    refuses 1 'cannot write the output' piped 'collapsed-diff --limit 5% old old >/dev/full'
}

@test "damage and a missing unit are warnings, but fatal to a gate" {
    rows 'main;buy;tax 100' 'main;sell' >bad-line
    rows '# unit: us' 'main 1' >timed
    seq -f 'f%.0f 0.01' 5000 | gzip | head -c 3000 >cut-off || true
    for new in bad-line timed cut-off; do
        run -0 --separate-stderr collapsed-diff old $new
        said $new
        run -1 --separate-stderr collapsed-diff --quiet --limit 5% old $new
        same '' "$output"
        [[ $stderr == *"$new"*$'\n'*'the limits were not checked'* ]]
    done
}

@test "a limit on a function that has gone gives a warning" {
    run -0 --separate-stderr collapsed-diff --limit 5%:tax old - <<<'main;buy 500'
    said "'tax' matches only in the old profile"
    refuses 1 'only in the old profile' collapsed-diff --strict --limit 5%:tax old - <<<'main;buy 500'
}

@test "a wrong limit, amount or number of files is named" {
    for limit in '' % -5% 5%% five 5x ms 5%: :tax 1,5% '5 %'; do
        refuses 2 "--limit takes an amount and perhaps a pattern, as in 2%, 500, 20ms or 10%:tax, not '$limit'" \
            collapsed-diff --limit "$limit" old old
    done
    refuses 2 "not '1%:tax'" collapsed-diff --min-change 1%:tax old old
    refuses 2 'give two profiles' collapsed-diff old
    refuses 2 'give two profiles' collapsed-diff - -
    refuses 2 'not both' collapsed-diff --stacks --json old old
}

@test "a million frames deep, and a million children" {
    (repeat 'f;' 999999 && echo 'g 5') >deep
    seq -f 'f;f%.0f 1' 1000000 >wide
    gives '[5,1000000]' json '[.functions[0].inclusive[]]' --sort inclusive --top 1 deep wide
    gives 1000001 piped 'collapsed-diff --stacks deep wide | wc -l'
}
