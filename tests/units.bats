#!/usr/bin/env bats
# The unit, from the tool that writes stacks to the one that reads them, and what views say of it.
load helpers

# heads UNIT EVENT COMMAND ...: the header gives these, and comes before what --no-header leaves.
heads() {
    gives "# unit: $1"$'\n'"${2:+# event: $2$'\n'}$("${@:3}" -q --no-header)" "${@:3}" -q
}

# in_microseconds OPTION ...
in_microseconds() {
    collapsed2nps "$@" | nps2collapsed --no-header
}

@test "cg2collapsed knows the units of events" {
    heads '10 ns' 'Time_(10ns)' cg2collapsed "$DATA/shop.xdebug"
    heads bytes 'Memory_(bytes)' cg2collapsed -e mem "$DATA/shop.xdebug"
    for pair in Ir=Ir Time=us wall_time=us process_time=us ns=ns 'Time_(1us)=us' Memory=bytes memory=bytes Hits=Hits; do
        rows "events: ${pair%=*}" fn=a '1 2' >in
        heads "${pair#*=}" "${pair%=*}" cg2collapsed in
    done
}

@test "rprof2collapsed gives the unit of its weight" {
    heads '5 ms' time rprof2collapsed "$DATA/Rprof.out"
    heads samples samples rprof2collapsed -w samples "$DATA/Rprof.out"
    heads us time rprof2collapsed -w time "$DATA/Rprof.out"
    heads bytes memory rprof2collapsed -w memory "$DATA/Rprof.out"
    heads bytes memory rprof2collapsed "$DATA/Rprofmem.out"
    heads allocations samples rprof2collapsed -w samples "$DATA/Rprofmem.out"
    heads bytes memory rprof2collapsed -w memory "$DATA/Rprof.out" "$DATA/Rprofmem.out"
    refuses 1 'cannot add different kinds of cost' rprof2collapsed < <(cat "$DATA"/Rprof{mem,}.out)
}

@test "fxprof2collapsed gives its threads' unit, and refuses a mixture" {
    heads samples '' fxprof2collapsed "$DATA/fxprof/v70.json"
    for pair in tracing-ms=us bytes=bytes; do
        jq ".threads[].samples.weightType = \"${pair%=*}\"" "$DATA/fxprof/v70.json" >in
        heads "${pair#*=}" '' fxprof2collapsed in
    done
    refuses 1 'different weight types (samples, bytes)' fxprof2collapsed "$DATA/fxprof/v70.json" in
}

@test "Xdebug's 10 microseconds are 10 in the snapshot, through the demanglers" {
    gives 10 piped "cg2collapsed $DATA/shop.xdebug | lean-demangle | nim-demangle | collapsed2nps -q | nps2collapsed | total"
    gives "$(rows '# unit: l_a' 'b 1')" lean-demangle < <(rows '# unit: l_a' 'l_b 1')
}

@test "a snapshot goes to stacks and back unchanged" {
    collapsed2nps -u us "$DATA/shop.folded" >x.nps
    heads us '' nps2collapsed x.nps
    nps2collapsed --threads x.nps | collapsed2nps | cmp - x.nps
}

@test "--unit and the header have one grammar" {
    while IFS='=' read -r unit microseconds; do
        gives "a $microseconds" in_microseconds -q --unit "$unit" <<<'a 100'
        gives "a $microseconds" in_microseconds -q < <(rows "# unit: $unit" 'a 100')
        collapsed2pprof --unit "$unit" <<<'a 100' | pprof_values >by-option
        rows "# unit: $unit" 'a 100' | collapsed2pprof --type samples | pprof_values | cmp - by-option
    done <<'END'
10ns=1
us=100
µs=100
μs=100
2.5ms=250000
1e3ns=100
20 ms=2000000
s=100000000
microseconds=100
1 second=100000000
hours=360000000000
2min=12000000000
usec=100
10NS=1
Seconds=100000000
END
}

@test "a time that cannot be is refused, and for a snapshot also what may be a mistyped one" {
    for name in $(loaders); do
        for unit in 0ms 0.5ns -1ms 2,5ms 99999999999s; do
            refuses 2 "--unit takes a time such as ms, us or 10ns, or a name such as bytes, not '$unit'" "$name" --unit "$unit"
        done
    done
    for unit in 10 10xs ''; do
        refuses 2 "not '$unit'" collapsed2nps --unit "$unit"
        gives "samples/${unit:-count} 1" piped "collapsed2pprof --unit '$unit' | pprof_values" <<<'a 1'
    done
    warns 'a 1' "stdin:1: ignored the invalid unit '0ms'" collapsed-filter < <(rows '# unit: 0ms' 'a 1')
}

@test "the header is read as people save it" {
    gives 'a 7' in_microseconds < <(printf '\357\273\277# unit: us \r\na 7\r\n')
    gives 'a 7' in_microseconds < <(rows '# a comment' $'#unit:\tus' 'a 7')
    gives 'a 7' in_microseconds < <(rows '# Unit : us' 'a 7')
    warns 'a 7000' 'the stacks have no unit, so a weight of 1 is shown as 1 ms' in_microseconds < <(rows '# the unit: us' 'a 7')
}

@test "times in different units add up, joined or as several files" {
    rows '# unit: ms' 'a 2.5' >slow
    rows '# unit: 10ns' 'a 300' 'b 100' >quick
    gives "$(rows 'a 5003' 'b 1')" in_microseconds slow quick slow
    gives "$(rows 'a 2506' 'b 2')" in_microseconds < <(cat quick slow quick)
}

@test "files of different times that were sorted together get a warning" {
    warns 'a 2' 'stdin:2: this header directly follows a different one' in_microseconds < <(rows '# unit: 10ns' '# unit: us' 'a 1' 'a 1')
    gives 'a 2' in_microseconds < <(rows '# unit: 1000ns' '# unit: us' 'a 1' 'a 1')
}

@test "a finer unit does not wrap the total" {
    refuses 1 'stdin:4: the costs exceed the limit' collapsed2nps < <(rows '# unit: s' 'a 2e10' '# unit: ns' 'b 1')
    refuses 1 'stdin:4: the costs exceed the limit' collapsed2nps < <(rows '# unit: ns' 'b 1' '# unit: s' 'a 2e10')
}

@test "units that cannot be added are both named" {
    # collapsed-diff does not add its files up.
    for name in $(loaders | grep -vx collapsed-diff); do
        refuses 1 'stdin:4: cannot add different kinds of cost: bytes here, but 10ns earlier' "$name" < <(rows '# unit: 10ns' 'a 1' '# unit: bytes' 'a 1')
    done
    refuses 1 'us here, but Ir earlier' collapsed-report <(rows '# unit: Ir' 'a 1') <(rows '# unit: us' 'a 1')
    refuses 1 'Dr here, but Ir earlier' collapsed-report < <(rows '# unit: Ir' 'a 1' '# unit: Dr' 'a 1')
}

@test "times of different events add up, but other weights only if their events agree" {
    for event in cpu wall; do rows '# unit: us' "# event: $event" 'a 1' >$event; done
    for event in alloc inuse; do rows '# unit: bytes' "# event: $event" 'a 1' >$event; done
    gives "$(rows '# unit: us' '# event: time' 'a 2')" collapsed-filter cpu wall
    gives "$(rows '# unit: bytes' '# event: alloc' 'a 3')" collapsed-filter alloc alloc - < <(rows '# unit: bytes' 'a 1')
    refuses 1 'inuse in bytes here, but alloc in bytes earlier' collapsed-filter alloc inuse
    refuses 1 'alloc counts alloc in bytes and inuse counts inuse in bytes' collapsed-diff alloc inuse
}

@test "stacks without a unit take that of the others, with a warning" {
    rows '# unit: us' 'a 1' >headed
    rows 'a 2' 'a 4' >bare
    warns 'a 7' 'bare:1: added stacks that have no unit to stacks that have one' in_microseconds headed bare
    warns 'a 7' 'headed:2: added stacks that have no unit' in_microseconds bare headed
    gives 'a 7000' in_microseconds --unit ms bare headed
}

@test "--unit overrides the header, and warns if that levels different units" {
    gives 'a 3' in_microseconds -u us < <(rows '# unit: bytes' 'a 1' '# unit: bytes' 'a 2')
    warns 'a 3' '--unit overrides both ms and bytes' in_microseconds -u us <(rows '# unit: ms' 'a 1') <(rows '# unit: bytes' 'a 2')
}

@test "a snapshot of what is no time says so, and reads back in its own unit" {
    rows '# unit: bytes' 'a 7' >in
    warns "$(<in)" 'the weights count bytes, but VisualVM shows only times' piped 'collapsed2nps in | nps2collapsed'
    collapsed2nps -q -u Ir <<<'a 7' | grep -aF 'The weights count Ir. One weight is 1ms.'
}

@test "a count of samples of a named event is still one after pprof" {
    stacks=$(rows '# unit: samples' '# event: cycles' 'a 3')
    gives "$stacks" prof2collapsed < <(collapsed2pprof <<<"$stacks")
}

@test "a unit that sorting has put last gets a warning" {
    warns 'a 3' 'a unit header that comes after the last stack' collapsed-filter < <(rows 'a 3' '# unit: us')
}

# heading COMMAND ...: what a report or a difference has between its command and its table.
heading() {
    "$@" | sed '/^cmd: /d; /^$/,$d'
}

heap_file() {
    rows 'events: Ir allocs allocated peak leaked' fn=main '1 9 3 5242880 2048 16'
}

@test "bytes are shown in the largest unit of which there is one" {
    for pair in 1='1 B' 2.5='2.5 B' 1023='1,023 B' 1024='1.00 KiB' 1029='1.00 KiB' 1030='1.01 KiB' 1536.5='1.50 KiB' \
        1048570='1,023.99 KiB' 1048571='1.00 MiB' 804792264='767.51 MiB' 5e9='4.66 GiB' 18446744073709551615='16.00 EiB'; do
        gives "total: ${pair#*=} in 1 function" heading collapsed-report --unit bytes <<<"a ${pair%=*}"
        gives "$(rows {all,a}" (${pair#*=}, 100.00%)")" piped 'collapsed2svg --unit bytes | frame_titles' <<<"a ${pair%=*}"
    done
}

@test "every table has sizes, and --raw and JSON have the bytes" {
    rows '# unit: bytes' 'main (a.c:1) 100' 'main (a.c:1);tax (a.c:2) 3145728' >in
    for view in '' --tree --lines --source; do
        gives 1 piped "collapsed-report $view in | grep -cE '(3.00 MiB +>99.9% +){2}'"
    done
    gives 'total: 3145828 bytes in 2 functions' heading collapsed-report --raw in
    gives '[3145728,100]' piped "collapsed-report --json in | jq -c '[.functions[].self]'"
}

@test "a small change in many bytes shows" {
    rows '# unit: bytes' '# event: leaked' 'tax 1073741824' >old
    rows '# unit: bytes' '# event: leaked' 'tax 1073741840' >new
    gives "$(rows 'total: 1.00 GiB to 1.00 GiB leaked, +16 B (+<0.01%)' \
        'leaked: bytes still allocated at exit, reachable or not' '' \
        'old self          new self     self change  old incl.         new incl.    incl. change  function' \
        '1.00 GiB  1.00 GiB  100.0%  +16 B  +<0.01%   1.00 GiB  1.00 GiB  100.0%  +16 B  +<0.01%  tax')" collapsed-diff old new
    # shellcheck disable=SC2016 # Markdown's code spans
    gives "$(rows 'leaked: bytes still allocated at exit, reachable or not' '| `tax` | +16 B (+<0.01%) | 1.00 GiB (100.0%) | +16 B (+<0.01%) |')" \
        piped 'collapsed-diff --markdown old new | grep -e ^leaked -e tax'
}

@test "each heap event says what it counts, also after a filter and as text" {
    heap_file >in
    while IFS='|' read -r event total meaning; do
        for source in cat collapsed-filter "prof2collapsed -e $event"; do
            gives "$(rows "total: $total $event in 1 function" "$event: $meaning")" \
                heading piped "$source in | collapsed-report -e $event"
        done
    done <<'EOF'
allocs|3|the number of blocks allocated, freed or not
allocated|5.00 MiB|the total number of bytes allocated, freed or not
peak|2.00 KiB|bytes in use when the heap was largest; with several processes or files, this is the sum of their peaks, which is an upper bound
leaked|16 B|bytes still allocated at exit, reachable or not
EOF
    collapsed2svg -e leaked in | grep -F '>leaked: bytes still allocated at exit, reachable or not<'
    gives 'total: 5 of peak in volts in 1 function' heading collapsed-report < <(rows '# unit: volts' '# event: peak' 'a 5')
}

@test "a report of another event names the heap events, if all its runs have them" {
    heap_file >in
    for source in cat collapsed-filter; do
        gives "$(rows 'total: 9 Ir in 1 function' 'heap events: allocs, allocated, peak, leaked; choose one with --event')" \
            heading piped "$source in | collapsed-report"
    done
    gives 'total: 10 Ir in 1 function and 2 runs' heading collapsed-report in <(rows 'events: Ir' fn=main '1 1')
}

@test "Xdebug's memory comes with the peak of its summary line, and its time does not" {
    local held='the memory that functions still held when they returned; what they had freed is not counted'
    local where='Xdebug does not record where it occurred'
    rows 'creator: xdebug 3' 'events: Time_(10ns) Memory_(bytes)' 'fn={main}' '1 5 64' 'summary: 5 2097152' >new
    rows 'creator: xdebug 2.9' 'events: Time Memory' 'fn={main}' 'summary: 5 4096' '1 5 64' >second
    sed 's/2097152/4096/' new >old
    gives 'total: 50 ns of Time_(10ns) in 1 function' heading piped 'collapsed-filter new | collapsed-report'
    gives "$(rows 'total: 64 B of Memory in 1 function' "Memory: $held" "peak: 4.00 KiB in the whole run; $where")" \
        heading collapsed-report -e memory second
    gives "$(rows 'total: 192 B of Memory_(bytes) in 1 function' "Memory_(bytes): $held" \
        "peak: 2.00 MiB in the largest of the runs; $where")" heading piped 'collapsed-filter old new old | collapsed-report -e memory'
    gives "$(rows 'total: 64 B to 64 B of Memory_(bytes), 0 B (0%)' "Memory_(bytes): $held" \
        "old: peak: 4.00 KiB in the whole run; $where" "new: peak: 2.00 MiB in the whole run; $where")" \
        heading collapsed-diff -e memory old new
    gives 2097152 piped 'collapsed-report --json -e memory new | jq -r .headers.peak'
    collapsed2svg -e memory new | grep -F ">peak: 2.00 MiB in the whole run; $where<"
}

@test "the event named memory is explained by its profiler, where that is known" {
    explained() {
        gives "memory: $1" piped "$2 | collapsed-report -q -e memory | grep ^memory:"
    }
    explained "growth of R's heap between samples; a quick allocation is charged to slower code near it, so check the result with Rprofmem" \
        "collapsed-filter '$DATA/Rprof.out'"
    explained 'bytes of the vectors allocated, freed or not; small vectors are left out' "cat '$DATA/Rprofmem.out'"
    explained 'bytes allocated, freed or not' "printf 'events: memory\nfn=a\n1 8\n'"
    explained "bytes allocated, freed or not; R's Rprof only samples the heap's growth, and Rprofmem leaves out small vectors" \
        "rprof2collapsed -w memory '$DATA/Rprof.out'"
}
