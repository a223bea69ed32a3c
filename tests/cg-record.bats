#!/usr/bin/env bats
# slow
# The launcher. recorded-stacks.bats has what is in the profile.
load helpers
load scenes

PROGRAM=$BATS_FILE_TMPDIR/processes

setup_file() {
    build_scenes processes.c "$PROGRAM" -O2 -static
    measure_unit "$PROGRAM"
    export TMPDIR="$BATS_FILE_TMPDIR/my 100%p tmp"
    mkdir "$TMPDIR"
}

teardown() {
    same '' "$(ls -A "$TMPDIR")"
}

# has_ended PID
has_ended() {
    [[ ! -e /proc/$1 ]] || grep -q '^State:.Z' "/proc/$1/status"
}

@test "stdout has the profile alone, and the command keeps stdin" {
    warns '' 'fn=typed' piped 'cg-record cat >profile' <<<fn=typed
    same '# callgrind format' "$(head -n 1 profile)"
    run -1 grep typed profile
    (($(cg2collapsed --strict profile | total) > 10000))
}

@test "with -o the command keeps stdout, and gets no other descriptor" {
    # shellcheck disable=SC2016 # the command expands it
    list='for n in 0 1 2 3 4 5 6 7 8 9; do if test -e /proc/self/fd/$n; then echo $n; fi; done'
    gives "$(sh -c "$list")" cg-record -o profile sh -c "$list"
    grep -x "cmd: sh -c for n .*" profile
}

@test "the options after the command are its own" {
    gives '-o x --help' cg-record -o profile echo -o x --help
    cp "$PROGRAM" ./-p
    PATH=$PWD:$PATH gives '' cg-record -o profile -- -p
}

@test "the exit status is the command's, and a profile is written however it ends, and says how" {
    for ending in 'failure 7 status=7' 'abort 134 incomplete signal=6' 'crash 139 incomplete signal=11'; do
        read -r scene code shown <<<"$ending"
        run "-$code" cg-record -o profile "$PROGRAM" "$scene"
        has_stacks "main;in_$scene 2"
        gives "$shown" outcome
    done
    gives '' env --ignore-signal=CHLD cg-record -o profile true
    gives status=0 outcome
}

@test "a signal to the launcher reaches the command, and the profile is kept" {
    for signal in INT TERM ALRM PROF; do
        rm -f waiting
        cg-record -o profile "$PROGRAM" pause &
        await test -e waiting
        kill "-$signal" $!
        wait $! || status=$?
        same "$signal" "$(kill -l "$status")"
        gives 'main;in_pause 2' piped 'cg2collapsed --strict profile | spins'
    done
}

@test "an alarm that the launcher has inherited reaches the command" {
    run -142 "$PROGRAM" alarm cg-record -o profile "$PROGRAM" pause
    has_stacks 'main;in_pause 2'
}

@test "a launcher that is killed leaves neither the command nor a file, and its children go on" {
    mkfifo gate
    cg-record -o profile sh -c '(read -r _ <gate; /bin/true && touch survived) & echo $$ >pid; wait' 3>&- &
    await test -s pid
    kill -KILL $!
    await has_ended "$(<pid)"
    echo >gate
    await test -e survived
}

@test "closed standard files stay closed for the command, and do the profile no harm" {
    piped 'cg-record -o profile sh -c "test ! -e /proc/self/fd/0 -a ! -e /proc/self/fd/1" <&- >&-'
    (($(cg2collapsed --strict profile | total) > 10000))
}

@test "Ctrl-C on a terminal keeps the profile" {
    run -130 script -qec "exec cg-record -o profile '$PROGRAM' pause" /dev/null < <(await test -e waiting && printf '\3')
    gives 'main;in_pause 2' piped 'cg2collapsed --strict profile | spins'
}

@test "so does a terminal that hangs up" {
    env --default-signal=HUP script -qec "echo \$\$ >pid; exec cg-record -o profile '$PROGRAM' pause" /dev/null < <(await test -e over) 3>&- &
    await test -e waiting
    kill -KILL $!
    touch over
    await has_ended "$(<pid)"
    gives 'main;in_pause 2' piped 'cg2collapsed --strict profile | spins'
}

@test "a signal that cuts the profile off is reported" {
    mkfifo pipe
    # shellcheck disable=SC2016 # each level of the recursion adds to a profile that must not fit the pipe
    cg-record bash -c 'f() { (($1 == 0)) || f $(($1 - 1)); }; f 100' >pipe 2>messages &
    { read -r _ && kill -TERM $! && { wait $! || status=$?; }; } <pipe
    same 143 "$status"
    grep 'the profile is cut off' messages
}

@test "the signal that ended the command does not cut off its profile, if it comes again" {
    mkfifo pipe
    # shellcheck disable=SC2016 # as above
    cg-record bash -c 'f() { (($1 == 0)) || f $(($1 - 1)); }; f 100; : >waiting; while :; do :; done' >pipe &
    { await test -e waiting && kill -TERM $! && read -r _ && kill -TERM $! && sleep 0.1 && cat >profile; } <pipe
    grep '^totals: ' profile
}

@test "nor does another signal, while a process that is left gets time to end" {
    mkfifo gate
    cg-record -o profile sh -c '(echo $$ >pid; read -r _ <gate) & wait' 2>messages 3>&- &
    await test -s pid
    kill -USR1 $!
    await has_ended "$(<pid)"
    sleep 0.2
    kill -TERM $!
    echo >gate
    wait $! || true
    run -1 grep cg-record: messages
    (($(cg2collapsed --strict profile | total) > 10000))
}

@test "shell scripts are followed into other folders and environments" {
    printf '#!/bin/sh\ncd / && env -i "%s" anew\n"%s" anew\n' "$PROGRAM" "$PROGRAM" >twice
    chmod +x twice
    gives "$(rows 'main 2' 'main;in_anew 6')" piped 'TMPDIR=. cg-record --strict ./twice | cg2collapsed --strict | spins'
    same twice "$(ls -d cg-record.* twice 2>/dev/null)"
}

@test "a child that is still running, or was killed, is named, and the profile is marked" {
    mkfifo gate
    straggle='(exec >/dev/null 2>&1 3>&-; read -r _ <gate) & echo $! >pid'
    run -0 --separate-stderr cg-record -o profile sh -c "$straggle"
    echo >gate
    said "process $(<pid) (sh -c (exec >/dev/null 2>&1 3>&-; read -r _ <gate) & echo \$! >pid) is still running"
    gives 'incomplete status=0' outcome
    run -1 --separate-stderr cg-record --strict -o profile sh -c 'exec 2>/dev/null; read -r _ <gate & kill -KILL $!; wait'
    said 'is not in the profile: it was killed by SIGKILL'
    gives 'incomplete status=0' outcome
    VALGRIND_OPTS='--trace-children-skip=*/true' warns '' 'executed a program that was not recorded: Valgrind skipped it' \
        cg-record -o skipped env true
    gives 'incomplete status=0' outcome skipped
    (($(cg2collapsed --strict profile | total) > 10000))
}

@test "what cannot be run gets one message, and spares the output file" {
    echo precious >profile
    refuses 127 'cg-record: absent: command not found' cg-record -o profile absent
    refuses 126 './profile: Permission denied' cg-record -o profile ./profile
    refuses 126 'profile: Permission denied' env PATH="$PWD:$PATH" cg-record -o profile profile
    refuses 126 '/: Is a directory' cg-record -o profile /
    refuses 1 'cannot find valgrind on PATH' env PATH=/absent "$BUILD/bin/cg-record" -o profile /bin/true
    cp "$BUILD/bin/cg-record" .
    refuses 1 'libexec/profpipe: cannot find the Valgrind tool' ./cg-record -o profile true
    refuses 1 'cannot create a temporary file' env TMPDIR=absent cg-record -o profile true
    same precious "$(<profile)"
    refuses 2 'no command to record' cg-record
    refuses 1 'absent/x: cannot open' cg-record -o absent/x touch ran
    run -2 script -qec 'cg-record touch ran' /dev/null </dev/null
    [[ $output == *'stdout is a terminal'* && ! -e ran ]]
}

@test "a profile that cannot be made, saved or written is an error" {
    run -1 env VALGRIND_OPTS=--nonsense cg-record true
    [[ ${lines[-1]} == *'no profile was recorded: Valgrind failed'* ]]
    refuses 1 'could not save its profile: File too large' piped "trap '' XFSZ; ulimit -f 4; cg-record true"
    refuses 1 'cannot write the output: No space left' cg-record -o /dev/full true
    mkfifo pipe
    run -141 --separate-stderr piped 'exec 7<>pipe 8>pipe 7<&-; cg-record true >&8'
    drop_valgrind_notices
    # shellcheck disable=SC2154 # bats sets it
    same '' "$output$stderr"
}

@test "child processes that fail are counted, but not one that SIGPIPE ends" {
    failed() {
        cg-record -- sh -c "$1" 2>/dev/null | collapsed-report --json | jq -c '[.caveats, .failed_children]' || true
    }
    ulimit -c 0
    gives '[[],null]' failed '(:); yes | head -n 1; exit 3'
    # shellcheck disable=SC2016 # the children expand it
    gives '[[],4]' failed '(exit 1); for signal in TERM KILL ABRT; do sh -c "kill -$signal \$\$"; done; (exit 256)'
}
