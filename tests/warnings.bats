#!/usr/bin/env bats
# Repeated warnings become one, whose loss is the sum of all.
load helpers

# a_run LINE ...: a callgrind run of its own, in which a has a cost of 4.
a_run() {
    rows 'version: 1' 'events: t' fn=a '1 4' "$@"
}

@test "a callgrind file's damage adds up over runs and files" {
    a_run oops >one
    a_run oops oops oops >three
    warns 'a 12' 'one:5: this line is not valid in a callgrind profile; left out 7 such lines (in total, with 2 more like it)' \
        cg2collapsed --no-header one <(cat three three)
    warns 'a 8' 'a negative cost, -9; treated 3 such costs as 0, instead of a total of -11 (' \
        cg2collapsed --no-header <(a_run '2 -9') <(a_run '2 -1' '3 -1')
    warns 'a 8' 'id (7) is used but never defined; 3 such references became' cg2collapsed --no-header <(a_run 'fl=(7)' '1 0') <(a_run 'fl=(8)' 'fl=(9)' '1 0')
    warns "$(rows 'a 8' 'a;b 56')" 'this adds 56,' \
        cg2collapsed --no-header <(a_run cfn=b 'calls=1 1' '1 6') <(a_run cfn=b 'calls=1 1' '1 50')
}

@test "wrong totals add up over parts and runs" {
    warns 'a 12' 'totals: line says 5, but the costs add up to 4; used the costs, which differ from the stated totals by 104' \
        cg2collapsed --no-header <(a_run 'totals: 5' 'part: 2' 'events: t' '1 4' 'totals: 1') <(a_run 'totals: 104')
}

@test "what cut-off files keep adds up, to the last digit" {
    cut_off() {
        rows 'desc: I1 cache: 1 B' 'events: Ir' fn=a "1 $1"
    }
    warns 'a 12345678901234567' 'with a cost of 12345678901234567;' cg2collapsed --no-header <(cut_off 7) <(cut_off 12345678901234560)
}

@test "weights without a stack add up, decimals too" {
    warns '' 'stdin:2: a line has a weight but no stack; left out a weight of 1000.3 (in total, with 2 more' \
        piped 'collapsed2nps -u us >out' < <(rows 'a 1' 0.1 0.2 1e3 'b 1' 'c 1' 'd 1')
}

@test "negative weights add up" {
    jq '.threads |= .[:1] | .threads[0].samples = {stack: [0, 0, 0], weight: [-2, 1, -40]}' "$DATA/fxprof/v60.json" >in
    warns 'l_Shop_main 1' 'treated a total weight of -42 as 0' fxprof2collapsed --no-header in
}

@test "bytes cut from names, and calls past webgrind's limit, add up" {
    warns '' 'left out 30 bytes' piped 'collapsed2nps -u us >out' <<<"$(repeat a 65545);$(repeat b 65555) 1"
    warns '' 'fall short by 6 ' piped 'cg2webgrind --format 5 >out' < <(a_run cfn=b 'calls=4294967298 1' '1 6' fn=b '1 6')
}

@test "one loss has no plural, and different losses stay apart" {
    rows sample.interval=1 '"a" ' '"b' >killed
    warns 'a 1' 'left out 1 incomplete sample, perhaps because' rprof2collapsed --no-header killed
    run -0 --separate-stderr cg2collapsed <(a_run oops) <(a_run '2 -1')
    # shellcheck disable=SC2154 # bats sets it
    same 2 "${#stderr_lines[@]}"
}

@test "no control byte of the input reaches the terminal in a message" {
    warns '' "ends in '?[2J?'" piped 'collapsed2nps -u us >out' < <(printf 'a 1\nb \033[2J\177\n')
}
