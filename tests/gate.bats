#!/usr/bin/env bats
# collapsed-diff's limits: when they hold, when they cannot be decided, and how the verdict reads.
# shellcheck disable=SC2154 # bats sets stderr
load helpers
load difference

@test "a limit holds at just its amount, and is exceeded by one more" {
    for limit in 5% 10 1e1 10.9 10%:tax 10:buy; do
        holds --limit $limit old - < <(rows 'main;buy;tax 110' 'main;sell 100')
        run -3 collapsed-diff --limit $limit old - < <(rows 'main;buy;tax 111' 'main;sell 100')
    done
    holds --limit 0 --limit 0%:. old old
    run -3 collapsed-diff --limit 0.00001% <(echo 'a 1000000000000000000') - <<<'a 1000000100000000001'
    holds --limit 0.00001% <(echo 'a 1000000000000000000') - <<<'a 1000000100000000000'
}

@test "stderr ends with each limit that was exceeded, even under --quiet" {
    rows 'main;buy;tax 130' 'main;sell 90' 'main;ship 1' >new
    breaks "$(rows '20%: tax grew by 30 (+30.00%), from 100 to 130' '20%: buy grew by 30 (+30.00%), from 100 to 130' \
        '1e9%: ship grew by 1 (new), from 0 to 1' '2%: the total grew by 21 (+10.50%), from 200 to 221; the self cost grew most in tax, by 30')" \
        -q -l 2% -l '20%:tax|buy|sell' -l 50%:main -l 1e9%:ship old new
    run -3 collapsed-diff --stacks --limit 2% old new
    run -3 --separate-stderr collapsed-diff --limit 1%:f old <(seq -f 'f%.0f 1' 25)
    [[ $stderr == *"1%: 5 more of the functions that match f" ]]
}

@test "a pattern may hold colons, and a whole name picks no other" {
    holds --limit 0:tax <(rows 'tax 1' 'syntax 1') <(rows 'tax 1' 'syntax 9')
    breaks '0: php::usleep grew by 1 (+100.00%), from 1 to 2' --limit 0:php::usleep <(echo 'php::usleep 1') - <<<'php::usleep 2'
}

@test "a dot matches every function, even if one has that name" {
    breaks '0: tax grew by 1 (+100.00%), from 1 to 2' --limit 0:. <(rows '. [json] 1' 'tax 1') <(rows '. [json] 1' 'tax 2')
}

@test "--min-change takes a smaller growth for noise" {
    rows 'main;buy;tax 100' 'main;sell 100' 'main;log 2' >new
    holds --limit 10%:. --min-change 3 old new
    holds --limit 10%:. --min-change 1.01% old new
    breaks '10%: log grew by 2 (new), from 0 to 2' --limit 10%:. --min-change 1% old new
}

@test "an amount may be a size, which is held against the exact bytes" {
    rows '# unit: bytes' 'main;tax 1073741824' >before
    rows '# unit: bytes' 'main;tax 1075314688' >after
    holds --limit 1.5MiB --limit 1536KiB:tax --limit 1572864B --limit 1572864 --limit 1GiB before after
    holds --limit 0 --min-change 1537KiB before after
    breaks '1572863B: tax grew by 1.50 MiB (+0.15%), from 1.00 GiB to 1.00 GiB' --limit 1572863B:tax before after
    breaks '1MiB: the total grew by 1.50 MiB (+0.15%), from 1.00 GiB to 1.00 GiB; the self cost grew most in tax, by 1.50 MiB' \
        --limit 1MiB --min-change 1.5MiB before after
    refuses 2 "20ms, 1MiB or 10%:tax, not '1MB'" collapsed-diff --limit 1MB before after
    refuses 1 'the amount 1KiB: the costs are not in bytes; give --unit bytes' collapsed-diff --limit 1KiB old old
    refuses 1 'the amount 1KiB: the costs are not in bytes; choose another --event' \
        collapsed-diff --min-change 1KiB "$DATA"/shop.xdebug{,}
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

@test "the function that got slower is named before its callers and callees" {
    rows 'main;outer;tax;malloc 600' 'main;outer;tax 400' 'main;outer 100' 'main 200' >old
    rows 'main;outer;tax;malloc 780' 'main;outer;tax 520' 'main;outer 100' 'main 200' >new
    run -3 --separate-stderr json '[.limits[0].over[].name]' --limit 10%:. old new
    same '["tax","outer","main","malloc"]' "$output"
}

@test "the table and the JSON hold the verdict" {
    rows 'main;buy;tax 130' 'main;sell 90' >new
    holds --limit 10% --limit 30%:tax old new
    same 'verdict: pass, 2 of 2 limits held' "${lines[1]}"
    gives '["pass",[{"limit":"10%","held":true,"over":[]}]]' json '[.verdict, .limits]' --limit 10% old new
    run -3 --separate-stderr collapsed-diff --limit 10% --limit 29%:tax old new
    same 'verdict: fail, 1 of 2 limits exceeded; look first at tax' "${lines[1]}"
    run -3 --separate-stderr json '[.verdict, (.limits[] | .limit, .held, [.over[] | .name, .inclusive.new])]' -l 9% -l 29%:tax old new
    same '["fail","29%:tax",false,["tax",130],"9%",false,[]]' "$output"
}

# shellcheck disable=SC2016 # the backticks are Markdown's
@test "Markdown has the verdict, then what was exceeded, then what changed" {
    rows 'main;buy;tax 130' 'main;sell 100' >new
    run -3 --separate-stderr collapsed-diff --markdown --unit Ir --top 2 --limit 2% --limit 20%:tax --limit 50%:. old new
    same '### Performance check: fail, 2 of 3 limits exceeded

- over the limit of 20%: `tax` grew by 30 (+30.00%), from 100 to 130
- over the limit of 2%: the total grew by 30 (+15.00%), from 200 to 230; the self cost grew most in `tax`, by 30

total: 200 to 230 `Ir`, +30 (+15.00%)

| function | self change | new incl. | incl. change |
|:--|--:|--:|--:|
| `tax` | +30 (+30.00%) | 130 (56.5%) | +30 (+30.00%) |
| `buy` | 0 (0%) | 130 (56.5%) | +30 (+30.00%) |

... and 1 more; --top 0 shows all' "$output"
    gives "$(rows '### Performance check: pass, 1 of 1 limit held' '' 'total: 200 to 200, 0 (0%)' '' 'no function changed')" \
        collapsed-diff --markdown --limit 0 old old
    run -0 collapsed-diff --markdown old <(rows '# exit: status=2' 'main 1')
    same '### Performance check: no limit was set' "${lines[0]}"
    same 'new: the recorded command exited with status 2' "${lines[2]}"
}

@test "names stay text in Markdown" {
    shown() {
        while IFS= read -r name; do
            collapsed-diff --markdown old <(printf '%b 9999\n' "$name") | sed -n '/^|:/{n; s/^| //; s/ | +9,999.*//p}'
        done
    }
    translates shown <<'END'
a|b<img src=x>@all => `a`\|`b<img src=x>@all`
operator|| => `operator`\|\|
a\\|b => `a\`\|`b`
`a`` => ``` `a`` ```
a\033[1m\r\302\233 => `a [1m   `
a\377 => `a�`
END
    gives "\`...$(repeat é 77)\`" shown < <(repeat é 81 && echo)
}

@test "--ignore-new leaves a new function to its callers and to the total" {
    rows 'main;buy;duty 100' 'main;sell 100' >renamed
    breaks '10%: duty grew by 100 (new), from 0 to 100' --limit 10%:. old renamed
    holds --ignore-new --limit 10%:. old renamed
    breaks '10%: buy grew by 20 (+20.00%), from 100 to 120' --ignore-new --limit 10%:. old <(sed 's/duty 100/duty 120/' renamed)
    breaks '10%: log grew by 5 (new), from 0 to 5' --ignore-new --limit 10%:log <(rows 'events: Ir' fn=log '1 0' fn=main '1 1') \
        <(rows 'events: Ir' fn=log '1 5')
}

@test "a limit on a function that is gone cannot be checked" {
    for option in --quiet --ignore-new; do
        for pattern in tax '^t.x$'; do
            refuses 1 "stdin: cannot check the limit 5%:$pattern: this profile has no function tax; if it was renamed" \
                collapsed-diff $option --limit "5%:$pattern" old - <<<'main;buy;tax2 900'
        done
    done
    holds --limit '5%:tax|sell' old - <<<'main;sell 100'
    holds --limit 5%:tax --unit Ir old - < <(rows 'events: Ir' fn=tax '1 0' fn=main '1 1')
    rows 'run (a.py:1) 99' 'run (b.py:1) 1' >old
    refuses 1 'has no function run (a.py)' collapsed-diff --limit 5%:run --min-change 2 old - < <(rows 'walk (a.py:1) 900' 'run (b.py:1) 1')
    holds --limit 5%:run --min-change 2 old - <<<'run (a.py:1) 99'
}

@test "approximate stacks decide a limit on the total, and none on a function" {
    cg2collapsed -q "$DATA/shop.cg" >estimated
    sed 's/estimated/sampled at a grain of 5/' estimated >sampled
    for file in estimated sampled; do
        collapsed-diff -q --save-baseline $file >$file.baseline
        for old in $file $file.baseline; do
            refuses 1 "$old: cannot check the limit 9%:tax: the stacks are $file" collapsed-diff -l 1% -l 9%:tax "$old" "$DATA/shop.cg"
            holds --limit 0 "$old" "$DATA/shop.cg"
        done
        refuses 1 "$file: cannot check the limit" collapsed-diff --limit 9%:. "$DATA/shop.cg" $file
    done
    breaks '1%: the total grew by 2 (+2.00%), from 100 to 102; the self cost grew most in log, by 2' --limit 1% sampled <(cat sampled - <<<'log 2')
    holds --limit 0:. "$DATA/shop.cg" "$DATA/shop.cg"
    refuses 1 'without --stacks' collapsed-diff -q --stacks --limit 0:. "$DATA/shop.cg" "$DATA/shop.cg"
}

@test "an incomplete profile decides nothing, and makes no baseline" {
    rows '# caveat: incomplete, so cost is missing' 'main 1' >part
    refuses 1 'part: the profile is incomplete' collapsed-diff --limit 5% old part
    refuses 1 'part: the profile is incomplete' collapsed-diff --limit 5% part old
    refuses 1 'the profile is incomplete' collapsed-diff --save-baseline part
    run -1 --separate-stderr collapsed-diff --save-baseline < <(rows 'main;buy 1' 'main;sell' 'main 1')
    same '' "$output"
    [[ $stderr == *'saved no baseline'* ]]
}

@test "commands that ended differently decide nothing" {
    for status in 0 1 2; do cat <(echo "# exit: status=$status") old >$status; done
    warns "$(rows 'profpipe-baseline version=1' '# exit: status=1')" 'the recorded command exited with status 1' \
        piped 'collapsed-diff --save-baseline 1 | tee 1.baseline | sed -n 1,2p'
    for pair in '0 0' '1.baseline 1' 'old 0' '0 old'; do
        # shellcheck disable=SC2086 # two files
        holds --limit 0 $pair
    done
    refuses 1 'the command exited with status 0 in 0, but exited with status 1 in 1;' collapsed-diff --limit 5% 0 1
    refuses 1 'status 1 in 1.baseline, but exited with status 0 in 0;' collapsed-diff --limit 5% 1.baseline 0
    refuses 1 'status 1 in 1, but exited with status 2 in 2;' collapsed-diff --limit 5% 1 2
    refuses 1 'has no recorded exit status in old, but exited with status 1' collapsed-diff --limit 5% old 1
}

@test "nor do runs in which different numbers of child processes failed" {
    cat <(rows '# exit: status=0') old >sound
    cat <(rows '# exit: status=0' '# children: failed=2') old >two
    collapsed-diff -q --save-baseline two >two.baseline
    holds --limit 0 two.baseline two
    holds --limit 0 old two
    refuses 1 "0 of the command's child processes failed in sound, but 2 in two;" collapsed-diff --limit 5% sound two
    refuses 1 'failed in two.baseline, but 0 in sound;' collapsed-diff --limit 5% two.baseline sound
    collapsed-report two | grep -Fx "2 of the recorded command's child processes failed"
}
