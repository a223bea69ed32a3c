#!/usr/bin/env bats
load helpers
load difference

@test "the table has old, new and change, the largest change first" {
    gives 'total: 200 to 135, -65 (-32.50%)

old self    new self    self change  old incl.    new incl.   incl. change  function
     100    0   0.0%  -100     gone        100    0    0.0%  -100     gone  sell
     100  130  96.3%   +30  +30.00%        100  130   96.3%   +30  +30.00%  tax
       0    5   3.7%    +5      new          0    5    3.7%    +5      new  ship
       0    0   0.0%     0       0%        200  135  100.0%   -65  -32.50%  main
       0    0   0.0%     0       0%        100  130   96.3%   +30  +30.00%  buy' collapsed-diff old - < <(rows 'main;buy;tax 130' 'main;ship 5')
}

@test "only JSON lists a function that did not change, and a tiny change does not look like none" {
    rows 'tax 1000000000' 'sell 5' >old
    rows 'tax 1000000001' 'sell 5' >new
    COLUMNS=80 gives 'total: 1,000,000,005 to 1,000,000,006, +1 (+<0.01%)

self change              new incl.  incl. change  function
+1  +<0.01%  1,000,000,001  >99.9%   +1  +<0.01%  tax' collapsed-diff old new
    gives '["tax","sell"]' json '[.functions[].name]' old new
    gives 'no function changed' tail -n 1 <(collapsed-diff old old)
}

@test "--json has the documented shape; --sort, --top and --min-change choose the rows" {
    rows 'main;buy;tax 130' 'main;sell 102' >new
    gives '{"event":"Ir","unit":"Ir","caveats":[],"old":200,"new":232,"verdict":null,"limits":[],"functions":[
{"name":"main","label":"main","file":"","object":"","self":{"old":0,"new":0},"inclusive":{"old":200,"new":232}}]}' collapsed-diff -j -u Ir -s inclusive -n 1 old new
    gives '["tax","sell","main","buy"]' json '[.functions[].name]' --min-change 2 old new
    gives '["tax","main","buy"]' json '[.functions[].name]' --min-change 1.1% old new
}

@test "--stacks has every stack of either, and other tools refuse it by name" {
    rows 'main;buy;tax 130.5' 'main;step 2 5' 'main 1' >new
    gives "$(rows '# counts: old and new' 'main 0 1' 'main;buy;tax 100 130.5' 'main;sell 100 0' 'main;step_2 0 5')" collapsed-diff --stacks old new
    gives "$(rows '# unit: us' '# counts: old and new' 'a 1000 2')" collapsed-diff --stacks <(rows '# unit: ms' 'a 1') <(rows '# unit: us' 'a 2')
    refuses 1 'as in a differential from collapsed-diff --stacks' piped 'collapsed-diff --stacks old new | collapsed-report'
}

@test "the header of --stacks settles what the lines alone leave in doubt" {
    collapsed-diff --stacks <(echo 'a 1.5') <(echo 'a 2') >pair
    same 'all (2 units, 100.00%) before: 1.5' "$(collapsed2svg pair | frame_titles | sed -n '1s/ units;.*//p')"
    refuses 1 'pair:1: these stacks have two counts' collapsed-report pair
    refuses 1 'stdin:3: cannot mix stacks that have two counts with stacks that have one' collapsed2svg < <(cat old pair)
    run -0 --separate-stderr collapsed2svg < <(cat pair old)
    said 'left out a line that has one count'
    collapsed2svg --counts 1 pair | frame_titles | grep -F 'a 1.5 (2 units'
    same "$(<pair)" "$(lean-demangle <pair)"
}

@test "a change that sampling could explain is not shown as one" {
    sampled() {
        rows "# unit: $1" "# caveat: sampled at a grain of $2, so $3 costs are approximate" "${@:4}"
    }
    sampled us 1 inclusive 'main;buy;tax 1000' 'main;sell;tax 1000' 'main;ship;tax 1000' 'main;ship 5' >old
    sampled ns 1000 inclusive 'main;buy;tax 1150000' 'main;sell;tax 700000' 'main;ship;tax 1150000' 'main;ship 6000' >new
    run -0 collapsed-diff --raw old new
    same 'a change that sampling could explain is shown as ?; left out 2 functions with no other change
old self    new self     self change  old incl.         new incl.        incl. change  function
    5000  6000  0.2%  +1000  +20.00%   ~1005000  ~1156000  ~38.5%         ?         ?  ship
       0     0  0.0%      0       0%   ~1000000   ~700000  ~23.3%  ~-300000  ~-30.00%  sell' "$(rows "${lines[@]:3}")"
    gives '[null,true]' json '.functions[0] | [.self.uncertain, .inclusive.uncertain]' old new
    sed -i 's/so inclusive/so all/' new
    gives '["sell","tax"]' json '[.functions[].name]' old new
    sed -i 's/ at a grain of 1000//' new
    gives '["tax"]' json '[.functions[].name]' old new
}

@test "two samples of one profile differ in nothing" {
    awk 'BEGIN { for (i = 0; i < 40000; i++) printf "main;a%d;b%d;c%d_%0200d;leaf%d %d\n", i % 7, i % 53, i % 911, 0, i % 3, 1 + i * i % 97 }' >whole
    for budget in 1 2; do collapsed-filter -q --budget $budget whole >in-$budget; done
    for pair in 'in-1 in-2' 'whole in-1'; do
        # shellcheck disable=SC2086 # two files
        gives '[["sampled"],[]]' json '[.caveats, [.functions[] | select(.inclusive.old != .inclusive.new)]]' $pair
    done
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
    gives "$(rows 'main;buy;tax 100 150' 'main;sell 100 50')" collapsed-diff --scale --stacks --no-header old new
    breaks '49%: tax grew by 50 (+50.00%), from 100 to 150' --scale --limit 49%:. --min-change 1 old <(sed 's/buy;//' new)
    [[ $output == 'total: 200 to 1,200, +1,000 (+500.00%)'*$'\n''the new costs are scaled'* ]]
    refuses 2 '--limit 5% would always hold' collapsed-diff --scale --limit 5% old new
}

@test "a wrong limit, amount or number of files is named" {
    for limit in '' % -5% 5%% five 5x ms 5%: :tax 1,5% '5 %'; do
        refuses 2 "--limit takes an amount and perhaps a pattern, as in 2%, 500, 20ms, 1MiB or 10%:tax, not '$limit'" \
            collapsed-diff --limit "$limit" old old
    done
    refuses 2 "not '1%:tax'" collapsed-diff --min-change 1%:tax old old
    refuses 2 'give two profiles' collapsed-diff old
    refuses 2 'give two profiles' collapsed-diff - -
    refuses 2 'give only one of' collapsed-diff --stacks --json old old
}

@test "a million frames deep, and a million children" {
    (repeat 'f;' 999999 && echo 'g 5') >deep
    seq -f 'f;f%.0f 1' 1000000 >wide
    gives '[5,1000000]' json '[.functions[0].inclusive[]]' --sort inclusive --top 1 deep wide
    gives 1000001 piped 'collapsed-diff --stacks --no-header deep wide | wc -l'
}

@test "only a function that one profile lacks is called new or gone" {
    rows 'a;f 5' 'b 20' 'b;f 5' 'went 1' >old
    rows 'a 20' 'a;f 5' 'b;f 5' 'came 1' >new
    gives "$(rows came went)" piped "collapsed-diff old new | sed 1,3d | awk '/ (new|gone) / { print \$NF }'"
    collapsed-diff old new | grep -E -- ' -20 +-100.00% .* b$'
}
