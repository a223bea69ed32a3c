#!/usr/bin/env bats
# The callgrind files of Ruby's, Python's and Go's profilers.
load ../helpers

PROGRAMS=$DATA/programs

# is_true FILE TOTAL: there is no warning, the total is right, each of the script's functions is
# there once with its file, and buy leads to more than sell does.
is_true() {
    same "$2" "$(cg2collapsed --strict "$1" | total)"
    cg-report --strict --json --top 0 "$1" >report
    same "$(rows tax buy sell)" "$(jq -r '.functions | sort_by(-.inclusive)[] | select(.file | test("shop[.]"))
        | .name | match("\\b(tax|buy|sell)\\b").string' report)"
    same 3 "$(jq '[.functions[] | select(.name | test("\\b(tax|buy|sell)\\b"))] | length' report)"
}

# The sum of the cost lines that follow no call.
self_total() {
    awk '/^calls=/ { getline; next } /^[0-9]/ { sum += $2 } END { printf "%.0f\n", sum }' "$1"
}

@test "ruby-prof's file is whole, and cut in any record but its last is found out" {
    ruby "$PROGRAMS/shop.rb" ruby-prof
    mv callgrind.out.* whole
    is_true whole "$(self_total whole)"
    for ((size = 30; size < $(grep -b '^fn=.global' whole | cut -d : -f 1); size += 7)); do
        # What ends in a whole line may be the whole profile of one method.
        [[ $(head -c "$size" whole | tail -c 1) ]] || continue
        run -1 cg2collapsed --strict < <(head -c "$size" whole)
    done
}

@test "stackprof's file has all its samples" {
    samples=$(ruby "$PROGRAMS/shop.rb" stackprof)
    is_true callgrind.out.stackprof "$samples"
}

@test "pyprof2calltree's file" {
    /usr/bin/python3 -m cProfile -o stats "$PROGRAMS/shop.py"
    pyprof2calltree -i stats -o out
    is_true out "$(self_total out)"
}

@test "yappi's file" {
    /usr/bin/python3 -c 'import runpy, sys, yappi
yappi.start(builtins=True); runpy.run_path(sys.argv[1]); yappi.get_func_stats().save("out", type="callgrind")' "$PROGRAMS/shop.py"
    is_true out "$(self_total out)"
}

@test "pprof's file has pprof's total, with -call_tree too" {
    go run "$PROGRAMS/shop.go" >cpu
    milliseconds=$(go tool pprof -top -unit=ms cpu | sed -n 's/^Showing .* of \(.*\)ms total$/\1/p')
    for tree in false true; do
        go tool pprof -callgrind -call_tree=$tree -nodefraction=0 -unit=ms -output=out cpu
        is_true out "$milliseconds"
    done
}
