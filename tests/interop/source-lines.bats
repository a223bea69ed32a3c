#!/usr/bin/env bats
# The recipes of collapsed-report(1), as typed, on programs with one slow line.
load ../helpers
load pages

# check COMMAND: leaves its stdout in ./answer.
check() {
    piped "$1" </dev/null >answer
}

# do_job JOB PROGRAM
do_job() {
    cp "$DATA/programs/$2" .
    examples "$ROOT/man/collapsed-report.1" "$1" >script
    # shellcheck disable=SC1091 # it has just been made
    source ./script
    cat answer
}

@test "R: the first marked line grows a data frame" {
    do_job source-r grow.R
    grep -m 1 -F ' > ' answer | grep -E ' 12  > +rows <- rbind\(rows, row\)$'
    grep -A 1 -m 1 -F ' > ' answer | grep -E -- '-> [0-9.]+% in rbind$'
}

@test "Go: the first marked line compiles an expression, and costs what pprof says" {
    # The collector's threads have none of the program's lines, and their share grows with the cores.
    GOGC=1000 do_job source-go slow.go
    grep -m 1 -F ' > ' answer | grep -E ' 16  > +price := regexp.MustCompile'
    same "$(go tool pprof -top -lines -unit ns -nodefraction 0 -show 'slow\.go' cpu.pprof |
        awk '/slow\.go:/ { sub(/.*:/, "", $7); printf "%s %.0f %.0f\n", $7, $1, $4 }' | sort)" \
        "$(collapsed-filter --only slow.go cpu.pprof | collapsed-report --lines --json |
            jq -r '.functions[] | select(.line > 0) | "\(.line) \(.self) \(.inclusive)"' | sort)"
}
