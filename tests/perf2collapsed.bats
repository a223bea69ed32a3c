#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
load helpers

stacks() {
    perf2collapsed --no-header "$@"
}
export -f stacks

# frames 'SYMBOL (OBJECT)' ...: innermost first, and the blank line that ends a sample.
frames() {
    printf '\t          401a2b %s\n' "$@"
    echo
}

# sample HEADER SYMBOL ...: its frames lie in one program, beneath main.
sample() {
    local symbols=("${@:2}" main)
    echo "$1"
    frames "${symbols[@]/%/+0x1b (/opt/shop)}"
}

CLOCK='shop  4711    12.500000:          5 cpu-clock: '

@test "samples become stacks under their command, in the period's unit" {
    gives "$(rows '# unit: ns' '# event: cpu-clock' 'shop;__libc_start_call_main;main;buy;tax 500000' \
        'shop;__libc_start_call_main;main;sell;receipt;write;ksys_write 250000' \
        'shop;start_thread;restock;tax 250000')" perf2collapsed "$DATA/shop.perf"
    gives "$(rows '# unit: samples' 8)" piped "perf2collapsed -w samples $DATA/shop.perf $DATA/shop.perf |
        { read -r unit && echo \"\$unit\" && total; }"
    gives "$(rows '# unit: cycles:u' '# event: cycles:u' 'shop;main 250')" perf2collapsed < <(sample 'shop 4711 1.5: 250 cycles:u:')
    gives "$(rows '# unit: ns' '# event: task-clock:u' 'shop;main 250')" perf2collapsed < <(sample 'shop 4711 1.5: 250 task-clock:u:')
    gives "$(rows '# unit: samples' '# event: cpu-clock' 'shop;main 1')" perf2collapsed < <(sample 'shop 4711 1.5: cpu-clock:')
}

@test "each field of a header may come or go, and a command may hold blanks, digits and colons" {
    while IFS='|' read -r header expected; do
        echo "trying $header"
        gives "$expected" stacks --threads < <(sample "$header")
    done <<'END'
Web Shop 2 4711/4712 [001] 12.5: 250 cycles:u:|[Web Shop 2 tid=4712];main 250
Web Shop 2  4712    12.500000:        250 cycles: |[Web Shop 2 tid=4712];main 250
tmux: server  4712 [001]    12.500000:        250 cycles: |[tmux: server tid=4712];main 250
7  4712    12.500000: cycles: |[7 tid=4712];main 1
shop  4712        250 cycles: |[shop tid=4712];main 250
shop  4712 [001]        250 cycles: |[shop tid=4712];main 250
shop  4712 cycles: |[shop tid=4712];main 1
shop  4712    12.500000: |[shop tid=4712];main 1
shop  4712 |[shop tid=4712];main 1
shop  4712 [001] U     2026-12-27 14:08:33.123456    12.500000:        250 cycles: |[shop tid=4712];main 250
shop  4712    12.500000:          1 page-faults:     7f00aa12b000 [unknown] (//anon)|[shop tid=4712];main 1
sleep  4712 [000]    12.608954: sched:sched_switch: prev_comm=sleep prev_pid=4712 ==> next_comm=a: 1|[sleep tid=4712];main 1
END
    warns 'shop;main 250' 'perf script -F +tid' stacks -t < <(sample 'shop    12.500000:        250 cycles: ')
}

@test "a command may have any name, with callers and without" {
    commands=('12' '12 34' ':-1' '[12]' 'a [001]' 'x 1/2' 'a U' 'dead beef' 'f (/a)' 'a:' '1.5:' 'Pool 2 w: x' 'a 1 2.5: b'
        'a 1 2.5: 3 x:' '1.000000: x:' '#' '# a' '|' 'Warning:' 'BFD: x' 'PERF_RECORD_x' '  lead' $'\tabc d')
    expected=$(rows "${commands[@]}" | sed 's/^[[:blank:]]*//; s/.*/[& tid=4712];main 7/' | LC_ALL=C sort)
    for fields in '   12.500000:          7' '[001]    12.500000:          7' '         7'; do
        printf "%s  4712 $fields cpu-clock: \\n\\t          401a2b main+0x2b (/opt/shop)\\n\\n" "${commands[@]}" >deep
        printf "%16s  4712 $fields cpu-clock:      5557b77ab32b main+0x2b (/opt/shop)\\n" "${commands[@]}" >flat
        for file in deep flat; do
            gives "$expected" piped "stacks -qt --strict $file | LC_ALL=C sort"
        done
    done
}

@test "a command may be empty, or end in a newline" {
    gives "$(rows 'main 5' 'shop;main 5')" stacks < <(sample "$CLOCK" && sample "${CLOCK#shop}")
    gives 'shop;main 10' stacks < <(sample "${CLOCK/shop/$'shop\n'}" && sample "${CLOCK/shop/$'shop\n'}")
}

@test "headers that differ only in their digits keep their own fields" {
    gives "$(rows '[w1 tid=4711];main 15' '[w2 tid=4712];main 27')" stacks -qt -e r01 < <(
        sample 'w1  4711    12.500000:         15 r01: ' && sample 'w2  4712    12.600000:         27 r01: ' &&
            sample 'w2  4712    12.700000:         99 r02: '
    )
}

@test "simpleperf may put a tab after the address, and tracing data after the frames" {
    header=$'shop\t4711 [003] 12.500000:\t\t7 task-clock:u:'
    gives 'shop;main;tax(int);read 7' stacks < <(rows "$header" $'ffffffc000081000\tread ([kernel.kallsyms])' \
        $'        b3001000\ttax(int) (/data/libshop.so)' $'        b3001080\tmain (/data/libshop.so)')
    gives 'shop;main 7' prof2collapsed --no-header < <(rows "$header" $'\t        b3001080\tmain (/data/libshop.so)' \
        $'\ttracing data:' $'\t\tfd : 3')
}

@test "the instructions of -F +brstackinsn are no frames" {
    gives 'shop;main;a 5' stacks < <(sample "$CLOCK" a &&
        rows $'\tmain+12:' $'\t0000000000401000\tinsn: 48 89 e5' $'\t0000000000401003\tmov %rax, (%rbx)')
}

@test "names stay whole, and code without a name is its object" {
    while IFS='|' read -r frame expected; do
        gives "shop;main;$expected 5" stacks < <(echo "$CLOCK" && frames "$frame" 'main (/opt/shop)')
    done <<'END'
pack<(kind)0>::add(std::function<void (int)>)+0x1b (/opt/my shop/shop)|pack<(kind)0>::add(std::function<void (int)>)
(anonymous namespace)::f()::{lambda()#1}::operator() (/opt/shop (deleted))|(anonymous namespace)::f()::{lambda()#1}::operator()
main.(*Cart).Add+0x1b (/opt/shop (1/shop)|main.(*Cart).Add
Ljava/util/Map;::get+0x1b (/tmp/perf-7.map)|Ljava/util/Map:::get
mix(int)+0x1b (inlined)|mix(int)
tax+0x1b|tax
[unknown] (/usr/lib/libz.so.1)|[libz.so.1]
[unknown] (/usr/lib/libz.so.1+0x12a0)|[libz.so.1]
[unknown] (/opt/my shop/a b (deleted))|[a b]
[unknown] ([vdso])|[vdso]
[unknown] ([unknown])|[unknown]
END
}

@test "--mark tells the kernel's frames and a JIT's" {
    gives 'shop;main;a_[j];b_[j];c;d_[k];e_[k];f_[k] 5' stacks --mark < <(echo "$CLOCK" &&
        frames 'f (/lib/modules/6.1/xfs.ko.xz)' 'e ([xfs])' 'd ([kernel.kallsyms])' 'c ([vdso])' \
            'b (/tmp/jitted-7-1.so)' 'a (/tmp/perf-7.map)' 'main (/opt/shop)')
}

@test "source lines are frames' positions on request, and otherwise change nothing" {
    rows "$CLOCK" $'\t            132b tax+0x2b' '  shop.c:12 (discriminator 2) (inlined)' \
        $'\t            132b buy+0x2b (/opt/shop)' '  ??:0' $'\t            1390 main+0x40 (/opt/shop)' '  shop.c:56' \
        '|56           buy();' >in
    gives 'shop;main;buy;tax 5' stacks in
    gives 'shop;main (shop.c:56);buy;tax (shop.c:12) 5' stacks --lines in
    warns 'shop;main 5' 'perf script -F +srcline' stacks --lines < <(sample "$CLOCK")
}

@test "headers and records are no samples, and a sample may have no frame" {
    gives "$(rows 'idle 1' 'shop;main 10')" stacks < <(rows '# ========' '# captured on    : today' '#' \
        'shop  4711    12.400000: PERF_RECORD_COMM exec: shop:4711/4711' && sample "$CLOCK" &&
        rows 'idle     0    12.500000:          1 cpu-clock: ' '' && sample "$CLOCK")
}

@test "without -g a sample is one line, and a note says how to get stacks" {
    warns "$(rows 'Web Shop;[libc.so.6] 7' 'shop;tax(int) 10')" 'record with: perf record -g' stacks < <(rows \
        '            shop  4711    12.500000:          5 cpu-clock:      5557b77ab32b tax(int)+0x2b (/opt/shop)' \
        '        Web Shop  4712    12.500100:          7 cpu-clock:      7f57b77ab32b [unknown] (/lib/libc.so.6)' \
        '            shop  4711    12.500200:          5 cpu-clock:      5557b77ab32b tax(int)+0x2c (/opt/shop)')
}

@test "events never add up" {
    (sample 'shop 4711 1.1: 3 cycles:u:' a && sample 'shop 4711 1.2: 4 page-faults:' b && sample 'shop 4711 1.3: 5 cycles:' c) >in
    warns 'shop;main;a 3' 'using the event cycles:u, and ignoring page-faults (1 sample), cycles (1 sample)' stacks --strict in
    warns 'shop;main;b 4' 'using the event page-faults' stacks -e page in
    warns 'shop;main;c 5' 'using the event cycles,' stacks -e cycles in
    refuses 1 'cycles:u (1 sample), page-faults (1 sample), cycles (1 sample)' perf2collapsed -e absent in
    run -1 perf2collapsed --strict "$DATA/shop.perf" in
    [[ $output == *'in: left out this file, which has no samples of the selected event'* ]]
}

@test "one event on several kinds of core is one event" {
    while read -r name events; do
        for event in $events; do sample "${CLOCK/cpu-clock/$event}"; done >in
        gives "$(rows "# unit: $name" "# event: $name" 'shop;main 15')" perf2collapsed in
        gives "$name" prof2collapsed --list-events in
    done <<'END'
cycles:P cpu_atom/cycles/P cpu_core/cycles/P cpu_lowpower/cycles/P
cycles:Pu cpu_atom/cycles:Pu/ cpu_core/cycles:P/u cycles:Pu
cycles armv8_cortex_a55/cycles/ armv9_cortex_x2/cycles/ armv8_pmuv3_0/cycles/
cycles:u apple_icestorm_pmu/cycles/u apple_firestorm_pmu/cycles/u armv7_cortex_a7/cycles/u
mem-loads,ldlat=30:P cpu_atom/mem-loads,ldlat=30/P cpu_core/mem-loads,ldlat=30/P cpu_core/mem-loads,ldlat=30/:P
END
}

@test "other events, modes and PMUs stay apart, and --event can pick one kind of core" {
    for event in cpu_atom/cycles/u cpu_core/cycles/u cpu_core/cycles/k cpu_{atom,core}/branches/ arm_dsu_0/cycles/u; do
        sample "${CLOCK/cpu-clock/$event}"
    done >in
    gives "$(rows cycles:u cycles:k branches arm_dsu_0/cycles/u)" prof2collapsed --list-events in
    warns 'shop;main 10' 'using the event cycles:u, and ignoring cycles:k (1 sample), branches (2 samples), arm_dsu_0' stacks in
    warns 'shop;main 10' 'using the event branches,' stacks -e branch in
    warns 'shop;main 5' 'using the event cpu_core/cycles/u, and ignoring cpu_atom/cycles/u' stacks -e cpu_core/cycles/u in
}

# in_kernel HEADER COOKIE SYMBOL
in_kernel() {
    printf '%s\n\tffffffff81000010 %s+0x10 ([kernel.kallsyms])\n\t%16s (cookie) ([unknown])\n\n' "$1" "$3" "$2"
}

@test "a deferred call chain is joined to each sample that has its thread and its cookie" {
    other=${CLOCK/4711/4712}
    {
        in_kernel "$CLOCK" 300000001 read && in_kernel "$other" 300000001 write && in_kernel "$CLOCK" 300000001 copy
        sample 'shop  4712    12.600000: DEFERRED CALLCHAIN [cookie: 300000001]' sell
        sample "$CLOCK" tax
        sample 'shop  4711    12.600000: DEFERRED CALLCHAIN [cookie: 200000001]' unsampled
        for _ in 1 2; do sample 'shop  4711    12.600000: DEFERRED CALLCHAIN [cookie: 300000001]' buy; done
    } >in
    for edit in '' 's/ *12\.[56]00000://' 's/ ([[/].*)$//' '/^$/d'; do
        gives "$(rows 'shop;main;buy;copy 5' 'shop;main;buy;read 5' 'shop;main;sell;write 5' 'shop;main;tax 5')" \
            stacks < <(sed "$edit" in)
    done
    gives cpu-clock prof2collapsed --list-events in
}

@test "a sample whose deferred call chain never comes keeps its cost" {
    warns "$(rows 'shop;main 5' 'shop;read 5')" 'kept 1 sample with only kernel frames' stacks --strict \
        < <(in_kernel "$CLOCK" 300000001 read && sample "$CLOCK")
}

@test "a sample may wait for its call chain while thousands of others get theirs" {
    gives "$(rows 'shop;main;buy;read 50000' 'shop;main;sell;wait 5')" stacks < <(
        in_kernel "$CLOCK" f0000000 wait
        one=$(in_kernel "$CLOCK" @ read && sample 'shop  4711    12.600000: DEFERRED CALLCHAIN [cookie: @]' buy)
        ONE=$one awk 'BEGIN { split(ENVIRON["ONE"], part, "@"); for (i = 0; i < 10000; i++) print part[1] i part[2] i part[3] "\n" }'
        sample 'shop  4711    12.600000: DEFERRED CALLCHAIN [cookie: f0000000]' sell
    )
}

LOST=$'Warning:\nProcessed 598 events and lost 3 chunks!\n\nCheck IO/CPU overload!\n\n'

@test "a loss that perf reports is a warning, and marks the profile as incomplete" {
    while IFS='|' read -r message expected; do
        warns "$(rows '# unit: ns' '# event: cpu-clock' '# caveat: incomplete, so cost is missing' 'shop;main 10')" \
            "$expected" perf2collapsed < <(sample "$CLOCK" && printf '%b\n' "$message" && sample "$CLOCK")
    done <<END
${LOST//$'\n'/\\n}|perf could not keep up, and says 'Processed 598 events and lost 3 chunks!'
Warning:\\nProcessed 3239 samples and lost 87.65%!\\n|the kernel dropped samples, and perf says 'Processed 3239 samples and lost 87.65%!'
shop  4711    12.500000: PERF_RECORD_LOST lost 3\\nshop  4711 PERF_RECORD_LOST lost 4|lost 7 events
0x2f8 [0x30]: failed to process type: 9 [Bad address]|perf left out part of the recording, and says '0x2f8
 instruction trace error type 1 time 12.5 cpu 0 pid 1 tid 1 ip 0 code 8: Lost trace data|perf left out part
Warning:\\nSomething new.|samples may be missing, since perf warns 'Something new.'
  an indented complaint|stdin:4: left out a line
error at 12345 offset: too far|stdin:4: left out a line
3 errors (of 9)|stdin:4: left out a line
END
}

@test "what perf says of names or of order is a note, and loses nothing" {
    for message in 'Failed to open /opt/a, continuing without symbols' $'Warning:\n3 out of order events recorded.' \
        'addr2line: DWARF error: section .debug_info is too large (0x93 vs 0x53)'; do
        warns "$(rows '# unit: ns' '# event: cpu-clock' 'shop;main 10')" "perf says '${message#*$'\n'}'" \
            perf2collapsed --strict < <(sample "$CLOCK" && echo "$message" && sample "$CLOCK")
    done
    gives 'shop;main 5' stacks < <(echo '[ perf record: Woken up 1 times to write data ]' && sample "$CLOCK")
}

@test "after 2>&1 a message may land at any byte, and changes no stack" {
    text=$(sample "$CLOCK" a && sample "$CLOCK" b)$'\n\n'
    count=$((${#text} + 1))
    spliced() {
        for ((at = 0; at < count; at++)); do printf %s "${text:0:at}$1${text:at}"; done
    }
    expected=$(rows "shop;main;a $((5 * count))" "shop;main;b $((5 * count))")
    warns "$expected" "(and $((count - 1)) more like it)" stacks < <(spliced "$LOST")
    gives "$expected" stacks -q --strict < <(spliced $'Failed to open /opt/a, continuing without symbols\n')
}

@test "a frame that unknown text has broken never becomes a name" {
    warns 'shop;main;a 10' 'stdin:7: a frame is mixed with other text, perhaps from stderr after 2>&1; left out 1 sample' \
        stacks < <(sample "$CLOCK" a && sample "$CLOCK" tax | sed $'s/ ta/&oops\\\n/' && sample "$CLOCK" a)
}

@test "where headers have few fields, other text is still no sample" {
    warns "$(rows 'idle 1' 'shop;main 2')" 'stdin:4: left out a line' stacks \
        < <(sample 'shop  4711 ' && rows 'oops' 'idle     0 ' '' && sample 'shop  4711 ' | sed 1s/^/\ \ /)
}

@test "a later file may bring the event that fits best" {
    sample 'shop 4711 1.1: 3 cycles:u: ' >near
    sample 'shop 4711 1.2: 5 cycles: ' >exact
    warns 'shop;main 5' 'using the event cycles, and ignoring cycles:u' stacks --strict -e cycles near exact
}

@test "samples with a period and samples without do not add up" {
    refuses 1 'cannot add different kinds of cost' perf2collapsed < <(sample "$CLOCK" && sample 'shop  4711    12.500000: cpu-clock: ')
}

@test "stacks that seem cut off get a note on how to record them whole" {
    mapfile -t deep < <(seq -f 'f%.0f (/opt/shop)' 127)
    run -0 --separate-stderr stacks --strict < <(sample "$CLOCK" && echo "$CLOCK" && frames "${deep[@]}")
    said "50% of the cost is in stacks that seem cut off at perf's depth limit"
    warns "$(rows 'shop;main 5' 'shop;tax 5')" '50% of the cost is in stacks that seem cut off, because they do not reach main' \
        stacks < <(sample "$CLOCK" && echo "$CLOCK" && frames 'tax (/opt/shop)')
    for root in 'start_thread (/lib/libc.so.6)' '[unknown] (/lib/libc.so.6)' 'kthread ([kernel.kallsyms])' \
        'runtime.goexit.abi0 (/opt/shop)' 'call<lean_run_main::{lambda()#1}> (/opt/shop)'; do
        gives 5 piped 'perf2collapsed | total' < <(echo "$CLOCK" && frames 'tax (/opt/shop)' "$root")
    done
}

@test "tabs that have become blanks, and blank lines that have gone, change nothing" {
    for edit in 's/\t/    /' 's/^\t *//' '/^$/d' G '4G' 's/ *$//' 's/$/  /'; do
        gives "$(stacks "$DATA/shop.perf")" stacks < <(sed "$edit" "$DATA/shop.perf")
    done
}

@test "frames whose first line was removed join no whole stack" {
    for spacing in '' G; do
        warns 'shop;main;a 5' 'left out a frame that has no sample header before it' stacks \
            < <((sample "$CLOCK" a && sample "$CLOCK" b | sed 1d) | sed "$spacing")
    done
    warns 'shop;main;b;a 5' 'stdin:4: treated the frames before and after a blank line as one sample' \
        stacks < <(sample "$CLOCK" a b | sed 2G)
}

@test "lines that differ in more than their address and offset stay apart" {
    gives 'shop;f+0x;f;f;g+0x2 b;g+0x1 b;k_[k];k 5' stacks -q --mark < <(rows "$CLOCK" &&
        printf '\t%16s %s\n' 401a2b 'k+0x1 ([unknown])' ffffffff816d92ca 'k+0x1 ([unknown])' \
            1 'g+0x1 b+0x3 (/a)' 1 'g+0x2 b+0x3 (/a)' 2 'f+0x1 (/a)' 3 'f+0x2f (/a)' 3 'f+0x (/a)')
}

@test "a command may begin as a comment does" {
    gives "$(rows '#_a;main 5' '|b;main 5')" stacks \
        < <(sample "${CLOCK/shop/# a}" && rows '# event : name = cpu-clock' '|12   case 5: ' && sample "${CLOCK/shop/|b}")
}

@test "a sample that is cut off is left out, and so are the frames of a damaged header" {
    warns 'shop;main;a 5' 'stdin:7: the profile is cut off; left out 1 incomplete sample' stacks \
        < <(sample "$CLOCK" a && sample "$CLOCK" b | head -c -12)
    warns 'shop;main;a 5' 'left out 1 incomplete sample' stacks < <(sample "$CLOCK" a && printf 'shop  4711    12.5')
    run -0 --separate-stderr stacks < <(sample "$CLOCK" a && sample 'Warning: lost 3 chunks!' b)
    same 'shop;main;a 5' "$output"
    [[ $stderr == *'stdin:5: left out a line'*'left out a frame that has no sample header before it'* ]]
}

@test "a cut, a lost first line and a bad line each mark the profile as incomplete" {
    for edit in 'head -c -12' 'sed 1d' 'sed 8s/.*/oops/'; do
        gives '# caveat: incomplete, so cost is missing' piped "$edit $DATA/shop.perf | perf2collapsed 2>/dev/null | grep ^#.caveat"
    done
}

@test "what is not perf's text is refused, with what to do" {
    refuses 1 'run: perf script -i FILE | perf2collapsed' perf2collapsed < <(printf 'PERFILE2h\0\0\0\0\0\0\0\nshop 1 1.0: a:\n')
    refuses 1 'add comm to the fields' perf2collapsed < <(frames 'tax (/opt/shop)' 'main (/opt/shop)')
    refuses 1 'record with perf record -g' perf2collapsed < <(rows '# ========' '# captured on    : today')
    refuses 1 'this is text, but not the output of perf script' perf2collapsed <<<'Dear shop, 12 apples please'
    refuses 1 'collapsed stacks, which' perf2collapsed "$DATA/shop.folded"
}

@test "the text of other profilers is refused by name, and any other text as such" {
    while IFS='|' read -r text expected; do
        for tool in perf2collapsed prof2collapsed; do
            refuses 1 "$expected" $tool < <(printf '%b\n' "$text")
        done
    done <<'END'
Flat profile:\n\ngranularity: each sample hit covers 2 byte(s) for 1.5: of 0.2 seconds\n                0.20    0.00       2/2           main [1]|a gprof report
index % time    self  children    called     name\n                1 tax (shop.c:3 @ 401a2b)|a gprof report
JAVA PROFILE 1.0.1, created today\n\nTRACE 300001:\n\tShop.tax(Shop.java:3)\nTRACE 300002: (thread=1)\nrank   self  accum|hprof's output
Analysis of sampling shop (pid 1) every 1 millisecond\nCall graph:\n    30 Thread_1   DispatchQueue_1: main  (serial)\n              30 main  (in shop) + 20  [0x1014]|macOS's sample
# tracer: nop\n            shop-4711    [001] d.h.    12.500000: sched_switch: prev_comm=shop|ftrace
            shop-4711  [001]    12.500000: sched_switch: prev_comm=shop|this is text, but
sample:\n  event_type: cpu-clock\n  vaddr_in_file: 132b\n  symbol: tax|report_sample.py
Showing nodes accounting for 1s\n     0     0%   100%      1s   100%  main.tax (inline)|a pprof report
Step 10000 loss: high\nINFO 12.5: started|this is text, but
0000000000401000 T main\n0000000000401040 T tax|this is text, but
END
}

@test "a text that only quotes a sample is no profile" {
    refuses 1 'this is text, but not' perf2collapsed < <(repeat 'Some words.\n' 15 && sample "$CLOCK" && repeat 'More.\n' 30)
}

@test "periods past 64 bits, and a stack past a million frames, are refused" {
    most='shop 4711 1.5: 18446744073709551615 cycles:'
    gives 'shop;main 18446744073709551615' stacks < <(sample "$most")
    refuses 1 limit perf2collapsed < <(sample "$most" && sample 'shop 4711 1.6: 1 cycles:')
    refuses 1 limit perf2collapsed < <(sample "${most/615/616}")
    refuses 1 'limit of 1000000 frames' perf2collapsed < <(echo "$CLOCK" && repeat '\t1 f (/a)\n' 1000001)
}

# bats test_tags=plain-build
@test "addresses that never repeat take no more memory than a few that do" {
    awk -v header="$CLOCK" 'BEGIN { for (i = 0; i < 500000; i++)
        printf "%s\n\t%16x main+0x%x (/opt/a/rather/long/path/to/the/shop)\n\n", header, i, i }' >in
    gives 'shop;main 2500000' piped 'ulimit -v 30000; stacks in'
}
