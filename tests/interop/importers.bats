#!/usr/bin/env bats
# perf, Go and nimprof record real programs, and their own reports are the truth.
load ../helpers
load producers

# report_costs: "NAME COST" for the rows "COST [.] NAME" of perf report whose code has a name.
report_costs() {
    sed -En 's/^ *([0-9.]+)%? +\[[.k]\] ([^ ]+).*/\2 \1/p' | grep -vE '^(0x)?[0-9a-f]{16} '
}

# agrees_with_perf CALL_GRAPH PATTERN COMMAND ...: the pattern is for the program's own functions,
# and the function that is hottest among those is left in ./hottest.
agrees_with_perf() {
    perf record -q -e cpu-clock -F 2000 --call-graph "$1" "${@:3}" >/dev/null
    perf script --no-inline | perf2collapsed -q --strict >stacks
    local report=(perf report --stdio --no-inline --quiet --call-graph none --sort symbol)
    "${report[@]}" --no-children --fields period,symbol >self
    same "$(awk '{ sum += $1 } END { printf "%.0f", sum }' self)" "$(total <stacks)"
    same "$(report_costs <self | grep -E "$2" | LC_ALL=C sort)" "$(self_costs <stacks | grep -E "$2")"
    # Both round to a hundredth of a percent, each in its own way.
    "${report[@]}" --children --fields overhead_children,symbol | report_costs | grep -E "$2" | LC_ALL=C sort >theirs
    inclusive_costs <stacks | grep -E "$2" | paste -d ' ' - theirs |
        awk -v total="$(total <stacks)" '$1 != $3 || (100 * $2 / total - $4) ^ 2 > 0.0001 { print; exit 1 }'
    self_costs <stacks | grep -E "$2" | sort -k 2nr | sed -n '1s/ [0-9]*$//p' >hottest
}

@test "perf: a Nim program has perf report's costs, by frame pointers and by DWARF" {
    needs_perf
    cp "$DATA/programs/slow.nim" .
    nim c --hints:off -d:release --debugger:native --passC:-fno-omit-frame-pointer --nimcache:cache slow.nim
    for call_graph in fp dwarf; do
        agrees_with_perf $call_graph '^(percent|NimMain)' ./slow
        same '%%% [slow]' "$(nim-demangle <hottest)"
    done
}

@test "perf: so has a Lean program" {
    needs_perf
    needs_lean
    build_lean shop -fno-omit-frame-pointer
    for call_graph in fp dwarf; do
        agrees_with_perf $call_graph '^l_.*Shop' ./shop 100000
        lean-demangle <hottest | grep -E '^Shop\.(tally|Rule\.apply)$'
        lean-demangle <stacks | grep -E ';Shop.report;.*;Shop.tally '
    done
}

# traces FILE TYPE UNIT: the stacks that pprof lists, merged.
traces() {
    go tool pprof -traces -sample_index="$2" -unit="$3" "$1" | sed 's/ (inline)$//' |
        awk '/^-+\+/ { if (weight) print stack, weight; stack = weight = ""; is_body = 1; next }
            !is_body || $1 ~ /:$/ { next }
            { if (NF == 2) weight = sprintf("%.0f", $1); stack = $NF (stack ? ";" : "") stack }' |
        collapsed-filter
}

@test "Go: a CPU profile has pprof's stacks" {
    go run "$DATA/programs/shop.go" >cpu
    gives "$(traces cpu cpu ns)" pprof2collapsed --no-header --strict cpu
    grep -F 'main.main;main.buy;main.tax ' <<<"$output"
    gives "$(traces cpu samples count)" pprof2collapsed --no-header --event samples cpu
    pprof2collapsed --lines cpu | collapsed-report --lines --top 1 | grep -E 'shop.go:1[56] +main.tax$'
}

@test "Go: so has each column of a heap profile, with its inlined frames" {
    go run "$DATA/programs/shop.go" heap >profile
    for column in alloc_objects:count inuse_space:B alloc_space:B; do
        gives "$(traces profile "${column%:*}" "${column#*:}")" pprof2collapsed --no-header --event "${column%:*}" profile
    done
    grep -F 'main.stock;main.crate ' <<<"$output"
}

@test "nimprof: the total and the hot stack are the profiler's" {
    cp "$DATA/programs/slow.nim" .
    nim c --hints:off --profiler:on --stackTrace:on --import:nimprof --nimcache:cache slow.nim
    ./slow
    nimprof2collapsed -q --strict profile_results.txt >stacks
    same "$(sed -n 's|^Entry: 1/.* Calls: [0-9]*/\([0-9]*\) .*|\1|p' profile_results.txt)" "$(total <stacks)"
    same "$(sed -n 's|^Entry: 1/.* Calls: \([0-9]*\)/.*|slow;%%% \1|p' profile_results.txt)" "$(grep -F %%% stacks)"
}

@test "heaptrack's flame graph stacks are what the program allocates" {
    build_hoard
    heaptrack -o recording ./hoard >/dev/null
    while read -r kind costs; do
        heaptrack_print -F "$kind" --flamegraph-cost-type "$kind" recording.* >/dev/null
        same "$(total <"$kind")" "$(prof2collapsed --strict "$kind" | total)"
        gives "$costs" piped "collapsed-filter --strip ' \([^()]*\)\$' $kind | self_costs | grep -E '^(Cart|churn|dig|keep)' | sed 's/.* //' | xargs"
    done <<'END'
allocations 1 100 1 10
peak 1000000 10000
leaked 10000
END
    gives 10000 piped "collapsed-report --json -f keep leaked | jq '.functions[0].self'"
}
