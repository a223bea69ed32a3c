#!/usr/bin/env bats
# Go's profiles other than the plain ones of importers.bats, and the advice for those that are refused.
# shellcheck disable=SC2154 # bats sets stderr
load ../helpers

MADE=$BATS_FILE_TMPDIR

setup_file() {
    cd "$MADE" && CGO_ENABLED=0 go build -o change "$BATS_TEST_DIRNAME/change.go" && ./change
}

# follow_advice FILE: runs the command that the refusal of the file ends in.
follow_advice() {
    run -1 --separate-stderr prof2collapsed "$1"
    local command=${stderr##*run: }
    command=${command/PROGRAM/$MADE/change} && command=${command/PROFILE/$1}
    piped "${command/TRACE/$1} -q --no-header"
}

@test "Go: a delta heap profile keeps what has grown, and says how much has shrunk" {
    run -0 --separate-stderr pprof2collapsed "$MADE/delta"
    grown=$(awk '/;main\.grow / { print $NF }' <<<"$output")
    ((grown >= 100 << 16 && grown < 101 << 16))
    [[ $output != *main.shrink* && $stderr =~ 'with a sum of -'([0-9]+) ]]
    shrunk=${BASH_REMATCH[1]}
    ((shrunk >= 50 << 16))
    same "$(go tool pprof -traces -unit=B "$MADE/delta" | awk '$1 ~ /^-?[0-9]+B$/ { sum += $1 } END { printf "%.0f", sum }')" \
        $(($(grep -v '^#' <<<"$output" | total) - shrunk))
}

@test "Go: the advice for its text profiles and its trace gives their stacks" {
    follow_advice "$MADE/heap.txt" | grep -F ';main.grow '
    follow_advice "$MADE/goroutine.txt" | grep -F 'main.main;'
    follow_advice "$MADE/block.txt" | grep -F ';main.contend'
    follow_advice "$MADE/mutex.txt" | grep -F 'main.contend'
    follow_advice "$MADE/trace" | grep -F 'main.contend'
}

@test "pprof: so does the advice for a Java profile, which needs no program" {
    rows '--- contentionz 1 ---' 'format = java' 'resolution = microseconds' 'sampling period = 1' \
        '  30 2 @ 0x00000002 0x00000001' '' ' 0x0000001 Shop.main (Shop.java:3)' ' 0x0000002 Shop.buy (Shop.java:9)' >java
    same 'Shop.main;Shop.buy 30' "$(follow_advice java)"
}
