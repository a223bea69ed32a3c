#!/usr/bin/env bats
# slow
# What the Valgrind tool makes of programs whose stacks are known. It has no sanitized build.
# bats file_tags=plain-build
load helpers
load scenes

# Valgrind starts and forks faster.
export VALGRIND_OPTS=--max-threads=20

@test "calls through pointers and libraries, recursion, longjmp and alloca" {
    for options in '-O0 -static' -O2; do
        # shellcheck disable=SC2086 # several options
        build_scenes calls.c p $options
        measure_unit ./p
        plays ./p pointers 'main 1' 'main;in_pointers 2' 'main;in_pointers;in_buy;in_route;in_debit 3' \
            'main;in_pointers;in_route;in_credit 1'
        plays ./p library 'main 1' 'main;in_library 2' 'main;in_library;in_compare 1'
        plays ./p recursion 'main 1' 'main;in_recursion;in_down 5' 'main;in_recursion;in_there 2' \
            'main;in_recursion;in_there;in_back;in_there 1'
        plays ./p longjmp 'main 1' 'main;in_longjmp 2' 'main;in_longjmp;in_attempt;in_give_up 3'
        plays ./p alloca 'main 1' 'main;in_alloca 2' 'main;in_alloca;in_attempt;in_give_up 1' 'main;in_alloca;in_debit 3'
    done
}

@test "a tail call is a frame, a loop of them stays small, and a cold part is no call" {
    build_scenes calls.c p -O2
    measure_unit ./p
    plays ./p tails 'main 1' 'main;in_tails 2' 'main;in_tails;in_tick;in_tock;in_tick;in_debit 3' \
        'main;in_tails;in_wind;in_tick;in_debit 3'
    gives "$(rows 'in_tick 10003' 'in_tock 10001')" \
        piped "cg-report --json -s name -f '^in_t.ck\$' profile | jq -r '.functions[] | \"\(.name) \(.calls)\"'"
    (($(cg2collapsed profile | grep -c in_tock) < 300))
    plays ./p cold 'main 1' 'main;in_cold 2' 'main;in_cold;in_complain 1'
}

@test "threads, signal handlers and coroutines" {
    for options in '-O0 -static' -O2; do
        # shellcheck disable=SC2086 # several options
        build_scenes stacks.c p $options
        measure_unit ./p
        plays ./p threads 'in_worker 4' 'main 1' 'main;in_threads 3'
        gives "$(rows '[thread tid=1];main 1' '[thread tid=1];main;in_threads 3' '[thread tid=2];in_worker 2' \
            '[thread tid=3];in_worker 2')" piped 'cg2collapsed --threads profile | spins'
        plays ./p signals 'main 1' 'main;in_signals 3' 'main;in_signals;in_raise 2' \
            'main;in_signals;in_raise;in_handler 1' 'main;in_signals;in_raise;in_handler;in_handler 1'
        plays ./p siglongjmp 'main 1' 'main;in_siglongjmp 3' 'main;in_siglongjmp;in_raise;in_escape 2'
        plays ./p coroutines 'in_consumer 7' 'in_consumer;in_switch 1' 'in_latecomer 6' 'in_producer 4' \
            'in_producer;in_switch 1' 'main 1' 'main;in_coroutines 8' 'main;in_coroutines;in_switch 4'
        plays ./p leftovers 'main 1' 'main;in_leftovers;in_raise;in_escape 400' \
            'main;in_leftovers;in_sink;in_raise 800' 'main;in_leftovers;in_sink;in_raise;in_handler 400'
        plays ./p squatters 'in_consumer 100' 'in_member;in_switch 20' 'main 1'
        plays ./p crowd 'in_member;in_switch 100' 'main 1' 'main;in_crowd 2'
        plays ./p migration 'in_consumer 7' 'in_consumer;in_switch 1' 'main 1'
        gives "$(rows '[thread tid=1];in_consumer 5' '[thread tid=1];main 1' '[thread tid=2];in_consumer 2' \
            '[thread tid=2];in_consumer;in_switch 1')" piped 'cg2collapsed --threads profile | spins'
        gives 1 calls_of in_switch
        [[ $(uname -m) != x86_64 ]] ||
            plays ./p fibers 'in_fiber 8' 'in_fiber;in_yield 2' 'in_successor 10' 'main 1' 'main;in_fibers 6'
    done
}

@test "a handler that pushes a call, a fault on another stack, and stacks that are moved" {
    [[ $(uname -m) == x86_64 ]] || skip 'the program is for amd64'
    build_scenes contexts.c p -O2 -static
    measure_unit ./p
    plays ./p preemption 'main 1' 'main;in_preemption 3' 'main;in_preemption;in_victim 8' \
        'main;in_preemption;in_victim;in_pushed;in_preempted 4' 'main;in_preemption;in_victim;in_pusher 4'
    gives 4 calls_of in_restorer
    plays ./p fault 'main 1' 'main;in_fault 3' 'main;in_fault;in_faulty 2' 'main;in_fault;in_faulty;in_rescuer 1'
    plays ./p moves 'in_buyer;in_preempted 1' 'in_buyer;in_wait;in_preempted 1' 'in_seller;in_wait;in_preempted 2' \
        'main 1' 'main;in_moves 3'
    plays ./p ontop 'in_buyer;in_preempted 1' 'in_buyer;in_wait;in_preempted 2' 'in_seller;in_wait;in_preempted 2' \
        'main 1' 'main;in_ontop 3'
}

@test "each process counts its own work once, under the stack that it inherited" {
    build_scenes processes.c p -O2
    measure_unit ./p
    plays ./p fork 'main 1' 'main;in_fork 4' 'main;in_fork;in_child 6'
    same 4 "$(grep '^pid:' profile | sort -u | wc -l)"
    same "summary: $(cg2collapsed profile | total)" "$(tail -n 1 profile)"
    gives status=0 outcome
    # Cut between two processes, the file has no half record to give it away.
    awk '/^# callgrind format/ && ++seen == 3 { exit } 1' profile >half
    warns 'incomplete status=0' 'the profile is cut off; a cost of' outcome half
    plays ./p threaded_fork 'in_forker;in_fork 4' 'in_forker;in_fork;in_child 6' 'main 1' 'main;in_threaded_fork 5'
    plays ./p forked_threads 'in_forker;in_fork 4' 'in_forker;in_fork;in_child 6' 'main 2' \
        'main;in_forked_threads;in_threaded_fork 5'
    plays ./p exec 'main 1' 'main;in_anew 3' 'main;in_exec 6'
    gives 1 calls_of in_exec
    plays ./p spawn 'main 2' 'main;in_anew 3' 'main;in_spawn 2'
}

# The stacks from main on, without their costs.
below_main() {
    cg-record "$@" | cg2collapsed | sed -nE 's/.*;(main(;.*)?) [0-9]+$/\1/p'
}

@test "a stub is no frame, however the program is linked" {
    for options in -Wl,-z,lazy -Wl,-z,now -fno-plt '-fcf-protection -Wl,-z,now,-z,ibtplt' -no-pie -static; do
        echo "trying $options"
        # shellcheck disable=SC2086 # several options
        build_scenes calls.c p -O1 $options
        below_main ./p library >stacks
        grep -x 'main;in_library;qsort' stacks
        run -1 grep 0x stacks
    done
}

@test "a program without symbols has the same stacks, with offsets for names" {
    for source in calls.c stacks.c; do
        build_scenes "$source" p -O1 -Wl,-z,now
        strip -o q p
        nm p | sed -nE 's/^0*([0-9a-f]+) [tT] (.*)/s,0x\1 \\[q\\],\2,g/p' >names.sed
        measure_unit ./p
        for scene in pointers library recursion longjmp alloca signals siglongjmp coroutines; do
            grep -qF "PLAY($scene)" "$DATA/programs/scenes/$source" || continue
            cg-record ./q "$scene" | cg2collapsed >stripped
            run -1 grep ';in_' stripped
            same "$(cg-record ./p "$scene" | cg2collapsed | spins)" "$(sed -f names.sed stripped | spins)"
        done
    done
}

@test "functions have their objects, files, first lines and counts of calls" {
    build_scenes calls.c p
    cg-record -o profile ./p recursion
    line=$(grep -n -A 1 'void in_down' "$DATA/programs/scenes/calls.c" | sed -n 's/-{$//p')
    cg2collapsed --files profile | grep -F ";in_down ($DATA/programs/scenes/calls.c:$line) "
    grep -x "ob=([0-9]*) $PWD/p" profile
    gives '5 in_down=4,in_recursion=1' \
        piped "cg-report --json -f in_down profile | jq -r '.functions[] | \"\(.calls) \([.callers[] | \"\(.name)=\(.calls)\"] | sort | join(\",\"))\"'"
}

@test "past --max-nodes, the total and every self cost stay the same" {
    build_scenes calls.c p -static
    cg-record ./p pointers | cg2collapsed --no-header | self_costs >expected
    warns '' 'is shown under [folded]' cg-record --max-nodes 20 -o profile ./p pointers
    gives 'sampled status=0' outcome
    cg2collapsed --strict --no-header profile >stacks
    grep '^\[folded\];spin_for ' stacks
    same "$(<expected)" "$(self_costs <stacks)"
}

@test "a full tree loses nothing across an exec" {
    cg-record -q --max-nodes 10 -o profile sh -c '/bin/true; /bin/true'
    same "summary: $(cg2collapsed --strict profile | total)" "$(tail -n 1 profile)"
}

@test "the tool runs under valgrind alone" {
    build_scenes processes.c p -O2
    measure_unit ./p
    mkdir out
    gives '' env VALGRIND_LIB="$BUILD/libexec/profpipe" valgrind -q --tool=cg-record --out-dir=out ./p fork
    gives "$(rows 'main 1' 'main;in_fork 4' 'main;in_fork;in_child 6')" piped 'cg2collapsed out/callgrind.out.* | spins'
    warns '' 'cannot write' env VALGRIND_LIB="$BUILD/libexec/profpipe" valgrind -q --tool=cg-record --out-dir=absent ./p
}
