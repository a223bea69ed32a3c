#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
load helpers

stacks() {
    nimprof2collapsed --no-header "$@"
}
export -f stacks

TITLE='total executions of each stack trace:'

# entry RANK CALLS/TOTAL FRAME ...: innermost first. The last is the module's own.
entry() {
    echo "Entry: $1/${STACKS:-9} Calls: $2 = 1.0% [sum: 1; 1/9 = 1.0%]"
    printf "  /src/${!#}.nim: %s 1/9 = 1.0%%\n" "${@:3}"
}

# profile UNLISTED 'STACK COST' ...: a file whose figures agree, with the stacks in collapsed form.
# Each unlisted sample is a stack of its own, under the first root.
profile() {
    echo "$TITLE"
    rows "${@:2}" | awk -v unlisted="$1" '
        { stack[NR] = $1; cost[NR] = $2; total += $2; split("", seen) }
        { for (i = split($1, frames, ";"); i; i--) if (!seen[frames[i]]++) inclusive[frames[i]] += $2 }
        NR == 1 { total += unlisted; inclusive[frames[1]] += unlisted }
        END {
            for (rank = 1; rank <= NR; rank++) {
                printf "Entry: %d/%d Calls: %d/%d = 1.00%% [sum: 1; 1/9 = 1.00%%]\n", rank, NR + unlisted, cost[rank], total
                for (i = split(stack[rank], frames, ";"); i; i--)
                    printf "  /src/shop.nim: %s %d/%d = 1.00%%\n", frames[i], inclusive[frames[i]], total
            }
        }'
}

@test "entries become stacks, with their modules on request" {
    gives "$(rows '# unit: samples' 'shop;buy;%%% 6' 'shop;sell;%%% 2' 'shop;sell;[]=;%%% 2')" \
        nimprof2collapsed "$DATA/profile_results.txt"
    gives 'shop [shop];buy [shop];%%% [money] 6' piped "stacks --modules $DATA/profile_results.txt | sed -n 1p"
}

@test "a name may be any operator, and a path may hold blanks and colons" {
    gives 'c [c];:anonymous [a b];/ [c];1/2 = 3% [d] 2' stacks -m < <(rows "$TITLE" 'Entry: 1/1 Calls: 2/2 = 100.00%' \
        '  d.nim: 1/2 = 3% 2/2 = 100.00%' '  /x: y/c.nim: / 2/2 = 100.00%' '  /my shop/a b.nim: :anonymous 2/2 = 100.00%' \
        '  c.nim: c 2/2 = 100.00%')
    gives 'f 2' stacks < <(entry 1 2/2 f | sed 's|/src/|C:\\src\\|')
}

@test "the samples that nimprof does not list go to [other]" {
    warns "$(rows '[other] 4' 'a;b 5')" '4 of 9 samples have no listed stack' stacks --strict < <(echo "$TITLE" && entry 1 5/9 b a)
}

@test "runs add up, in several files or joined, with or without their titles" {
    cp "$DATA/profile_results.txt" one
    gives 20 piped 'nimprof2collapsed one one | total'
    gives 20 piped 'cat one one | nimprof2collapsed | total'
    gives 20 piped 'cat one one | grep -v ^total | nimprof2collapsed | total'
}

@test "nimprof's gap is dropped where it hides nothing, and gets a note where it may" {
    gives "a;$(seq -s ';' -f f%.0f 16 -1 1) 2" stacks < <(entry 1 2/2 f{1..16} ... a)
    warns "a;b;c;...;$(seq -s ';' -f f%.0f 16 -1 1) 2" 'stacks that account for 2 samples are too deep for nimprof' \
        stacks < <(entry 1 2/2 f{1..16} ... c b a)
}

@test "the memory profiler's entries are bytes" {
    warns "$(rows '# unit: bytes' 'a 640')" '-d:memProfiler' nimprof2collapsed -H < <(STACKS=1 entry 1 640/9 a)
    run -0 --separate-stderr stacks < <((entry 1 640/9 a && entry 2 80/9 b a) | head -c -9)
    same "$(rows '[other] 80' 'a 640')" "$output"
}

@test "an entry that is cut off or damaged lends no frame to another, keeps its cost, and marks the profile" {
    for edit in 'head -c -9' 'head -n -2' 'sed s/2.9.Calls/?/'; do
        # shellcheck disable=SC2086 # a command with its arguments
        run -0 --separate-stderr nimprof2collapsed < <((entry 1 5/9 b a && entry 2 4/9 d c) | $edit)
        same "$(rows '# unit: samples' '# caveat: incomplete, so cost is missing' '[other] 4' 'a;b 5')" "$output"
        [[ $stderr == *'left out'* ]]
    done
}

@test "no cut in the last entry gives a false stack, or passes in silence" {
    profile 3 'shop;main;buy;tax 9' 'shop;main;sell;pack;tax 4' >whole
    for ((size = $(head -n 6 whole | wc -c); size < $(wc -c <whole) - 1; size++)); do
        warns "$(rows '[other] 7' 'shop;main;buy;tax 9')" 'cut off' stacks < <(head -c $size whole)
    done
    warns "$(rows '[other] 3' 'shop;main;buy;tax 9' 'shop;main;sell;pack;tax 4')" 'have no listed stack' \
        stacks --strict < <(head -c -1 whole)
}

@test "a cut between lines shows in the first entry, after the gap, and in a proc named as its module" {
    warns '[other] 13' 'cut off' stacks < <(profile 0 'shop;buy;tax 9' 'shop 4' | head -n 4)
    deep="shop;main;...;$(seq -s ';' -f f%.0f 16) 2"
    for lost in 1 2 3; do
        warns "$(rows '[other] 2' 'shop;main 9')" 'cut off' stacks < <(profile 0 'shop;main 9' "$deep" | head -n -$lost)
    done
    profile 0 'shop;shop;buy;tax 9' 'shop;shop;buy 4' >whole
    gives "$(rows 'shop;shop;buy 4' 'shop;shop;buy;tax 9')" stacks whole
    warns "$(rows '[other] 4' 'shop;shop;buy;tax 9')" 'cut off' stacks < <(head -n -1 whole)
}

@test "a file that is cut and joined to another loses only its last entry" {
    profile 0 'shop;buy 9' 'shop;sell;tax 4' >whole
    for cut in 'head -n -1' 'head -c -9'; do
        warns "$(rows '[other] 4' 'shop;buy 18' 'shop;sell;tax 4')" 'cut off' stacks < <($cut whole && cat whole)
    done
}

@test "a thread whose only entry is the last is kept, with a note" {
    warns "$(rows 'shop;buy 9' 'work;tax 4')" 'last stack has an unusual root' stacks --strict < <(profile 0 'shop;buy 9' 'work;tax 4')
    warns "$(rows 'shop;work 9' 'work 4')" 'last stack has an unusual root' stacks --strict < <(profile 0 'shop;work 9' 'work 4')
    gives "$(rows 'shop;buy 9' 'work 5' 'work;tax 4')" stacks < <(profile 0 'shop;buy 9' 'work 5' 'work;tax 4')
}

@test "a file without entries is refused, with the cause" {
    refuses 1 'profile a longer run' nimprof2collapsed <<<"$TITLE"
    refuses 1 'import nimprof and build with --profiler:on' nimprof2collapsed <<<'writing profile_results.txt...'
}

@test "counts past 64 bits are refused" {
    most=18446744073709551615
    gives "a $most" stacks < <(entry 1 $most/$most a)
    refuses 1 limit nimprof2collapsed < <(entry 1 $most/$most a && entry 1 2/2 a)
    refuses 1 limit nimprof2collapsed < <(entry 1 2/2 a && entry 1 ${most}0/${most}0 a)
}
