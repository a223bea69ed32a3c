#!/usr/bin/env bats
# What is inexact about a profile, from its reader through every filter and writer to every view.
load helpers

SAMPLED='# caveat: sampled at a grain of 5, so inclusive costs are approximate'
ESTIMATED='# caveat: estimated, so inclusive costs are approximate'
INCOMPLETE='# caveat: incomplete, so cost is missing'

# stacks HEADER ...
stacks() {
    rows '# unit: us' "$@" 'main;buy 5' 'main;tax 10'
}

# caveats ARGUMENT ...: those in the report, and how the command ended.
caveats() {
    collapsed-report --quiet --json "$@" | jq -r '.caveats + [.exit_status // empty | "status=\(.)"] +
        [.exit_signal // empty | "signal=\(.)"] | join(" ")'
}

@test "an exact profile has none, though its profiler works by sampling" {
    for file in shop.xdebug shop.perf Rprof.out shop.folded; do
        gives '' caveats "$DATA/$file"
    done
}

@test "a call graph's stacks are estimated, unless it is a tree; its table of functions is exact" {
    gives '' caveats "$DATA/shop.cg"
    gives estimated caveats < <(collapsed-filter "$DATA/shop.cg")
    gives estimated caveats < <(cg2collapsed "$DATA/shop.cg")
    gives '' caveats < <(rows 'events: Ir' fn=main '1 2' cfn=tax 'calls=1 1' '1 3' fn=tax '1 3' | cg2collapsed)
    collapsed-report --tree "$DATA/shop.cg" | grep '^estimated: '
    collapsed-diff --stacks "$DATA/shop.cg" "$DATA/shop.cg" | grep -Fx "$ESTIMATED"
}

@test "stacks are sampled only if they pass their budget" {
    seq -f "main;f%.0f;$(repeat x 200) 1" 6000 >in
    gives sampled caveats < <(prof2collapsed --quiet --budget 1 in)
    gives '' caveats < <(prof2collapsed --budget 2 in)
}

@test "input that is cut off or damaged is incomplete" {
    gives incomplete caveats < <(head -c 400 "$DATA/shop.cg")
    gives incomplete caveats < <(head -c -24 "$DATA/Rprof.out")
    gives incomplete caveats < <(gzip <"$DATA/shop.perf" | head -c -3)
    gives incomplete caveats < <(stacks && rows 'main;sell')
}

@test "text that lacks its last newline is incomplete only if it has our header" {
    warns "$(rows '# unit: us' "$INCOMPLETE" 'a 1')" 'had no newline, and may be incomplete' collapsed-filter < <(printf '# unit: us\na 1')
    gives 'a 1' collapsed-filter < <(printf 'a 1')
}

@test "a recording holds how its command ended, and a signal makes it incomplete" {
    run -3 cg-record -o failed -- sh -c 'exit 3'
    gives status=3 caveats failed
    run -143 cg-record -o ended -- sh -c 'kill $$'
    gives 'incomplete signal=15' caveats ended
}

@test "they pass through every filter and writer" {
    stacks "$SAMPLED" "$ESTIMATED" "$INCOMPLETE" '# exit: signal=9' >in
    for writer in collapsed-filter prof2collapsed collapsed2nps collapsed2pprof collapsed2fxprof \
        lean-demangle nim-demangle; do
        gives "$(<in)" piped "$writer <in | prof2collapsed | grep -v '^# event: '"
    done
    collapsed-filter in "$DATA/Rprof.out" >tree
    operations=(-k main -d buy -f main -t tax -x main -X r -s x -p 1 -r -i)
    for file in in tree; do
        gives 'sampled estimated incomplete signal=9' caveats < <(collapsed-filter --quiet "${operations[@]}" $file)
    done
}

@test "those of several inputs add up, and the first failure is kept" {
    gives 'sampled incomplete status=3' caveats <(stacks '# exit: status=0') <(stacks "$SAMPLED" '# exit: status=3') \
        <(stacks "$INCOMPLETE" '# exit: status=4')
}

@test "the report says each, and marks the approximate figures" {
    gives 'total: 15.00 us in 3 functions
sampled: some stacks were dropped to reduce the size, so inclusive costs are approximate; for exact costs, give the original profile to this tool
incomplete: the profile is cut off or damaged, or lacks part of the run, so some cost is missing
the recorded command exited with status 3

           self           inclusive  function
10.00 us  66.7%  ~10.00 us   ~66.7%  tax
 5.00 us  33.3%   ~5.00 us   ~33.3%  buy
    0 ns   0.0%  ~15.00 us  ~100.0%  main' collapsed-report --quiet < <(stacks "$SAMPLED" "$INCOMPLETE" '# exit: status=3')
    gives "$(stacks | collapsed-report)" collapsed-report < <(stacks '# exit: status=0')
}

@test "self costs become approximate once a filter has moved them by their stacks" {
    stacks "$SAMPLED" | collapsed-filter --hide tax | collapsed-report | grep -Fx '~10.00 us  ~66.7%  ~15.00 us  ~100.0%  main'
    stacks "$SAMPLED" | collapsed-filter --strip x | collapsed-report | grep -Fx '10.00 us  66.7%  ~10.00 us   ~66.7%  ta'
}

@test "a difference says which profile has each, and marks its figures" {
    stacks "$INCOMPLETE" >old
    stacks "$SAMPLED" '# exit: status=3' >new
    gives "$(rows 'old: incomplete' 'new: sampled' 'new: the recorded command exited with status 3')" \
        piped "collapsed-diff old new | grep -E '^(old|new):' | cut -d : -f 1,2"
    collapsed-diff old <(cat new - <<<'main 1') | grep -E ' 15.00 us +~16.00 us +~100.0% .* main$'
    collapsed-diff --markdown old <(cat new - <<<'main 1') | grep -F '| +1.00 us (from 0) | ~16.00 us (100.0%) | ~+1.00 us (+6.67%) |'
    gives '["sampled","incomplete"]' piped 'collapsed-diff --json old new | jq -c .caveats'
}

@test "a flame graph shows each, also those of a differential" {
    shown() {
        collapsed2svg "$@" | sed -n 's/^<text class="caveat"><tspan[^>]*>\([^:<]*\).*/\1/p'
    }
    stacks "$SAMPLED" "$ESTIMATED" "$INCOMPLETE" '# exit: signal=9' >in
    all=$(rows sampled estimated incomplete 'the recorded command was ended by signal 9')
    gives "$all" shown in
    gives "$all" shown --static < <(stacks | collapsed-diff --stacks - in)
    gives '' shown < <(stacks)
}

@test "webgrind's file keeps the caveats" {
    sed '/^9 450 64$/q' "$DATA/shop.xdebug" | cg2webgrind -q >out
    same '["incomplete"]' "$(cg-report --json out | jq -c .caveats)"
}
