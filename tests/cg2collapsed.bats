#!/usr/bin/env bats
load helpers

stacks() {
    cg2collapsed --no-header "$@"
}
export -f stacks

SHOP='main 5
main;buy 2
main;buy;tax 30
main;fib 10
main;fib;fib 40
main;sell 3
main;sell;tax 10'

PHP='{main} 55
{main};buy 20
{main};buy;route 30
{main};buy;route;debit 400
{main};fib 30
{main};fib;fib 20
{main};fib;fib;fib 10
{main};php::call_user_func:{/srv/shop.php:10} 5
{main};php::call_user_func:{/srv/shop.php:10};route 30
{main};php::call_user_func:{/srv/shop.php:10};route;credit 400'

# A Valgrind file with these lines after its header.
valgrind_file() {
    rows '# callgrind format' 'version: 1' 'creator: callgrind-3.19.0' 'pid: 1' 'part: 1' "$@"
}

@test "a callee's cost is shared by the cost of the calls, not their number" {
    gives "$SHOP" stacks "$DATA/shop.cg"
}

@test "the header has the unit and the event, and a caveat unless the stacks are certain" {
    gives "$(rows '# unit: Ir' '# event: Ir' '# caveat: estimated, so inclusive costs are approximate' "$SHOP")" \
        cg2collapsed "$DATA/shop.cg"
    gives "$(rows '# unit: 10 ns' '# event: Time_(10ns)' "$PHP")" cg2collapsed "$DATA/shop.xdebug"
    gives "$(rows '# unit: Ir' '# event: Ir' 'main;tax 6')" cg2collapsed \
        < <(rows 'events: Ir' fn=main cfn=tax 'calls=1 1' '1 6' fn=tax '1 6')
}

@test "the program's own output does no harm, be it binary, like a profile, or unfinished" {
    printf '\377\376\0\nevents: Ir\nfn=(1) fake\n12 x\ncfn=(9)\nfn=half' | cat - "$DATA/shop.cg" >in
    gives "$SHOP" stacks --strict in
}

@test "output that could pass for costs is left out with a note" {
    rows 'events: 3 done' 'summary: ok' fn=fake '1 500' cfn=x 'calls=1 1' '1 5' | cat - "$DATA/shop.cg" >in
    warns "$SHOP" "program's own output" stacks in
}

@test "output after the profile does no harm" {
    rows 'goodbye' '12 34' | cat "$DATA/shop.cg" - >in
    gives "$SHOP" stacks in
}

@test "output without a profile shows the recipe that always works" {
    refuses 1 '--callgrind-out-file=/dev/fd/3 ./prog 3>&1 >&2' cg2collapsed <<<'hello'
}

@test "a header without costs is named" {
    refuses 1 'a callgrind header, but no events: line followed by costs' cg2collapsed < <(valgrind_file 'events: Ir')
}

@test "--event takes a name, another case, or a unique prefix" {
    gives "$(rows 'main 1' 'main;buy;tax 3' 'main;fib 1' 'main;fib;fib 3' 'main;sell;tax 1')" \
        stacks --event dr "$DATA/shop.cg"
    gives "$(rows '{main} 8' '{main};buy;route;debit 64')" stacks -e mem "$DATA/shop.xdebug"
}

@test "the default event is the first that is not all zero" {
    rows 'events: Dr Dw Ir' fn=a '1 0 2 3' >in
    warns "$(rows '# unit: Dw' '# event: Dw' 'a 2')" 'using the event Dw, the first that has any cost' cg2collapsed in
    refuses 1 'every cost in the profile is zero' cg2collapsed -e Dr in
}

@test "a wrong or ambiguous event lists the right ones" {
    refuses 1 "matches 'Bc'; use --event to choose one of: Ir Dr" cg2collapsed -e Bc "$DATA/shop.cg"
    refuses 1 'one of: Dr Dw' cg2collapsed -e D < <(rows 'events: Dr Dw' fn=a '1 2 3')
}

@test "--list-events names those of every file once" {
    gives "$(rows Ir Dr 'Time_(10ns)' 'Memory_(bytes)')" \
        cg2collapsed --list-events "$DATA/shop.cg" "$DATA/shop.xdebug" "$DATA/shop.cg"
}

@test "profiles of different events do not add up" {
    refuses 1 "no single event matches 'Ir'" cg2collapsed "$DATA/shop.cg" "$DATA/shop.xdebug"
}

@test "--files adds each function's file and first line" {
    stacks --files "$DATA/shop.cg" >out
    grep -Fx 'main (shop.c:10);buy (shop.c:20);tax (tax.c:5) 30' out
}

@test "instruction positions, hexadecimal, jumps and missing columns" {
    valgrind_file 'positions: instr line' 'events: Ir Dr' 'fn=(1) main' '0x40 7 0x10 1' '+3 * 2' \
        'jfi=(1) b.c' 'jfn=(2) tax' 'jcnd=1/2 +9 -1' '* *' 'jump=1 0x80 3' '+1 +1' '-2 -1' \
        'cfi=(1)' 'cfn=(2)' 'calls=1 0x80 3' '* * 5' 'fl=(1)' 'fn=(2)' '0x80 3 5 4' >in
    gives "$(rows 'main 18' 'main;tax 5')" stacks in
    gives "$(rows 'main 1' 'tax 4')" stacks -e Dr in
}

@test "a function is its object, file and name; inlined files only set a callee's default" {
    valgrind_file 'events: Ir' fl=a.c fn=main '1 1' fi=b.h '5 1' cfn=init 'calls=1 1' '5 7' \
        fe=a.c cfn=init 'calls=1 1' '2 3' fn=init '8 3' fl=b.h fn=init '9 7' >in
    gives "$(rows 'main (a.c:1) 2' 'main (a.c:1);init (a.c:8) 3' 'main (a.c:1);init (b.h:9) 7')" \
        stacks --files in
}

@test "a callee named without a call leaves no file behind for the next" {
    valgrind_file 'events: Ir' fl=a.c fn=main cfi=b.c cfn=idle cfn=init 'calls=1 1' '2 3' \
        fn=init '8 3' fl=b.c fn=init '9 7' >in
    gives "$(rows 'init (b.c:9) 7' 'main (a.c:0);init (a.c:8) 3')" stacks --files in
}

@test "a callee whose file is left out is not counted twice" {
    gives 'main;tax 6' stacks < <(rows 'events: t' fl=a fn=main cfn=tax 'calls=1 1' '1 6' fl=b fn=tax '1 6')
}

@test "a callee is not taken for its namesake in another thread" {
    gives "$(rows '[thread tid=1];main 1' '[thread tid=2];tax 6')" stacks --threads < <(valgrind_file \
        'thread: 1' 'events: Ir' fn=main '1 1' cfn=tax 'calls=1 1' '1 6' 'part: 1' 'thread: 2' 'events: Ir' fn=tax '1 6')
}

@test "a callee without a record gets nothing if the totals show that nothing is missing" {
    gives 'main 1' stacks < <(rows 'events: t' fn=main '1 1' cfn=tax 'calls=1 1' '1 6' 'totals: 1')
}

@test "another process has ids of its own, whatever the number of its part" {
    warns "$(rows '[unknown] 7' 'work 5')" 'id (1) is used but never defined' stacks \
        < <(valgrind_file 'events: Ir' 'fn=(1) work' '1 5' 'pid: 2' 'part: 2' 'events: Ir' 'fn=(1)' '1 7')
}

@test "unnamed code gets its object" {
    gives "$(rows '0x1ab70 [libc.so.6] 2' '??? [libc.so.6] 3')" stacks \
        < <(valgrind_file 'events: Ir' ob=/lib/libc.so.6 fn=0x1ab70 '0 2' 'fn=???' '0 3')
}

@test "names that would break a line of stacks are made safe" {
    gives "$(rows '#_a 1' 'a b 1' 'pack<[u8: 4]> 1' 'stage_2 1')" stacks \
        < <(rows 'events: t' 'fn=pack<[u8; 4]>' '1 1' 'fn=stage 2' '1 1' $'fn=a\tb' '1 1' 'fn=# a' '1 1')
}

@test "caller chains give exact stacks" {
    valgrind_file 'events: Ir' fn=main "cfn=a'main" 'calls=1 1' '1 4' "cfn=b'main" 'calls=1 1' '1 4' \
        "fn=a'main" "cfn=r'a'main" 'calls=1 1' '1 4' "fn=b'main" "cfn=r'b'main" 'calls=1 1' '1 4' \
        "fn=r'a'main" "cfn=x'r'a'main" 'calls=1 1' '1 4' "fn=r'b'main" "cfn=y'r'b'main" 'calls=1 1' '1 4' \
        "fn=x'r'a'main" '1 4' "fn=y'r'b'main" '1 4' >in
    gives "$(rows 'main;a;r;x 4' 'main;b;r;y 4')" stacks in
}

@test "apostrophes that are no caller chain stay in the name" {
    valgrind_file 'events: Ir' fn=main "cfn=forIn'Unsafe" 'calls=1 1' '1 4' "fn=forIn'Unsafe" '1 4' >in
    gives "main;forIn'Unsafe 4" stacks in
    valgrind_file 'events: Ir' fn=main "cfn=f<'a>'main" 'calls=1 1' '1 4' "fn=f<'a>'main" '1 4' "fn=g'.loop'main" '1 2' >in
    gives "$(rows "g'.loop 2" "main;f<'a> 4")" stacks in
    gives "f'2 1" stacks < <(rows 'events: ns' "fn=f'2" '1 1')
}

@test "parts keep their ids, may reorder events, and --threads tells them apart" {
    valgrind_file 'thread: 1' 'events: Ir Dr' 'fn=(1) work' '1 5 1' 'totals: 5 1' \
        'part: 1' 'thread: 2' 'events: Dr Ir' 'fn=(1)' '1 1 7' 'totals: 1 7' >in
    gives 'work 12' stacks in
    gives "$(rows '[thread tid=1];work 5' '[thread tid=2];work 7')" stacks --threads in
}

@test "runs add up, joined or as several files, each with ids of its own" {
    sed 's/ buy$/ rent/' "$DATA/shop.cg" >other
    stacks "$DATA/shop.cg" other >both
    grep -Fx 'main;rent;tax 30' both
    grep -Fx 'main;sell;tax 20' both
    gives "$(<both)" stacks < <(cat "$DATA/shop.cg" other)
}

@test "each of very many callers gets its share, and its line in order" {
    awk 'BEGIN { print "events: t\nfn=g\n1 1400000"; while (i++ < 200000) print "fn=caller_number_" i "\n1 5\ncfn=g\ncalls=1 1\n1 7" }' >in
    stacks -q --budget 1000 in >out
    seq -f caller_number_%.0f 200000 | LC_ALL=C sort | sed 's/.*/& 5\n&;g 7/' | cmp - out
}

@test "only the first thousand events can be chosen" {
    rows "events: $(seq -s ' ' -f e%.0f 1001)" fn=a "$(seq -s ' ' 0 1001)" >in
    gives 'a 1000' stacks -e e1000 in
    refuses 1 'beyond the limit of 1000 events' cg2collapsed -e e1001 in
}

@test "among several files, an empty or idle one is skipped" {
    touch empty
    valgrind_file 'events: Ir' 'summary: 0' 'totals: 0' >idle
    warns "$SHOP" 'empty: skipped an empty file' stacks --strict empty idle "$DATA/shop.cg"
    refuses 1 'none of the files holds a cost' cg-report idle idle
}

@test "Cachegrind's functions are stacks of one frame" {
    gives "$(rows 'main 5' 'tax 4')" stacks \
        < <(rows 'desc: I1 cache: 1 B' 'cmd: ./a' 'events: Ir Dr ' fl=a.c fn=main '1 2 1' '2 3 0' fn=tax '9 4 0' 'summary: 9 1')
}

@test "an id never defined is [unknown], and a callee without a record keeps its cost" {
    warns "$(rows 'main 1' 'main;[unknown] 6')" 'stdin:4: the name id (99999999999) is used but never defined' \
        stacks < <(rows 'events: t' fn=main '1 1' 'cfn=(99999999999)' 'calls=1 1' '1 6')
}

@test "cost that a callee without a record gets is announced, and not given if a namesake has it" {
    warns 'main;tax 6' 'were given the cost of the calls to them; this adds 6,' stacks < <(rows 'events: t' fn=main cfn=tax 'calls=1 1' '1 6')
    gives "$(rows 'main;tax 6' 'tax 1')" stacks < <(rows 'events: t' fn=main cfn=tax 'calls=1 1' '1 6' fl=a fn=tax '1 6' fl=b fn=tax '1 1')
}

@test "files that name no creator add up when joined" {
    gives "$(rows 'main 5' 'x (a.c:1) 5')" stacks --files \
        < <(rows 'positions: instr line' 'events: Ir' fl=a.c fn=x '0x10 1 5' 'events: Ir' fn=main '1 5')
}

@test "a Cachegrind file without its summary is cut off" {
    warns 'main 5' 'cut off' stacks < <(rows 'desc: I1 cache: 1 B' 'events: Ir' fn=main '1 5')
}

@test "a damaged call cost does not swallow the next line" {
    warns "$(rows 'a 8' 'b 7')" 'left out 1 such line' \
        stacks < <(rows 'events: t' fn=a '1 5' cfn=b 'calls=1 1' '1 7.5' '2 3' fn=b '1 7')
}

@test "negative costs and bad lines are counted, not repeated" {
    warns 'a 4' 'stdin:4: found a negative cost, -9; treated 2 such costs as 0' \
        stacks < <(rows 'events: t' fn=a '1 4' '2 -9' '3 -1')
    warns 'a 7' 'stdin:4: this line is not valid in a callgrind profile; left out 2 such lines' \
        stacks < <(rows 'events: t' fn=a '1 4' '2 1x' oops '3 3')
}

@test "the cost after a damaged calls= line is no self cost" {
    warns "$(rows 'a 4' 'b 6')" 'left out 1 such line' \
        stacks < <(rows 'events: t' fn=a '1 4' cfn=b 'calls=one' '1 6' fn=b '1 6')
}

@test "totals that disagree give a warning, which --strict makes fatal" {
    sed 's/^totals: 100/totals: 90/' "$DATA/shop.cg" >in
    warns "$SHOP" 'totals: line says 90, but the costs add up to 100' stacks in
    refuses 1 'totals: line says 90' cg2collapsed --strict in
}

@test "a cut-off Valgrind file keeps its whole lines, and invents no cost for the rest" {
    sed '/^20 2$/q' "$DATA/shop.cg" | cat - <(printf '21 77') >in
    warns "$(rows 'main 5' 'main;buy 2')" 'cut off; kept the complete records, with a cost of 7' stacks in
}

@test "a file that ends in the header of its next part is cut off" {
    warns "$SHOP" 'cut off' stacks < <(cat "$DATA/shop.cg" && rows 'part: 2' 'events: Ir Dr')
    warns "$SHOP" 'cut off' stacks < <(cat "$DATA/shop.cg" && rows 'part: 2')
}

@test "a cut, a bad line, an undefined id and missing cost each mark the profile as incomplete" {
    for damage in $'totals: 4\npart: 2' oops $'fn=(7)\n1 0' 'totals: 9'; do
        run -0 --separate-stderr cg2collapsed < <(rows 'events: Ir' fn=a '1 4' "$damage")
        same "$(rows '# unit: Ir' '# event: Ir' '# caveat: incomplete, so cost is missing' 'a 4')" "$output"
    done
}

@test "Xdebug's stacks are exact, recursion included" {
    gives "$PHP" stacks "$DATA/shop.xdebug"
}

@test "Xdebug's groups of lines count once each, across blocks and with either line end" {
    {
        rows 'creator: xdebug 3' 'events: Time Memory' 'fl=(1) shop.php' 'fn=(1) tax' '2 3 0'
        repeat '\nfl=(1)\nfn=(1)\n2 3 -16\n' 29999
        rows 'fl=(1)' 'fn=(2) main' '1 5 0'
        repeat 'cfl=(1)\ncfn=(1)\ncalls=1 0 0\n4 3 0\n' 30000
        rows '4 x' 'summary: 90005 0'
    } >unix
    sed 's/$/\r/' unix >windows
    for file in unix windows; do
        warns "$(rows 'main 5' 'main;tax 90000')" "$file:240005: this line is not valid" stacks "$file"
    done
}

@test "Xdebug's appended runs add up" {
    for _ in 1 2; do rows '' '==== NEW PROFILING FILE ====' && cat "$DATA/shop.xdebug"; done >in
    gives "$(awk '{ $NF *= 2 } 1' <<<"$PHP")" stacks in
}

@test "Xdebug 2 has its summary inside the last record" {
    gives "$(rows '{main} 3' '{main};tax 6')" stacks < <(rows 'version: 1' 'creator: xdebug 2.5.5' \
        'events: Time' fl=a fn=tax '1 6' '' fl=a 'fn={main}' '' 'summary: 9' '' '0 3' cfn=tax 'calls=1 0 0' '2 6')
}

@test "Xdebug 2's microseconds and Xdebug 3's tens of nanoseconds add up, in either order" {
    rows 'version: 1' 'creator: xdebug 2.5.5' 'events: Time' 'fn={main}' 'summary: 3' '1 3' >old
    expected=$(rows '# unit: 10 ns' '# event: time' "${PHP/55/355}")
    gives "$expected" cg2collapsed old "$DATA/shop.xdebug"
    gives "$expected" cg2collapsed < <(cat "$DATA/shop.xdebug" old)
    gives 1300 piped 'cg-report --json | jq .total' < <(cat old "$DATA/shop.xdebug")
}

@test "a cut-off Xdebug file keeps exact stacks, even when cut among a record's calls" {
    sed '/^9 450 64$/q' "$DATA/shop.xdebug" >in
    warns "$(sed -n 's/^{main};//p' <<<"$PHP" && echo '{main} 55')" 'cut off' stacks in
}

@test "Xdebug's records out of order fall back on the graph" {
    warns "$(rows 'main 1' 'main;tax 6')" 'not listed in the order in which they returned' stacks \
        < <(rows 'creator: xdebug 3' 'events: Time' fn=main '1 1' cfn=tax 'calls=1 0 0' '1 6' fn=tax '1 6' 'summary: 7')
}

@test "much cost in cycles is noted as a guess, with the way to true stacks" {
    rows 'events: t' fn=main cfn=a 'calls=1 1' '1 10' fn=a '1 6' cfn=b 'calls=1 1' '1 6' \
        fn=b '1 4' cfn=a 'calls=1 1' '1 2' >in
    warns "$(rows 'a 6' 'b 4')" 'recursive calls, where the stacks are estimated' piped 'stacks in | self_costs'
    said 'to get true stacks for native code, record with cg-record'
    run -1 grep -e --separate <(cg2collapsed in 2>&1)
}

@test "so is a function that may have passed either caller's cost to either callee" {
    # routed COST: buy pays 100 for route, and sell this much.
    routed() {
        rows 'events: t' fn=buy cfn=route 'calls=1 1' '1 100' fn=sell cfn=route 'calls=1 1' "1 $1" \
            fn=route cfn=debit 'calls=1 1' '1 50' cfn=credit 'calls=1 1' "1 $((50 + $1))" \
            fn=debit '1 50' fn=credit "1 $((50 + $1))"
    }
    warns 103 'are estimated; self costs are exact; to get true stacks for native code, record with cg-record' \
        piped 'cg2collapsed | total' < <(routed 3)
    gives 102 piped 'cg2collapsed | total' < <(routed 2)
}

# What cg-record writes for two threads. Under buy, route is called 3 times, and calls debit 6 times.
recording() {
    rows '# callgrind format' 'version: 1' 'creator: cg-record' 'cmd: shop' 'pid: 7' 'part: 1' 'thread: 1' 'events: Ir' \
        'summary: 52' 'fn=(1) debit' '1 30' 'fn=(2) route' '1 0' 'cfn=(1)' 'calls=6 1' '0 30' \
        'fn=(3) buy' '1 1' 'cfn=(2)' 'calls=3 1' '0 30' 'fn=(4) credit' '1 10' 'fn=(2)' '1 0' 'cfn=(4)' 'calls=1 1' '0 10' \
        'fn=(5) main' '1 2' 'cfn=(3)' 'calls=1 1' '0 31' 'cfn=(2)' 'calls=1 1' '0 10' 'totals: 43' \
        'pid: 7' 'part: 1' 'thread: 2' 'events: Ir' "fn=(1) f'2" '1 9' 'totals: 9'
}

@test "cg-record's order gives exact stacks and counts, for each thread and process" {
    gives "$(rows '[thread tid=1];main 4' '[thread tid=1];main;buy 2' '[thread tid=1];main;buy;route;debit 60' \
        '[thread tid=1];main;route;credit 20' "[thread tid=2];f'2 18")" stacks --threads < <(recording && recording)
    gives '4 40' piped "cg-report --json -f route | jq -r '.functions[] | \"\(.calls) \(.inclusive)\"'" < <(recording)
    gives 'buy 6 30' piped "cg2webgrind --proxy route | cg-report --json -f debit |
        jq -r '.functions[].callers[] | \"\(.name) \(.calls) \(.cost)\"'" < <(recording)
}

@test "a recording of cg-record that is cut off says so" {
    warns "$(rows 'buy 1' 'buy;route;debit 30')" 'kept the complete records, with a cost of 31;' stacks < <(recording | head -n 21)
}

@test "--budget bounds the output of a long chain, and keeps every self cost" {
    awk 'BEGIN { print "events: t"; for (i = 0; i < 5000; i++) {
        print "fn=f" i "\n1 2"; if (i < 4999) print "cfn=f" i + 1 "\ncalls=1 1\n1 " 2 * (4999 - i) } }' >in
    warns '' 'innermost 3 frames, so their roots are wrong' piped 'cg2collapsed --budget 1.5 in >out'
    (($(wc -c <out) <= 1500000 && $(wc -c <out) > 1400000))
    grep -x '# caveat: sampled at a grain of [0-9]*, so inclusive costs are approximate' out
    same "$(seq -f 'f%.0f 2' 0 4999 | LC_ALL=C sort)" "$(grep -v '^# ' out | self_costs)"
}

@test "a budget too small for a line for each function is still kept" {
    awk -v long="$(repeat x 500)" 'BEGIN { print "events: t"; while (i++ < 4000) print "fn=f" i long "\n1 " i }' >in
    warns '' 'were merged into [other]' piped 'cg2collapsed --budget 1 in >out'
    (($(wc -c <out) <= 1000000))
    grep -x '# caveat: sampled at a grain of [0-9]*, so all costs are approximate' out
    same 8002000 "$(total <out)"
    grep -q '^f4000x* 4000$' out
}

@test "a real Lean profile keeps its total through the whole pipe" {
    cg2collapsed "$DATA/lean-shop.cg.gz" | lean-demangle | collapsed2nps | nps2collapsed >out
    same "$(gzip -dc "$DATA/lean-shop.cg.gz" | sed -n 's/^totals: //p')" "$(total <out)"
    grep -F ';[lean] main;Shop.report (shop);Shop.ranking (shop);' out >/dev/null
}

@test "estimated stacks keep the inclusive costs that Valgrind states" {
    stacks "$DATA/lean-shop.cg.gz" >out
    error=$("$BUILD/tests/bench/accuracy" inclusive out "$DATA/lean-shop.cg.gz")
    [[ $error == 0.[0-4]% ]]
}

@test "a live profile comes through stdout" {
    valgrind -q --tool=callgrind --callgrind-out-file=/dev/stdout sh -c 'printf unfinished' |
        stacks >out
    (($(total <out) > 10000))
}

@test "a file with too many names for the processor's cache is read whole" {
    awk 'BEGIN {
        print "events: Ir"
        for (i = 0; i < 60000; i++) {
            print "fn=f" i "\n1 1\ncfn=leaf\ncalls=1 1\n1 2"
            if (i % 1000 == 0) print "# a comment with fn=f0"
        }
        print "fn=leaf\n1 120000\ntotals: 180000"
    }' >many
    cg2collapsed --strict --no-header many | sort >out
    seq 0 59999 | awk '{ print "f" $1 " 1\nf" $1 ";leaf 2" }' | sort | cmp - out
}
