#!/usr/bin/env bats
# The habits of the programs that write callgrind files, and what forks and fibers make of them.
load helpers

stacks() {
    cg2collapsed --no-header "$@"
}
export -f stacks

# The functions of cg-report, as "FILE NAME SELF INCLUSIVE".
functions() {
    cg-report --strict --json --top 0 "$@" | jq -r '.functions[] | "\(.file) \(.name) \(.self) \(.inclusive)"' | LC_ALL=C sort
}

# reports EXPECTED: from stdin, by cg-report, and through webgrind's file.
reports() {
    cat >in
    gives "$1" functions in
    gives "$1" functions < <(cg2webgrind in)
}

# record NAME SELF [CALLEE COST ...]
record() {
    rows fl=a.php "fn=$1" "1 $2"
    shift 2
    for (( ; $#; )); do
        rows cfl=a.php "cfn=$1" 'calls=1 0 0' "1 $2"
        shift 2
    done
}

XDEBUG=$'creator: xdebug 3.2.0\ncmd: /srv/a.php\nevents: Time'

@test "a callee that its record spells in another way counts once" {
    for spelling in 'tax [1/2]' 'tax#1' 'Shop::tax(int)'; do
        gives "$(rows 'main 1' 'main;tax 6')" stacks < <(rows 'events: t' fn=main '1 1' "cfn=$spelling" 'calls=1 1' '1 6' fn=tax '1 6')
    done
    reports "$(rows '/src/a.c main 1 7' '/src/t.c tax 6 6')" \
        < <(rows 'events: t' fl=/src/a.c fn=main '1 1' cfl=t.c cfn=tax 'calls=1 1' '1 6' fl=/src/t.c fn=tax '1 6')
}

@test "a callee is not taken for a record that is already paid for, or that only costs the same" {
    warns "$(rows 'main;tax 6' 'main;tax2 9')" 'this adds 9,' stacks \
        < <(rows 'events: t' fn=main cfn=tax 'calls=1 1' '1 6' cfn=tax2 'calls=1 1' '1 9' fn=tax '1 6')
    warns "$(rows 'main;tax 6' 'sell 6')" 'this adds 6,' stacks \
        < <(rows 'events: t' fn=main cfn=tax 'calls=1 1' '1 6' fn=sell '1 6')
}

@test "a record without cost lines gets what its callers pay, less what it passes on" {
    gives "$(rows '(garbage collection) 5' 'main 1' 'main;each 60' 'main;each;tax 30' 'main;size 4')" stacks \
        < <(rows 'creator: stackprof' 'events: t' 'totals: 100' 'fn=(garbage collection)' fn=each cfn=tax 'calls=1 1' '1 30' \
            fn=tax '1 30' fn=main '1 1' cfn=each 'calls=1 1' '1 90' cfn=size 'calls=1 1' '1 4' fn=size)
}

@test "a function has its file and no twin, in whatever way and order the file is stated" {
    call=(cfn=tax 'calls=1 1' '1 6')
    expected=$(rows 'a.c main 1 7' 't.c tax 6 6')
    reports "$expected" < <(rows 'events: t' fi=a.c fn=main '1 1' cfi=t.c "${call[@]}" fi=t.c fn=tax '1 6')
    reports "$expected" < <(rows 'events: t' fl=a.c fn=main '1 1' "${call[@]}" fl=t.c fn=tax '1 6')
    reports "$expected" < <(rows 'events: t' fn=main fl=a.c '1 1' cfn=tax cfl=t.c 'calls=1 1' '1 6' fn=tax fl=t.c '1 6')
    reports "$expected" < <(rows 'events: t' 'fl=(1) a.c' 'fl=(2) t.c' 'fn=(1) main' 'fn=(2) tax' \
        'fl=(1)' 'fn=(1)' '1 1' 'cfl=(2)' 'cfn=(2)' 'calls=1 1' '1 6' 'fl=(2)' 'fn=(2)' '1 6')
    reports "$expected" < <(rows 'events: t' fn=tax '1 6' fl=a.c fn=main '1 1' cfl=t.c "${call[@]}")
}

@test "ruby-prof's file is cut off while several functions lack a caller, or in a number" {
    whole=$(echo 'events: wall_time' && record buy 30 && record sell 10 && record '[global]::' 1 buy 30 sell 10)
    gives 41 piped 'cg2collapsed | total' < <(printf %s "$whole")
    warns 40 'cut off' piped 'cg2collapsed | total' < <(head -n 7 <<<"$whole")
    warns 30 'cut off' piped 'cg2collapsed | total' < <(head -n 7 <<<"$whole" | head -c -2)
    warns 30 'cut off' piped 'cg2collapsed | total' < <(head -n 6 <<<"$whole")
}

@test "Cachegrind's file may begin at its command" {
    rows 'cmd: ./a' 'events: Ir' fl=a.c fn=rent '1 50' >half
    warns 'rent 50' 'cut off' stacks half
    gives 150 piped 'cg2collapsed | total' < <(cat half <(echo 'summary: 50') "$DATA/shop.cg")
    warns 150 'cut off' piped 'cg2collapsed | total' < <(cat half "$DATA/shop.cg")
}

@test "Xdebug's file needs no last newline, and php-memprof's ends in total:" {
    gives "$(stacks "$DATA/shop.xdebug")" stacks < <(printf %s "$(<"$DATA/shop.xdebug")")
    gives 'a 4' stacks < <(rows 'events: MemorySize BlocksCount' fn=a '1 4 1' 'total: 4 1')
    warns 'a 4' 'says 5' stacks < <(rows 'events: MemorySize BlocksCount' fn=a '1 4 1' 'total: 5 1')
}

@test "the time on the other side of a fiber's switch counts once" {
    {
        echo "$XDEBUG"
        record php::usleep 100 && record 'php::Fiber->start' 103 && record php::usleep 200
        record php::Fiber::suspend 202 && record php::usleep 300 && record job 4 php::usleep 100 php::Fiber::suspend 202 php::usleep 300
        record 'php::Fiber->resume' 303 && record '{main}' 1 'php::Fiber->start' 103 php::usleep 200 'php::Fiber->resume' 303
        echo 'summary: 607'
    } >in
    stacks --strict in >out
    same 607 "$(total <out)"
    same "$(rows 'job;php::usleep 400' '{main};php::usleep 200')" "$(grep usleep out)"
    same "$(rows 'a.php job 4 404' 'a.php {main} 1 203')" "$(functions in | grep -v php::)"
}

# process FORK_COST FUNCTION: as Xdebug writes a PHP process that calls load, forks, and goes on.
process() {
    record load 50 && record php::pcntl_fork "$1" && record "$2" 7
    record '{main}' 2 load 50 php::pcntl_fork "$1" "$2" 7
    echo 'summary: 60'
}

@test "the calls before pcntl_fork count once, though each process writes them" {
    (echo "$XDEBUG" && process 1 buy && process 3 sell) >in
    warns "$(rows '{main} 4' '{main};buy 7' '{main};load 50' '{main};php::pcntl_fork 4' '{main};sell 7')" \
        'up to 2 of the self cost' stacks in
    gives "$(rows '[a.php run=1];{main};buy 7' '[a.php run=2];{main};sell 7')" piped 'stacks -qp in | grep " 7$"'
    # The buffer that the second process inherits may begin anywhere.
    for size in 0 4 13 20; do
        (echo "$XDEBUG" && process 1 buy && process 3 sell | tail -c +$((size + 1))) | stacks -q | cmp - <(stacks -q in)
    done
}

@test "so they do where the fork takes just as long in both" {
    gives "$(rows '{main} 4' '{main};buy 7' '{main};load 50' '{main};php::pcntl_fork 2' '{main};sell 7')" \
        stacks -q < <(echo "$XDEBUG" && process 1 buy && process 1 sell)
}

@test "processes that wrote into each other's lines are refused, with the cure" {
    parent=$(process 1 buy)
    refuses 1 'pcntl_fork wrote to the file at the same time and garbled it' cg2collapsed <<<"$XDEBUG"$'\n'"${parent:0:75}$(process 3 sell)"$'\n'"${parent:75}"
    sed 's/^pid: .*/pid: 9/' "$DATA/shop.cg" >child
    refuses 1 'perhaps after a fork; to give each its own file, put %p' cg2collapsed \
        < <(head -c 300 "$DATA/shop.cg" && cat child && tail -c +301 "$DATA/shop.cg")
}

# forked PID COST CALLS: a Callgrind file in which fork was called so many times.
forked() {
    rows '# callgrind format' 'creator: callgrind-3.19.0' "pid: $1" 'cmd: ./shop --all' 'events: Ir' \
        fn=load '1 50' fn=fork '1 1' fn=main "1 $2" cfn=load 'calls=1 1' '1 50' cfn=fork "calls=$3 1" '1 1'
}

@test "Callgrind's files of both sides of a fork get a warning" {
    warns 114 'a cost of up to 56 is counted more than once' piped 'cg2collapsed | total' < <(forked 7 5 1 && forked 8 7 1)
    gives 114 piped 'cg2collapsed | total' < <(forked 7 5 0 && forked 8 7 0)
    gives 112 piped 'cg2collapsed | total' < <(forked 7 5 1 && forked 8 5 1)
}

@test "--processes gives each its root, which a budget keeps" {
    (forked 7 5 0 && forked 8 7 0) >in
    gives "$(rows '[shop pid=7];main 5' '[shop pid=8];main 7')" piped 'stacks --processes in | grep "main "'
    gives "$(rows '[shop pid=7 tid=1];main 5' '[shop pid=8 tid=1];main 7')" piped 'stacks -pt in | grep "main "'
    for pid in 7 8; do
        forked "$pid" 5 0
        echo "fn=$(repeat long 50)"
        seq -f $'cfn=f%.0f\ncalls=1 1\n1 1' 5000 && seq -f $'fn=f%.0f\n1 1' 5000
    done >in
    gives "$(rows '[shop pid=7] 5056' '[shop pid=8] 5056')" piped "stacks -qp -b 1 in | sed 's/;.* / /' | self_costs"
}

@test "the runs of a stream share one budget" {
    awk 'BEGIN { print "version: 1\nevents: t"
        for (i = 0; i < 12; i++) { print "fn=f" i "\n1 1000000"; for (j = 0; j < 12; j++) if (i != j) print "cfn=f" j "\ncalls=1 1\n1 2000000" } }' >one
    for run in {1..20}; do sed "s/=f/=r${run}f/" one; done >many
    # Estimates aim at half of the budget, so stacks that need no sampling show that they kept to it.
    stacks -b 1 many 2>err >out
    same $((20 * 12000000)) "$(total <out)"
    (($(wc -c <out) < 800000))
    run -1 grep sampled err
}
