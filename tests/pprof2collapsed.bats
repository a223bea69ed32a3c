#!/usr/bin/env bats
# The profiles are built here field by field, in hexadecimal, with no code of ours.
# shellcheck disable=SC2030,SC2031 # a test changes STRINGS for itself alone
load helpers

stacks() {
    pprof2collapsed --no-header "$@"
}
export -f stacks

varint() {
    local value=$1
    for (( ; value < 0 || value > 127; value = value >> 7 & (1 << 57) - 1)); do printf %02x $((value & 127 | 128)); done
    printf %02x "$value"
}

# numbers FIELD VALUE ...: pairs of them.
numbers() {
    while (($#)); do
        varint $(($1 << 3)) && varint "$2"
        shift 2
    done
}

# message FIELD HEX ...
message() {
    local hex
    hex=$(printf %s "${@:2}")
    varint $(($1 << 3 | 2)) && varint $((${#hex} / 2)) && printf %s "$hex"
}

texts() {
    for text; do message 6 "$(printf %s "$text" | od -An -v -tx1 | tr -d ' \n')"; done
}

bytes() {
    printf %b "$(printf %s "$@" | sed 's/../\\x&/g')"
}

STRINGS=('' samples count cpu nanoseconds main buy tax shop.go /lib/libc.so.6 thread worker)

# Two sample types. Location 1 is main, 2 is tax inlined into buy, and 3 has only an address.
tables() {
    message 1 "$(numbers 1 1 2 2)"
    message 1 "$(numbers 1 3 2 4)"
    message 3 "$(numbers 1 1 5 9)"
    message 4 "$(numbers 1 1)" "$(message 4 "$(numbers 1 1 2 20)")"
    message 4 "$(numbers 1 2)" "$(message 4 "$(numbers 1 3 2 7)")" "$(message 4 "$(numbers 1 2 2 12)")"
    message 4 "$(numbers 1 3 2 1 3 0x7f01a2)"
    for id in 1 2 3; do message 5 "$(numbers 1 $id 2 $((id + 4)) 4 8)"; done
}

# profile HEX ...: the tables, these fields, and the strings.
profile() {
    local strings=$USUAL_TEXTS
    [[ ${STRINGS[*]} == "$USUAL_STRINGS" ]] || strings=$(texts "${STRINGS[@]}")
    bytes "$TABLES" "$@" "$strings"
}

# What most profiles share is encoded once. SAMPLE is three samples and 30 ns in tax.
setup_file() {
    TABLES=$(tables) USUAL_STRINGS=${STRINGS[*]} USUAL_TEXTS=$(texts "${STRINGS[@]}")
    SAMPLE=$(message 2 "$(message 1 0201)" "$(message 2 031e)")
    export TABLES USUAL_STRINGS USUAL_TEXTS SAMPLE
}

@test "a location's lines are inlined frames, with their positions on request" {
    gives "$(rows '# unit: ns' '# event: cpu' 'main;buy;tax 30')" pprof2collapsed < <(profile "$SAMPLE")
    gives 'main (shop.go:20);buy (shop.go:12);tax (shop.go:7) 30' stacks --lines < <(profile "$SAMPLE")
}

@test "fields may be packed or not, in any order, and unknown ones are skipped" {
    unknown=$(numbers 99 1 && message 98 0000 && printf '9906%016d9d06%08d' 0 0)
    gives 'main;buy;tax 30' stacks < <(profile "$(message 2 "$(numbers 2 3 1 2 2 30)" "$unknown" "$(message 1 01)")")
    gives 'main;buy;tax 30' stacks < <(bytes "$unknown" "$SAMPLE" "$(texts "${STRINGS[@]}")" "$(tables)")
}

@test "an id may be any number" {
    id=$((1 << 62))
    gives 'tax 30' stacks < <(profile "$(message 5 "$(numbers 1 $id 2 7)")" \
        "$(message 4 "$(numbers 1 $id)" "$(message 4 "$(numbers 1 $id)")")" "$(message 2 "$(numbers 1 $id 2 3 2 30)")")
}

@test "the weight is --event, or the default type, or the last" {
    gives "$(rows '# unit: samples' '# event: samples' 'main;buy;tax 3')" pprof2collapsed < <(profile "$SAMPLE" "$(numbers 14 1)")
    gives 'main;buy;tax 30' stacks -e cpu < <(profile "$SAMPLE" "$(numbers 14 1)")
    refuses 1 'samples, cpu' pprof2collapsed -e wall < <(profile "$SAMPLE")
    run -1 pprof2collapsed < <(profile "$(message 2 "$(numbers 1 1 2 3 2 0)")")
    [[ $output == *'every value of cpu is zero; use --event to choose another: samples'* ]]
}

@test "a note names the other types where one has the same unit, as in a heap profile" {
    STRINGS=('' alloc_space bytes inuse_space bytes main buy tax '' '')
    warns "$(rows '# unit: bytes' '# event: inuse_space' 'main;buy;tax 30')" \
        'using the event inuse_space; use --event to choose another: alloc_space' pprof2collapsed < <(profile "$SAMPLE")
}

@test "allocated bytes and bytes in use are never added or compared" {
    STRINGS=('' alloc_space bytes inuse_space bytes main buy tax '' '')
    profile "$SAMPLE" >in_use
    profile "$SAMPLE" "$(numbers 14 1)" >allocated
    gives 'main;buy;tax 60' stacks -q in_use allocated
    for file in in_use allocated; do pprof2collapsed -q $file >$file.txt; done
    refuses 1 'cannot add different kinds of cost' collapsed-report in_use.txt allocated.txt
    refuses 1 'cannot be added or compared' collapsed-report -q in_use allocated.txt
    refuses 1 'cannot add different kinds of cost' collapsed-report < <(cat in_use.txt allocated.txt)
    refuses 1 'cannot be added or compared' collapsed-diff in_use.txt allocated.txt
}

@test "profiles add up by the type of the first, and times in any unit" {
    profile "$SAMPLE" >first
    STRINGS[4]=microseconds
    profile "$SAMPLE" "$(numbers 14 1)" >second
    gives 'main;buy;tax 30030' stacks first second
    refuses 1 'cannot add different kinds of cost' pprof2collapsed first - < <(collapsed2pprof -u bytes <<<'a 1')
    refuses 1 'pass the files separately' pprof2collapsed < <(cat first second)
}

@test "labels do not split stacks, but for a thread's on request" {
    profile "$SAMPLE" "$(message 2 "$(numbers 1 2 1 1 2 1 2 10)" "$(message 3 "$(numbers 1 10 2 11)")")" >in
    gives 'main;buy;tax 40' stacks in
    gives "$(rows 'main;buy;tax 30' 'worker;main;buy;tax 10')" stacks --threads in
}

@test "a location without lines is its address and its mapping" {
    warns 'main;0x7f01a2 [libc.so.6] 30' 'go tool pprof -proto PROGRAM PROFILE' stacks \
        < <(profile "$(message 2 "$(numbers 1 3 1 1 2 3 2 30)")")
}

@test "it gives back what collapsed2pprof was given" {
    rows '# unit: us' '# event: wall' '# caveat: incomplete, so cost is missing' \
        '[main tid=7] 1' '[main tid=7];a (a.R:3);größe<(b)> 2' '[pool 1 tid=8];a (a.R:4) 9223372036854775000' >in
    gives "$(<in)" piped 'collapsed2pprof in | pprof2collapsed --threads --lines'
    for text in $'a 0.25\na;b 1.5' $'# unit: bytes\na;a;a 3' $'# unit: Ir\na 3'; do
        gives "$(grep -v '^#' <<<"$text")" piped 'collapsed2pprof -q | stacks' <<<"$text"
    done
}

# in_tax SAMPLES TIME, in_main SAMPLES TIME: a sample.
in_tax() {
    message 2 "$(numbers 1 2 1 1 2 "$1" 2 "$2")"
}

in_main() {
    message 2 "$(numbers 1 1 2 "$1" 2 "$2")"
}

@test "negative values are added to their stack, in any order and across files and units" {
    gives 'main;buy;tax 20' stacks --strict < <(profile "$(in_tax 1 -10)" "$SAMPLE" "$(in_main 1 5)" "$(in_main 1 -5)")
    profile "$(in_tax 1 -10)" >fall
    STRINGS[4]=microseconds
    profile "$SAMPLE" >rise
    gives 'main;buy;tax 29990' stacks fall rise
    gives 'main;buy;tax 29990' stacks rise fall
}

@test "a stack that stays negative is left out, with its sum" {
    profile "$SAMPLE" "$(in_main 1 5)" "$(in_main 1 -12)" >in
    warns "$(rows '# unit: ns' '# event: cpu' '# caveat: incomplete, so cost is missing' 'main;buy;tax 30')" \
        'some values of cpu are negative, as in a delta profile; left out 1 stack with a sum of -7;' pprof2collapsed in
    gives "$(rows 'main 2' 'main;buy;tax 3')" stacks --strict -e samples in
    warns 'main;buy;tax 30' 'a sum of -9223372036854775808;' stacks < <(profile "$SAMPLE" "$(in_main 1 $((1 << 63)))")
    refuses 1 "every stack's cpu is negative or zero" pprof2collapsed < <(profile "$(in_main 3 -30)")
}

@test "a fall on one line offsets a rise on another, in every tool that does not show lines" {
    at_line() { message 4 "$(numbers 1 "$1")" "$(message 4 "$(numbers 1 1 2 "$1")")" && message 2 "$(numbers 1 "$1" 2 1 2 "$2")"; }
    profile "$(in_main 1 -8)" "$(at_line 21 30)" "$(at_line 22 10)" >in
    for tool in cat collapsed-filter collapsed2pprof collapsed2fxprof; do
        gives 'main 32' piped "$tool in | prof2collapsed --no-header"
    done
    gives "$(rows 'main (shop.go:21) 24' 'main (shop.go:22) 8')" piped 'collapsed-filter in | prof2collapsed --no-header --lines'
    warns "$(rows 'main (shop.go:21) 30' 'main (shop.go:22) 10')" 'a sum of -8' stacks --lines in
}

@test "a further event with a negative stack is listed, but not passed on" {
    profile "$SAMPLE" "$(in_main -1 5)" >in
    gives "$(rows cpu samples)" prof2collapsed --list-events in
    warns cpu 'left out the event samples, which has negative values' piped 'collapsed-filter in | prof2collapsed --list-events'
    gives 'main;buy;tax 2' piped 'collapsed-filter | prof2collapsed --no-header -e samples' < <(profile "$SAMPLE" "$(in_tax -1 5)")
}

@test "only profiles that were joined are said to be" {
    refuses 1 'function 1 is defined twice; the profile is damaged' pprof2collapsed < <(profile "$SAMPLE" "$(message 5 "$(numbers 1 1)")")
    refuses 1 '2 values for 3 sample types; pprof profiles cannot be concatenated' pprof2collapsed \
        < <(profile "$SAMPLE" && bytes "$(message 1 "$(numbers 1 1 2 2)")" "$(texts '' a b)")
}

@test "lengths that lie, and references to nothing, are refused" {
    refuses 1 'runs past the end of its message' pprof2collapsed < <(profile 12 "$(varint $((1 << 62)))")
    refuses 1 'runs past the end of its message' pprof2collapsed < <(profile "$(message 2 0a7f01)")
    refuses 1 'runs past the end of its message' pprof2collapsed < <(profile "$(message 2 "$(message 1 8080)")")
    refuses 1 'runs past the end of its message' pprof2collapsed < <(profile "$(message 2 08 ffffffffffffffffffff01)")
    refuses 1 'location 9 is missing' pprof2collapsed < <(profile "$(message 2 "$(numbers 1 9 2 3 2 30)")")
    refuses 1 'string 99 is missing' pprof2collapsed < <(profile "$SAMPLE" "$(numbers 14 99)")
    refuses 1 'a sample has 1 value for 2 sample types' pprof2collapsed < <(profile "$(message 2 "$(numbers 1 1 2 3)")")
}

@test "a profile that is cut anywhere before its last needed string is refused" {
    STRINGS=("${STRINGS[@]:0:9}")
    profile "$SAMPLE" >whole
    for ((size = 1; size < $(wc -c <whole); size += 3)); do
        run -1 --separate-stderr pprof2collapsed < <(head -c "$size" whole)
        same '' "$output"
    done
}

@test "a small profile that stands for a huge one is refused" {
    location=$(message 4 "$(numbers 1 4)" "$(repeat "$(message 4 0801)" 1000)")
    refuses 1 'limit of 1000000 frames' pprof2collapsed < <(profile "$location" "$(message 2 "$(message 1 "$(repeat 04 1001)")")")
    refuses 1 'limit of 256 times its size' pprof2collapsed \
        < <(profile "$location" "$(repeat "$(message 2 "$(message 1 "$(repeat 04 100)")" 10011001)" 200)")
    refuses 1 'sample types exceed the limit of 1000' pprof2collapsed < <(profile "$(repeat 0a020801 999)")
}

@test "pprof's older formats are refused with the command that converts them" {
    z='\0\0\0'
    while IFS='|' read -r operands start; do
        echo "trying $start"
        printf %b "$start" >in
        for tool in pprof2collapsed prof2collapsed collapsed-report; do
            refuses 1 "run: go tool pprof -proto $operands | pprof2collapsed" $tool in
        done
    done <<END
PROGRAM PROFILE|\\0$z\\03$z\\0$z\\01$z
PROGRAM PROFILE|\\0$z$z\\03\\0$z$z\\01
PROGRAM PROFILE|\\0$z\\0$z\\03$z\\0$z\\0$z\\0$z
PROGRAM PROFILE|\\0$z\\0$z\\0$z$z\\03\\0$z\\0$z
PROFILE|\\0$z\\03$z\\01$z\\01$z
PROFILE|\\0$z\\0$z\\0$z$z\\03\\0$z$z\\01
PROGRAM PROFILE|heap profile: 1: 8 [1: 8] @ heap/1048576\\n
PROGRAM PROFILE|heap profile:     1:     8 [     1:     8] @ heap_v2/524288\\n
PROGRAM PROFILE|heap profile: 1: 8 [1: 8] @ growthz\\n
PROGRAM PROFILE|heap profile: 1: 8 [1: 8] @ fragmentationz\\n
PROGRAM PROFILE|goroutine profile: total 4\\n4 @ 0x43a1b6 0x44a3d2\\n
PROGRAM PROFILE|threadcreate profile: total 1\\n1 @ 0x43a1b6\\n
PROGRAM PROFILE|example.org/carts profile: total 1\\n1 @ 0x43a1b6\\n
PROGRAM PROFILE|--- mutex:\\ncycles/second=1000\\n
PROGRAM PROFILE|--- contention:\\ncycles/second=1000\\n
PROGRAM PROFILE|--- contentionz 1 ---\\ncycles/second = 1000\\nsampling period = 100\\n
PROGRAM PROFILE|--- threadz 1 ---\\n\\n--- Thread 7f (name: a/1) stack: ---\\n  PC: 0x401200\\n  creator: 0x401300\\n
PROGRAM PROFILE|--- Thread 7f (name: a/1) stack: ---\\n  PC: 0x401200\\n
PROFILE|--- heapz 1 ---\\nformat = java\\nresolution = bytes\\n
PROFILE|--- contentionz 1 ---\\nformat = java\\nsampling period = 100\\n
END
}

@test "what pprof cannot convert either gets other advice" {
    refuses 1 'without debug=2' pprof2collapsed < <(rows 'goroutine 1 [running]:' 'main.main()')
    refuses 1 'go tool trace -pprof' pprof2collapsed < <(printf 'go 1.22 trace\0\0\0\1\2\3')
    refuses 1 'jeprof --collapsed' pprof2collapsed < <(rows heap_v2/524288 '  t*: 1: 8 [0: 0]')
}

@test "a note says so if --lines or --threads finds nothing" {
    collapsed2pprof <<<'a 1' >bare
    warns 'a 1' 'bare: the profile has no lines' stacks --lines bare
    warns 'a 1' "bare: the profile has no threads, so --threads has no effect; threads are read from the sample labels 'thread' and 'tid'" stacks --threads bare
}
