#!/usr/bin/env bats
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir tmp bin
    for name in lean lake; do ln -s "$ROOT/tests/mocks/toolchain" "bin/$name"; done
    export TMPDIR=$PWD/tmp PATH=$PWD/bin:$ROOT/tests/mocks:$PATH
}

is_readable() {
    gives "$(rows 'Shop.main;0x10 1' 'Shop.main;Shop.total 2')" fxprof2collapsed --no-header "$1"
}

left_nothing_behind() {
    same '' "$(ls -A tmp)"
    [[ ! -e server.pid ]] || run -1 kill -0 "$(<server.pid)"
}

# kept_only NAME: the last message names this file, which is all that is left.
# shellcheck disable=SC2154 # bats sets stderr
kept_only() {
    kept=$(find "$TMPDIR" -type f)
    same "$1" "${kept#"$TMPDIR"/*/}"
    [[ $stderr == *"; the recording is kept in $kept" ]]
}

# recording 'FRAME;FRAME WEIGHT' ...: makes samply record these stacks, names and all.
recording() {
    rows "$@" | jq -Rn '{meta: {preprocessedProfileVersion: 49}, libs: [], threads: [inputs / " "
        | (.[0] / ";") as $names | ($names | keys) as $rows
        | {samples: {stack: $rows[-1:], weight: [.[1] | tonumber]}, stringArray: $names,
           stackTable: {frame: $rows, prefix: ([null] + $rows[:-1])}, frameTable: {func: $rows}, funcTable: {name: $rows}}]}' >recorded
    export PROFILE=$PWD/recorded
}

@test "it records, asks the symbol server, demangles, saves and opens" {
    gives 'a b' lean-profile -q --rate 250 -- echo 'a b'
    gzip -t profile.json.gz
    is_readable profile.json.gz
    grep -e '^samply record --save-only --rate 250 -o .* -- echo a b$' calls
    grep -Fx 'curl http://127.0.0.1:3000/token/symbolicate/v5' calls
    same 'samply load ./profile.json.gz' "$(tail -n 1 calls)"
    left_nothing_behind
}

@test "a samply with --presymbolicate needs no server" {
    SAMPLY=new gives '' lean-profile -q --no-open --output='my profile.json' true
    jq -e .meta.symbolicated 'my profile.json'
    is_readable 'my profile.json'
    run -1 grep -e curl -e 'samply load' calls
    left_nothing_behind
}

@test "where samply cannot record, perf does, and the command runs once" {
    SAMPLY=refused gives ran lean-profile -qnr99 -- echo ran
    grep -e '^perf record .* -F 99 .* -- echo ran$' calls
    grep '^samply import' calls
    is_readable profile.json.gz
    left_nothing_behind
}

@test "a failing command keeps its profile" {
    run -0 lean-profile -n false
    is_readable profile.json.gz
}

@test "perf passes a command's failure on, which is noted, or fatal with --strict" {
    SAMPLY=refused refuses 1 'ended with status 1' lean-profile -q --strict -n false
    [[ ! -e profile.json.gz ]]
    SAMPLY=refused run -0 lean-profile -n false
    [[ $output == *'ended with status 1'* ]]
    is_readable profile.json.gz
}

@test "a failure that samply hides is reported, a signal too" {
    refuses 1 'ended with status 3' lean-profile -q --strict -n sh -c 'exit 3'
    kept_only raw.json
    run -0 lean-profile -n sh -c 'kill -KILL $$'
    [[ $output == *'ended with status 137'* ]]
    is_readable profile.json.gz
}

@test "the command gets its arguments and its input untouched" {
    gives '<><--><a  *>' lean-profile -qn printf '<%s>' '' -- 'a  *'
    gives text lean-profile -qn cat <<<text
}

@test "on macOS no program of the system is recorded, and samply's status is the command's" {
    printf '#!/bin/sh\nexit 3\n' >prog
    chmod +x prog
    SAMPLY=macos refuses 1 'ended with status 3' lean-profile -q --strict -n ./prog
    run -1 grep '^perf' calls
}

@test "a failure keeps the old profile and the recording, and stops the server" {
    echo old >profile.json.gz
    CURL=fails refuses 1 'did not reply' lean-profile true
    same old "$(<profile.json.gz)"
    kept_only raw.json
    cmp "$kept" "$DATA/fxprof/raw-v49.json"
    run -1 kill -0 "$(<server.pid)"
}

@test "perf's recording is kept if samply cannot import it" {
    SAMPLY='refused no-import' refuses 1 'unknown event' lean-profile -q true
    kept_only perf.data
}

@test "the recording is kept if a tool refuses it" {
    echo '{"cut":' >recorded
    PROFILE=recorded run -1 --separate-stderr lean-profile true
    kept_only raw.json
}

@test "the finished profile is kept if it cannot be saved" {
    ln -s /dev/full full.json.gz
    run -1 --separate-stderr lean-profile -o full.json.gz true
    kept_only profile.json.gz
    is_readable "$kept"
}

@test "cut-off stacks get a warning, which whole ones do not" {
    whole=('_start;main;f 40' '__GI___clone3;start_thread;f 20' 'fun_10;fun_20;f 20')
    recording "${whole[@]}" 'f;f;f 15' 'fun_20;f 5'
    run -0 lean-profile -n true
    [[ $output == *'20% of the samples have a cut-off stack'* ]]
    refuses 1 'cut-off stack' lean-profile -qn --strict true
    recording "${whole[@]}" 'do_exit 2'
    gives '' lean-profile -qn --strict true
}

@test "placeholders get a warning, but for those that start a thread" {
    recording '_start;__libc_start_main;fun_10;main 5' '_start;a;b;fun_2f;c 2' '_start;fun_30 1' '_start;a;b;fun_times 2'
    refuses 1 '30% of the samples pass through functions without a name' lean-profile -qn --strict true
}

@test "Ctrl-C stops the server and removes the temporary files" {
    # A suite that runs in the background would otherwise pass SIGINT on as ignored.
    CURL=interrupted run -130 env --default-signal=INT lean-profile true
    [[ -e server.pid && ! -e profile.json.gz ]]
    left_nothing_behind
}

# stacks UNIT EVENT STATUS FILE: the profile of the stand-in for Lean.
stacks() {
    rows "# unit: $1" "# event: $2" "# exit: status=$3" "slow ($4:3) 7" "slow ($4:3);use_2 30"
}

@test "--declarations writes merged stacks with their unit, and needs no samply" {
    touch 'my file.lean'
    gives "$(stacks ns time 0 'my file.lean')" lean-profile --declarations 'my file.lean'
    gives "$(stacks heartbeats heartbeats 0 'my file.lean')" lean-profile --declarations -q --heartbeats --strict 'my file.lean'
    same "$(rows "lean in $PWD:" "lean in $PWD: heartbeats quiet strict")" "$(<calls)"
    left_nothing_behind
}

@test "Lean's output goes to stderr, and its status is passed on, with a profile if there is one" {
    touch A.lean
    LEAN=errors run -1 --separate-stderr lean-profile --declarations A.lean
    same "$(stacks ns time 1 A.lean)" "$output"
    said 'A.lean:3:0: error'
    LEAN=crashes refuses 134 'Lean produced no profile of A.lean (status 134)' lean-profile --declarations A.lean
    LEAN=exits refuses 1 'Lean produced no profile of A.lean (status 0)' lean-profile --declarations A.lean
    left_nothing_behind
}

@test "a file in a project is checked from the nearest lakefile, unless Lake fails" {
    mkdir -p 'outer/my shop/Shop'
    touch outer/lakefile.lean 'outer/my shop/'{lakefile.toml,Shop/A.lean}
    TMPDIR=tmp gives "$(stacks ns time 0 Shop/A.lean)" lean-profile --declarations 'outer/my shop/Shop/A.lean'
    same "$(rows 'lake --quiet setup-file' 'lake env lean' "lean in $PWD/outer/my shop: setup.json")" "$(<'outer/my shop/calls')"
    LAKE=fails refuses 3 'no profile' lean-profile --declarations 'outer/my shop/Shop/A.lean'
    left_nothing_behind
}

@test "the driver is found from a moved installation, through a link" {
    touch A.lean
    mkdir -p 'else where/bin'
    cp "$BUILD"/bin/{lean-profile,prof2collapsed} 'else where/bin'
    ln -s 'else where/bin/lean-profile' link
    refuses 1 'cannot find share/profpipe/Declarations.lean' ./link --declarations A.lean
    cp -R "$BUILD/share" 'else where'
    gives "$(stacks ns time 0 A.lean)" env PATH="$PWD/bin:/usr/bin:/bin" ./link --declarations A.lean
}

@test "a missing program is named" {
    refuses 1 'cannot find ./absent' lean-profile ./absent
    mkdir bare
    ln -s "$(command -v bash)" "$(command -v dirname)" bare
    refuses 1 'cannot find samply' env PATH="$PWD/bare" "$BUILD/bin/lean-profile" true
}

@test "usage" {
    refuses 2 'no command' lean-profile -n
    refuses 2 '--rate takes a number' lean-profile --rate fast true
    refuses 2 'takes one Lean file' lean-profile --declarations A.lean B.lean
    refuses 2 '-o cannot be used with --declarations' lean-profile --declarations -o out A.lean
    refuses 2 '--heartbeats needs --declarations' lean-profile --heartbeats true
    refuses 1 'cannot read the file A.lean' lean-profile --declarations A.lean
    refuses 2 'unknown option --fast' lean-profile --fast true
    gives "lean-profile $(cg-report -V | cut -d ' ' -f 2-)" lean-profile --version
}
