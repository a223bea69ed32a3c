#!/usr/bin/env bats
# The real JDK's recordings, held against its own `jfr print`, and the manuals' recipes for them.
load ../helpers
load ../jfr
load pages

JAR=/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid.jar

# Allocations are sampled when a thread's buffer is full, and a small heap has small buffers.
export JDK_JAVA_OPTIONS=-Xmx32m

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    javac -Xlint:all,-path -Werror -cp "$JAR" -d . "$DATA/programs/Shop.java" "$BATS_TEST_DIRNAME/Snapshots.java"
    java -XX:StartFlightRecording=settings=profile,filename=shop.jfr shop.Shop 1500
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
    RECORDING=$BATS_FILE_TMPDIR/shop.jfr
    export CLASSPATH=$BATS_FILE_TMPDIR:$JAR
}

teardown() {
    [[ -z ${PID:-} ]] || kill -KILL "$PID" 2>/dev/null || true
}

# check COMMAND: leaves its stdout in ./answer.
check() {
    piped "$1" </dev/null >answer
}

# do_job PAGE JOB
do_job() {
    examples "$ROOT/man/$1" "$2" >script
    grep -q '^check' script
    # shellcheck disable=SC1091 # it has just been made
    source ./script
}

visualvm() {
    env -u JDK_JAVA_OPTIONS java org.graalvm.visualvm.lib.jfluid.results.cpu.Snapshots "$1"
}

# Drops all that is not ASCII, and sorts. `jfr print` garbles a letter past 16 bits.
plain() {
    LC_ALL=C tr -d '?\200-\377' | LC_ALL=C sort
}

# printed TYPE FILE: the stacks that `jfr print` shows, with their threads' names, lines and counts.
printed() {
    jfr print --events "$1" --stack-depth 4096 "$2" | awk '
        /Thread = "/ { split($0, quoted, "\""); thread = quoted[2] }
        /^  \]$/ { inside = 0 }
        inside && $1 == "..." { stack = ";[truncated]" stack; next }
        inside { line = /line: / ? " (:" $NF ")" : ""; sub(/\(.*/, "", $1); stack = ";" $1 line stack }
        /^  stackTrace = \[/ { inside = 1 }
        /^}$/ { counts["[" thread "]" stack]++; stack = "" }
        END { for (stack in counts) print stack, counts[stack] }' | plain
}

# ours FILE: the same from us.
ours() {
    prof2collapsed -q --no-header --threads --lines "$1" | sed 's/ tid=[0-9]*\]/]/' | plain
}

# Leaves a JVM at work, with its id in PID.
start_shop() {
    java "$@" shop.Shop 60000 >/dev/null 3>&- &
    export PID=$!
}

@test "each stack has the thread, the lines and the count that jfr print shows" {
    printed jdk.ExecutionSample "$RECORDING" >expected
    grep -q '^\[pcker\];\[truncated\];shop.Shop.nest' expected
    grep -q '^\[main\];shop.Shop.main (:55);shop.Shop.tax (:20);shop.Shop.count' expected
    same "$(<expected)" "$(ours "$RECORDING")"
    prof2collapsed -q --threads "$RECORDING" >stacks
    same "$(rows '# unit: 10 ms' '# event: cpu')" "$(grep '^#' stacks)"
    grep -q '^\[päcker tid=' stacks
    grep -qF ';shop.Shop.λ𝕜;' stacks
}

@test "allocations have the bytes that jfr print shows" {
    jfr print --json --events jdk.ObjectAllocationSample --stack-depth 1 "$RECORDING" >json
    prof2collapsed -q --event alloc --no-header "$RECORDING" >stacks
    same "$(jq '[.recording.events[].values.weight] | add' json)" "$(total <stacks)"
    # shellcheck disable=SC2016 # the dollars are Java's
    same "$(jq '[.recording.events[].values | select(.stackTrace.frames[0].method.type.name == "shop/Shop$Cart") |
        .weight] | add' json)" "$(self_costs <stacks | sed -n 's/^shop.Shop$Cart.<init> //p')"
}

@test "what jfr print writes is refused with advice" {
    refuses 1 'the text of jfr print; pass the .jfr file itself' prof2collapsed <(jfr print --events ExecutionSample "$RECORDING")
}

@test "VisualVM shows a recording's threads, packages, classes, methods and time" {
    collapsed2nps -q "$RECORDING" >x.nps
    visualvm show <x.nps >shown
    same "$(($(prof2collapsed -q "$RECORDING" | total) * 10000))" "$(total <shown)"
    grep -q '^main;shop.Shop.main();shop.Shop.tax();shop.Shop.count() ' shown
    visualvm classes <x.nps | grep '^main;shop.Shop [0-9]'
    visualvm packages <x.nps | grep '^main;shop [0-9]'
    # shellcheck disable=SC2016 # the dollars are Java's
    gives 'profile;shop 5' visualvm packages < <(collapsed2nps -u us <<<'shop.Shop.main;shop.Shop$$Lambda$1.0x7f12.run 5')
}

@test "the recipes find the slow line and who allocates, and keep deep stacks whole" {
    cp "$DATA/programs/Shop.java" .
    do_job profpipe.7 java
    sed -n '/^ *self  *inclusive /{n; p}' answer | grep -E ':1[45] +shop.Shop.count$'
    do_job profpipe.7 java-memory
    # shellcheck disable=SC2016 # the dollar is Java's
    grep -F 'shop.Shop$Cart.<init>' answer
    do_job collapsed2nps.1 jfr
    nps2collapsed shop.nps | grep -c "^java.lang.Thread.run;.*$(repeat 'shop.Shop.nest;' 101)shop.Shop.count "
}

@test "a running JVM is recorded, and one that is killed leaves its samples up to the last flush" {
    start_shop -XX:FlightRecorderOptions=repository=chunks -XX:StartFlightRecording
    until [[ $(jcmd -l) == *"$PID shop.Shop"* ]]; do kill -0 "$PID"; done
    do_job collapsed2nps.1 jcmd
    nps2collapsed look.nps | grep 'shop.Shop.tax;shop.Shop.count '
    kill -KILL "$PID"
    wait "$PID" || true
    run -0 --separate-stderr prof2collapsed chunks/*/*.jfr
    # shellcheck disable=SC2154 # run sets it
    [[ $stderr == *'the recording was not finished'* && $output == *incomplete*'shop.Shop.tax;'* ]]
}

# No package has async-profiler, so this writes 3 samples as it does.
stand_in_for_asprof() {
    mkdir bin
    jfr_shop | assemble_jfr >recording
    cat >bin/asprof <<'EOF'
#!/bin/bash
file=${*: -2:1} thread='' weight=3
[[ $* != *' -t '* ]] || thread='[main tid=4711];'
[[ $* != *--total* ]] || weight=30000000
echo "${thread}shop/Shop.main_[0];shop/Shop.tax_[j];java/lang/Math.abs_[i] $weight" >"$file"
[[ $file != *.jfr ]] || cp recording "$file"
EOF
    chmod +x bin/asprof
    PATH=$PWD/bin:$PATH
}

@test "the recipes for async-profiler give true times, without its slashes and tiers" {
    stand_in_for_asprof
    stack='shop.Shop.main();shop.Shop.tax();java.lang.Math.abs() 30000'
    do_job collapsed2nps.1 asprof-samples
    gives "main;$stack" visualvm show <cpu.nps
    gives 'main;shop;java.lang 30000' visualvm packages <cpu.nps
    do_job collapsed2nps.1 asprof-total
    gives "profile;$stack" visualvm show <total.nps
    do_job collapsed2nps.1 asprof-jfr
    same 30000 "$(visualvm show <cpu.nps | total)"
}
