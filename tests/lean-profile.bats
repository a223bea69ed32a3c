#!/usr/bin/env bats
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir tmp
    export TMPDIR=$PWD/tmp PATH=$ROOT/tests/mocks:$PATH
}

is_readable() {
    gives "$(rows 'Shop.main;0x10 1' 'Shop.main;Shop.total 2')" fxprof2collapsed "$1"
}

left_nothing_behind() {
    same '' "$(ls -A tmp)"
    [[ ! -e server.pid ]] || run -1 kill -0 "$(<server.pid)"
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

@test "a failure keeps the old profile, and stops the server" {
    echo old >profile.json.gz
    CURL=fails refuses 1 'gave no answer' lean-profile true
    same old "$(<profile.json.gz)"
    left_nothing_behind
}

@test "Ctrl-C stops the server and removes the temporary files" {
    # A suite that runs in the background would otherwise pass SIGINT on as ignored.
    CURL=interrupted run -130 env --default-signal=INT lean-profile true
    [[ -e server.pid && ! -e profile.json.gz ]]
    left_nothing_behind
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
    refuses 2 'unknown option --fast' lean-profile --fast true
    gives "lean-profile $(cg-report -V | cut -d ' ' -f 2-)" lean-profile --version
}
